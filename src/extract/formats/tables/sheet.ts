// Finds the titles, headers and tables in a grid of cells that someone laid out by eye.

export interface Row {
  cells: string[];
  /** For a merged cell's first column, how many it covers. */
  spans?: Map<number, number>;
  /** Blank rows come before it. */
  afterGap?: boolean;
}

export interface Table {
  /** A name for each column, or an empty one. */
  header: string[];
  rows: string[][];
}

/** A line of text, or a table. */
export type SheetPart = string | Table;

const MOST_TITLE_ROWS = 40;
const MOST_HEADER_ROWS = 3;
const MOST_SIDE_BY_SIDE = 20;
const LONGEST_REPEATED = 100;
const NO_ROW: Row = { cells: [] };
const VALUE = /^[-+−(]?(?:\p{Sc} ?)?[-+−(]?\.?\d[\d\s.,:/'TZ+-]{0,40}(?:e[-+]?\d{1,3})? ?[%\p{Sc}]?\)?$/iu;
const YEAR = /^(?:19|20)\d\d$/;

const filledIn = ({ cells }: Row): string[] => cells.filter(Boolean);
const reachOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;
const isValue = (cell: string | undefined): boolean => VALUE.test(cell ?? "");
const isLabels = (row: Row): boolean => filledIn(row).every((cell) => !isValue(cell) || YEAR.test(cell));

/** `rows` has no blank ones. */
export function partsOfSheet(rows: readonly Row[]): SheetPart[] {
  return splitAtGaps(rows).flatMap(splitSideBySide).flatMap(partsOfRegion);
}

/** A blank row ends a table only if another header follows. Most are there to give a total some air. */
function splitAtGaps(rows: readonly Row[]): Row[][] {
  const regions: Row[][] = [];
  let start = 0;
  let gap = -1;
  let previous: Row | undefined;
  const columns = new Set<number>();
  rows.forEach((row, index) => {
    if (row.afterGap && gap < 0) gap = index;
    if (filledIn(row).length < 2) return;
    const next = rows[index + 1];
    const isUnlike = (cell: string, column: number): boolean =>
      cell !== "" && (!columns.has(column) || (isValue(previous?.cells[column]) && isValue(next?.cells[column])));
    if (
      previous &&
      gap >= 0 &&
      next &&
      isLabels(row) &&
      row.cells.some((cell, column) => isUnlike(cell, column) && !YEAR.test(previous?.cells[column] ?? ""))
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
 * Empty columns are most often only for spacing. They part two tables if the second has a header beside the first's
 * data, or repeats its header.
 */
function splitSideBySide(region: readonly Row[]): (readonly Row[])[] {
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
    if (hasNoHeaderAbove && (isBesideData || filledIn(left(row))[0] === filledIn(right(row))[0])) starts.push(edge);
  }
  if (starts.length === 1) return [region];
  return starts.map((start, at) => region.map(between(start, starts[at + 1])).filter((row) => row.cells.some(Boolean)));
}

function between(start: number, end: number | undefined): (row: Row) => Row {
  return ({ cells, spans }) => ({
    cells: cells.slice(start, end),
    spans: spans && new Map([...spans].flatMap(([column, span]) => (column < start ? [] : [[column - start, span]]))),
  });
}

/** CSV has no merged cells, so a group's name stands over its first column, with nothing over the others. */
function withGroupSpans(row: Row, index: number, region: readonly Row[]): Row {
  const [below, data] = index < MOST_TITLE_ROWS && !row.spans ? region.slice(index + 1, index + 3) : [];
  if (!below || !data || below.afterGap || !isLabels(row) || !isLabels(below) || isLabels(data)) return row;
  const starts = row.cells.flatMap((cell, column) => (cell ? column : []));
  const spans = new Map(starts.map((start, at) => [start, (starts[at + 1] ?? reachOf(below)) - start]));
  // The first column's own name may stand in either row.
  if (spans.get(0) === 1) spans.delete(0);
  const isGroup = ([start, span]: [number, number]): boolean =>
    span > 1 && filledIn({ cells: below.cells.slice(start, start + span) }).length === span;
  return spans.size > 1 && [...spans].every(isGroup) ? { ...row, spans } : row;
}

function partsOfRegion(given: readonly Row[]): SheetPart[] {
  const region = given.map(withGroupSpans);
  const top = headerIndex(region);
  const lineOf = (row: Row): string => filledIn(row).join(" | ");
  const rows = region.slice(top);
  if (rows.length < 2) return region.map(lineOf);
  return [...region.slice(0, top).map(lineOf), tableOf(rows)];
}

/** Two rows or more, less their empty columns. `declared` is how many of them their author marked as the header. */
export function tableOf(rows: readonly Row[], declared = 0): Table {
  const headerRows = Math.max(countHeaderRows(rows), declared < rows.length ? Math.min(declared, MOST_HEADER_ROWS) : 0);
  const columns = usedColumns(rows);
  const header = joinHeaders(rows.slice(0, headerRows), columns);
  const isCompact = columns.at(-1) === columns.length - 1;
  const cellsOf = (row: Row): string[] => {
    const cells = withSpansFilled(row);
    if (isCompact) return cells.length > columns.length ? cells.slice(0, columns.length) : cells;
    const end = columns.findIndex((column) => column >= cells.length);
    return columns.slice(0, end < 0 ? undefined : end).map((column) => cells[column] ?? "");
  };
  return { header, rows: rows.slice(headerRows).map(cellsOf) };
}

/** A merged value holds for each of its columns. A row's label, or a long text, is said once. */
function withSpansFilled({ cells, spans }: Row): string[] {
  if (!spans) return cells;
  const filled = [...cells];
  const label = cells.findIndex(Boolean);
  for (const [column, span] of spans) {
    const text = cells[column];
    if (text && column > label && text.length <= LONGEST_REPEATED)
      for (let at = 1; at < span; at++) filled[column + at] ||= text;
  }
  return filled;
}

/** Titles are much narrower than the table below them. */
function headerIndex(region: readonly Row[]): number {
  const opening = region.slice(0, MOST_TITLE_ROWS + 1);
  const width = Math.max(...opening.map((row) => filledIn(row).length));
  const index = opening.findIndex((row, at) => {
    const filled = filledIn(row).length;
    const next = opening[at + 1];
    if (filled > 1) return filled * 2 > width || reachOf(row) >= width || !(next && isAboveHeader(opening, at, width));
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

function isAboveHeader(rows: readonly Row[], index: number, width: number): boolean {
  const wide = rows.slice(index + 1).find((row) => filledIn(row).length * 2 > width);
  return wide !== undefined && isLabels(wide) && !rows[index]?.spans;
}

function countHeaderRows(rows: readonly Row[]): number {
  const [first, second] = rows as [Row, Row];
  if (isData(first, second)) return 0;
  let count = 1;
  // A merged cell names a group of columns, whose own names are below it.
  const namesGroup = (row: Row | undefined, below: Row): boolean =>
    [...(row?.spans ?? [])].some(
      ([column, span]) => filledIn({ cells: below.cells.slice(column, column + span) }).length > 1,
    );
  for (const row of rows.slice(1, Math.min(MOST_HEADER_ROWS, rows.length - 1))) {
    const above = rows[count - 1];
    const hasOwnLabel =
      row.cells[0] && row.cells[0] !== above?.cells[0] && !above?.spans?.has(0) && (count > 1 || above?.cells[0]);
    if (!namesGroup(above, row) || !isLabels(row) || hasOwnLabel) break;
    count += 1;
  }
  return count;
}

/** A first row with values just where the second has them is no header, unless they count up as years or dates do. */
function isData(first: Row, second: Row): boolean {
  const values = filledIn(first).filter(isValue);
  const isSeries =
    values.length > 2 &&
    values.every((value, at) => at === 0 || value.localeCompare(values[at - 1] ?? "", "en", { numeric: true }) > 0);
  const isDated =
    values.every((value) => /\d[-/]\d|\d\.\d+\.\d/.test(value)) &&
    !isValue(first.cells[0]) &&
    !filledIn(second).some((cell) => /\d[-/]\d|\d\.\d+\.\d/.test(cell));
  return (
    !isLabels(first) &&
    !isSeries &&
    !isDated &&
    first.cells.every(
      (cell, column) => !cell || !second.cells[column] || isValue(cell) === isValue(second.cells[column]),
    )
  );
}

function usedColumns(rows: readonly Row[]): number[] {
  const used = new Set<number>();
  for (const { cells } of rows) cells.forEach((cell, column) => void (cell && used.add(column)));
  return [...used].sort((a, b) => a - b);
}

function joinHeaders(rows: readonly Row[], columns: readonly number[]): string[] {
  const levels = rows.map(({ cells, spans }) => {
    const names = [...cells];
    let name = "";
    let end = 0;
    for (let column = 0; column <= (columns.at(-1) ?? 0); column++) {
      if (cells[column]) [name, end] = [cells[column] ?? "", column + (spans?.get(column) ?? 1)];
      else if (column < end) names[column] = name;
    }
    return names;
  });
  return columns.map((column) => [...new Set(levels.map((names) => names[column]).filter(Boolean))].join(" / "));
}
