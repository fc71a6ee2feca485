import { getHeapStatistics } from "node:v8";
import { parentPort } from "node:worker_threads";
import { type Diagnose, describeCause } from "../core/diagnostics.js";
import { type ErrorCode, messageOf, WebError } from "../core/errors.js";
import { runProgramsThrough } from "../core/programs.js";
import type { Diagnostic } from "../core/types.js";
import { isWasmSpent } from "../core/wasm.js";
import { runHere, type TaskName, type Tasks } from "./tasks.js";

export interface Order {
  name: TaskName;
  input: Tasks[TaskName][0];
}

type Result = { output: Tasks[TaskName][1] } | { message: string; cause: string; code?: ErrorCode };

export type Outcome = Result & { isLean: boolean; diagnostics?: Diagnostic[] };

/** A worker that has grown past this is ended, since nothing else gives its memory back. */
const LEAN_BYTES = 96 * 1024 * 1024;

const MOST_DIAGNOSTICS = 20;

/** The worker thread's side: one order in, one outcome out. */
export function serveTasks(): void {
  // Libraries report through the console, and under MCP our stdout is the protocol.
  for (const level of ["log", "info", "warn", "error"] as const) console[level] = () => {};
  if (parentPort) runProgramsThrough(parentPort);
  const diagnostics: Diagnostic[] = [];
  const diagnose: Diagnose = (message, cause) => {
    if (diagnostics.length < MOST_DIAGNOSTICS) diagnostics.push({ message, cause: describeCause(cause) });
  };
  parentPort?.on("message", async ({ name, input }: Order) => {
    const outcome: Result = await runHere(name, input, diagnose).then(
      (output) => ({ output }),
      (error: unknown) => ({
        message: messageOf(error),
        cause: describeCause(error),
        code: error instanceof WebError ? error.code : undefined,
      }),
    );
    const { total_heap_size: heapTotal, external_memory: external } = getHeapStatistics();
    const isLean = heapTotal + external < LEAN_BYTES && !isWasmSpent();
    // Sending makes two more copies of the output, so where the host allows it, the job's garbage goes first.
    if (!isLean) globalThis.gc?.();
    parentPort?.postMessage({ ...outcome, diagnostics: diagnostics.splice(0), isLean });
  });
}
