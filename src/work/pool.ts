import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { untilAborted } from "../core/deadline.js";
import { systemCode, WebError } from "../core/errors.js";
import { Limiter } from "../core/limiter.js";
import { outOfMemory } from "../core/limits.js";
import { fillProgramOrder, type ProgramOrder } from "../core/programs.js";
import type { TaskContext } from "./run.js";
import type { Order, Outcome } from "./serve.js";
import { startWorker, WORKER_HEAP_MB } from "./start.js";
import type { TaskName, Tasks } from "./tasks.js";

/** At least two, so that one long PDF does not hold up every other. */
export const MOST_WORKERS = Math.max(2, Math.min(4, availableParallelism() - 1));
const IDLE_MS = 10_000;
/** Long enough for a busy server's next job to come. */
const IDLE_BESIDE_HUGE_MS = 300;
/** A thread costs about 100 MB once it has loaded its readers, so the spare is not started for a shorter wait. */
const PATIENCE_MS = 1000;

// One pool for the process, however many kits it has.
const limiter = new Limiter("workers");
const idle = new Map<Worker, NodeJS.Timeout>();
/** When each was given its job. */
const busy = new Map<Worker, number>();
let hugeJobs = 0;
let onJobEnd: () => void = () => {};

/** Runs a task in a thread that `signal` can end, whatever the task is doing. */
export function runInWorker<Name extends TaskName>(
  name: Name,
  input: Tasks[Name][0],
  { signal, diagnose }: TaskContext,
): Promise<Tasks[Name][1]> {
  // Long jobs are held to MOST_WORKERS by their caller, so one more thread is always free for a short one.
  return limiter.run("", MOST_WORKERS + 1, signal, async () => {
    if (idle.size === 0 && busy.size >= MOST_WORKERS) await untilAborted(jobEndsOrAllRunLong(), signal);
    const worker = takeWorker();
    busy.set(worker, performance.now());
    let outcome: Outcome;
    try {
      outcome = await untilAborted(ask(worker, { name, input }, signal), signal);
      if (outcome.isLean) release(worker);
      else await worker.terminate();
    } catch (error) {
      void worker.terminate();
      if (systemCode(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw outOfMemory(WORKER_HEAP_MB, error);
    } finally {
      busy.delete(worker);
      onJobEnd();
    }
    for (const { message, cause } of outcome.diagnostics ?? []) diagnose(message, cause);
    if ("output" in outcome) return outcome.output as Tasks[Name][1];
    const { code, message, cause } = outcome;
    throw code ? new WebError(code, message, { cause }) : new Error(message, { cause });
  });
}

/** Ends the workers that are waiting for work, and those that come to wait during `work`, which gives it their memory. */
export async function withoutIdleWorkers<Result>(work: () => Promise<Result>): Promise<Result> {
  hugeJobs += 1;
  try {
    await Promise.all([...idle.keys()].map(retire));
    return await work();
  } finally {
    hugeJobs -= 1;
  }
}

/** Only the job that would take the spare thread waits here, so there is never more than one. */
function jobEndsOrAllRunLong(): Promise<void> {
  return new Promise((resolve) => {
    onJobEnd = resolve;
    setTimeout(resolve, Math.max(0, Math.max(...busy.values()) + PATIENCE_MS - performance.now())).unref();
  });
}

/** A thread can end with no error, and its caller must not be left to wait for the deadline. */
function ask(worker: Worker, order: Order, signal: AbortSignal): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const ended = (): void => reject(new Error("the worker thread ended early"));
    worker.once("error", reject).once("exit", ended);
    const hear = (message: Outcome | ProgramOrder): void => {
      if ("program" in message) fillProgramOrder(message, signal);
      else {
        worker.off("error", reject).off("exit", ended).off("message", hear);
        resolve(message);
      }
    };
    worker.on("message", hear);
    worker.postMessage(order);
  });
}

function takeWorker(): Worker {
  // The one used last, so that the others can retire.
  const waiting = [...idle.keys()].at(-1);
  const worker = waiting ?? startWorker();
  if (!waiting) worker.on("error", () => forget(worker)).on("exit", () => forget(worker));
  forget(worker);
  worker.ref();
  return worker;
}

function release(worker: Worker): void {
  worker.unref();
  idle.set(worker, setTimeout(retire, hugeJobs > 0 ? IDLE_BESIDE_HUGE_MS : IDLE_MS, worker).unref());
}

function retire(worker: Worker): Promise<number> {
  forget(worker);
  return worker.terminate();
}

function forget(worker: Worker): void {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
}
