// A table as sql is given it, before its columns have types.
import { WebError } from "../core/errors.js";
import { clip, oneLine } from "../core/text.js";

/** A number is one that the source itself holds as a number, as JSON and workbooks do. */
export type Cell = string | number;

export interface UntypedTable {
  caption: string | null;
  header: string[];
  /** A row may lack its last cells. */
  rows: Cell[][];
  /** Each row's page, in a document that has pages. */
  pages?: number[];
}

export interface CountedTable {
  /** As JSON on its way between threads, since copying a million strings one by one would hold up the host. */
  table: UntypedTable | string;
  /** How many of its cells hold something. */
  cells: number;
}

/** More would not fit in a worker's memory. */
export const MOST_SQL_CELLS = 2_000_000;
const LONGEST_NAME = 120;

export function tooManyCells(): WebError {
  return new WebError(
    "too_large",
    "There are more cells than sql can take: 2 million, or fewer in a file of very short rows. Look for a smaller file, or find rows with query.",
  );
}

export function noTables(): WebError {
  return new WebError(
    "not_found",
    'No table was found for sql. Without sql you get what data there is; for a listing, add each: "auto".',
  );
}

export function countedTable(table: UntypedTable): CountedTable {
  let cells = 0;
  for (const row of table.rows) for (let at = 0; at < row.length; at++) if (row[at] !== "") cells += 1;
  if (cells > MOST_SQL_CELLS) throw tooManyCells();
  return { table, cells };
}

/** A name for each column. SQLite ignores case, so a second `price` becomes `price 2`, and a blank one `column 3`. */
export function columnNames(header: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return header.map((given, index) => {
    const base = clip(oneLine(given), LONGEST_NAME) || `column ${index + 1}`;
    let name = base;
    for (let key = base.toLowerCase(); uses.has(name.toLowerCase()); name = `${base} ${uses.get(key)}`)
      uses.set(key, (uses.get(key) ?? 1) + 1);
    uses.set(name.toLowerCase(), 1);
    return name;
  });
}

export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
