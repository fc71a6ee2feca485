import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { keepWorkersSmall } from "../../work/start.js";

const CHECK_EVERY_MS = 100;
const GARBAGE_ALLOWED = 12 * 1024 * 1024;
const THRIFTY_ABOVE = 400 * 1024 * 1024;

/**
 * V8 sizes its garbage by the machine's memory, and a busy server would hold hundreds of megabytes of pages that
 * it has finished with. This is only for `serve`, where the process is ours to tune.
 */
export function keepMemoryLevel(): void {
  keepWorkersSmall();
  setFlagsFromString("--heap-growing-percent=30");
  collectSpentBuffers();
  saveMemoryWhileLarge();
}

function collectSpentBuffers(): void {
  setFlagsFromString("--expose-gc");
  const collect: unknown = runInNewContext("globalThis.gc");
  if (typeof collect !== "function") return;
  const outsideHeap = (): number => process.memoryUsage().external;
  let floor = outsideHeap();
  setInterval(() => {
    floor = Math.min(floor, outsideHeap());
    if (outsideHeap() - floor < GARBAGE_ALLOWED) return;
    collect();
    floor = outsideHeap();
  }, CHECK_EVERY_MS).unref();
}

/** V8's thrifty mode costs about a quarter of the throughput, so a server pays for it only while it is large. */
function saveMemoryWhileLarge(): void {
  let isThrifty = false;
  setInterval(() => {
    const isLarge = process.memoryUsage.rss() > THRIFTY_ABOVE;
    if (isLarge !== isThrifty) setFlagsFromString(isLarge ? "--optimize-for-size" : "--no-optimize-for-size");
    isThrifty = isLarge;
  }, CHECK_EVERY_MS).unref();
}
