import { setImmediate as nextTurn } from "node:timers/promises";
import type { Diagnose } from "../core/diagnostics.js";
import { lazy } from "../core/lazy.js";
import { Limiter } from "../core/limiter.js";
import { formatNamed } from "../extract/formats/list.js";
import { runHere, type TaskName, type Tasks } from "./tasks.js";

export interface TaskContext {
  readonly signal: AbortSignal;
  readonly diagnose: Diagnose;
}

const pool = lazy(() => import("./pool.js"));

const MOST_BYTES_HERE = 2 * 1024 * 1024;
const HUGE_BYTES = 8 * 1024 * 1024;
const HUGE_DOCUMENT_BYTES = 1024 * 1024;
const MOST_TAGS_HERE = 20_000;
const MOST_CHARS_HERE = { passages: 1_000_000, quote: 200_000 };

/** Tags, not bytes, are what make a page slow to read. */
function isLarge(source: Uint8Array | string): boolean {
  if (source.length > MOST_BYTES_HERE) return true;
  if (source.length < MOST_TAGS_HERE * 3) return false;
  const next = (from: number): number =>
    typeof source === "string" ? source.indexOf("<", from) : source.indexOf(60, from);
  let tags = 0;
  for (let at = next(0); at >= 0 && tags <= MOST_TAGS_HERE; at = next(at + 1)) tags += 1;
  return tags > MOST_TAGS_HERE;
}

const IS_HEAVY: { [Name in TaskName]: (input: Tasks[Name][0]) => boolean } = {
  read: ({ format, source }) => formatNamed(format).needsWorker || isLarge(source),
  // A selector's cost depends on the selector as much as on the page.
  structured: ({ format, source, each, fields }) =>
    formatNamed(format).needsWorker ||
    isLarge(source) ||
    [each, ...fields.map(({ selector }) => selector)].some((css) => /[~:]/.test(css ?? "")),
  passages: ({ text, outside }) => text.length + outside.length > MOST_CHARS_HERE.passages,
  quote: ({ texts }) => texts.reduce((chars, text) => chars + text.length, 0) > MOST_CHARS_HERE.quote,
};

function isHuge(input: Tasks[TaskName][0]): boolean {
  if ("source" in input)
    return input.source.length > (formatNamed(input.format).needsWorker ? HUGE_DOCUMENT_BYTES : HUGE_BYTES);
  return ("texts" in input ? input.texts : [input.text]).some((text) => text.length > HUGE_BYTES);
}

const turns = new Limiter();

/** Does quick work on the spot, and anything that could stall the host in a worker thread. */
export async function runTask<Name extends TaskName>(
  name: Name,
  input: Tasks[Name][0],
  context: TaskContext,
): Promise<Tasks[Name][1]> {
  const { signal, diagnose } = context;
  if (IS_HEAVY[name](input)) {
    const { retireIdleWorkers, runInWorker, MOST_WORKERS } = await pool();
    if (!isHuge(input)) return runInWorker(name, input, context);
    // The largest get half the pool and the idle workers' memory, which bounds the peak and leaves room for the rest.
    return turns.run("huge", Math.floor(MOST_WORKERS / 2), signal, async () => {
      await retireIdleWorkers();
      return runInWorker(name, input, context);
    });
  }
  // One in each turn of the event loop, so that a burst of pages cannot keep it from its other work.
  return turns.run("here", 1, signal, async () => {
    await nextTurn();
    return runHere(name, input, diagnose);
  });
}
