import type { SearchResult } from "../core/contract.js";
import { parseDay, parseRelativeDay } from "../core/dates.js";
import { clip } from "../core/text.js";
import { inDomains, isWebUrl, pageIdentity } from "../core/url.js";
import { stripMarkup } from "../extract/html/plain-text.js";
import type { Guard } from "../net/guard.js";
import type { Hit, SearchRequest } from "../providers/provider.js";

const LONGEST_SNIPPET = 500;
/** Code such as `handlers[name](event)` has a link's shape, but follows a word and holds no address. */
const MARKDOWN_LINK =
  /(?:(?<![\w\])])|(?=\[[^[\]]*\]\((?:https?:|[/#])))\[([^[\]]*)\]\((?:[^()\s]|\([^()]*\))*(?: "[^"]*")?\)/g;

/** Plain text from a snippet that may hold HTML highlighting or Markdown. */
function plainSnippet(snippet: string): string {
  const bare = snippet
    .slice(0, 8 * LONGEST_SNIPPET)
    .replace(/!\[[^[\]]*\]\([^()]*\)/g, "")
    .replace(MARKDOWN_LINK, "$1")
    .replace(/(^|\n|\[\.\.\.\] )#{1,6} /g, "$1")
    .replace(/(?<![\w*])\*\*(?=\S)([^*\n]+)\*\*(?![\w*])/g, "$1")
    .replace(/`{1,3}([^`]+)`{1,3}/g, "$1")
    // Tavily's mark between chunks, but not the index in `array[...]`.
    .replace(/(?<!\w)\[\.\.\.\]/g, "…");
  return clip(stripMarkup(bare), LONGEST_SNIPPET);
}

/** Cleans, filters and merges a provider's hits. `filtered` counts those that a domain filter or the policy removed. */
export function toResults(
  hits: Hit[],
  request: SearchRequest,
  guard: Guard,
): { results: SearchResult[]; filtered: number } {
  const results = new Map<string, SearchResult>();
  let filtered = 0;
  for (const hit of hits) {
    const url = URL.parse(hit.url.trim());
    if (!url || !isWebUrl(url) || url.username || url.password || url.href.length > 2000) continue;
    const isWanted =
      (request.domains.length === 0 || inDomains(url.hostname, request.domains)) &&
      !inDomains(url.hostname, request.excludeDomains);
    if (!isWanted || guard.policyAgainst(url.hostname)) {
      filtered += 1;
      continue;
    }
    const earlier = results.get(pageIdentity(url));
    const published = earlier?.published ?? parseDay(hit.date) ?? parseRelativeDay(hit.date ?? "", Date.now());
    results.set(pageIdentity(url), {
      title: earlier?.title || clip(stripMarkup((hit.title ?? "").slice(0, 2000)), 200),
      url: earlier?.url ?? url.href,
      snippet: earlier?.snippet || plainSnippet(hit.snippet ?? ""),
      ...(published && { published }),
    });
  }
  const kept = [...results.values()].slice(0, request.limit);
  return {
    results: kept.map((result) => ({ ...result, title: result.title || new URL(result.url).hostname })),
    filtered,
  };
}
