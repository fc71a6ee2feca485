// Emphasis, struck text, and raised and lowered text.
import { readsOnTheLine } from "../raised.js";
import { BOLD, CODE, ITALIC, NOTATION, type Span, STRUCK, SUBSCRIPT, SUPERSCRIPT } from "../spans.js";
import type { IndexBuilder } from "../text-index.js";
import { FLAG, flagSigns, longestBacktickRun } from "./escape.js";

/** From the outermost to the innermost. */
const NESTING = [STRUCK, BOLD, ITALIC, SUPERSCRIPT, SUBSCRIPT];
const SHIFTED = SUPERSCRIPT | SUBSCRIPT;
const SPACED_LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
/** Neither space nor punctuation, as CommonMark has them. */
const WORD_CHARACTER = /[^\s\p{P}\p{S}\0]/u;
/** The page's own punctuation, which can move to the other side of a star. */
const LEADING_PUNCTUATION = /^(?:(?![*_[\]{}\\])[\p{P}\s]){1,9}/u;
const TRAILING_PUNCTUATION = /(?:(?<!\0)(?![*_[\]{}\\])[\p{P}\s]){1,9}$/u;

/** These stand around struck text until its place in the whole is known. No text has them, as it has no `FLAG`. */
const STRIKE_OPENS = "\x01";
const STRIKE_ENDS = "\x02";

export const struckOut = (words: string): string => `${STRIKE_OPENS}~~${words}~~${STRIKE_ENDS}`;

/** Finished lines, which start at `offset`, with their struck stretches told to the index. */
export function takeStrikes(lines: string, offset: number, index: IndexBuilder): string {
  return lines.includes(STRIKE_OPENS) ? withoutStrikeEdges(lines, offset, index) : lines;
}

function withoutStrikeEdges(lines: string, offset: number, index: IndexBuilder): string {
  let text = "";
  for (const part of lines.split(STRIKE_OPENS)) {
    const end = part.indexOf(STRIKE_ENDS);
    if (end >= 0) index.strike(offset + text.length, offset + text.length + end);
    text += part.replace(STRIKE_ENDS, "");
  }
  return text;
}

/** The Markdown for some of a line's spans, with the page's signs flagged. `outer` is a place in `NESTING`. */
export function renderMarks(spans: readonly Span[], from: number, to: number, outer = 0): string {
  const first = spans[from];
  if (to === from + 1 && first.marks === 0) return flagSigns(first.text);
  let present = 0;
  for (let index = from; index < to; index++) present |= spans[index].marks;
  let depth = outer;
  while (depth < NESTING.length && !(present & NESTING[depth])) depth += 1;
  const mark = NESTING[depth];
  let markdown = "";
  for (let start = from, end = from; start < to; start = end) {
    const { marks, text } = spans[start];
    end += 1;
    if (mark === undefined) {
      markdown += marks & NOTATION ? text : marks & CODE ? inlineCode(text) : flagSigns(text);
      continue;
    }
    while (end < to && (spans[end].marks & mark) === (marks & mark)) end += 1;
    const inner = renderMarks(spans, start, end, depth + 1);
    const before = start > 0 ? spans[start - 1] : undefined;
    const after = end < spans.length ? spans[end] : undefined;
    if (!(marks & mark)) markdown += inner;
    else if (mark & SHIFTED) markdown += shifted(inner, mark, before, after);
    else if (!inner.includes("\n")) markdown += emphasised(inner, mark, before, after);
    else markdown += emphasisedLines(inner.split("\n"), mark, before, after);
  }
  return markdown;
}

function emphasisedLines(lines: string[], mark: number, before: Span | undefined, after: Span | undefined): string {
  return lines
    .map((line, at) => emphasised(line, mark, at > 0 ? undefined : before, at < lines.length - 1 ? undefined : after))
    .join("\n");
}

function shifted(inner: string, mark: number, before: Span | undefined, after: Span | undefined): string {
  if (inner.trim() === "" || (mark === SUPERSCRIPT && readsOnTheLine(inner.replaceAll(FLAG, "")))) return inner;
  const followsWord = /[\p{L}\p{N}]/u.test(before?.text.slice(-1) ?? "") && before?.marks === 0 && !before.href;
  const sign = mark === SUPERSCRIPT ? "^" : followsWord ? "_" : `${FLAG}_`;
  const isOneToken = /^(?:\d+|\p{L})$/u.test(inner) && !SPACED_LETTER.test(after?.text.charAt(0) ?? "");
  return isOneToken ? sign + inner : `${sign}{${inner}}`;
}

/** Emphasis is left off where a parser would not see its stars as a pair, or where it would only break a word up. */
function emphasised(inner: string, mark: number, before: Span | undefined, after: Span | undefined): string {
  let core = inner.trim();
  if (!/[\p{L}\p{N}]/u.test(core) && (mark !== STRUCK || core === "")) return inner;
  let lead = inner.slice(0, inner.length - inner.trimStart().length);
  let trail = inner.slice(lead.length + core.length);
  if (mark === STRUCK) return lead + struckOut(core) + trail;

  const left = lead ? "" : (before?.text.slice(-1) ?? "").trim();
  const right = trail ? "" : (after?.text.charAt(0) ?? "").trim();
  const isInWord = (neighbour: Span | undefined, outer: string, own: string): boolean =>
    SPACED_LETTER.test(outer) && SPACED_LETTER.test(own) && !((neighbour?.marks ?? 0) & (SHIFTED | CODE | NOTATION));
  if (isInWord(before, left, core.charAt(0)) || isInWord(after, right, core.slice(-1))) return inner;
  // Beside or inside bold, an italic's star must be one that can only open or only close.
  const opensOnly = !WORD_CHARACTER.test(left) && WORD_CHARACTER.test(core.charAt(0));
  const closesOnly = !WORD_CHARACTER.test(right) && WORD_CHARACTER.test(core.slice(-1));
  const isBold = (span: Span | undefined): boolean => ((span?.marks ?? 0) & BOLD) !== 0;
  if (mark === ITALIC && ((left && isBold(before) && !opensOnly) || (right && isBold(after) && !closesOnly)))
    return inner;

  if (WORD_CHARACTER.test(left)) lead = LEADING_PUNCTUATION.exec(core)?.[0] ?? "";
  if (WORD_CHARACTER.test(right)) trail = TRAILING_PUNCTUATION.exec(core.slice(-12))?.[0] ?? "";
  core = inner.slice(lead.length, inner.length - trail.length);
  const canOpen =
    core === core.trimStart() && (lead || !WORD_CHARACTER.test(left) || WORD_CHARACTER.test(core.charAt(0)));
  const canClose =
    core === core.trimEnd() && (trail || !WORD_CHARACTER.test(right) || WORD_CHARACTER.test(core.slice(-1)));
  const stars = mark === BOLD ? "**" : "*";
  return canOpen && canClose ? lead + stars + core + stars + trail : inner;
}

function inlineCode(code: string): string {
  return code.replace(/\S(?:.*\S)?/g, (line) => {
    const ticks = "`".repeat(longestBacktickRun(line) + 1);
    return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
  });
}
