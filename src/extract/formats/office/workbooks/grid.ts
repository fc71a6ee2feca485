import type { Block } from "../../../../document/model.js";
import { type Inline, joinInlines, wordsOf } from "../../../../document/spans.js";
import { withFiguresApart } from "../../../../document/tables/cells.js";
import type { GridRow } from "../../../../document/tables/rows.js";
import type { OfficeComment } from "../text/manuscript.js";

export const MOST_ROWS = 1_048_576;
export const MOST_COLUMNS = 16_384;
const FEW_COLUMNS = 16;

/** Counted from 0. */
export interface CellPlace {
  row: number;
  column: number;
}

/** One sheet of any kind of workbook, with its values as they are shown. */
export class Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** A row lacks the cells that are empty. */
  readonly rows = new Map<number, GridRow>();
  readonly hiddenRows = new Set<number>();
  readonly merges: [first: CellPlace, last: CellPlace][] = [];
  comments: (OfficeComment & CellPlace)[] = [];
  /** Its charts and text boxes. */
  readonly drawings: Block[][] = [];
  /** Its page headers and footers, which may give its units or call it a draft. */
  readonly margins: string[] = [];
  /** A rule strikes through some cells, which only calculating would tell. */
  hasStrikingRules = false;
  formulasWithoutValue = 0;
  readonly #usedColumns = new Uint8Array(MOST_COLUMNS);
  readonly #hiddenColumns = new Uint8Array(MOST_COLUMNS);

  constructor(name: string, isHidden: boolean) {
    this.name = name;
    this.isHidden = isHidden;
  }

  set(row: number, column: number, text: Inline): void {
    const shown = withFiguresApart(typeof text === "string" ? text.trim() : text);
    if (shown.length === 0 || !(column < MOST_COLUMNS)) return;
    // Sized by hand, since an array that grows by itself takes room for sixteen more.
    const cells = this.rows.get(row)?.cells ?? new Array<Inline>(column < FEW_COLUMNS ? column + 1 : 0);
    if (!this.rows.has(row)) this.rows.set(row, { cells, afterGap: false });
    cells[column] = shown;
    this.#usedColumns[column] = 1;
  }

  /** Puts a link's address after its cell's text. */
  link({ row, column }: CellPlace, address: string): void {
    const text = this.rows.get(row)?.cells[column];
    if (text && /^(?:https?|mailto):/i.test(address) && !address.includes(wordsOf(text)))
      this.set(row, column, joinInlines([text, `(${address})`], " "));
  }

  /** The same for a formula that makes a link. */
  linkByFormula(place: CellPlace, formula: string): void {
    this.link(place, /^(?:\w*:?=)?HYPERLINK\(\s*"([^"]+)"\s*[,;]/i.exec(formula)?.[1] ?? "");
  }

  /** From Excel's codes for a header's three parts, fonts and fields. */
  addMargin(codes: string): void {
    const words = codes.replace(/&(?:"[^"]*"|\d+|K[\dA-F+-]{6}|.)/gi, (code) =>
      code === "&&" ? "&" : /^&[LCR]$/.test(code) ? "\n" : "",
    );
    this.margins.push(...words.split("\n"));
  }

  hideColumns(first: number, last: number): void {
    this.#hiddenColumns.fill(1, first, last + 1);
  }

  /** A cell that is merged downwards belongs to each of its rows. */
  fillMerges(spend: (chars: number) => void): void {
    for (const [first, last] of this.merges) {
      const text = this.rows.get(first.row)?.cells[first.column];
      for (let index = first.row; text && index <= last.row; index++) {
        spend(1);
        const row = this.rows.get(index);
        if (!row) continue;
        row.cells[first.column] = text;
        if (last.column > first.column)
          row.merged = (row.merged ?? new Map()).set(first.column, last.column - first.column + 1);
      }
    }
  }

  /** Counts only the rows and columns that hold something. */
  dropHidden(tally: { row: number; column: number }): void {
    for (const index of this.hiddenRows) if (this.rows.delete(index)) tally.row += 1;
    this.comments = this.comments.filter(
      ({ row, column }) => !this.hiddenRows.has(row) && !this.#hiddenColumns[column],
    );
    const dropped = new Set<number>();
    if (!this.#hiddenColumns.some((isHidden, column) => isHidden && this.#usedColumns[column])) return;
    for (const { cells, merged: spans } of this.rows.values())
      eachCell(cells, (text, column) => {
        if (!this.#hiddenColumns[column]) return;
        dropped.add(column);
        cells[column] = "";
        // A merged cell still shows in the rest of its columns.
        const span = spans?.get(column) ?? 1;
        const shown = this.#hiddenColumns.subarray(column, column + span).indexOf(0);
        if (shown < 0) return;
        cells[column + shown] = text;
        this.#usedColumns[column + shown] = 1;
        spans?.set(column + shown, span - shown);
      });
    tally.column += dropped.size;
  }

  /** The rows that hold something, in order, with each run of empty columns cut to one. It uses the sheet up. */
  takeRows(spend: (chars: number) => void): GridRow[] {
    const places = new Uint16Array(MOST_COLUMNS + 1);
    for (let column = 0, used = this.#usedColumns; column < MOST_COLUMNS; column++)
      places[column + 1] = (places[column] ?? 0) + (used[column] || used[column - 1] ? 1 : 0);
    const cellPlaceOf = (column: number): number => places[Math.min(column, MOST_COLUMNS)] ?? 0;
    const taken: GridRow[] = [];
    let next = 0;
    for (const index of Float64Array.from(this.rows.keys()).sort()) {
      const row = this.rows.get(index) as GridRow;
      const cells = new Array<Inline>(cellPlaceOf(row.cells.length)).fill("");
      spend(cells.length);
      eachCell(row.cells, (text, column) => {
        cells[cellPlaceOf(column)] = text;
      });
      if (!cells.some(Boolean)) continue;
      while (next < index && this.hiddenRows.has(next)) next += 1;
      Object.assign(row, { cells, afterGap: index > next });
      if (row.merged)
        row.merged = new Map(
          [...row.merged].map(([at, span]) => [cellPlaceOf(at), cellPlaceOf(at + span) - cellPlaceOf(at)]),
        );
      next = index + 1;
      taken.push(row);
    }
    this.rows.clear();
    return taken;
  }
}

/** `forEach` would step through all the holes before a cell in a far column. */
function eachCell(cells: Inline[], visit: (text: Inline, column: number) => void): void {
  if (cells.length < 200) cells.forEach(visit);
  else for (const key of Object.keys(cells)) visit(cells[Number(key)] ?? "", Number(key));
}

/** From a name such as `B7`. */
export function cellPlaceOf(name: string): CellPlace {
  const [, letters = "A", digits = "1"] = /^\$?([A-Z]{1,3})\$?(\d{1,7})/.exec(name) ?? [];
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits) - 1, column: column - 1 };
}

export function nameOfCell(row: number, column: number): string {
  let letters = "";
  for (let rest = column; rest >= 0; rest = Math.floor(rest / 26) - 1)
    letters = String.fromCharCode(65 + (rest % 26)) + letters;
  return letters + (row + 1);
}
