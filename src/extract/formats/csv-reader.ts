import { cleanText } from "../../core/invisible.js";
import { type Note, noteOf } from "../../core/notes.js";
import { paragraph } from "../../document/model.js";
import { type GridRow, isLabels } from "../../document/tables/rows.js";
import { partsOfSheet, type SheetPart } from "../../document/tables/sheet.js";
import { MOST_SQL_CELLS, tooManyCells } from "../../sql/table.js";
import type { Document } from "../reading.js";
import { likeliestDelimiter, likeliestQuoting } from "./csv-dialect.js";
import { type Delimiter, delimitedRows, recordAt } from "./delimited.js";
import { readText } from "./text.js";

/** Past this many cells the table would not fit in a worker's memory. A row costs three more, and so do 36 characters. */
const MOST_CELLS = 2_200_000;
const CHARS_PER_CELL = 12;
/** With no text to write, this many fit. It admits a million cells in any number of columns. */
const MOST_CELLS_FOR_SQL = 5_000_000;
/** By ASCII code: what a character adds to that count. */
const COSTS = Uint8Array.from({ length: 128 }, (_, code) =>
  code === 10 ? 4 : Number(/[,;\t|]/.test(String.fromCharCode(code))),
);
/** Scientific files open with lines about their data. */
const REMARKS = /^(?:#(?:[ #].*)?\n){1,2000}/;
/** As it is when copied from a chat. */
const FENCED = /^```\w*\n([\s\S]*\n)```\n?$/;
/** Excel's way to name the delimiter. */
const DECLARATION = /^"?sep=([\t;|,])"?[\t;|, ]*\n/i;

export function readCsv(source: string, forSql = false): Document {
  const text = cleanText(source);
  const most = forSql ? MOST_CELLS_FOR_SQL : MOST_CELLS;
  const notes: Note[] = [];
  const cost = cellsIn(text, most);
  if (forSql && cost - text.length / CHARS_PER_CELL > MOST_SQL_CELLS && hasTooManyCells(text)) throw tooManyCells();
  if (cost <= most) return { blocks: parseDelimited(text, notes), notes };
  if (forSql) throw tooManyCells();
  const note = noteOf("fallback", "The file has too many cells to lay out as a table, so it is given as it is.");
  return { ...readText(text, "code"), notes: [note] };
}

/** A CSV or TSV file's titles and tables. Its line ends are `\n`. */
export function parseDelimited(file: string, notes: Note[] = []): SheetPart[] {
  const source = FENCED.exec(file)?.[1] ?? file;
  const [declaration = "", declared] = DECLARATION.exec(source) ?? [];
  let text = source.slice(declaration.length);
  const remarks = (REMARKS.exec(text)?.[0] ?? "").split("\n");
  const delimiter = (declared as Delimiter | undefined) ?? likeliestDelimiter(text.slice(remarks.join("\n").length));
  // The last line that starts with `#` may be the header, which is as wide as the row below it.
  const start = remarks.slice(0, -2).reduce((sum, { length }) => sum + length + 1, 0);
  const { cells, end } = recordAt(text, start, delimiter);
  const isHeader = cells.length > 1 && recordAt(text, end, delimiter).cells.length === cells.length;
  text = text.slice(isHeader || remarks.length === 1 ? start : remarks.join("\n").length);
  const lines = remarks.slice(0, isHeader ? -2 : -1).map((line) => line.replace(/[\t;|, ]{1,1000}$/, ""));
  const rows = delimitedRows(text, delimiter, likeliestQuoting(text, delimiter));
  if (lacksFirstName(rows, text.startsWith('"'))) {
    rows[0].cells.unshift("");
    const guess =
      "The header has one name fewer than each row has cells, so the first column was taken for the rows' own names.";
    notes.push(noteOf("caveat", guess));
  }
  return [...lines.filter((line) => line.length > 1).map((line) => paragraph(line)), ...partsOfSheet(rows, true)];
}

/** R, and others after it, give the column of row names no place in the header. */
function lacksFirstName(rows: readonly GridRow[], isQuoted: boolean): boolean {
  const [header, first] = rows;
  if (!first || first.afterGap || first.cells.length !== header.cells.length + 1) return false;
  const data = rows.slice(1);
  const hasValues = data.some((row) => !isLabels(row));
  return (
    (isQuoted || header.cells.length > 1) &&
    header.cells.every(Boolean) &&
    // Otherwise the short line is a title, and the next one is the header.
    (hasValues ? !isLabels(first) : isQuoted && header.cells.length > 1) &&
    data.every(({ cells }) => cells.length === first.cells.length) &&
    data.some(({ cells }) => cells.at(-1)) &&
    new Set(data.map(({ cells }) => cells[0])).size === data.length
  );
}

/** Counting takes a fraction of the time that parsing would. */
function hasTooManyCells(text: string): boolean {
  const cell = new RegExp(`(?:"[^"]*")+|[^${likeliestDelimiter(text)}\\n]+`, "g");
  let cells = 0;
  while (cells <= MOST_SQL_CELLS && cell.test(text)) cells += 1;
  return cells > MOST_SQL_CELLS;
}

function cellsIn(text: string, most: number): number {
  let cells = Math.ceil(text.length / CHARS_PER_CELL);
  for (let at = 0; at < text.length && cells <= most; at++) cells += COSTS[Math.min(text.charCodeAt(at), 127)];
  return cells;
}
