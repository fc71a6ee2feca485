import type { Diagnose } from "../core/diagnostics.js";
import { lazy } from "../core/lazy.js";
import type { ReadOutcome, ReadRequest } from "../extract/formats/format.js";
import { formatNamed } from "../extract/formats/list.js";
import type { StructuredRequest, StructuredResult } from "../extract/structured/structured.js";
import type { QuoteMatch } from "../passages/quote.js";
import { PASSAGE_TASKS } from "./passage-tasks.js";
import { weighReading } from "./reading-cost.js";
import { type Task, weighChars } from "./task.js";

const structuredData = lazy(() => import("../extract/structured/structured.js"));
const quotes = lazy(() => import("../passages/quote.js"));

const read: Task<ReadRequest, ReadOutcome> = {
  run: async (input, diagnose) => formatNamed(input.format).read(input, diagnose),
  weigh: weighReading,
};

const structured: Task<StructuredRequest, StructuredResult> = {
  run: async (input, diagnose) => (await structuredData()).extractStructured(input, diagnose),
  weigh(input) {
    const weight = weighReading(input);
    // A selector's cost depends on the selector as much as on the page.
    const isSlow = [input.each, ...input.fields.map(({ selector }) => selector)].some((css) => /[~:]/.test(css ?? ""));
    return weight === "light" && isSlow ? "heavy" : weight;
  },
};

const quote: Task<{ texts: string[]; quote: string }, QuoteMatch> = {
  run: async (input) => (await quotes()).matchQuote(input),
  weigh: ({ texts }) => weighChars(texts, 200_000),
};

const LISTED = { read, structured, quote, ...PASSAGE_TASKS };

export type TaskName = keyof typeof LISTED;

type Run<Name extends TaskName> = (typeof LISTED)[Name]["run"];

/** Each task's input and output. */
export type Tasks = {
  [Name in TaskName]: [Parameters<Run<Name>>[0], Awaited<ReturnType<Run<Name>>>];
};

export const TASKS: { [Name in TaskName]: Task<Tasks[Name][0], Tasks[Name][1]> } = LISTED;

export function runHere<Name extends TaskName>(
  name: Name,
  input: Tasks[Name][0],
  diagnose: Diagnose,
): Promise<Tasks[Name][1]> {
  return TASKS[name].run(input, diagnose);
}
