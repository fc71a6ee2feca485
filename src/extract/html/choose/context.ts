// The second pass's features: what the first pass made of a block's surroundings. Any change here needs
// `npm run train`.
import type { Landmarks } from "./landmarks.js";
import { type Box, commonAncestors, type Layout, Totals } from "./layout.js";
import type { Matrix } from "./matrix.js";

const ANCESTOR_LEVELS = 5;
const LIKELY = 0.5;

/** Most of a page is plainly menus or plainly prose, which the first pass settles alone. */
export function isOpen(score: number): boolean {
  return score > 0.03 && score < 0.98;
}

/** Adds to each block's row, from `column` on, and returns the rows' new width. */
export function writeContext(
  layout: Layout,
  { items, titleIndex }: Landmarks,
  first: Float32Array,
  row: Matrix,
  column: number,
): number {
  const { blocks, boxes, owners, size, templates, headings, nextHeadings } = layout;
  const count = blocks.length;
  const sizeOf = (index: number): number => size.between(index, index + 1);
  const kept = new Totals(count, (index) => (first[index] as number) * sizeOf(index));
  /** The first pass's opinion of the other text in a range, or -1 if there is none. */
  const around = (from: number, end: number, own: number): number => {
    const isInside = own >= from && own < end;
    const text = size.between(from, end) - (isInside ? sizeOf(own) : 0);
    return text < 0.5 ? -1 : (kept.between(from, end) - (isInside ? kept.between(own, own + 1) : 0)) / text;
  };

  // The box that best agrees with the first pass, by the F1 that taking all of it would score.
  const fit = (box: Box): number => kept.in(box) / (size.in(box) + kept.all + 1);
  const main = boxes.reduce((best, box) => (fit(box) >= fit(best) ? box : best));
  const withMain = commonAncestors(boxes, main);

  const templateKept = layout.byTemplate((index) => kept.between(index, index + 1));
  const templateSize = layout.byTemplate(sizeOf);
  const nextLikely = new Int32Array(count + 1).fill(count + 999);
  const isLikely = (index: number): boolean => (first[index] as number) > LIKELY && sizeOf(index) > 40;
  for (let index = count - 2; index >= 0; index--) {
    nextLikely[index] = isLikely(index + 1) ? index + 1 : (nextLikely[index + 1] as number);
  }

  let lastLikely = -999;
  let width = column;
  for (let index = 0; index < count; index++) {
    const previousLikely = lastLikely;
    if (isLikely(index)) lastLikely = index;
    if (!isOpen(first[index] as number)) continue;
    const owner = owners[index] as Box;
    const template = templates[index] as number;
    const heading = headings[index] as number;
    const item = items[owner.index];
    row.seek(index, column);
    row.put(first[index] as number);
    for (let step = 1; step <= 2; step++) {
      row.put(index >= step ? (first[index - step] as number) : -1);
      row.put(index + step < count ? (first[index + step] as number) : -1);
    }
    row.put(around(index - 6, index, -1));
    row.put(around(index + 1, index + 7, -1));
    for (let box = owner.wider, level = 0; level < ANCESTOR_LEVELS; level++, box = box.wider) {
      row.put(around(box.first, box.end, index));
      if (level < 3) row.put(kept.in(box) / (kept.all + 1));
    }
    row.put(item ? around(item.wider.first, item.wider.end, index) : -1);
    row.put((templateKept[template] as number) / ((templateSize[template] as number) + 1));
    row.put((templateKept[template] as number) / (kept.all + 1));
    row.put(heading < 0 ? -1 : (first[heading] as number));
    row.put(around(heading + 1, nextHeadings[index] as number, index));
    row.put(index - previousLikely);
    row.put((nextLikely[index] as number) - index);
    row.put(kept.between(0, index) / (kept.all + 1));
    row.put(kept.between(index + 1, count));
    row.put(size.between(titleIndex, index) - kept.between(titleIndex, index));
    row.put(index < main.first ? index - main.first : index >= main.end ? index - main.end + 1 : 0);
    row.put(owner.outermost.depth - (withMain[owner.index] as Box).depth);
    row.put(fit(main));
    row.put(kept.all);
    row.put(kept.all / (size.all + 1));
    width = row.column;
  }
  return width;
}
