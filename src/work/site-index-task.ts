import { lazy } from "../core/lazy.js";
import type { PageLead, SiteIndexRequest } from "../extract/site-index.js";
import { type Task, weighInWorker } from "./task.js";

const indexes = lazy(() => import("../extract/site-index.js"));
const ranking = lazy(() => import("../passages/rank-texts.js"));

const MOST_LEADS = 300;

export interface RankedIndex {
  /** The best matches first, with scores from 0 to 1. */
  pages: { url: string; score: number }[];
  indexes: string[];
}

/** Ranks an index where it is read, so that only its best pages cross between threads. */
export const siteIndex: Task<SiteIndexRequest, RankedIndex> = {
  async run(request) {
    const [{ readSiteIndex, wordsInPath }, { rankTexts }] = [await indexes(), await ranking()];
    const index = readSiteIndex(request);
    const describe = ({ url, text }: PageLead): string => `${wordsInPath(url)}\n${text}`;
    const scores = rankTexts(index.pages.map(describe), request.wordings);
    const pages = index.pages.map(({ url }, place) => ({ url, score: scores[place] ?? 0 }));
    return { pages: pages.sort((a, b) => b.score - a.score).slice(0, MOST_LEADS), indexes: index.indexes };
  },
  // It may be compressed.
  weigh: ({ bytes }) => (bytes.length > 50_000 || bytes[0] === 0x1f ? weighInWorker(bytes.length) : "light"),
};
