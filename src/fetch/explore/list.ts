// The pages under a folder.
import type { CallContext } from "../../context.js";
import { count } from "../../core/text.js";
import type { Artifact } from "../../store/artifacts.js";
import type { IndexedFolder } from "../../store/sites.js";
import type { FetchedPage } from "../page.js";
import type { PageRequest } from "../sources/source.js";
import { FolderCrawl } from "./crawl.js";
import { folderOf, isInFolder } from "./folder.js";
import { placeOf } from "./memory.js";
import { identityOf, isSignedInAt } from "./same-site.js";
import { openSite, type SiteStart } from "./start.js";

export interface ListedPage {
  url: string;
  title: string | null;
}

export interface FolderList {
  start: FetchedPage;
  folder: URL;
  /** In the order in which the site names them. */
  pages: ListedPage[];
  /** What the list rests on, and what it may lack. */
  basis: string;
  isWhole: boolean;
  /** Pages are left that another call would read. */
  canGoOn?: boolean;
  /** It may tell what only a signed-in reader is shown. */
  isPrivate: boolean;
}

const MOST_LISTED = 5000;
const MOST_AT_ONCE = 5;
/** Posts and release notes are often linked only from a list that is elsewhere. */
const NO_FRONT_PAGE =
  "it has only what links lead to from one page, which is not the folder's own. List the folder itself, or the one above";

/** `pages` is the most that are asked for. Stored ones come on top, so a second list goes further than the first. */
export async function listFolder(
  request: PageRequest,
  { pages: most, fresh }: { pages: number; fresh: boolean },
  context: CallContext,
): Promise<FolderList> {
  const start = await openSite(request, { fresh, trustsIndex: "whileCurrent" }, context);
  if (start.from !== "site") return listStored(start);
  const { page: first, memory } = start;
  const reuses = ({ checkedAt }: { checkedAt: number }): boolean => !fresh && Boolean(memory?.isCurrent(checkedAt));
  const crawl = new FolderCrawl(first, { request, fresh, mostWaiting: MOST_LISTED, memory, reuses }, context);
  const { frontier, walk, folder } = crawl;
  const discovery = await crawl.discover(most);
  const inIndex = new Map(discovery.pages.map(({ url, title }) => [identityOf(new URL(url)), title]));
  const isUnlisted = ({ url }: ListedPage): boolean => !inIndex.has(identityOf(new URL(url)));

  const read: Pick<Artifact, "url" | "finalUrl" | "title" | "isPrivate">[] = [first.artifact];
  const dropped = new Set<string>();
  // A search index is made with the site, so only the pages that it lacks are read. A sitemap is often out of date.
  const hasSearchIndex = Boolean(discovery.searchIndex) && inIndex.size > 0;
  let [left, failed, partial] = [most - 1, 0, Number(Boolean(first.artifact.isPartial))];
  while (left > 0 && walk.hasTime && !walk.isSlowed) {
    const visited = await crawl.visit(Math.min(left, MOST_AT_ONCE), hasSearchIndex);
    if (visited.length === 0) break;
    for (const page of visited) {
      if (page.wasAsked) left -= 1;
      if ("miss" in page && page.miss !== "gone") failed += 1;
      else if ("miss" in page || !page.artifact) dropped.add(page.address);
      else {
        const { finalUrl, title, isPrivate, isPartial } = page.artifact;
        read.push({ url: page.address, finalUrl, title, isPrivate });
        if (isPartial) partial += 1;
      }
    }
    context.progress(`Read ${count(read.length, "page")} of ${folder.host}`);
  }

  const readAt = new Map(read.map((page) => [page.url, page]));
  const pages = new Map<string, ListedPage>();
  const add = ({ url, title }: ListedPage): void => {
    const identity = identityOf(new URL(url));
    pages.set(identity, { url: pages.get(identity)?.url ?? url, title: pages.get(identity)?.title ?? title });
  };
  add({ url: first.artifact.finalUrl, title: first.artifact.title });
  for (const { url, label } of frontier.documents().filter(({ url }) => !dropped.has(url))) {
    const [page, address] = [readAt.get(url), new URL(url)];
    const title = page?.title ?? (inIndex.get(identityOf(address)) || memory?.at(address)?.title || label || null);
    add({ url: page?.finalUrl ?? url, title });
  }
  for (const { finalUrl, title } of read) add({ url: finalUrl, title });
  const { waiting, unsure, actions } = frontier.unread();
  // An index that is past its lifetime still knows of pages that this call did not get as far as.
  for (const page of (waiting > 0 && !hasSearchIndex && memory?.pages) || [])
    if (isInFolder(folder, placeOf(page)) && !dropped.has(page.url))
      add({ url: placeOf(page).href, title: page.title });

  const listed = [...pages.values()];
  const isCut = frontier.isFull || discovery.otherPages > 0 || listed.length > MOST_LISTED;
  const isAllRead = waiting + failed + partial === 0;
  const isIndexed = hasSearchIndex && !frontier.hasNext(true) && failed === 0;
  const isMapped = discovery.hasSitemap && !listed.slice(1).some(isUnlisted);
  const isLinked = isAllRead && crawl.hasRead(folder);
  const isWhole = !isCut && unsure + discovery.unreadSitemaps === 0 && (isLinked || isIndexed || isMapped);
  const gaps = [
    isCut && `it stops at ${MOST_LISTED}`,
    !isWhole && waiting > 0 && `${waiting} of these pages were not read, and may link to others`,
    !isWhole && failed + partial > 0 && `${count(failed + partial, "page")} could not be read whole`,
    !isWhole && isAllRead && !isLinked && NO_FRONT_PAGE,
    discovery.unreadSitemaps > 0 && `${count(discovery.unreadSitemaps, "sitemap")} not read`,
    unsure > 0 && `${count(unsure, "link")} left out while signed in, as not plainly to a document`,
  ].filter(Boolean);
  const ground = isLinked
    ? "every page was read, and none links to another in the folder"
    : isIndexed
      ? "it is from the site's own search index"
      : `it is from the site's sitemap, and the ${count(read.length, "page")} read link to no other`;
  const acting = actions > 0 ? ` Left out: ${count(actions, "link")} that may act.` : "";
  return {
    start: first,
    folder,
    pages: listed.slice(0, MOST_LISTED),
    isWhole,
    canGoOn: waiting > 0 && !isCut && memory !== undefined,
    basis: `${isWhole ? ground : gaps.join("; ")}.${acting}`,
    isPrivate: isSignedInAt(folder, context) || read.some(({ isPrivate }) => isPrivate),
  };
}

function listStored({ page: start, from, memory }: SiteStart): FolderList {
  const folder = folderOf(start.artifact);
  const pages = (memory?.pages ?? []).filter((page) => isInFolder(folder, placeOf(page)));
  const { url, finishedAt, unread = 0 }: Partial<IndexedFolder> = memory?.folder ?? {};
  const gaps = [
    from === "outage" && "the site could not be reached, so these are only its stored pages",
    unread > 0 && `${unread} of the indexed folder's pages or sitemaps could not be read`,
    url && !memory?.at(new URL(url)) && NO_FRONT_PAGE,
    pages.length > MOST_LISTED && `it stops at ${MOST_LISTED}`,
  ].filter(Boolean);
  const isWhole = gaps.length === 0 && finishedAt !== undefined;
  return {
    start,
    folder,
    pages: pages.slice(0, MOST_LISTED).map((page) => ({ url: placeOf(page).href, title: page.title })),
    isWhole,
    basis: `${isWhole ? "every page was read when the folder was indexed" : gaps.join("; ")}.`,
    isPrivate: false,
  };
}
