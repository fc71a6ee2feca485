// A huge job beside another long one sets a server's peak memory, so there the later of them waits a little.
import { untilAborted } from "../core/deadline.js";

/** A job that has run for this long holds up no other. */
const PATIENCE_MS = 5000;

interface Job {
  isHuge: boolean;
  /** It has ended, or has had its time alone. */
  yields: Promise<void>;
}

const jobs = new Set<Job>();
let isOn = false;

export function keepHugeJobsApart(): void {
  isOn = true;
}

/** Runs a long job once those that came before it have yielded, where either of the two is huge. */
export async function runApart<Result>(
  isHuge: boolean,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!isOn) return work();
  const earlier = [...jobs].filter((job) => isHuge || job.isHuge).map(({ yields }) => yields);
  let giveWay: () => void = () => {};
  const job: Job = { isHuge, yields: new Promise((resolve) => (giveWay = resolve)) };
  jobs.add(job);
  let timer: NodeJS.Timeout | undefined;
  try {
    await untilAborted(Promise.all(earlier), signal);
    timer = setTimeout(giveWay, PATIENCE_MS).unref();
    return await work();
  } finally {
    clearTimeout(timer);
    giveWay();
    jobs.delete(job);
  }
}
