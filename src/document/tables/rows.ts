// A grid of cells as a source laid it out, before its header is known.
import { type Inline, wordsOf } from "../spans.js";

export interface GridRow {
  cells: Inline[];
  /** For a merged cell's first column, how many it covers. */
  merged?: Map<number, number>;
  /** Blank rows come before it. */
  afterGap?: boolean;
}

const VALUE = /^[-+−(]?(?:\p{Sc} ?)?[-+−(]?\.?\d[\d\s.,:/'TZ+-]{0,40}(?:e[-+]?\d{1,3})? ?[%\p{Sc}]?\)?$/iu;
const YEAR = /^(?:19|20)\d\d$/;

export const filledIn = ({ cells }: GridRow): Inline[] => cells.filter(Boolean);
/** A number, an amount, a date or a time. */
export const holdsValue = (cell: Inline | undefined): boolean => VALUE.test(wordsOf(cell));
export const holdsYear = (cell: Inline | undefined): boolean => YEAR.test(wordsOf(cell));
export const isLabels = (row: GridRow): boolean => filledIn(row).every((cell) => !holdsValue(cell) || holdsYear(cell));

export function usedColumns(rows: readonly GridRow[]): number[] {
  const isUsed: boolean[] = [];
  for (const { cells } of rows)
    for (let column = 0; column < cells.length; column++) if (cells[column]) isUsed[column] = true;
  return isUsed.flatMap((_, column) => column);
}
