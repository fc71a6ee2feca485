import { Type } from "@sinclair/typebox";
import { count } from "../core/text.js";
import { isWebUrl } from "../core/url.js";
import { retryAfterMs } from "../net/headers.js";
import {
  type ApiReply,
  fits,
  type Hit,
  ProviderFailure,
  parseItems,
  parseReply,
  type SearchProvider,
} from "./provider.js";
import { quoteCommands, withSiteOperators } from "./query.js";
import { Items, MaybeItems, MaybeText } from "./shapes.js";

const LISTS = { results: MaybeItems, answers: MaybeItems, infoboxes: MaybeItems, unresponsive_engines: MaybeItems };
const SearchBody = Type.Union([
  Type.Object({ ...LISTS, results: Items }),
  Type.Object({ ...LISTS, answers: Items }),
  Type.Object({ ...LISTS, infoboxes: Items }),
]);
const Result = Type.Object({ url: Type.String(), title: MaybeText, content: MaybeText, publishedDate: MaybeText });
const Link = Type.Object({ url: Type.String() });
const Infobox = Type.Object({ infobox: MaybeText, id: MaybeText, content: MaybeText, urls: MaybeItems });
const Answer = Type.Object({ answer: Type.String(), url: MaybeText });

function checkStatus({ status, headers }: ApiReply): void {
  if (status === 403)
    throw new ProviderFailure(
      "key",
      "JSON is switched off; add json to search.formats on the instance at AGENT_WEB_SEARXNG_URL",
    );
  // Its limiter allows four JSON calls an hour, and names no wait, so a retry is of no use.
  if (status === 429 && retryAfterMs(headers) === undefined)
    throw new ProviderFailure(
      "blocked",
      "its limiter refused; add this machine's address to pass_ip on the instance at AGENT_WEB_SEARXNG_URL",
    );
}

function isLink(text: string | null | undefined): text is string {
  const url = URL.parse(text ?? "");
  return url !== null && isWebUrl(url);
}

/** An encyclopedia's entry comes as an infobox in place of a result. One with no address can only be an answer. */
function readInfobox(item: unknown): { hit?: Hit; answer?: string } {
  if (!fits(Infobox, item)) return {};
  const { infobox: title, id, content: snippet, urls } = item;
  const url = [id, ...(urls ?? []).filter((link) => fits(Link, link)).map((link) => link.url)].find(isLink);
  if (url) return { hit: { url, title, snippet } };
  return snippet ? { answer: title ? `${title}: ${snippet}` : snippet } : {};
}

/** Older instances send an answer as a bare string. */
function readAnswer(item: unknown): string | undefined {
  if (!fits(Answer, item)) return typeof item === "string" ? item : undefined;
  return item.url ? `${item.answer} (${item.url})` : item.answer;
}

export const searxng: SearchProvider = {
  name: "searxng",
  label: "SearXNG",
  urlSetting: "AGENT_WEB_SEARXNG_URL",

  async search(request, call) {
    const { locale, recency } = request;
    const query = quoteCommands(request.query, /^[!:<]/);
    const q = withSiteOperators({ ...request, query }, { label: "SearXNG", chars: Infinity }, "-", call);
    const language =
      locale && [locale.language, locale.country ?? (locale.isTraditional && "TW")].filter(Boolean).join("-");
    const reply = await call.send({
      path: "/search",
      query: { q, format: "json", time_range: recency, language },
      // Its limiter refuses a request that lacks either of these.
      headers: { accept: "application/json, text/html;q=0.1", "accept-language": language ?? "*" },
    });
    checkStatus(reply);
    const { results, answers, infoboxes, unresponsive_engines: failed } = parseReply(SearchBody, reply);
    const boxes = (infoboxes ?? []).map(readInfobox);
    const answer = [...(answers ?? []).map(readAnswer), ...boxes.map((box) => box.answer)].filter(Boolean).join("\n");
    const listed = parseItems(Result, results).map(
      ({ url, title, content, publishedDate }): Hit => ({ url, title, snippet: content, date: publishedDate }),
    );
    const hits = [...boxes.flatMap(({ hit }) => hit ?? []), ...listed];
    // It answers 200 even when every engine failed.
    if (listed.length === 0 && failed?.length) {
      const engines = `${count(failed.length, "engine")} failed`;
      const quoted = failed
        .map((engine) =>
          [engine]
            .flat()
            .filter((part) => typeof part === "string")
            .join(": "),
        )
        .join(", ");
      if (hits.length === 0 && !answer)
        throw new ProviderFailure("other", `no results, and ${engines}`, undefined, { quoted });
      call.note("omission", `SearXNG gave no ordinary results, and ${engines}.`);
    }
    return { hits, answer };
  },
};
