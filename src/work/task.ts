import type { Diagnose } from "../core/diagnostics.js";

/** Pure work whose cost a page decides, and which can therefore be sent to a worker thread. */
export interface Task<Input, Output> {
  run(input: Input, diagnose: Diagnose): Promise<Output>;
  /** `light` work is done on the spot, and `huge` work may take most of a worker's memory. */
  weigh(input: Input): Weight;
}

export type Weight = "light" | "heavy" | "huge";

export const HUGE_SIZE = 8 * 1024 * 1024;

/** For work whose cost grows with a text's length alone. */
export function weighChars(texts: readonly string[], mostLight: number): Weight {
  const chars = texts.reduce((sum, text) => sum + text.length, 0);
  return chars > HUGE_SIZE ? "huge" : chars > mostLight ? "heavy" : "light";
}
