import { BOLD, isBoldLine, isUnderline, type Label, markedLabel, plainLabel, WIDEST_WRAP } from "./labels.js";
import type { PieceList } from "./piece-list.js";
import { lineEnd } from "./structure.js";

const LIST_ITEM = /^\s*(?:[-*+•·] |\d{1,9}[.)] |\((?:[a-z]{1,4}|\d{1,2})\) )/;
const NUMBERED_ITEM = /^\s*\d{1,9}\. /;
const DEFINITION = /^\s*: /;
const MOST_TERMS = 12;
/** Enough of a line to tell what it is. */
const LINE_HEAD = 700;

function lineAt(text: string, start: number): string {
  return text.slice(start, Math.min(start + LINE_HEAD, lineEnd(text, start)));
}

/** The `: ` before a definition stands in its indent. */
export function indentOf(line: string): number {
  return (/^[ \t]*(?:: )?/.exec(line) as RegExpExecArray)[0].length;
}

/** Where a term ends, if this line starts one. Several signatures may share a definition. */
function termEndAt(text: string, start: number): number | undefined {
  for (let at = start, terms = 0; terms < MOST_TERMS; terms++) {
    const [line, end] = [lineAt(text, at), lineEnd(text, at)];
    const next = lineAt(text, end + 1);
    const isBold = isBoldLine(line);
    if (DEFINITION.test(next) && !DEFINITION.test(line) && (isBold || at === start)) return end;
    if (!isBold || indentOf(line) !== indentOf(lineAt(text, start))) return undefined;
    if (/^\s*- /.test(next)) return end;
    // A label stands as a paragraph of its own; only signatures, which name the same thing, are taken together.
    if (next.trim() === "" && !line.includes("(")) return undefined;
    at = next.trim() === "" ? end + next.length + 2 : end + 1;
  }
  return undefined;
}

/** Adds a block of prose, in which lines may be labels, terms or list items. Returns where it stopped. */
export function addProse(list: PieceList, from: number, blockEnd: number, isPlain: boolean): number {
  const { text, owners } = list;
  let start = from;
  let followsItem = false;
  while (start < blockEnd) {
    const line = lineAt(text, start);
    const end = lineEnd(text, start);
    const next = lineAt(text, end + 1);
    const indent = indentOf(line);
    const isItem = LIST_ITEM.test(line);
    owners.reach(indent, isItem);

    const termEnd = DEFINITION.test(next) || isBoldLine(line) ? termEndAt(text, start) : undefined;
    if (termEnd !== undefined) {
      // A term whose definition has no bullet reads as a label, which must not own its siblings.
      owners.endRank(BOLD, indent);
      const kind = termEnd - start > list.longest ? "prose" : "title";
      owners.openParent(list.addCut(kind, start, termEnd, list.longest, true, owners.innermost), indent, true);
      start = termEnd + 1;
      continue;
    }

    const marked = markedLabel(line, next);
    const isInList = NUMBERED_ITEM.test(line) && (followsItem || NUMBERED_ITEM.test(next));
    followsItem = NUMBERED_ITEM.test(line);
    const label = marked ?? (isPlain && !isInList ? plainLabel(line, next) : undefined);
    const rest = label ? addLabel(list, label, start, marked && !isUnderline(next) ? indent : 0) : start;
    if (rest > start && text.slice(rest, end).trim() === "") {
      start = (isUnderline(next) ? lineEnd(text, end + 1) : end) + 1;
      continue;
    }

    const paragraphEnd = paragraphEndAt(text, start, blockEnd);
    const [first, last] = list.addSentences(rest, paragraphEnd);
    if (isItem) owners.openParent(first, indent);
    else if (/[:：{]\**\s*$/.test(text.slice(Math.max(start, paragraphEnd - 8), paragraphEnd)))
      owners.openParent(last, indent, true);
    else if (paragraphEnd === end && end < blockEnd && indentOf(next) > indent && !DEFINITION.test(line))
      owners.openParent(first, indent);
    start = paragraphEnd + 1;
  }
  return start;
}

/** Returns where the rest of its line starts. */
function addLabel(list: PieceList, { length, rank }: Label, start: number, indent: number): number {
  list.owners.endRank(rank, indent);
  if (length === 0 || length > list.longest) return start;
  list.owners.openTitle(list.add("title", start, start + length, true, list.owners.innermost), rank, indent);
  return start + length;
}

/** Lines that were only wrapped are one paragraph. */
function paragraphEndAt(text: string, start: number, blockEnd: number): number {
  let [line, end] = [lineAt(text, start), lineEnd(text, start)];
  const hangs = LIST_ITEM.test(line) || DEFINITION.test(line);
  while (end < blockEnd) {
    const next = lineAt(text, end + 1);
    if (line.length > WIDEST_WRAP || LIST_ITEM.test(next) || DEFINITION.test(next) || isBoldLine(next)) break;
    if (!hangs && indentOf(next) !== indentOf(line)) break;
    [line, end] = [next, lineEnd(text, end + 1)];
  }
  return end;
}
