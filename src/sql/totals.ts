// Rows that are no records: a total would be counted twice, and a repeated header once too often.
import type { Column } from "./columns.js";
import type { LoadedColumn } from "./load.js";
import type { Cell, UntypedTable } from "./table.js";

const TOTAL =
  /^[ *(]*(?:(?:grand |sub-? ?|sous-)?tota(?:l[es]?|al|ux)\b|(?:sum|all|overall|world|summe|summa|suma|razem|celkem|toplam|yhteensä|i alt)\W*$|all \w+s\W*$|(?:ins)?gesamt|zwischensumme|итого|всего|[合総总小][計计]|합계)/i;
const LABEL = new RegExp(`${TOTAL.source}|\\btotal\\W*$`, "i");
const LABEL_COLUMNS = 3;
const LONGEST_LABEL = 80;
const FEWEST_PARTS = 3;
/** Parts that were rounded may not quite add up. */
const ROUNDING = 0.0005;

const isLabel = (cell: Cell | undefined): boolean =>
  typeof cell === "string" && cell.length < LONGEST_LABEL && LABEL.test(cell);

const hasFigure = (cell: Cell): boolean => /\p{Nd}/u.test(String(cell));

/** The rows that are labelled as totals, and a first or last one that is the sum of the others in each of `columns`. */
export function totalRows({ rows }: UntypedTable, columns: readonly LoadedColumn[]): number[] {
  // Figures and dates are no labels, so only the strays among them are looked at.
  const found = new Set<number>();
  for (let column = 0; column < LABEL_COLUMNS; column++) {
    const typed = columns.find(({ index, type }) => index === column && type !== "TEXT");
    for (const row of typed?.strays ?? rows.keys())
      if (isLabel(rows[row][column]) && rows[row].some(hasFigure)) found.add(row);
  }
  const labelled = [...found].sort((a, b) => a - b);
  if (labelled.length > 0) return labelled;
  const figures = columns.filter(({ type }) => type === "INTEGER" || type === "REAL");
  return [0, rows.length - 1].filter((row) => figures.some((column) => isSumOfOthers(column, row)));
}

function isSumOfOthers({ values }: Column, row: number): boolean {
  const own = Number(values[row]);
  if (!own) return false;
  let sum = -own;
  let parts = -1;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (typeof value !== "number" || value === 0) continue;
    sum += value;
    parts += 1;
  }
  return parts >= FEWEST_PARTS && Math.abs(sum - own) <= Math.abs(own) * ROUNDING;
}

/** Long tables say their header again, as do files that were joined. */
export function repeatsHeader(row: readonly Cell[], header: readonly string[]): boolean {
  return header.every((name, column) => name === (row[column] ?? "")) && header.filter(Boolean).length > 1;
}
