// The result of sql, for the model.
import type { CallContext } from "../context.js";
import type { DataDetails } from "../core/contract.js";
import { withDeadline } from "../core/deadline.js";
import { WebError } from "../core/errors.js";
import { untrusted } from "../core/fence.js";
import { caveatsAmong, type Note, noteOf } from "../core/notes.js";
import type { ToolOutput } from "../core/output.js";
import { clip, count, duration } from "../core/text.js";
import type { FoundTables } from "../extract/structured/structured.js";
import { failureDetails, failureNotes, type Several } from "../fetch/several.js";
import type { DataSource } from "../fetch/structured.js";
import type { SqlAnswer } from "../sql/query.js";
import { runSql } from "../work/sql.js";
import { saveData, sourceLine, tableRange } from "./data.js";
import { pageOf } from "./page-excerpt.js";

type TablesPage = FoundTables & DataSource;

/** It ends just before the call would, to say that the SQL was the cause. */
const SHARE_OF_TIME = 0.97;
const LEAST_CHARS = 100;

export async function answerOfSource(
  sql: string,
  page: TablesPage,
  maxChars: number,
  context: CallContext,
): Promise<ToolOutput<DataDetails>> {
  const { finalUrl } = page;
  const answer = await answerInTime(sql, [page], page.notes, context);
  const source = { ...page, notes: [...page.notes, ...(answer.notesOfFile ?? [])] };
  const about = { lines: finalUrl ? [sourceLine(finalUrl)] : [], source, details: finalUrl ? { finalUrl } : {} };
  return presentAnswer(answer, about, maxChars, context);
}

export async function answerOfSeveral(
  sql: string,
  { fetched, failed }: Several<TablesPage>,
  maxChars: number,
  context: CallContext,
): Promise<ToolOutput<DataDetails>> {
  const pages = fetched.map(({ value }) => value);
  const labelled = fetched.map(({ label, notes, value }) => ({ label, notes: [...notes, ...value.notes] }));
  const notes = [...failureNotes(failed), ...caveatsAmong("Source", labelled)];
  if (failed.length > 0)
    notes.push(noteOf("warning", "The tables are numbered without what was not read; see which source each is from."));
  let next = 1;
  const lines = fetched.map(({ url, label, value: { finalUrl = url, tables } }) => {
    next += tables.length;
    return `${sourceLine(finalUrl, label)} (${tableRange(next - tables.length, tables.length)})`;
  });
  const details = {
    sources: fetched.map(({ url, value }) => ({ url: value.finalUrl ?? url, title: value.title, artifact: null })),
    failed: failureDetails(failed),
  };
  const madeFrom = pages.flatMap(({ finalUrl }) => finalUrl ?? []);
  const source = { notes, title: null, madeFrom, inMemoryOnly: pages.some(({ inMemoryOnly }) => inMemoryOnly) };
  return presentAnswer(await answerInTime(sql, pages, notes, context), { lines, source, details }, maxChars, context);
}

async function answerInTime(
  sql: string,
  pages: readonly TablesPage[],
  notes: readonly Note[],
  context: CallContext,
): Promise<SqlAnswer> {
  const share = context.remainingMs() * SHARE_OF_TIME;
  const timedOut = (): WebError =>
    new WebError(
      "timeout",
      `The sql did not finish in ${duration(share)}. Check that each join has a condition, and each recursion an end.`,
    );
  const file = pages[0]?.unread;
  const request = file ? { sql, file } : { sql, tables: pages.flatMap((page) => page.tables) };
  try {
    return await withDeadline(context, share, timedOut, ({ signal }) => runSql(request, { ...context, signal }));
  } catch (error) {
    // A source that failed, or a sign-in form, may be why a table is missing. An error ends with notes of this kind.
    for (const { kind, text } of notes) if (kind === "warning") context.note("argument", text);
    throw error;
  }
}

async function presentAnswer(
  answer: SqlAnswer,
  about: { lines: string[]; source: DataSource; details: Partial<DataDetails> },
  maxChars: number,
  context: CallContext,
): Promise<ToolOutput<DataDetails>> {
  const { result, markdown, quoted } = answer;
  // A total of part of a file looks like the whole's, so the model hears of a cut first.
  const ofSource = about.source.notes.map(({ kind, text }) => noteOf(kind === "cut" ? "warning" : kind, text));
  const notes = [...ofSource, ...answer.notes];
  // The rows come first in the budget, but what is said of their tables has a share.
  const remarks = clip(quoted.join("\n"), Math.max(maxChars / 4, maxChars - markdown.text.length - 2));
  const room = Math.max(LEAST_CHARS, maxChars - remarks.length - (remarks ? 2 : 0));
  const artifact =
    markdown.text.length > room
      ? await saveData(markdown, "text/markdown", { ...about.source, notes }, context)
      : undefined;
  const { body, nextOffset } = artifact
    ? await pageOf(artifact, { maxChars: room }, context)
    : { body: markdown.text, nextOffset: null };
  return {
    parts: [
      `sql gave ${count(result.rowCount, "row")}`,
      untrusted([about.lines.join("\n"), body, remarks].filter(Boolean).join("\n\n")),
    ],
    caveats: notes,
    recut: (shorter) => presentAnswer(answer, about, Math.min(shorter, maxChars), context),
    details: {
      ...about.details,
      result,
      data: null,
      truncated: artifact !== undefined || result.rows.length < result.rowCount,
      artifact: artifact?.id ?? null,
      ...(artifact && { totalChars: markdown.text.length, nextOffset }),
    },
  };
}
