import type { Frame } from "../../blocks/block.js";
import type { Element } from "../../parse/element.js";
import type { Layout } from "../layout.js";
import type { Draft } from "./draft.js";

/** A block's score must pass this share of half the F1 in prospect, and need never pass `highest`. */
interface Strictness {
  share: number;
  highest: number;
}

/** An article's holes are filled afterwards, so being strict with one only trims what stands around it. */
const STRICTNESS = { article: { share: 1.15, highest: 0.55 }, other: { share: 0.95, highest: 0.4 } };

export function keepLikely({ layout, scores, kept, genre }: Draft): void {
  const threshold = thresholdFor(
    layout,
    scores,
    genre.isArticle && !genre.isReference ? STRICTNESS.article : STRICTNESS.other,
  );
  layout.blocks.forEach(({ kind }, index) => {
    kept[index] = (scores[index] as number) > threshold && kind !== "image";
  });
}

/**
 * A block is worth keeping when its chance of being content is over half the F1 in prospect. So the less sure
 * the model is of a page, the more it keeps.
 */
function thresholdFor({ size }: Layout, scores: Float32Array, { share, highest }: Strictness): number {
  let expected = 0;
  for (let index = 0; index < scores.length; index++) expected += (scores[index] as number) * size.at(index);
  let threshold = 0;
  for (let round = 0; round < 4; round++) {
    let right = 0;
    let taken = 0;
    for (let index = 0; index < scores.length; index++) {
      if ((scores[index] as number) < threshold) continue;
      right += (scores[index] as number) * size.at(index);
      taken += size.at(index);
    }
    threshold = (share * right) / (taken + expected + 1e-9);
  }
  return Math.min(threshold, highest);
}

/** The items of a plain list stand or fall together. */
export function poolLists({ blocks, size }: Layout, scores: Float32Array): Float32Array {
  const lists = new Map<Element, { indexes: number[]; items: Set<Frame> }>();
  blocks.forEach(({ frame, kind }, index) => {
    const list = frame?.marker && frame.kind !== "quote" && kind !== "image" ? frame.element.parent : undefined;
    if (!list || !frame) return;
    const members = lists.get(list) ?? { indexes: [], items: new Set() };
    lists.set(list, members);
    members.indexes.push(index);
    members.items.add(frame);
  });
  const pooled = scores.slice();
  lists.forEach(({ indexes, items }) => {
    if (indexes.length > items.size * 2) return;
    const sum = indexes.reduce((total, index) => total + (scores[index] as number) * size.at(index), 0);
    const mean = sum / (indexes.reduce((total, index) => total + size.at(index), 0) || 1);
    indexes.forEach((index) => {
      pooled[index] = mean;
    });
  });
  return pooled;
}
