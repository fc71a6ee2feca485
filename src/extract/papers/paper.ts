import type { Composition } from "../compose.js";

export interface Paper extends Omit<Composition, "url"> {
  /** It has the full text, and not only an abstract. */
  hasBody: boolean;
  isRetracted: boolean;
}

const MOST_NAMED = 3;

/** As a citation names them. */
export function authorLine(names: readonly string[]): string {
  return names.length > MOST_NAMED ? `${names[0]} et al.` : names.join(", ");
}
