import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { type ResourceLimits, Worker, type WorkerOptions } from "node:worker_threads";

export const WORKER_HEAP_MB = 176;

const resourceLimits: ResourceLimits = { maxOldGenerationSizeMb: WORKER_HEAP_MB, maxYoungGenerationSizeMb: 12 };

const OPTIONS: WorkerOptions = {
  resourceLimits,
  // Its output is never read, so none reaches ours.
  stdout: true,
  stderr: true,
  // The host's loaders and flags are not ours, and a parser has no need of its secrets.
  execArgv: [],
  env: {},
};

let bundled: { script: string; workerData: unknown } | undefined;

/** For the loopengine bundle, which has no files for a worker to load. */
export function startWorkersFrom(script: string, workerData: unknown): void {
  bundled = { script, workerData };
}

/** Workers started from now on collect their garbage sooner: less memory, for about 5% more CPU on a PDF. */
export function keepWorkersSmall(): void {
  resourceLimits.maxYoungGenerationSizeMb = 6;
}

export function startWorker(): Worker {
  if (bundled) return new Worker(bundled.script, { ...OPTIONS, eval: true, workerData: bundled.workerData });
  const here = import.meta.url;
  if (!here.endsWith(".ts")) return new Worker(new URL("./worker.js", here), OPTIONS);
  // Pi runs the TypeScript source, and its loader does not reach into new threads.
  const [loader, entry] = [createRequire(here).resolve("jiti"), fileURLToPath(new URL("./worker.ts", here))].map(
    (path) => JSON.stringify(path),
  );
  return new Worker(`require(${loader}).createJiti(${entry})(${entry});`, { ...OPTIONS, eval: true });
}
