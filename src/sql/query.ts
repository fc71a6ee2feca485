// One SELECT over a call's tables.
import { WebError } from "../core/errors.js";
import { type Note, noteOf } from "../core/notes.js";
import { count } from "../core/text.js";
import { type Written, writeBlocks } from "../document/writer.js";
import type { Value } from "./columns.js";
import { sampleOfTable, sizeAndCaption } from "./describe.js";
import { addFunctions } from "./functions.js";
import { columnsUsed, createTable, type LoadedTable } from "./load.js";
import { misuseOfText, remarksOnColumns } from "./remarks.js";
import { SQLITE_HEAP_MB, type Sqlite, SqliteError, withSqlite } from "./sqlite.js";
import { isSqlName, type SqlToken, sqlOf, strictSql, tokensOfSelect } from "./statement.js";
import { type CountedTable, MOST_SQL_CELLS, noTables, tooManyCells, type UntypedTable } from "./table.js";
import { totalRows } from "./totals.js";

export interface SqlRequest {
  sql: string;
  /** `t1`, `t2` and so on. */
  tables: CountedTable[];
}

interface Rows {
  /** The first of them, where there are very many. */
  rows: Value[][];
  rowCount: number;
}

export interface SqlAnswer {
  result: Rows & { columns: string[] };
  markdown: Written;
  notes: Note[];
  /** From reading the file, where that was done in the same step. */
  notesOfFile?: Note[];
  /** Lines in the source's words, about the tables that were used. */
  quoted: string[];
}

export interface SqlMistake {
  /** In our words. */
  mistake: string;
  /** SQLite's reason, and the tables with their columns. */
  quoted: string[];
}

/** A larger result would hold up the host as it is copied. */
const MOST_RESULT_ROWS = 10_000;
const MOST_RESULT_CHARS = 1_000_000;
const MOST_SCHEMA_CHARS = 6000;
const MOST_ROWIDS = 12;
const CATALOGUE = /^(?:sqlite_(?:temp_)?(?:master|schema)|pragma_table_\w+)$/;

/** A call's tables by name. Each is unpacked when it is first needed. */
class Tables {
  readonly names: string[];
  /** The name of the table that `t` stands for. */
  readonly largest: string;
  readonly #packed: Map<string, CountedTable>;
  readonly #unpacked = new Map<string, UntypedTable>();

  constructor(packed: readonly CountedTable[]) {
    this.#packed = new Map(packed.map((table, index) => [`t${index + 1}`, table]));
    this.names = [...this.#packed.keys()];
    this.largest = this.names.reduce((best, name) => (this.cellsIn(name) > this.cellsIn(best) ? name : best));
  }

  cellsIn(name: string): number {
    return this.#packed.get(name)?.cells ?? 0;
  }

  get(name: string): UntypedTable {
    const given = this.#unpacked.get(name) ?? this.#packed.get(name)?.table ?? "";
    const table: UntypedTable = typeof given === "string" ? JSON.parse(given) : given;
    this.#unpacked.set(name, table);
    return table;
  }

  /** As a heading names it. */
  title(name: string): string {
    return name === this.largest ? `${name}, also t` : name;
  }

  /** As many as there is room for, with those in `first` first. */
  describe(first: readonly string[]): string[] {
    const lines: string[] = [];
    const names = [...new Set([...first, this.largest, ...this.names])];
    for (const name of names) {
      if (lines.join("").length > MOST_SCHEMA_CHARS)
        return [...lines, `…and ${count(names.length - lines.length, "table")} more`];
      lines.push(
        `${this.title(name)} ${sampleOfTable(this.get(name), first.includes(name) || names.length < 4 ? 2 : 0)}`,
      );
    }
    return lines;
  }
}

export async function answerSql({ sql, tables: packed }: SqlRequest): Promise<SqlAnswer | SqlMistake> {
  const tokens = tokensOfSelect(sql);
  if (packed.length === 0) throw noTables();
  const tables = new Tables(packed);
  const keys = new Set(tokens.filter(isSqlName).map(({ key }) => key));
  const readsCatalogue = [...keys].some((key) => CATALOGUE.test(key));
  const used = tables.names.filter(
    (name) => readsCatalogue || keys.has(name) || (name === tables.largest && keys.has("t")),
  );
  const cells = used.reduce((sum, name) => sum + tables.cellsIn(name), 0);
  if (cells > MOST_SQL_CELLS) throw tooManyCells();

  const loaded = used.map((name): LoadedTable => {
    const source = tables.get(name);
    return { name, source, columns: columnsUsed(source, tokens, readsCatalogue) };
  });
  const misuse = misuseOfText(loaded, tokens);
  if (misuse) return { mistake: misuse, quoted: tables.describe(used).slice(0, used.length) };
  try {
    return await withSqlite((sqlite) => {
      const unitsDropped = addFunctions(sqlite);
      // A view has no rowid, so a table that goes by both names is loaded twice.
      const namesOf = ({ name }: LoadedTable): string[] =>
        name === tables.largest && (keys.has("t") || readsCatalogue)
          ? keys.has(name) || readsCatalogue
            ? [name, "t"]
            : ["t"]
          : [name];
      for (const table of loaded) for (const name of namesOf(table)) createTable(sqlite, name, table);
      if (readsCatalogue) tokens.forEach(readTemporaryCatalogue);
      sqlite.run("pragma query_only = on");
      const columns = sqlite.namesOf(sqlOf(tokens));
      const found = rowsOf(sqlite, strictSql(tokens));
      const { notes, quoted } = remarksOnColumns(loaded, tokens, unitsDropped.size);
      if (found.rows.length < found.rowCount)
        notes.push(
          noteOf(
            "omission",
            `Only the first ${found.rows.length} of ${found.rowCount} rows are kept. Use limit and offset for the others.`,
          ),
        );
      notes.push(...remainderNotes(sqlite, tokens, found), ...totalNotes(sqlite, tokens, found, loaded, namesOf));
      const isBlank = found.rows.every((row) => row.every((value) => !value)) && found.rowCount < 2;
      const titleOf = ({ name, source }: LoadedTable): string =>
        `From ${tables.title(name)} ${isBlank ? sampleOfTable(source, 2) : sizeAndCaption(source)}`;
      const titles = isBlank || packed.length > 1 ? loaded.slice(0, MOST_ROWIDS).map(titleOf) : [];
      return {
        result: { columns, ...found },
        markdown: markdownOf(columns, found.rows),
        notes,
        quoted: [...titles, ...quoted],
      };
    });
  } catch (error) {
    if (!(error instanceof SqliteError)) throw error;
    if (!error.isTooLarge)
      return { mistake: adviceOn(error.message), quoted: [error.message, ...tables.describe(used)] };
    throw new WebError(
      "too_large",
      `The sql needs more than ${SQLITE_HEAP_MB} MB of memory, or gives a cell of over 1 MB. Narrow it, and check that each join has a condition.`,
    );
  }
}

/** The tables are temporary ones, which have their own catalogue. */
function readTemporaryCatalogue(token: SqlToken): void {
  if (isSqlName(token)) token.source = token.source.replace(/sqlite_(?=master|schema)/i, "sqlite_temp_");
}

function adviceOn(reason: string): string {
  const advice = /^no such column/.test(reason)
    ? "Put a column's name in double quotes, or call it c1, c2 and so on. Put a text in single quotes."
    : /readonly/.test(reason)
      ? "It must be one SELECT."
      : "It must be in SQLite's dialect, with any name that has spaces or is a keyword in double quotes.";
  return `SQLite refused the sql. ${advice} Its reason and the tables follow.`;
}

function rowsOf(sqlite: Sqlite, sql: string): Rows {
  const rows: Value[][] = [];
  let chars = 0;
  const rowCount = sqlite.select(sql, (row) => {
    for (const value of row) chars += String(value).length + 3;
    if (rows.length === 0 && chars > 2 * MOST_RESULT_CHARS) throw new SqliteError("a row is too large", true);
    if (chars > 2 * MOST_RESULT_CHARS) return false;
    return rows.push(row) < MOST_RESULT_ROWS && chars < MOST_RESULT_CHARS;
  });
  return { rows, rowCount };
}

const differ = (one: Rows, other: Rows): boolean => JSON.stringify(one) !== JSON.stringify(other);

/** A short result that is all numbers is no page's words, so a note may give it. */
function figuresOf({ rows }: Rows): string | undefined {
  const isShort = rows.length === 1 && rows[0].length <= 4 && rows[0].every((value) => typeof value === "number");
  return isShort ? rows[0].join(", ") : undefined;
}

function remainderNotes(sqlite: Sqlite, tokens: readonly SqlToken[], found: Rows): Note[] {
  const exactSql = strictSql(tokens, true);
  const dividesByWhole = tokens.some(({ source }, at) => source.trim() === "/" && /^\d+$/.test(tokens[at + 1]?.key));
  const exact = dividesByWhole ? rowsOf(sqlite, exactSql) : found;
  if (!differ(found, exact)) return [];
  const figures = figuresOf(exact);
  const text = `Dividing by a whole number dropped a remainder. Write 10.0 for 10 to keep it${figures ? `, which gives ${figures}` : ""}.`;
  return [noteOf("caveat", text)];
}

/** Runs the statement again without the rows that look like totals, and speaks only if they make a difference. */
function totalNotes(
  sqlite: Sqlite,
  tokens: readonly SqlToken[],
  found: Rows,
  loaded: readonly LoadedTable[],
  namesOf: (table: LoadedTable) => string[],
): Note[] {
  const suspects = loaded
    .map((table) => ({ table, rowids: totalRows(table.source, table.columns).map((row) => row + 1) }))
    .filter(({ table, rowids }) => rowids.length > 0 && rowids.length < table.source.rows.length);
  if (suspects.length === 0) return [];
  sqlite.run("pragma query_only = off");
  for (const { table, rowids } of suspects)
    for (const name of namesOf(table)) sqlite.run(`delete from ${name} where rowid in (${rowids.join(",")})`);
  const without = rowsOf(sqlite, strictSql(tokens));
  // With nothing left, the totals were what was asked for.
  if (!differ(found, without) || without.rows.every((row) => row.every((value) => value === null))) return [];
  const combinesRows = tokens.some(
    ({ kind, key }) => kind === "word" && /^(?:sum|total|avg|count|max|median|order)$/.test(key),
  );
  const figures = figuresOf(without);
  const facts = suspects.map(({ table, rowids }) => {
    const subject =
      rowids.length === 1
        ? `1 row of ${table.name} looks like a total`
        : `${rowids.length} rows of ${table.name} look like totals`;
    return rowids.length > MOST_ROWIDS ? subject : `${subject} (rowid ${rowids.join(", ")})`;
  });
  const text = `${facts.join("; ")}. The result includes such rows${figures ? `; without them it is ${figures}` : ", unless where leaves them out"}.`;
  return [noteOf(combinesRows ? "warning" : "caveat", text)];
}

function markdownOf(header: string[], rows: readonly Value[][]): Written {
  const cells = rows.map((row) => row.map((value) => String(value ?? "NULL")));
  return writeBlocks([{ kind: "table", header: [...header], rows: cells }]);
}
