import { setMaxListeners } from "node:events";
import type { CallContext } from "../core/context.js";
import { untilAborted } from "../core/deadline.js";

interface Flight<T> {
  result: Promise<T>;
  callers: Set<CallContext>;
  notes: string[];
  controller: AbortController;
}

/** Gives identical calls one piece of work. It goes on as long as any of them still wants it. */
export class InFlight<T> {
  readonly #flights = new Map<string, Flight<T>>();

  async join(key: string, context: CallContext, work: (shared: CallContext) => Promise<T>): Promise<T> {
    context.signal.throwIfAborted();
    const flight = this.#flights.get(key) ?? this.#start(key, context, work);
    flight.callers.add(context);
    try {
      const result = await untilAborted(flight.result, context.signal);
      for (const note of flight.notes) context.note(note);
      return result;
    } finally {
      flight.callers.delete(context);
      if (flight.callers.size === 0) {
        if (this.#flights.get(key) === flight) this.#flights.delete(key);
        if (context.signal.aborted) flight.controller.abort(context.signal.reason);
      }
    }
  }

  #start(key: string, first: CallContext, work: (shared: CallContext) => Promise<T>): Flight<T> {
    const callers = new Set([first]);
    const notes: string[] = [];
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const result = work({
      ...first,
      signal: controller.signal,
      remainingMs: () => [...callers].reduce((longest, caller) => Math.max(longest, caller.remainingMs()), 0),
      note: (text) => void notes.push(text),
      progress(message) {
        for (const caller of callers) caller.progress(message);
      },
    });
    const flight = { result, callers, notes, controller };
    this.#flights.set(key, flight);
    return flight;
  }
}
