interface Lane {
  active: number;
  readonly waiting: Set<() => void>;
}

/** Bounds the tasks running under each key; the rest wait their turn. An idle key costs no memory. */
export class Limiter {
  readonly #lanes = new Map<string, Lane>();

  async run<T>(key: string, limit: number, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const lane = this.#lanes.get(key) ?? { active: 0, waiting: new Set() };
    this.#lanes.set(key, lane);
    if (lane.active < limit) lane.active += 1;
    else await waitForTurn(lane, signal);
    try {
      return await task();
    } finally {
      const [next] = lane.waiting;
      if (next) next();
      else if (--lane.active === 0) this.#lanes.delete(key);
    }
  }
}

function waitForTurn(lane: Lane, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const start = (): void => {
      lane.waiting.delete(start);
      signal.removeEventListener("abort", leave);
      resolve();
    };
    const leave = (): void => {
      lane.waiting.delete(start);
      reject(signal.reason);
    };
    lane.waiting.add(start);
    signal.addEventListener("abort", leave, { once: true });
  });
}
