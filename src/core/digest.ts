import { createHash } from "node:crypto";

/** A short name for some texts that gives none of them away. */
export function digest(...texts: string[]): string {
  const hash = createHash("sha256");
  for (const text of texts) hash.update(`${text.length}:`).update(text);
  return hash.digest("hex").slice(0, 20);
}
