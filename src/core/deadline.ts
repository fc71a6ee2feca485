import { setMaxListeners } from "node:events";

/** A time limit and a cancellation in one. The signal's reason is the error to fail with. */
export interface Deadline {
  readonly signal: AbortSignal;
  remainingMs(): number;
}

/** Settles as `work` does, or fails as soon as the signal fires. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Runs `task` for at most `ms`, and no longer than `parent` allows. If it fails, its signal fires too. */
export async function withDeadline<T>(
  parent: Deadline,
  ms: number,
  timedOut: () => Error,
  task: (deadline: Deadline) => Promise<T>,
): Promise<T> {
  parent.signal.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const endsAt = performance.now() + ms;
  const follow = (): void => controller.abort(parent.signal.reason);
  parent.signal.addEventListener("abort", follow, { once: true });
  const timer = setTimeout(() => controller.abort(timedOut()), ms);
  const remainingMs = (): number => Math.max(0, Math.min(endsAt - performance.now(), parent.remainingMs()));
  try {
    return await untilAborted(task({ signal: controller.signal, remainingMs }), controller.signal);
  } catch (error) {
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    parent.signal.removeEventListener("abort", follow);
  }
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
