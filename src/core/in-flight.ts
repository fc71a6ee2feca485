import { setMaxListeners } from "node:events";
import { type Deadline, untilAborted } from "./deadline.js";
import type { Note, TakeNote } from "./notes.js";

interface Caller extends Deadline {
  readonly note: TakeNote;
  progress(message: string): void;
}

interface Flight<T> {
  result: Promise<T>;
  callers: Set<Caller>;
  notes: Note[];
  controller: AbortController;
}

/** Gives identical calls one piece of work. It goes on as long as any of them still wants it. */
export class InFlight<Context extends Caller, T> {
  readonly #flights = new Map<string, Flight<T>>();

  async join(key: string, context: Context, work: (shared: Context) => Promise<T>): Promise<T> {
    context.signal.throwIfAborted();
    const flight = this.#flights.get(key) ?? this.#start(key, context, work);
    flight.callers.add(context);
    try {
      const result = await untilAborted(flight.result, context.signal);
      for (const { kind, text, retryWith } of flight.notes) context.note(kind, text, retryWith);
      return result;
    } finally {
      flight.callers.delete(context);
      if (flight.callers.size === 0) {
        if (this.#flights.get(key) === flight) this.#flights.delete(key);
        if (context.signal.aborted) flight.controller.abort(context.signal.reason);
      }
    }
  }

  #start(key: string, first: Context, work: (shared: Context) => Promise<T>): Flight<T> {
    const callers = new Set<Caller>([first]);
    const notes: Note[] = [];
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const result = work({
      ...first,
      signal: controller.signal,
      remainingMs: () => [...callers].reduce((longest, caller) => Math.max(longest, caller.remainingMs()), 0),
      note: (kind, text, retryWith) => void notes.push({ kind, text, retryWith }),
      progress(message: string) {
        for (const caller of callers) caller.progress(message);
      },
    });
    const flight = { result, callers, notes, controller };
    this.#flights.set(key, flight);
    return flight;
  }
}
