import { setImmediate as nextTurn } from "node:timers/promises";
import type { Diagnose } from "../core/diagnostics.js";
import { lazy } from "../core/lazy.js";
import { Limiter } from "../core/limiter.js";
import { runApart } from "./huge-jobs.js";
import { runHere, TASKS, type TaskName, type Tasks } from "./tasks.js";

export interface TaskContext {
  readonly signal: AbortSignal;
  readonly diagnose: Diagnose;
}

const pool = lazy(() => import("./pool.js"));

const turns = new Limiter("workers");

/** Does quick work on the spot, and anything that could stall the host in a worker thread. */
export async function runTask<Name extends TaskName>(
  name: Name,
  input: Tasks[Name][0],
  context: TaskContext,
): Promise<Tasks[Name][1]> {
  const { signal, diagnose } = context;
  const weight = TASKS[name].weigh(input);
  if (weight !== "light") {
    const { withoutIdleWorkers, runInWorker, MOST_WORKERS } = await pool();
    if (weight === "heavy") return runInWorker(name, input, context);
    // The pool has one thread more than long work may take, so short work is not held up behind it.
    const run = (): Promise<Tasks[Name][1]> => runInWorker(name, input, context);
    const isHuge = weight === "huge";
    const runLong = (): Promise<Tasks[Name][1]> =>
      turns.run("long", MOST_WORKERS, signal, () =>
        runApart(isHuge, signal, isHuge ? () => withoutIdleWorkers(run) : run),
      );
    // The largest get half of those and the idle workers' memory, which bounds the peak.
    return isHuge ? turns.run("huge", Math.floor(MOST_WORKERS / 2), signal, runLong) : runLong();
  }
  // One in each turn of the event loop, so that a burst of pages cannot keep it from its other work.
  return turns.run("here", 1, signal, async () => {
    await nextTurn();
    return runHere(name, input, diagnose);
  });
}
