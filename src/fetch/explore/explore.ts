import type { CallContext } from "../../context.js";
import type { ErrorCode } from "../../core/errors.js";
import { count } from "../../core/text.js";
import { type FetchedPage, fetchPage } from "../page.js";
import type { PageRequest } from "../sources/source.js";
import { discoverPages } from "./discover.js";
import { Frontier } from "./frontier.js";
import { Walk } from "./unnamed.js";

/** Few enough that what one round finds can guide the next. */
const MOST_AT_ONCE = 5;

/** Reads the pages of a site that are likeliest to answer a query. The first is the one that was named. */
export async function exploreSite(
  named: PageRequest,
  { pages: most, fresh, wordings }: { pages: number; fresh: boolean; wordings: string[] },
  context: CallContext,
): Promise<[FetchedPage, ...FetchedPage[]]> {
  // A site's menus are its best guide, and only its HTML has them.
  const request = { ...named, withAssets: true, needsHtml: true };
  const start = await fetchPage(request, fresh, context);
  const walk = new Walk(context);
  const frontier = new Frontier(new URL(start.artifact.finalUrl), wordings);
  frontier.addLinksOf(start.artifact);
  frontier.addFromIndex(await discoverPages(start.artifact, wordings, walk));

  const read: [FetchedPage, ...FetchedPage[]] = [start];
  const { origin } = new URL(start.artifact.finalUrl);
  // A link may redirect to a page that has been read, or to another site.
  const isNew = ({ artifact: { finalUrl } }: FetchedPage): boolean =>
    new URL(finalUrl).origin === origin && !read.some(({ artifact }) => artifact.finalUrl === finalUrl);
  const failures = new Map<ErrorCode, number>();
  const atOnce = Math.min(MOST_AT_ONCE, Math.ceil(most / 4));
  let left = most - 1;
  // A site that asks us to slow down is left alone.
  while (left > 0 && frontier.size > 0 && walk.hasTime && !failures.has("rate_limited")) {
    const addresses = await frontier.takeBest(Math.min(left, atOnce), context);
    left -= addresses.length;
    const pages = await Promise.all(addresses.map((address) => walk.fetch(address, request, fresh)));
    for (const [place, page] of pages.entries()) {
      if (page === "http_status") frontier.putBack(addresses[place] ?? "");
      if (typeof page === "string") failures.set(page, (failures.get(page) ?? 0) + 1);
      else if (isNew(page)) {
        read.push(page);
        frontier.addLinksOf(page.artifact);
      }
    }
    context.progress(`Read ${count(read.length, "page")} of ${request.url.host}`);
  }

  const cached = read.filter((page) => page.cached).length;
  const facts = [
    `Read ${count(read.length, "page")} of this site${cached > 0 ? ` (${cached} from the cache)` : ""}${walk.hasTime ? "" : " before the time ran out"}`,
    failures.size > 0 && `could not read ${[...failures].map(([code, pages]) => `${pages} (${code})`).join(", ")}`,
    frontier.size > 0 && `${count(frontier.size, "other link")} not followed, so a miss here proves little`,
  ];
  context.note("omission", `${facts.filter(Boolean).join("; ")}.`);
  return read;
}
