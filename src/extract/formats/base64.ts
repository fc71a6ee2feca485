import { noteOf } from "../../core/notes.js";
import { count } from "../../core/text.js";
import type { Reading } from "../reading.js";

/** A shorter run costs little, and may be the very thing that a code sample is about. */
const LONGEST_KEPT = 1000;
/** A data URI's payload, or a bare PNG, JPEG, GIF or WebP. It may be wrapped, or escaped for JSON. */
const ENCODED = /(;base64,\s?|\b(?=iVBORw0KGg|R0lGOD|UklGR)|(?=\/9j\/4))([\w+/=\\%]+(?:\n[ \t]*[\w+/=]{40}[\w+/=]*)*)/g;

/** Cuts each long base64 payload down to an ellipsis, and counts it in `tally`. */
export function cutBase64(text: string, tally: { cuts: number }): string {
  if (text.length <= LONGEST_KEPT) return text;
  return text.replace(ENCODED, (found: string, opening: string, payload: string) => {
    if (payload.length <= LONGEST_KEPT) return found;
    tally.cuts += 1;
    // A last backslash escapes the quote that follows.
    return `${opening}…${payload.endsWith("\\") ? "\\" : ""}`;
  });
}

export function base64Notes({ cuts }: { cuts: number }): Reading["notes"] {
  return cuts > 0 ? [noteOf("omission", `Left out ${count(cuts, "base64 file")}, marked "…".`)] : [];
}

export function withoutBase64(reading: Reading): Reading {
  const tally = { cuts: 0 };
  const text = cutBase64(reading.text, tally);
  return { ...reading, text, notes: [...reading.notes, ...base64Notes(tally)] };
}
