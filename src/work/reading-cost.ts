import { MEGABYTE } from "../core/limits.js";
import type { ReadRequest } from "../extract/formats/format.js";
import { formatNamed } from "../extract/formats/list.js";
import { HUGE_SIZE, type Weight } from "./task.js";

const MOST_BYTES_HERE = 2 * MEGABYTE;
const HUGE_DOCUMENT_BYTES = MEGABYTE;
const MOST_TAGS_HERE = 20_000;

export function weighReading({ format, source }: ReadRequest): Weight {
  const { needsWorker } = formatNamed(format);
  if (source.length > (needsWorker ? HUGE_DOCUMENT_BYTES : HUGE_SIZE)) return "huge";
  return needsWorker || isLarge(source) ? "heavy" : "light";
}

/** Tags, not bytes, are what make a page slow to read. */
function isLarge(source: Uint8Array | string): boolean {
  if (source.length > MOST_BYTES_HERE) return true;
  if (source.length < MOST_TAGS_HERE * 3) return false;
  const next = (from: number): number =>
    typeof source === "string" ? source.indexOf("<", from) : source.indexOf(60, from);
  let tags = 0;
  for (let at = next(0); at >= 0 && tags <= MOST_TAGS_HERE; at = next(at + 1)) tags += 1;
  return tags > MOST_TAGS_HERE;
}
