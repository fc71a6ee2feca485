import { type Note, noteOf } from "../core/notes.js";
import { count } from "../core/text.js";

/** A shorter run costs little, and may be the very thing that a code sample is about. */
export const LONGEST_KEPT = 1000;
/** Where a data URI's payload starts, or a bare PNG, JPEG, GIF or WebP. */
const START = /;base64,\s?|\b(?=iVBORw0KGg|R0lGOD|UklGR)|(?=\/9j\/4)/g;
/** A search for these is many times quicker than that pattern. */
const SIGNS = [";base64,", "VBORw0KGg", "R0lGOD", "UklGR", "/9j/4"];
/**
 * It may be escaped for JSON or a URL, or wrapped, with line breaks that HTML may have made spaces. One pattern for all
 * its lines would overflow the stack.
 */
const LINE = /[\w+/=\\%]{1,10000}|(?:\n[ \t]{0,200}| (?<=[ ,][\w+/]{1,100} ))(?=[\w+/=]{40})/y;

/** Cuts each long base64 payload down to an ellipsis, and counts it in `tally`. */
export function cutBase64(text: string, tally: { cuts: number }): string {
  return text.length > LONGEST_KEPT ? cutLongText(text, tally) : text;
}

function cutLongText(text: string, tally: { cuts: number }): string {
  if (!SIGNS.some((sign) => text.includes(sign))) return text;
  let result = "";
  let copiedTo = 0;
  START.lastIndex = 0;
  while (START.test(text)) {
    const start = START.lastIndex;
    let end = start;
    for (LINE.lastIndex = start; LINE.test(text); ) end = LINE.lastIndex;
    START.lastIndex = Math.max(end, start + 1);
    if (end - start <= LONGEST_KEPT) continue;
    tally.cuts += 1;
    result += `${text.slice(copiedTo, start)}…`;
    // A last backslash escapes the quote that follows.
    copiedTo = text[end - 1] === "\\" ? end - 1 : end;
  }
  return result + text.slice(copiedTo);
}

export function base64Notes({ cuts }: { cuts: number }): Note[] {
  return cuts > 0 ? [noteOf("routine", `Left out ${count(cuts, "base64 file")}, marked "…".`)] : [];
}
