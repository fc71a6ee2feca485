import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { keepHugeJobsApart } from "../../work/huge-jobs.js";
import { keepWorkersSmall } from "../../work/start.js";

const CHECK_EVERY_MS = 100;
const GARBAGE_ALLOWED = 12 * 1024 * 1024;
const GROWTH_ALLOWED = 24 * 1024 * 1024;
/** V8's thrifty mode costs about a quarter of the throughput, so a server pays for it only while it is large. */
const THRIFTY_ABOVE = 400 * 1024 * 1024;

/**
 * V8 sizes its garbage by the machine's memory, and a busy server would hold hundreds of megabytes of pages that
 * it has finished with. This is only for `serve`, where the process is ours to tune.
 */
export function keepMemoryLevel(): void {
  keepWorkersSmall();
  keepHugeJobsApart();
  setFlagsFromString("--heap-growing-percent=30");
  setFlagsFromString("--expose-gc");
  const collect: unknown = runInNewContext("globalThis.gc");
  let floor = process.memoryUsage().external;
  let rssFloor = 0;
  let isThrifty = false;
  setInterval(() => {
    const { rss, external } = process.memoryUsage();
    const isLarge = rss > THRIFTY_ABOVE;
    if (isLarge !== isThrifty) setFlagsFromString(isLarge ? "--optimize-for-size" : "--no-optimize-for-size");
    // A collection in that mode gives back the pages that V8 keeps in reserve.
    const hasGrown = isLarge && (!isThrifty || rss - rssFloor > GROWTH_ALLOWED);
    isThrifty = isLarge;

    floor = Math.min(floor, external);
    if ((external - floor < GARBAGE_ALLOWED && !hasGrown) || typeof collect !== "function") return;
    collect();
    ({ external: floor, rss: rssFloor } = process.memoryUsage());
  }, CHECK_EVERY_MS).unref();
}
