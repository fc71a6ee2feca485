// The order in which a page's parts are read.
import { boxAround, groupsAlong, heightOf, type Rect, splitWhere } from "./geometry.js";

interface Placed extends Rect {
  /** Its place in the order that the page is drawn in. */
  order: number;
}

/** In points. Columns do not run on across a taller blank. */
const TALLEST_BLANK = 24;
const TALLEST_LINE = 16;
/** More are a drawing's labels, which are read from the top. */
const MOST_TEXT_COLUMNS = 24;

export function inReadingOrder<Item extends Placed>(parts: readonly Item[], isRightToLeft: boolean): Item[] {
  const bands = groupsAlong(parts, "top", "bottom");
  // A running header or a page number belongs to no column, wherever it stands.
  const isLine = (band?: Item[]): boolean =>
    bands.length > 1 && band !== undefined && heightOf(boxAround(band)) < TALLEST_LINE;
  const header = isLine(bands[0]) && blankBetween(bands[0], bands[1]) > TALLEST_LINE / 2 ? bands.splice(0, 1) : [];
  const footer =
    isLine(bands.at(-1)) && blankBetween(bands.at(-2), bands.at(-1)) > TALLEST_LINE / 2 ? bands.splice(-1) : [];
  return [header, bands, footer].flatMap((section) => byColumns(section.flat(), isRightToLeft));
}

/** Down the page, and column by column wherever a gutter runs between parts. */
function byColumns<Item extends Placed>(parts: readonly Item[], isRightToLeft: boolean): Item[] {
  const columns = groupsAlong(parts, "left", "right");
  const sections = columns.length > 1 ? atColumnEnds(parts) : [];
  if (sections.length > 1) return sections.flatMap((section) => byColumns(section, isRightToLeft));
  if (columns.length > 1)
    return (isRightToLeft ? columns.reverse() : columns).flatMap((column) => byColumns(column, isRightToLeft));
  const bands = groupsAlong(parts, "top", "bottom");
  if (bands.length <= 1) return parts.toSorted((a, b) => a.order - b.order);
  const stripsOf = (boxes: readonly Rect[]): Rect[] => groupsAlong(boxes, "left", "right").map(boxAround);
  let strips = stripsOf(bands[0]);
  return splitWhere(bands, (band, previous) => {
    const joined = stripsOf([...strips, ...band]);
    const areColumns = strips.length > 1 && joined.length > 1 && joined.length <= MOST_TEXT_COLUMNS;
    const isBreak = !areColumns || blankBetween(previous, band) > TALLEST_BLANK;
    strips = isBreak ? stripsOf(band) : joined;
    return isBreak;
  }).flatMap((section) => byColumns(section.flat(), isRightToLeft));
}

/** Short lines below some columns leave the gutter open, but are drawn only after the last column. */
function atColumnEnds<Item extends Placed>(parts: readonly Item[]): Item[][] {
  const drawn = parts.toSorted((a, b) => a.order - b.order);
  const tops = drawn.map(({ top }) => top);
  for (let at = tops.length - 2; at >= 0; at--) tops[at] = Math.min(tops[at], tops[at + 1]);
  let [bottom, at] = [-Infinity, 0];
  const stretches = splitWhere(drawn, (_, previous) => {
    bottom = Math.max(bottom, previous.bottom);
    return tops[++at] >= bottom;
  });
  return splitWhere(stretches, (_, previous) => areDrawnInTurn(previous)).map((section) => section.flat());
}

/** Columns of several lines, each drawn whole before the next. */
function areDrawnInTurn(drawn: readonly Placed[]): boolean {
  const columns = groupsAlong(drawn, "left", "right");
  const columnOf = new Map(columns.flatMap((column) => column.map((part) => [part, column])));
  return (
    columns.length > 1 &&
    columns.every((column) => heightOf(boxAround(column)) > TALLEST_LINE) &&
    splitWhere(drawn, (part, previous) => columnOf.get(part) !== columnOf.get(previous)).length === columns.length
  );
}

function blankBetween(above: readonly Rect[] = [], below: readonly Rect[] = []): number {
  return boxAround(below).top - boxAround(above).bottom;
}
