import type { Row } from "../../tables/sheet.js";
import type { Comment } from "../comments.js";

export const MOST_ROWS = 1_048_576;
export const MOST_COLUMNS = 16_384;

/** Counted from 0. */
export interface Place {
  row: number;
  column: number;
}

/** One sheet of any kind of workbook, with its values as they are shown. */
export class Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  readonly rows = new Map<number, Row>();
  readonly hiddenRows = new Set<number>();
  readonly merges: [first: Place, last: Place][] = [];
  comments: (Comment & Place)[] = [];
  /** The Markdown of its charts and text boxes. */
  readonly drawings: string[] = [];
  pictures = 0;
  formulasWithoutValue = 0;
  readonly #hiddenColumns = new Uint8Array(MOST_COLUMNS);

  constructor(name: string, isHidden: boolean) {
    this.name = name;
    this.isHidden = isHidden;
  }

  set(row: number, column: number, text: string): void {
    const shown = text.trim();
    if (!shown || !(column < MOST_COLUMNS)) return;
    const cells = this.rows.get(row)?.cells ?? [];
    if (cells.length === 0) this.rows.set(row, { cells });
    cells[column] = shown;
  }

  /** Puts a link's address after its cell's text. */
  link({ row, column }: Place, address: string): void {
    const text = this.rows.get(row)?.cells[column];
    if (text && /^https?:/i.test(address) && !address.includes(text)) this.set(row, column, `${text} (${address})`);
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
          row.spans = (row.spans ?? new Map()).set(first.column, last.column - first.column + 1);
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
    for (const { cells, spans } of this.rows.values())
      cells.forEach((text, column) => {
        if (!this.#hiddenColumns[column]) return;
        dropped.add(column);
        cells[column] = "";
        // A merged cell still shows in the rest of its columns.
        const span = spans?.get(column) ?? 1;
        const shown = this.#hiddenColumns.subarray(column, column + span).indexOf(0);
        if (shown < 0) return;
        cells[column + shown] = text;
        spans?.set(column + shown, span - shown);
      });
    tally.column += dropped.size;
  }
}

/** From a name such as `B7`. */
export function placeOf(name: string): Place {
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
