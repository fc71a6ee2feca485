import type { CallContext } from "../../context.js";
import type { ErrorCode } from "../../core/errors.js";
import { count } from "../../core/text.js";
import { pageIdentity } from "../../core/url.js";
import type { FetchedPage } from "../page.js";
import type { PageRequest } from "../sources/source.js";
import type { Search } from "./account.js";
import { type Discovery, discoverPages } from "./discover.js";
import { Frontier } from "./frontier.js";
import type { SiteMemory } from "./memory.js";
import { isSameSite, isSignedInAt } from "./same-site.js";
import type { Walk } from "./unnamed.js";

/** Few enough that what one round finds can guide the next. */
const MOST_AT_ONCE = 5;
/** Cached pages cost no request, but each is ranked in every round. The others are still searched, as stored pages. */
const MOST_FREE_PAGES = 30;

export interface ExploredSite extends Search, Pick<Discovery, "searchIndex"> {
  /** Addresses on other hosts, which were not read and may have the answer. */
  elsewhere: string[];
}

export interface Exploration {
  /** It gave the first page, with its assets. */
  request: PageRequest;
  pages: number;
  fresh: boolean;
  wordings: string[];
  walk: Walk;
  memory?: SiteMemory;
}

/** Reads the pages of a site that are likeliest to answer a query. */
export async function exploreSite(
  start: FetchedPage,
  { request, pages: most, fresh, wordings, walk, memory }: Exploration,
  context: CallContext,
): Promise<ExploredSite> {
  const home = new URL(start.artifact.finalUrl);
  let indexedLinks = 0;
  const isWanted = (url: URL): boolean => {
    const isIndexed = !fresh && memory?.answeringAt(url)?.isIndexed;
    if (isIndexed) indexedLinks += 1;
    return !isIndexed;
  };
  const frontier = new Frontier(home, wordings, isSignedInAt(home, context), isWanted);
  frontier.addLinksOf(start.artifact);
  // Indexing has found which lists the site keeps.
  const trustsAbsence = memory?.folder?.finishedAt !== undefined;
  const discovery = await discoverPages(start.artifact, { wordings, pages: most, fresh, trustsAbsence }, walk);
  frontier.addFromIndex(discovery.pages);

  const read = [start];
  // A link may redirect to a page that has been read, or to another site.
  const isNew = ({ artifact: { finalUrl } }: FetchedPage): boolean =>
    isSameSite(home, new URL(finalUrl)) &&
    !read.some(({ artifact }) => pageIdentity(new URL(artifact.finalUrl)) === pageIdentity(new URL(finalUrl)));
  const failures = new Map<ErrorCode, number>();
  const atOnce = Math.min(MOST_AT_ONCE, Math.ceil(most / 4));
  const startedAt = Date.now();
  let [left, free] = [most - 1, MOST_FREE_PAGES];
  while (left > 0 && walk.hasTime && !walk.isSlowed) {
    const addresses = await frontier.takeBest(Math.min(left, atOnce), context);
    if (addresses.length === 0) break;
    const pages = await Promise.all(addresses.map((address) => walk.fetch(address, request, fresh)));
    for (const [place, page] of pages.entries()) {
      const costNothing = typeof page !== "string" && page.cached && Date.parse(page.artifact.fetchedAt) < startedAt;
      if (costNothing && free > 0) free -= 1;
      else left -= 1;
      if (typeof page === "string" && page !== "not_allowed") frontier.putBack(addresses[place]);
      if (typeof page === "string") failures.set(page, (failures.get(page) ?? 0) + 1);
      else if (isNew(page)) {
        read.push(page);
        frontier.addLinksOf(page.artifact);
      }
    }
    context.progress(`Read ${count(read.length, "page")} of ${request.url.host}`);
  }

  const { otherPages, unreadSitemaps, searchIndex } = discovery;
  const unread = frontier.unread((url) => Boolean(memory?.answeringAt(url)));
  const { elsewhere } = frontier;
  const storedLinks = indexedLinks + frontier.unread().waiting - unread.waiting;
  return {
    ...unread,
    storedLinks,
    otherPages,
    unreadSitemaps,
    searchIndex,
    elsewhere,
    read,
    failures,
    ranOutOfTime: !walk.hasTime,
  };
}
