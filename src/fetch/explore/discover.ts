import type { CallContext } from "../../context.js";
import type { Artifact } from "../../store/artifacts.js";
import { runTask } from "../../work/run.js";
import type { RankedIndex } from "../../work/site-index-task.js";
import { download } from "../download.js";
import type { Walk } from "./unnamed.js";

/** With robots.txt, discovery makes at most six requests. */
const MOST_REQUESTS = 5;

/** The pages that the site's own search index, llms.txt or sitemap makes likeliest. */
export async function discoverPages(start: Artifact, wordings: string[], walk: Walk): Promise<RankedIndex["pages"]> {
  const url = new URL(start.finalUrl);
  const folder = new URL(".", url);
  const listed = await walk.step((context) => context.robots.sitemaps(url, context));
  const sitemaps = typeof listed === "string" || listed.length === 0 ? [new URL("/sitemap.xml", url).href] : listed;
  const inFolderFirst = (addresses: string[]): string[] =>
    addresses.toSorted((a, b) => Number(b.startsWith(folder.href)) - Number(a.startsWith(folder.href)));
  const places = new Set([
    ...(start.siteIndexes ?? []),
    new URL("llms.txt", folder).href,
    new URL("/llms.txt", url).href,
    ...inFolderFirst(sitemaps),
    new URL("sitemap.xml", folder).href,
  ]);
  const queue = [...places].filter((place) => URL.parse(place)?.origin === url.origin);
  const hasFolderPages =
    !url.pathname.endsWith(".html") &&
    !start.assets?.links.some((link) => link.url.startsWith(folder.href) && link.url.includes(".html"));

  const pages: RankedIndex["pages"] = [];
  let requests = 0;
  for (let place = queue.shift(); place && requests < MOST_REQUESTS && walk.hasTime; place = queue.shift()) {
    const address = new URL(place);
    const index = await walk.step(async (context: CallContext) => {
      requests += 1;
      const options = { headers: { accept: "*/*" }, retries: false, staysOnOrigin: true };
      const { bytes, hops } = await download(address, options, context);
      requests += hops.length - 1;
      return runTask("siteIndex", { bytes, url: place, wordings, hasFolderPages }, context);
    });
    if (typeof index === "string") continue;
    pages.push(...index.pages);
    queue.unshift(...inFolderFirst(index.indexes.filter((inner) => new URL(inner).origin === url.origin)).slice(0, 5));
    // An index of other parts of the site is no reason to stop looking.
    if (index.pages.some((page) => page.score > 0 && page.url.startsWith(folder.href))) break;
  }
  return pages;
}
