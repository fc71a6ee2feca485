// One statement with its changed words marked, and its long unchanged stretches left out.
import { diffArrays } from "diff";
import { clip, oneLine } from "../core/text.js";
import { cellsOf, type Statement } from "../passages/statements.js";
import { keyOf, tokensOf } from "./tokens.js";

/** How many unchanged words stand on each side of a change, and open the sentence. */
const CONTEXT_WORDS = 5;
/** A sentence this short is given whole. */
const WHOLE_CHARS = 160;
/** Changes with so little between them read better as one. */
const LONGEST_BRIDGE_CHARS = 5;
/** Past this many edits the search would be slow, and its result unreadable. */
const MOST_EDITS = 200;
/** A longer cell has its words marked, and a shorter one is marked whole. */
const LONGEST_WHOLE_CELL = 80;
/** These show which row a long one is. */
const OPENING_CELLS = 3;

interface Word {
  key: string;
  /** With the space after it. */
  text: string;
}

type Stretch = { same: string } | { gone: string; come: string };

/** A row's cells and a sentence's words are marked whole, so that "$40" never shows as "$" and "40". */
function wordsOf(statement: Statement): Word[] {
  const { kind, text } = statement;
  const split =
    kind === "row" && cellsOf(statement).every(({ length }) => length < LONGEST_WHOLE_CELL)
      ? /(?:\\\||[^|])+|\| ?/g
      : kind === "code"
        ? /(?:[^\s,:}]+[,:]?|[,:}])\s*/g
        : /(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|~~[^~]+~~\S*|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+)\s*/gu;
  return (text.match(split) ?? []).map((word) => ({ text: word, key: keyOfPart(word, statement) }));
}

const keyOfPart = (text: string, statement: Statement): string => keyOf(tokensOf({ ...statement, text }));

export function markChanges(old: Statement, statement: Statement): string {
  const isRow = statement.kind === "row";
  if (isRow && cellsOf(old).length === cellsOf(statement).length) return markCells(old, statement);
  const stretches = bridged(editsOf(wordsOf(old), wordsOf(statement)), isRow);
  const isLong = statement.text.length > WHOLE_CHARS;
  const parts = stretches.map((stretch, at) => {
    if ("same" in stretch) return isLong ? shortened(stretch.same, at === stretches.length - 1) : stretch.same;
    return marked(stretch.gone, stretch.come);
  });
  return oneLine(parts.join(""));
}

/** Punctuation that both end in stays outside the marks. */
function marked(before: string, after: string): string {
  const [old, now] = [before.trim(), after.trim()];
  const stop = /[.,;:]$/.test(old) && old.at(-1) === now.at(-1) ? old.slice(-1) : "";
  const [gone, come] = [old, now].map((words) => words.slice(0, words.length - stop.length).trim());
  const lead = !come && /^[a-z]/i.test(gone) ? " " : "";
  return `${lead}${gone && `[-${gone}-]`}${come && `{+${come}+}`}${stop}${/\s$/.test(after || before) ? " " : ""}`;
}

/** Once cells have been left out, a changed one's column cannot be counted, so it is named. */
function markCells(old: Statement, row: Statement): string {
  const [before, names] = [cellsOf(old), row.owner?.kind === "header" ? cellsOf(row.owner) : []];
  const isLong = row.text.length > WHOLE_CHARS;
  const shown: string[] = [];
  let hasGap = false;
  for (const [at, cell] of cellsOf(row).entries()) {
    if (keyOfPart(before[at], old) !== keyOfPart(cell, row)) {
      const asProse = (text: string): Statement => ({ ...row, kind: "prose", text });
      const isWhole = Math.max(cell.length, before[at].length) < LONGEST_WHOLE_CELL;
      const change = isWhole ? marked(before[at], cell) : markChanges(asProse(before[at]), asProse(cell));
      shown.push(hasGap ? `${names[at] || `column ${at + 1}`}: ${change}` : change);
    } else if (!isLong || at < OPENING_CELLS) shown.push(isLong ? clip(cell, LONGEST_WHOLE_CELL) : cell);
    else {
      if (shown.at(-1) !== "…") shown.push("…");
      hasGap = true;
    }
  }
  return oneLine(shown.join(" | "));
}

function editsOf(before: Word[], after: Word[]): Stretch[] {
  const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join("");
  const edits = diffArrays(before, after, { comparator: (a, b) => a.key === b.key, maxEditLength: MOST_EDITS });
  if (!edits) return [{ gone: textOf(before), come: textOf(after) }];
  return edits.map(({ added, removed, value }) =>
    added ? { gone: "", come: textOf(value) } : removed ? { gone: textOf(value), come: "" } : { same: textOf(value) },
  );
}

function bridged(edits: readonly Stretch[], isRow: boolean): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [at, edit] of edits.entries()) {
    const last = stretches.at(-1);
    if (last && "same" in last && "same" in edit) last.same += edit.same;
    else if (!last || "same" in last) stretches.push({ ...edit });
    else if ("gone" in edit) Object.assign(last, { gone: last.gone + edit.gone, come: last.come + edit.come });
    else if (!isRow && edit.same.length <= LONGEST_BRIDGE_CHARS && at < edits.length - 1 && !/\d/.test(last.come))
      Object.assign(last, { gone: last.gone + edit.same, come: last.come + edit.same });
    else stretches.push({ ...edit });
  }
  return stretches;
}

function shortened(same: string, isLast: boolean): string {
  const words = same.match(/\S{1,20}\s*/g) ?? [];
  if (words.length <= CONTEXT_WORDS * (isLast ? 1 : 2) + 2) return same;
  return `${words.slice(0, CONTEXT_WORDS).join("")}… ${isLast ? "" : words.slice(-CONTEXT_WORDS).join("")}`;
}
