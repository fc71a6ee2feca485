/** A provider's turn: wait this long and go, or leave it alone for the reason given. */
export type Turn = { waitMs: number } | { restReason: string };

/** When each provider may be asked next. Keys stand for a provider, its URL and its key. */
export interface Pacing {
  /** Books the next free moment, unless it is more than `patienceMs` away. */
  take(key: string, intervalMs: number, patienceMs: number): Promise<Turn>;
  /** Replaces the interval between requests, and leaves a gap before the next one. */
  slow(key: string, change: { intervalMs?: number; pauseMs?: number }): Promise<void>;
  rest(key: string, reason: string, ms: number): Promise<void>;
}

interface Schedule {
  nextAt: number;
  lastAt: number;
  intervalMs?: number;
  restUntil: number;
  restReason: string;
}

const schedules = new Map<string, Schedule>();

function scheduleOf(key: string): Schedule {
  const schedule = schedules.get(key) ?? { nextAt: 0, lastAt: 0, restUntil: 0, restReason: "" };
  schedules.set(key, schedule);
  return schedule;
}

/** Shared by every kit in the process, since vendors count by key. It holds no timers. */
export const processPacing: Pacing = {
  async take(key, intervalMs, patienceMs) {
    const schedule = scheduleOf(key);
    const now = Date.now();
    if (schedule.restUntil > now) return { restReason: schedule.restReason };
    const at = Math.max(now, schedule.nextAt, schedule.lastAt + (schedule.intervalMs ?? intervalMs));
    if (at - now <= patienceMs) schedule.lastAt = at;
    return { waitMs: at - now };
  },

  async slow(key, { intervalMs, pauseMs = 0 }) {
    const schedule = scheduleOf(key);
    schedule.intervalMs = intervalMs ?? schedule.intervalMs;
    schedule.nextAt = Math.max(schedule.nextAt, Date.now() + pauseMs);
  },

  async rest(key, reason, ms) {
    Object.assign(scheduleOf(key), { restReason: reason, restUntil: Date.now() + ms });
  },
};
