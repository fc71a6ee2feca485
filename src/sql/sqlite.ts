// SQLite's C API, from sql.js. For worker threads alone.
import { compileFunction } from "node:vm";
import { MEGABYTE } from "../core/limits.js";
import { packagedFile } from "../core/packaged.js";
import { withWasm } from "../core/wasm.js";
import type { Value } from "./columns.js";

/** sql.js's own statements read a cell whatever its size, which could take more memory than a worker has. */
type Api = Record<`_sqlite3_${string}` | "_malloc" | "_free", (...args: number[]) => number> & {
  Database: new () => Connection;
  UTF8ToString(pointer: number): string;
};

interface Connection {
  db: number;
  create_function(name: string, compute: (...args: Value[]) => Value): void;
  create_aggregate<State>(name: string, aggregate: Aggregate<State>): void;
  close(): void;
}

export interface Aggregate<State> {
  init(): State;
  /** SQLite is told that it takes as many arguments as this declares, less the state. */
  step(state: State, ...args: Value[]): State;
  finalize(state: State | undefined): Value;
}

interface Memory {
  buffer: ArrayBuffer;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: object };
  Memory: new () => Memory;
};

export const SQLITE_HEAP_MB = 160;
/** Starting a statement costs more than storing a short row. */
const VALUES_PER_INSERT = 400;
const LARGEST_CELL_BYTES = MEGABYTE;
const [NO_MEMORY, TOO_BIG, ROW, DONE] = [7, 18, 100, 101];
const [INTEGER, FLOAT, BLOB, NULL] = [1, 2, 4, 5];
/** Whether a text stays where it is until its statement has run, or SQLite must copy it. */
const [STATIC, TRANSIENT] = [0, -1];
const SHORT_TEXT = 64;

export class SqliteError extends Error {
  constructor(
    message: string,
    readonly isTooLarge: boolean,
  ) {
    super(message);
  }
}

let api: Api;
let memory: Memory;
let heap = Buffer.alloc(0);

/** The view is emptied when the memory grows. */
function bytes(): Buffer {
  if (heap.length === 0) heap = Buffer.from(memory.buffer);
  return heap;
}

/** False if the text has other characters. For a short one this is several times as quick as `Buffer.write`. */
function writeAscii(text: string, start: number): boolean {
  const view = bytes();
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) return false;
    view[start + at] = code;
  }
  return true;
}

export class Sqlite {
  readonly connection = new api.Database();
  #scratch = 0;
  #scratchBytes = 0;

  constructor() {
    // Anything else goes to sql.js's pretended files, which are outside the cap on memory.
    this.run("pragma temp_store = memory");
    this.run("pragma temp.page_size = 16384");
    this.run("pragma temp.journal_mode = off");
    this.run(`pragma hard_heap_limit = ${SQLITE_HEAP_MB * MEGABYTE}`);
  }

  run(sql: string): void {
    this.select(sql, () => true);
  }

  /** The names of a statement's columns. It is not run. */
  namesOf(sql: string): string[] {
    return this.#withStatement(sql, (statement) =>
      Array.from({ length: api._sqlite3_column_count(statement) }, (_, column) =>
        api.UTF8ToString(api._sqlite3_column_name(statement, column)),
      ),
    );
  }

  /** Hands over rows until `take` returns false, and returns how many there are in all. */
  select(sql: string, take: (row: Value[]) => boolean): number {
    return this.#withStatement(sql, (statement) => {
      const length = api._sqlite3_column_count(statement);
      let rows = 0;
      for (let isWanted = true; this.#check(api._sqlite3_step(statement)) === ROW; rows++)
        if (isWanted) isWanted = take(Array.from({ length }, (_, column) => cellAt(statement, column)));
      return rows;
    });
  }

  /** Adds rows to a table, from a list of values for each of its columns. */
  insert(table: string, columns: readonly Value[][], rows: number): void {
    const batch = Math.max(1, Math.floor(VALUES_PER_INSERT / (columns.length || 1)));
    const inBatches = rows - (rows % batch);
    if (inBatches > 0) this.#insertBatches(table, columns, 0, inBatches, batch);
    if (inBatches < rows) this.#insertBatches(table, columns, inBatches, rows, rows - inBatches);
  }

  #insertBatches(table: string, columns: readonly Value[][], from: number, to: number, batch: number): void {
    const tuple = `(${columns.map(() => "?").join() || "null"})`;
    this.#withStatement(`insert into ${table} values ${Array(batch).fill(tuple).join()}`, (statement) => {
      for (let first = from; first < to; first += batch) {
        this.#reserve(SHORT_TEXT * batch * columns.length);
        for (let column = 0; column < columns.length; column++)
          for (let row = 0; row < batch; row++)
            this.#bind(statement, row * columns.length + column, columns[column][first + row]);
        this.#check(api._sqlite3_step(statement));
        api._sqlite3_reset(statement);
        api._sqlite3_clear_bindings(statement);
      }
    });
  }

  /** Each place has room in the scratch space for a short text, which SQLite then need not copy. */
  #bind(statement: number, place: number, value: Value): void {
    if (value === null) return;
    if (typeof value === "number") return void api._sqlite3_bind_double(statement, place + 1, value);
    const slot = this.#scratch + SHORT_TEXT * place;
    if (value.length <= SHORT_TEXT && writeAscii(value, slot))
      return void api._sqlite3_bind_text(statement, place + 1, slot, value.length, STATIC);
    const copy = api._malloc(value.length * 3 + 1);
    if (!copy) throw new SqliteError("out of memory", true);
    const code = api._sqlite3_bind_text(statement, place + 1, copy, bytes().write(value, copy), TRANSIENT);
    api._free(copy);
    this.#check(code);
  }

  close(): void {
    api._free(this.#scratch);
    this.connection.close();
  }

  #withStatement<Result>(sql: string, use: (statement: number) => Result): Result {
    const length = this.#write(sql);
    // The statement's address is written after the text, on a whole word.
    const out = this.#scratch + ((length + 4) & ~3);
    this.#check(api._sqlite3_prepare_v2(this.connection.db, this.#scratch, length, out, 0));
    const statement = bytes().readUInt32LE(out);
    try {
      return use(statement);
    } finally {
      api._sqlite3_finalize(statement);
    }
  }

  /** Puts a text in the scratch space, and returns its length in bytes. */
  #write(text: string): number {
    this.#reserve(text.length * 3 + 8);
    return bytes().write(text, this.#scratch);
  }

  #reserve(needed: number): void {
    if (needed <= this.#scratchBytes) return;
    api._free(this.#scratch);
    this.#scratch = api._malloc(needed + 4096);
    this.#scratchBytes = this.#scratch && needed + 4096;
    if (!this.#scratch) throw new SqliteError("out of memory", true);
  }

  #check(code: number): number {
    if (code === 0 || code === ROW || code === DONE) return code;
    const message = api.UTF8ToString(api._sqlite3_errmsg(this.connection.db));
    throw new SqliteError(message, code === NO_MEMORY || code === TOO_BIG);
  }
}

function cellAt(statement: number, column: number): Value {
  const type = api._sqlite3_column_type(statement, column);
  if (type === NULL) return null;
  if (type === INTEGER || type === FLOAT) {
    const value = api._sqlite3_column_double(statement, column);
    if (Number.isSafeInteger(value)) return value;
    // A double's last digits are noise, as in 0.1 + 0.2. What a double cannot hold is given as text.
    if (type === FLOAT && Number.isFinite(value)) return Number(value.toPrecision(15));
  }
  const start = api._sqlite3_column_blob(statement, column);
  const length = api._sqlite3_column_bytes(statement, column);
  if (length > LARGEST_CELL_BYTES) throw new SqliteError("a cell of the result is too large", true);
  return bytes().toString(type === BLOB ? "hex" : "utf8", start, start + length);
}

async function start({ module: wasm }: { module: Uint8Array }): Promise<{ memory: Memory }> {
  // The loader is a CommonJS script that sits beside the WebAssembly in every build, so no bundler has to adapt it.
  const loader = { exports: async (_options: object): Promise<Api> => api };
  const parameters = ["module", "exports", "require", "__dirname"];
  compileFunction(packagedFile("sqliteLoader").toString(), parameters)(loader, {}, process.getBuiltinModule, ".");
  api = await loader.exports({
    useOldExtensionFunctions: false,
    instantiateWasm(imports: object, receive: (instance: object) => void) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(wasm), imports);
      [memory] = Object.values(instance.exports).filter((exported) => exported instanceof WebAssembly.Memory);
      receive(instance);
    },
  });
  return { memory };
}

/** Does `work` with an empty database, under the memory cap. */
export function withSqlite<Result>(work: (sqlite: Sqlite) => Result): Promise<Result> {
  return withWasm("sqlite", start, () => {
    const sqlite = new Sqlite();
    try {
      return work(sqlite);
    } finally {
      sqlite.close();
    }
  });
}
