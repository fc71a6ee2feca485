import { jsonrepair } from "jsonrepair";
import { stripInvisible } from "../../core/invisible.js";
import { mapStrings } from "../../core/redact.js";
import { parseJson } from "../../core/text.js";

/** Repair is quadratic on some input, so a page may spend no more on it than one text of this length could cost. */
const LONGEST_REPAIRED = 100_000;
/** Deeper data cannot be copied between threads or printed. */
const DEEPEST = 200;

export type LooseParser = (source: string) => object | undefined;

/**
 * For one page. It gives an object or a list from JSON that may have trailing commas, comments, bare keys or raw
 * line breaks.
 */
export function looseParser(): LooseParser {
  let spare = LONGEST_REPAIRED ** 2;
  return (source) => {
    const value = parseExactJson(source) ?? parseExactJson(source.replace(/[\n\r\t]/g, " "));
    if (value !== undefined || source.length ** 2 > spare || !/^\s*[[{]/.test(source)) return asRecordOrList(value);
    spare -= source.length ** 2;
    try {
      return asRecordOrList(parseExactJson(jsonrepair(source)));
    } catch {
      return undefined;
    }
  };
}

/** As `parseJson`, but an integer that a number would round, such as a long id, becomes a string. */
export function parseExactJson(source: string): unknown {
  if (!/\d{16}/.test(source)) return parseJson(source);
  let isQuoted = false;
  return parseJson(
    source.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
      if (token === '"') isQuoted = !isQuoted;
      return !isQuoted && /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
    }),
  );
}

export function asRecordOrList(value: unknown): object | undefined {
  return typeof value === "object" && value !== null && isShallow(value, DEEPEST) ? value : undefined;
}

function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (levels === 0) return false;
  for (const item of Array.isArray(value) ? value : Object.values(value))
    if (typeof item === "object" && !isShallow(item, levels - 1)) return false;
  return true;
}

/** A record or a list from JSON whose own text is clean. Its escapes may still stand for invisible characters. */
export function parseCleanJson(source: string): object | undefined {
  const value = asRecordOrList(parseExactJson(source));
  return /\\[bu]/.test(source) ? mapStrings(value, stripInvisible) : value;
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
