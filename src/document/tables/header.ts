// The one guess at which rows of a table are its header, for sources that don't say.
import { BOLD, type Inline, joinInlines, wordsOf } from "../spans.js";
import { filledIn, type GridRow, holdsValue, holdsYear, isLabels } from "./rows.js";

export const MOST_HEADER_ROWS = 3;
/** Groups within groups are surer than a mark, which may cover any rows that are to repeat. */
const MOST_GROUP_LEVELS = 5;
/** A cell this long is a sentence, and no column's name. */
const LONGEST_NAME = 60;
const DATE = /\d[-/]\d|\d\.\d+\.\d/;

/**
 * How many of the first rows name the columns. A data file or a sheet `isExpected` to have a header. Where a source
 * could have marked one and did not, it takes more to show one: two columns are as often names beside their values.
 */
export function guessHeaderRows(rows: readonly GridRow[], isExpected: boolean): number {
  const [first, second] = rows;
  if (!second) return 0;
  const isHeader =
    (isBold(first) && !(isExpected && isBold(second))) ||
    ((isExpected || looksLikeNames(first)) && !isData(first, second));
  if (!isHeader) return 0;
  let count = 1;
  for (const row of rows.slice(1, Math.min(MOST_GROUP_LEVELS, rows.length - 1))) {
    const above = rows[count - 1];
    const [label, labelAbove] = [wordsOf(row.cells[0]), wordsOf(above.cells[0])];
    const hasOwnLabel = label && label !== labelAbove && !above.merged?.has(0) && (count > 1 || labelAbove);
    if (!namesGroup(above, row) || !isLabels(row) || hasOwnLabel) break;
    count += 1;
  }
  return namesLabels(rows, count) ? count + 1 : count;
}

/** pandas names the columns that label the rows in a row of its own, below a header of several. */
function namesLabels(rows: readonly GridRow[], depth: number): boolean {
  if (depth < 2 || rows.length < depth + 2 || !isLabels(rows[depth]) || rows[depth].merged) return false;
  const { length } = filledIn(rows[depth]);
  const isBare = ({ cells }: GridRow): boolean => cells.findLastIndex(Boolean) < length;
  // A row that heads a group of rows looks the same, but has others like it.
  return (
    rows.slice(0, depth).every(({ cells }) => !cells.slice(0, length).some(Boolean)) &&
    isBare(rows[depth]) &&
    !rows.slice(depth + 1).some(isBare)
  );
}

/** One column's name, from its cells in each row of the header, top first. */
export function columnName(levels: readonly (Inline | undefined)[]): Inline {
  const names = new Map<string, Inline>();
  for (const level of levels) if (level?.length && !names.has(wordsOf(level))) names.set(wordsOf(level), level);
  return joinInlines([...names.values()], " / ");
}

function isBold({ cells }: GridRow): boolean {
  return cells.every((cell) =>
    typeof cell === "string" ? cell === "" : cell.every(({ marks, text }) => marks & BOLD || !text.trim()),
  );
}

function looksLikeNames(row: GridRow): boolean {
  return row.cells.length > 2 && isLabels(row) && row.cells.every((cell) => wordsOf(cell).length < LONGEST_NAME);
}

/** A merged cell names a group of columns, whose own names are below it. */
function namesGroup({ merged = new Map() }: GridRow, below: GridRow): boolean {
  return [...merged].some(
    ([column, width]) => filledIn({ cells: below.cells.slice(column, column + width) }).length > 1,
  );
}

/** A first row with values just where the second has them is no header, unless they count up as years or dates do. */
function isData(first: GridRow, second: GridRow): boolean {
  const values = filledIn(first).filter(holdsValue).map(wordsOf);
  const isYearAboveYear = first.cells.some((cell, column) => holdsYear(cell) && holdsYear(second.cells[column]));
  const isSeries =
    values.length > 2 &&
    values.every((value, at) => at === 0 || value.localeCompare(values[at - 1], "en", { numeric: true }) > 0);
  const isDated =
    values.every((value) => DATE.test(value)) &&
    !holdsValue(first.cells[0]) &&
    !filledIn(second).some((cell) => DATE.test(wordsOf(cell)));
  return (
    (!isLabels(first) || (isYearAboveYear && values.length === 1)) &&
    !isSeries &&
    !isDated &&
    first.cells.every(
      (cell, column) => !cell || !second.cells[column] || holdsValue(cell) === holdsValue(second.cells[column]),
    )
  );
}
