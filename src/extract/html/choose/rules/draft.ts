import type { Block } from "../../blocks/block.js";
import type { Genre } from "../genre.js";
import type { Layout } from "../layout.js";
import type { Item } from "../listing.js";
import { indexesWhere, Totals } from "../sweeps.js";
import type { Post } from "../thread/posts.js";

/** What a block was left out as. A note counts these. */
export type Reason =
  | "advertisement"
  | "promotion"
  | "link"
  | "share bar"
  | "teaser"
  | "newsletter plug"
  | "tag list"
  | "navigation bar"
  | "contents list"
  | "pop-up"
  | "control"
  | "byline"
  | "caption"
  | "comment"
  | "review"
  | "sidebar"
  | "repeat"
  | "profile line"
  | "quotation"
  | "item detail";

/** The choice so far, which each rule reads and amends. */
export interface Draft {
  readonly layout: Layout;
  readonly scores: Float32Array;
  readonly kept: boolean[];
  /** Within the content, a block goes only with one of these. */
  readonly reasons: (Reason | undefined)[];
  /** The heading that is the page's title, or -1. */
  readonly titleIndex: number;
  readonly genre: Genre;
  /** A thread's posts and a listing's items, where they are the content. */
  posts: Post[];
  items: Item[];
}

export function drop({ kept, reasons }: Draft, first: number, end: number, reason: Reason): void {
  kept.fill(false, first, end);
  reasons.fill(reason, first, end);
}

export function dropEach(draft: Draft, indexes: readonly number[], reason: Reason): void {
  for (const index of indexes) drop(draft, index, index + 1, reason);
}

export function keptSize({ layout: { size }, kept }: Draft, first = 0, end = kept.length): number {
  let total = 0;
  for (let index = first; index < end; index++) if (kept[index]) total += size.at(index);
  return total;
}

/** For many sums over the kept text as it stands now. */
export function keptTotals({ layout: { size }, kept }: Draft): Totals {
  return new Totals(kept.length, (index) => (kept[index] ? size.at(index) : 0));
}

/** The blocks that are kept, or could be once the holes are filled, and that pass a test. */
export function inPlayWhere(
  { layout: { blocks }, kept, scores }: Draft,
  test: (block: Block, index: number) => boolean,
): number[] {
  return indexesWhere(
    0,
    kept.length,
    (index) => ((scores[index] as number) > 0.15 || kept[index]) && test(blocks[index] as Block, index),
  );
}
