import type { Diagnose } from "../core/diagnostics.js";
import { lazy } from "../core/lazy.js";
import type { DocumentOutcome, ReadOutcome, ReadRequest } from "../extract/formats/format.js";
import { readInFormat } from "../extract/formats/read-file.js";
import { writeDocument } from "../extract/reading.js";
import type { CheckedQuote, QuoteRequest } from "../passages/quote-check.js";
import { CLAIM_TASKS } from "./claim-tasks.js";
import { compareTask } from "./compare-task.js";
import { DATA_TASKS } from "./data-tasks.js";
import { PASSAGE_TASKS } from "./passage-tasks.js";
import { pluginFormat } from "./plugin-task.js";
import { weighReading } from "./reading-cost.js";
import { siteIndex } from "./site-index-task.js";
import { SITE_TASKS } from "./site-tasks.js";
import { type Task, weighChars } from "./task.js";

const outlines = lazy(() => import("../passages/outline.js"));
const quotes = lazy(() => import("../passages/quote-check.js"));

function withReading({ document, ...outcome }: DocumentOutcome): ReadOutcome {
  return { ...outcome, reading: writeDocument(document) };
}

const read: Task<ReadRequest, ReadOutcome> = {
  async run(input, diagnose) {
    const outcome = await readInFormat(input, diagnose);
    const written = "document" in outcome ? withReading(outcome) : outcome;
    const { reading, innerFragment } = written;
    if (input.fragment && innerFragment !== undefined) {
      const offset = innerFragment ? (await outlines()).fragmentOffset(reading, innerFragment) : 0;
      if (offset !== undefined) reading.anchors.push([input.fragment, offset]);
    }
    return written;
  },
  weigh: weighReading,
};

const quote: Task<QuoteRequest, CheckedQuote> = {
  run: async (input) => (await quotes()).checkQuote(input),
  weigh: ({ page }) => weighChars([page.text, page.outside.text], 100_000),
};

const LISTED = {
  read,
  quote,
  siteIndex,
  pluginFormat,
  compare: compareTask,
  ...CLAIM_TASKS,
  ...DATA_TASKS,
  ...PASSAGE_TASKS,
  ...SITE_TASKS,
};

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
