import type { Diagnose } from "../core/diagnostics.js";
import { MEGABYTE } from "../core/limits.js";

/** Pure work whose cost a page decides, and which can therefore be sent to a worker thread. */
export interface Task<Input, Output> {
  run(input: Input, diagnose: Diagnose): Promise<Output>;
  weigh(input: Input): Weight;
}

/** `light` work is done on the spot. `long` work may take seconds, and `huge` work most of a worker's memory too. */
export type Weight = "light" | "heavy" | "long" | "huge";

const LONG_SIZE = 2 * MEGABYTE;
const HUGE_SIZE = 8 * MEGABYTE;

export function weighInWorker(size: number): Weight {
  return size > HUGE_SIZE ? "huge" : size > LONG_SIZE ? "long" : "heavy";
}

/** For work whose cost grows with a text's length alone. */
export function weighChars(texts: readonly string[], mostLight: number): Weight {
  const chars = texts.reduce((sum, text) => sum + text.length, 0);
  return chars > mostLight ? weighInWorker(chars) : "light";
}
