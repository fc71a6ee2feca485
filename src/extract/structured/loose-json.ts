import { jsonrepair } from "jsonrepair";
import { parseJson } from "../../core/text.js";

/** Repair is slower than linear on some input, so it is kept to texts of a size that people edit by hand. */
const LONGEST_REPAIRED = 100_000;
/** Deeper data cannot be copied between threads or printed. */
const DEEPEST = 200;

/** An object or a list from JSON that may have trailing commas, comments, bare keys or raw line breaks. */
export function parseLooseJson(source: string): object | undefined {
  let value = parseJson(source) ?? parseJson(source.replace(/[\n\r\t]/g, " "));
  if (value === undefined && source.length <= LONGEST_REPAIRED && /^\s*[[{]/.test(source)) {
    try {
      value = JSON.parse(jsonrepair(source));
    } catch {
      return undefined;
    }
  }
  return asData(value);
}

export function asData(value: unknown): object | undefined {
  return typeof value === "object" && value !== null && isShallow(value, DEEPEST) ? value : undefined;
}

function isShallow(value: unknown, levels: number): boolean {
  return (
    typeof value !== "object" ||
    value === null ||
    (levels > 0 && Object.values(value).every((item) => isShallow(item, levels - 1)))
  );
}

/** The index just past the bracket that closes the one at `start`, or -1. */
export function closingIndex(text: string, start: number): number {
  let depth = 0;
  let quote = "";
  for (let at = start; at < text.length; at++) {
    const sign = text.charAt(at);
    if (quote) {
      if (sign === "\\") at += 1;
      else if (sign === quote || sign === "\n") quote = "";
    } else if (sign === '"') quote = sign;
    else if (sign === "{" || sign === "[") depth += 1;
    else if ((sign === "}" || sign === "]") && --depth === 0) return at + 1;
  }
  return -1;
}
