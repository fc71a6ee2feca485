import type { Diagnose } from "../core/diagnostics.js";
import { lazy } from "../core/lazy.js";
import type { ReadOutcome, ReadRequest } from "../extract/formats/format.js";
import { formatNamed } from "../extract/formats/list.js";
import type { StructuredRequest, StructuredResult } from "../extract/structured/structured.js";
import type { PassageRequest, Passages } from "../passages/best.js";
import type { QuoteMatch } from "../passages/quote.js";

/** Pure work whose cost a page decides, and which can therefore be sent to a worker thread. */
export interface Tasks {
  read: [ReadRequest, ReadOutcome];
  structured: [StructuredRequest, StructuredResult];
  passages: [PassageRequest, Passages];
  quote: [{ texts: string[]; quote: string }, QuoteMatch];
}

export type TaskName = keyof Tasks;

const structured = lazy(() => import("../extract/structured/structured.js"));
const passages = lazy(() => import("../passages/best.js"));
const quotes = lazy(() => import("../passages/quote.js"));

const TASKS: { [Name in TaskName]: (input: Tasks[Name][0], diagnose: Diagnose) => Promise<Tasks[Name][1]> } = {
  read: async (input, diagnose) => formatNamed(input.format).read(input, diagnose),
  structured: async (input, diagnose) => (await structured()).extractStructured(input, diagnose),
  passages: async (input) => (await passages()).bestPassages(input),
  quote: async (input) => (await quotes()).matchQuote(input),
};

export function runHere<Name extends TaskName>(
  name: Name,
  input: Tasks[Name][0],
  diagnose: Diagnose,
): Promise<Tasks[Name][1]> {
  return TASKS[name](input, diagnose);
}
