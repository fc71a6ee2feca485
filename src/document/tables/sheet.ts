// Finds the titles, headers and tables in a grid of cells that someone laid out by eye.

import { oneLine } from "../../core/text.js";
import { type Paragraph, paragraph, type Table } from "../model.js";
import { type Inline, joinInlines, wordsOf } from "../spans.js";
import { tableOfGrid } from "./grid.js";
import { filledIn, type GridRow, holdsValue, holdsYear, isLabels, usedColumns } from "./rows.js";

export type SheetPart = Paragraph | Table;

const MOST_TITLE_ROWS = 40;
const MOST_SIDE_BY_SIDE = 20;
const MISSING = /^(?:n\/?a|n\.[ad]\.|nan|null|none|unknown|tb[acd]|x|#.*|\p{P}+)$/iu;
/** In rows. A blank in a longer list of words is more likely a stray one than the start of another table. */
const LONGEST_LIST = 50;
const NAME = /^[^\d@]{1,40}$/;
const NO_ROW: GridRow = { cells: [] };

const reachOf = ({ cells }: GridRow): number => cells.findLastIndex(Boolean) + 1;

/** `rows` has no blank ones. Where they `mayStray`, as empty lines of CSV do, one alone parts no list of words. */
export function partsOfSheet(rows: readonly GridRow[], mayStray = false): SheetPart[] {
  return splitAtGaps(rows, mayStray).flatMap(splitSideBySide).flatMap(partsOfRegion);
}

/** A blank row ends a table only if another header follows. Most are there to give a total some air. */
function splitAtGaps(rows: readonly GridRow[], mayStray: boolean): (readonly GridRow[])[] {
  if (!rows.some(({ afterGap }) => afterGap)) return [rows];
  const regions: GridRow[][] = [];
  let start = 0;
  let gap = -1;
  let previous: GridRow | undefined;
  const columns = new Set<number>();
  rows.forEach((row, index) => {
    if (row.afterGap && gap < 0) gap = index;
    if (filledIn(row).length < 2) return;
    const next = rows[index + 1];
    const isUnlike = (cell: Inline, column: number): boolean => {
      const below = next?.cells[column] ?? "";
      const isOneOfThem = MISSING.test(wordsOf(cell)) || (holdsYear(cell) && holdsYear(below));
      return (
        cell !== "" &&
        (!columns.has(column) || (holdsValue(previous?.cells[column]) && holdsValue(below) && !isOneOfThem))
      );
    };
    if (
      previous &&
      gap >= 0 &&
      next &&
      !(next.afterGap && previous.afterGap) &&
      isLabels(row) &&
      (row.cells.some((cell, column) => isUnlike(cell, column) && !holdsYear(previous?.cells[column] ?? "")) ||
        (!(mayStray && gap === index) &&
          gap - start < LONGEST_LIST &&
          headsWords(rows.slice(start, gap), rows.slice(index, index + LONGEST_LIST))))
    ) {
      regions.push(rows.slice(start, gap));
      start = gap;
      columns.clear();
    }
    row.cells.forEach((cell, column) => void (cell && columns.add(column)));
    previous = row;
    gap = -1;
  });
  // Single cells after the last gap are the table's footnotes.
  const end = previous && gap > start ? gap : rows.length;
  return [...regions, rows.slice(start, end), ...rows.slice(end).map((row) => [row])];
}

/**
 * Over words, a header looks like any row. So a row of plain names is taken for one, unless it has the marks of an
 * entry: a blank, or a word that its column has elsewhere. Joined wrongly, rows would stand under names not their own.
 */
function headsWords(above: readonly GridRow[], [row, ...rest]: readonly GridRow[]): boolean {
  const [header, ...entries] = above.filter((other) => filledIn(other).length > 1);
  const end = rest.findIndex(({ afterGap }) => afterGap);
  const below = end < 0 ? rest : rest.slice(0, end);
  if (entries.length === 0 || below.length === 0 || !below.every(isLabels)) return false;
  const others = [...entries, ...below];
  const isName = (column: number): boolean => {
    const name = wordsOf(row.cells[column]);
    return NAME.test(name) && !MISSING.test(name) && !others.some(({ cells }) => wordsOf(cells[column]) === name);
  };
  return isLabels(header) && usedColumns([row, ...below]).every(isName);
}

/**
 * Empty columns are most often only for spacing. They part two tables if the second has a header beside the first's
 * data, or repeats its header.
 */
function splitSideBySide(region: readonly GridRow[]): (readonly GridRow[])[] {
  const columns = usedColumns(region);
  const edges = columns
    .filter((column, at) => at > 1 && column > (columns[at - 1] ?? 0) + 1)
    .slice(0, MOST_SIDE_BY_SIDE);
  const starts = [0];
  for (const edge of edges) {
    const [left, right] = [
      between(starts.at(-1) ?? 0, edge),
      between(
        edge,
        edges.find((next) => next > edge),
      ),
    ];
    const at = region.findIndex((row) => filledIn(right(row)).length > 1);
    const [row, above] = [region[at], region[at - 1]];
    if (!row || !isLabels(right(row)) || filledIn(left(row)).length < 2) continue;
    const isBesideData =
      !isLabels(left(row)) &&
      above &&
      filledIn(left(above)).length > 1 &&
      filledIn(right(region[at + 1] ?? NO_ROW)).length > 1;
    const hasNoHeaderAbove = region.slice(0, at).filter((earlier) => filledIn(right(earlier)).length > 0).length < 2;
    if (hasNoHeaderAbove && (isBesideData || wordsOf(filledIn(left(row))[0]) === wordsOf(filledIn(right(row))[0])))
      starts.push(edge);
  }
  if (starts.length === 1) return [region];
  return starts.map((start, at) => region.map(between(start, starts[at + 1])).filter((row) => row.cells.some(Boolean)));
}

function between(start: number, end: number | undefined): (row: GridRow) => GridRow {
  return ({ cells, merged }) => ({
    cells: cells.slice(start, end),
    merged:
      merged && new Map([...merged].flatMap(([column, span]) => (column < start ? [] : [[column - start, span]]))),
  });
}

/** A region with the groups of its header as merged cells, worked out from the header's last row upwards. */
function withGroupsMerged(given: readonly GridRow[]): GridRow[] {
  const region = [...given];
  for (let at = Math.min(MOST_TITLE_ROWS, region.length - 2) - 1; at >= 0; at--) {
    const [row, below, third, fourth = third] = region.slice(at, at + 4);
    // A row may only name the labels' column, or head a group of rows.
    const next = third.cells.some((cell, column) => cell && below.cells[column]) ? third : fourth;
    const isHeaderBelow = !below.afterGap && isLabels(below) && (below !== given[at + 1] || !isLabels(next));
    if (!row.merged && isHeaderBelow && isLabels(row)) region[at] = asGroups(row, below) ?? row;
  }
  return region;
}

/** CSV has no merged cells, so a group's name stands over its first column alone, or over each of them. */
function asGroups(row: GridRow, below: GridRow): GridRow | undefined {
  const names = below.cells.map((cell) => wordsOf(cell));
  for (const [column, width] of below.merged ?? [])
    for (let at = 1; at < width; at++) names[column + at] ||= names[column];
  const words = row.cells.map((cell) => wordsOf(cell));
  const starts = words.flatMap((word, column) => (word && word !== words[column - 1] ? column : []));
  const reach = names.findLastIndex(Boolean) + 1;
  const merged = new Map<number, number>();
  for (const [at, start] of starts.entries()) {
    let own = names.slice(start, starts[at + 1] ?? reach);
    // Where a group repeats the names of the one before it, columns after those are not its own.
    const before = merged.has(starts[at - 1]) ? names.slice(starts[at - 1], start) : undefined;
    if (before?.every((name, column) => name === own[column]) && !words[start + before.length]) own = before;
    if (own.length > 1 && own.every(Boolean)) merged.set(start, own.length);
    // A column outside any group has its name in one row only, though the first may have one in both.
    else if (own.length > 1 ? own[0] || !own.slice(1).every(Boolean) : own[0] && start > 0) return undefined;
  }
  const isRepeated = filledIn(row).length > starts.length;
  return merged.size > 1 || (merged.size === 1 && (isRepeated || (words[0] && !names[0])))
    ? { ...row, merged }
    : undefined;
}

function partsOfRegion(given: readonly GridRow[]): SheetPart[] {
  const region = withGroupsMerged(given);
  const top = headerIndex(region);
  const lineOf = (row: GridRow): Paragraph => paragraph(asOneLine(joinInlines(row.cells, " | ")));
  const rows = region.slice(top);
  if (rows.length < 2) return region.map(lineOf);
  return [...region.slice(0, top).map(lineOf), tableOfGrid(rows)];
}

/** Titles are much narrower than the table below them. */
function headerIndex(region: readonly GridRow[]): number {
  const opening = region.slice(0, MOST_TITLE_ROWS + 1);
  const width = Math.max(...opening.map((row) => filledIn(row).length));
  const index = opening.findIndex((row, at) => {
    const filled = filledIn(row).length;
    const next = opening[at + 1];
    // A few rows may have more cells than their header.
    const isUsual =
      opening.slice(at + 1).filter((other) => reachOf(other) === reachOf(row)).length * 2 > opening.length - at - 1;
    if (filled > 1 && isSplitTitle(opening.slice(at, at + 3), width)) return false;
    if (filled > 1)
      return isUsual || filled * 2 > width || reachOf(row) >= width || !(next && isAboveHeader(opening, at, width));
    // A header may leave its first column unnamed.
    return width === 2 && next !== undefined && !row.cells[0] && Boolean(next.cells[0]) && !isLabels(next);
  });
  if (index >= 0) return index;
  return width > 1
    ? 0
    : Math.max(
        0,
        opening.slice(0, 3).findLastIndex((row) => row.afterGap),
      );
}

/** A title that its commas cut into cells: it stops short of the full row of names below it. */
function isSplitTitle([row, names, data]: readonly GridRow[], width: number): boolean {
  const filled = filledIn(row).length;
  if (!data || row.merged || filled >= width || filled < reachOf(row)) return false;
  return isLabels(row) && filledIn(names).length === width && isLabels(names) && !isLabels(data);
}

function isAboveHeader(rows: readonly GridRow[], index: number, width: number): boolean {
  const wide = rows.slice(index + 1).find((row) => filledIn(row).length * 2 > width);
  return wide !== undefined && isLabels(wide) && !rows[index]?.merged;
}

const asOneLine = (content: Inline): Inline => (typeof content === "string" ? oneLine(content) : content);
