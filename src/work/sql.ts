import { WebError } from "../core/errors.js";
import { renderParts, untrusted } from "../core/fence.js";
import type { SqlAnswer, SqlRequest } from "../sql/query.js";
import { noTables } from "../sql/table.js";
import type { FileSqlRequest } from "./data-tasks.js";
import { runTask, type TaskContext } from "./run.js";

/** Runs a SELECT in a worker. A mistake in it fails with the tables and their columns, inside a fence. */
export async function runSql(request: SqlRequest | FileSqlRequest, context: TaskContext): Promise<SqlAnswer> {
  if ("tables" in request && request.tables.length === 0) throw noTables();
  const answer = await runTask("sql", request, context);
  if ("result" in answer) return answer;
  throw new WebError("invalid_input", renderParts([answer.mistake, untrusted(answer.quoted.join("\n\n"))]));
}
