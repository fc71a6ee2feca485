import type { ReadRequest, ReadResult } from "../extract/read.js";
import type { StructuredRequest, StructuredResult } from "../extract/structured/structured.js";
import type { PassageRequest, Passages } from "../passages/best.js";
import type { QuoteMatch } from "../passages/quote.js";

/** Pure work whose cost a page decides, and which can therefore be sent to a worker thread. */
export interface Tasks {
  read: [ReadRequest, ReadResult];
  structured: [StructuredRequest, StructuredResult];
  passages: [PassageRequest, Passages];
  quote: [{ texts: string[]; quote: string }, QuoteMatch];
}

export type TaskName = keyof Tasks;

const TASKS: { [Name in TaskName]: (input: Tasks[Name][0]) => Promise<Tasks[Name][1]> } = {
  read: async (input) => (await import("../extract/read.js")).readContent(input),
  structured: async (input) => (await import("../extract/structured/structured.js")).extractStructured(input),
  passages: async (input) => (await import("../passages/best.js")).bestPassages(input),
  quote: async (input) => (await import("../passages/quote.js")).matchQuote(input),
};

export function runHere<Name extends TaskName>(name: Name, input: Tasks[Name][0]): Promise<Tasks[Name][1]> {
  return TASKS[name](input);
}
