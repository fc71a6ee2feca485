import { parentPort } from "node:worker_threads";
import { type ErrorCode, messageOf, WebError } from "../core/errors.js";
import { runHere, type TaskName, type Tasks } from "./tasks.js";

export interface Order {
  name: TaskName;
  input: Tasks[TaskName][0];
}

export type Outcome = { output: Tasks[TaskName][1] } | { message: string; code?: ErrorCode };

/** The worker thread's side: one order in, one outcome out. */
export function serveTasks(): void {
  // PDF.js reports through the console, and under MCP our stdout is the protocol.
  for (const level of ["log", "info", "warn", "error"] as const) console[level] = () => {};
  // It also leaves promises rejected after a fault that it has already reported.
  process.on("unhandledRejection", () => {});
  parentPort?.on("message", async ({ name, input }: Order) => {
    const outcome: Outcome = await runHere(name, input).then(
      (output) => ({ output }),
      (error: unknown) => ({ message: messageOf(error), code: error instanceof WebError ? error.code : undefined }),
    );
    parentPort?.postMessage(outcome);
  });
}
