/** In points from the top left of a page. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A piece of text as a PDF places it. */
export interface Run extends Rect {
  text: string;
  baseline: number;
  size: number;
  /** Its place in the order that the page is drawn in. */
  order: number;
  /** Where each character begins. */
  edges?: number[];
  /** Where a word begins that follows a figure after a gap, but with no space in the file. */
  seams?: number[];
  font?: string;
  /** As 0xRRGGBB. */
  colour?: number;
  /** Its number in the file's structure tree. */
  tag?: number;
  /** It is marked as a watermark, or is painted as watermarks are. */
  finish?: "watermark" | "slanted" | "translucent";
  /** The level of the heading that the file tags it as part of, and which heading that is. */
  heading?: { level: number };
  isStruck?: boolean;
  href?: string;
  isBold?: boolean;
  /** It is written across the direction of the rest of the page. */
  isTurned?: boolean;
}

/** Not a spread, which V8 takes for another kind of object, so that all that reads runs would be compiled again. */
export function changedRun(run: Run, changes: Partial<Run>): Run {
  const { left, top, right, bottom, text, baseline, size, order, edges, seams, font, colour } = run;
  const { tag, isBold, isTurned, finish, heading, isStruck, href } = run;
  return Object.assign(
    {
      left,
      top,
      right,
      bottom,
      text,
      baseline,
      size,
      order,
      edges,
      seams,
      font,
      colour,
      tag,
      isBold,
      isTurned,
      finish,
      heading,
      isStruck,
      href,
    },
    changes,
  );
}

/** In points. Running headers stand above this. */
export const TOP_MARGIN = 72;

export const widthOf = ({ left, right }: Rect): number => right - left;
export const heightOf = ({ top, bottom }: Rect): number => bottom - top;
export const areaOf = (box: Rect): number => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
export const middleX = ({ left, right }: Rect): number => (left + right) / 2;
export const middleY = ({ top, bottom }: Rect): number => (top + bottom) / 2;

/** Negative for boxes that are apart. */
export const overlapX = (a: Rect, b: Rect): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const overlapY = (a: Rect, b: Rect): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export const gapX = (a: Rect, b: Rect): number => -overlapX(a, b);
export const isUpright = (rule: Rect): boolean => heightOf(rule) > widthOf(rule);

export function holdsMiddle(outer: Rect, inner: Rect): boolean {
  const x = middleX(inner);
  const y = middleY(inner);
  return x >= outer.left - 1 && x <= outer.right + 1 && y >= outer.top - 1 && y <= outer.bottom + 1;
}

export function boxAround(boxes: readonly Rect[]): Rect {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    box.left = Math.min(box.left, left);
    box.top = Math.min(box.top, top);
    box.right = Math.max(box.right, right);
    box.bottom = Math.max(box.bottom, bottom);
  }
  return box;
}

/** It has no area if they are apart. */
export function commonBox(a: Rect, b: Rect): Rect {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function shareOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  let count = 0;
  for (const item of items) if (test(item)) count += 1;
  return count / (items.length || 1);
}

/** How many of some numbers, which are in rising order, are less than `limit`. */
export function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Cuts a list wherever `isBreak` says that an item does not belong to the group before it. */
export function splitWhere<Item>(
  items: readonly Item[],
  isBreak: (item: Item, previous: Item, group: readonly Item[]) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  let group: [Item, ...Item[]] | undefined;
  for (let at = 0; at < items.length; at++) {
    if (group && !isBreak(items[at], items[at - 1], group)) group.push(items[at]);
    else {
      group = [items[at]];
      groups.push(group);
    }
  }
  return groups;
}

/** The font size that most of the text has. */
export function usualSize(texts: readonly { text: string; size: number }[]): number {
  const chars = new Map<number, number>();
  for (const { size, text } of texts) {
    const rounded = Math.round(size * 2) / 2;
    chars.set(rounded, (chars.get(rounded) ?? 0) + text.length);
  }
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0] || 10;
}

export function joinedText(texts: readonly { text: string }[]): string {
  let whole = "";
  for (const { text } of texts) whole += text;
  return whole;
}

export function countLetters(texts: readonly { text: string }[]): number {
  return joinedText(texts).replace(/[^\p{L}\p{N}]+/gu, "").length;
}

/** Groups boxes along one axis, with a break wherever none reaches more than `slack` past the next one's start. */
export function groupsAlong<Item extends Rect>(
  boxes: readonly Item[],
  from: "left" | "top",
  to: "right" | "bottom",
  slack = 1,
): Item[][] {
  let reach = -Infinity;
  return splitWhere(
    boxes.toSorted((a, b) => a[from] - b[from]),
    (box, previous) => {
      reach = Math.max(reach, previous[to]);
      return box[from] >= reach - slack;
    },
  );
}

export function isBetween(rule: Rect, above: readonly Rect[], below: readonly Rect[]): boolean {
  return above.every((box) => middleY(box) < rule.top) && below.every((box) => middleY(box) > rule.top);
}
