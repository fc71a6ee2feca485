import { lazy } from "../core/lazy.js";
import type { FoundTables, StructuredRequest, StructuredResult } from "../extract/structured/structured.js";
import type { SqlAnswer, SqlMistake, SqlRequest } from "../sql/query.js";
import { weighReading } from "./reading-cost.js";
import type { Task } from "./task.js";

/** One worker reads the file and queries it, which spares a large table the way out of one and into another. */
export interface FileSqlRequest {
  sql: string;
  file: StructuredRequest;
}

const structuredData = lazy(() => import("../extract/structured/structured.js"));
const queries = lazy(() => import("../sql/query.js"));

const structured: Task<StructuredRequest, StructuredResult> = {
  run: async (input, diagnose) => (await structuredData()).extractData(input, diagnose),
  weigh(input) {
    const weight = weighReading(input);
    // A selector's cost depends on the selector as much as on the page.
    const isSlow = [input.each, ...input.fields.map(({ selector }) => selector)].some((css) => /[~:]/.test(css ?? ""));
    return weight === "light" && isSlow ? "heavy" : weight;
  },
};

const tables: Task<StructuredRequest, FoundTables> = {
  async run(input, diagnose) {
    const found = await (await structuredData()).extractTables(input, diagnose);
    return { ...found, tables: found.tables.map(({ table, cells }) => ({ table: JSON.stringify(table), cells })) };
  },
  weigh: structured.weigh,
};

const sql: Task<SqlRequest | FileSqlRequest, SqlAnswer | SqlMistake> = {
  async run(input, diagnose) {
    const { answerSql } = await queries();
    if ("tables" in input) return answerSql(input);
    const { tables, notes } = await (await structuredData()).extractTables(input.file, diagnose);
    const answer = await answerSql({ sql: input.sql, tables });
    return "result" in answer ? { ...answer, notesOfFile: notes } : answer;
  },
  // A statement's cost cannot be told from its size.
  weigh: (input) => ("file" in input && weighReading(input.file) === "huge" ? "huge" : "long"),
};

export const DATA_TASKS = { structured, tables, sql };
