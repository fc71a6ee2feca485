import { type ResourceLimits, Worker, type WorkerOptions } from "node:worker_threads";
import { installedPath } from "../core/packaged.js";

export const WORKER_HEAP_MB = 176;

const resourceLimits: ResourceLimits = { maxOldGenerationSizeMb: WORKER_HEAP_MB, maxYoungGenerationSizeMb: 24 };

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

/** Workers started from now on collect their garbage sooner: less memory, for more CPU on a long PDF. */
export function keepWorkersSmall(): void {
  resourceLimits.maxYoungGenerationSizeMb = 6;
}

export function startWorker(): Worker {
  if (bundled) return threadOf(bundled.script, { ...OPTIONS, eval: true, workerData: bundled.workerData });
  // By the package's name, since beside a bundle there is no worker.js, or there is the application's own.
  const own = (path: string): string => installedPath("web-research-kit/package.json", path);
  if (!import.meta.url?.endsWith("/src/work/start.ts")) return threadOf(own("dist/worker.js"), OPTIONS);
  // Without a build, Pi runs the TypeScript source, and its loader does not reach into new threads.
  const [loader, entry] = [installedPath("jiti"), own("src/work/worker.ts")].map((path) => JSON.stringify(path));
  return threadOf(`require(${loader}).createJiti(${entry})(${entry});`, { ...OPTIONS, eval: true });
}

/** A bundler that sees `new Worker` tries to bundle its script, and fails the build. */
function threadOf(script: string, options: WorkerOptions): Worker {
  return Reflect.construct(Worker, [script, options]);
}
