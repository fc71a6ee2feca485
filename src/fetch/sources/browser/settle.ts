// When a page's text has stopped arriving.
import { isShellText } from "../../../extract/walls.js";
import type { Glance } from "./page-scripts.js";

/** With nothing in flight, text that has stood for this long is final. */
const QUIET_MS = 400;
/** Text this short may be a menu, or a word of waiting in another language, so it must stand for longer. */
const SPARSE = { chars: 200, quietMs: 2000 };
/** The wait on a sign that more may come, which may be false: a request held open, a spinner, a ticker. */
const PATIENCE_MS = 5000;

export interface Network {
  pending: number;
  lastAnsweredAt: number;
}

export class Settling {
  readonly #signatures = new Set<string>();
  #changedAt = 0;

  /** Takes each glance in turn. */
  isDone({ signature, start, isBusy }: Glance, { pending, lastAnsweredAt }: Network, now: number): boolean {
    const state = `${signature} ${isBusy}`;
    // A carousel comes back to what it has shown before.
    if (!this.#signatures.has(state)) this.#changedAt = now;
    this.#signatures.add(state);
    const textStill = now - this.#changedAt;
    const networkStill = pending > 0 ? 0 : now - lastAnsweredAt;
    const bothStill = Math.min(textStill, networkStill);
    if (isBusy || isShellText(start)) return bothStill >= PATIENCE_MS;
    const quietMs = start.length < SPARSE.chars ? SPARSE.quietMs : QUIET_MS;
    return bothStill >= quietMs || Math.max(textStill, networkStill) >= PATIENCE_MS;
  }
}
