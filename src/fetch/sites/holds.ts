import { type Deadline, sleep } from "../../core/deadline.js";
import { SiteFailure } from "./site.js";

/** For a site that says to slow down, but not for how long. */
export const USUAL_REST_MS = 60_000;
const LONGEST_HOLD_MS = 3_600_000;

/** The waits that sites have asked for. Each kit has its own, since an allowance goes with its token and its proxy. */
export class Holds {
  readonly #holds = new Map<string, { until: number; reason: string }>();

  add(lane: string, ms: number, reason: string): void {
    const now = Date.now();
    for (const [other, { until }] of this.#holds) if (until <= now) this.#holds.delete(other);
    this.#holds.set(lane, { until: now + Math.min(ms, LONGEST_HOLD_MS), reason });
  }

  /** Fails at once, with the hold's reason, if the wait would take more than half of the time. */
  async waitOut(lane: string, { signal, remainingMs }: Deadline): Promise<void> {
    const { until = 0, reason } = this.#holds.get(lane) ?? {};
    const wait = until - Date.now();
    if (wait > remainingMs() / 2) throw new SiteFailure(reason);
    if (wait > 0) await sleep(wait, signal);
  }
}
