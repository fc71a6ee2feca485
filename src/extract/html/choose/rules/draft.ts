import type { Block } from "../../blocks/block.js";
import type { Genre } from "../genre.js";
import { type Layout, Totals } from "../layout.js";
import type { Item } from "../listing.js";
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

/** Whether a block is kept, or could be once the holes are filled. */
function isInPlay({ kept, scores }: Draft, index: number): boolean {
  return kept[index] === true || (scores[index] as number) > 0.15;
}

export function keptSize({ layout: { size }, kept }: Draft, first = 0, end = kept.length): number {
  let total = 0;
  for (let index = first; index < end; index++) if (kept[index]) total += size.between(index, index + 1);
  return total;
}

/** For many sums over the kept text as it stands now. */
export function keptTotals({ layout: { size }, kept }: Draft): Totals {
  return new Totals(kept.length, (index) => (kept[index] ? size.between(index, index + 1) : 0));
}

/** The blocks in play that pass a test. Most of a page is not in play, so this is quick. */
export function inPlayWhere(draft: Draft, test: (block: Block, index: number) => boolean): number[] {
  const found: number[] = [];
  for (let index = 0; index < draft.kept.length; index++)
    if (isInPlay(draft, index) && test(draft.layout.blocks[index] as Block, index)) found.push(index);
  return found;
}
