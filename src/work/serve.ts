import { parentPort } from "node:worker_threads";
import { type ErrorCode, messageOf, WebError } from "../core/errors.js";
import { runHere, type TaskName, type Tasks } from "./tasks.js";

export interface Order {
  name: TaskName;
  input: Tasks[TaskName][0];
}

type Result = { output: Tasks[TaskName][1] } | { message: string; code?: ErrorCode };

export type Outcome = Result & { isLean: boolean };

/** A worker that has grown past this is ended, since nothing else gives its memory back. */
const LEAN_BYTES = 64 * 1024 * 1024;

/** The worker thread's side: one order in, one outcome out. */
export function serveTasks(): void {
  // PDF.js reports through the console, and under MCP our stdout is the protocol.
  for (const level of ["log", "info", "warn", "error"] as const) console[level] = () => {};
  // It also leaves promises rejected after a fault that it has already reported.
  process.on("unhandledRejection", () => {});
  parentPort?.on("message", async ({ name, input }: Order) => {
    const outcome: Result = await runHere(name, input).then(
      (output) => ({ output }),
      (error: unknown) => ({ message: messageOf(error), code: error instanceof WebError ? error.code : undefined }),
    );
    const { heapTotal, external } = process.memoryUsage();
    parentPort?.postMessage({ ...outcome, isLean: heapTotal + external < LEAN_BYTES });
  });
}
