import type { Inline } from "../../../document/spans.js";
import { isRightToLeft } from "./direction.js";
import { boxAround, overlapX, type Rect, type Run, splitWhere, widthOf } from "./geometry.js";
import { LINE_END_HYPHEN } from "./hyphens.js";
import { isProseLine, type LinePiece, lookOf } from "./lines.js";
import { type TypedLine, typedLinesOf } from "./listings.js";
import { wordingOf } from "./wording.js";

export interface PlacedParagraph extends Rect {
  text: string;
  /** The same, with its marks. */
  content: Inline;
  size: number;
  lineCount: number;
  isBold: boolean;
  /** The font and colour that all its words have, if they are alike. */
  look?: string;
  /** That of its longest run. */
  mainLook: string;
  /** Its level, if the file tags it as a heading. */
  taggedLevel?: number;
  /** Its lines as they stand, in case it is code. */
  typedLines?: TypedLine[];
}

export const LIST_MARKER = /^(?:[•◦▪‣●○■□➢➤✓·*–-]|\(?\d{1,2}[.)]|\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.|\[\d+\])(?:\s|$)/;
/** What stands for a wide gap in a line that is in no table. */
export const WIDE_GAP = " | ";
const BULLET = /^[•◦▪‣●○■➢➤·] ?(?=\S)/;
/** The dots that lead from an entry in a table of contents to its page number. */
const LEADER = /(?: \|)? ?(?:[.·…] ?){5,300}(?:\| )?(?=\w{1,6}$)/;
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}，。、]/u;

/** Joins lines that are in reading order. */
export function paragraphsOf(ordered: readonly LinePiece[]): PlacedParagraph[] {
  const lines = ordered.map((line) => withText(line, tidy(line.text)));
  const drops = lines
    .map((line, index) => (line.baseline - (lines[index - 1]?.baseline ?? Infinity)) / line.size)
    .filter((drop) => drop > 0.8 && drop < 2.6);
  const leading = drops.sort((a, b) => a - b)[Math.floor(drops.length / 3)] ?? 1.2;
  return splitWhere(lines, (line, previous, group) => !continues(previous, line, leading, group.length)).map(
    paragraphOf,
  );
}

function paragraphOf(lines: readonly LinePiece[]): PlacedParagraph {
  const text = joinLines(lines.map((line) => withText(line, line.text.replace(BULLET, "- "))));
  const runs = lines.flatMap((line) => line.runs);
  const [{ size, look }] = lines;
  return {
    ...boxAround(lines),
    text,
    content: wordingOf(text, runs),
    size,
    lineCount: lines.length,
    isBold: lines.every(({ isBold }) => isBold),
    look: lines.every((line) => line.look === look) ? look : undefined,
    mainLook: lookOf(runs.reduce((longest, run) => (run.text.length > longest.text.length ? run : longest))),
    typedLines: typedLinesOf(lines),
    taggedLevel: headingOf(lines[0])?.level,
  };
}

const isTyped = (line: LinePiece): boolean => typedLinesOf([line]) !== undefined;

function headingOf({ runs }: LinePiece): Run["heading"] {
  // A heading's number is often left out of its tag, and its paragraph may begin on its line.
  return runs.at(-1)?.heading;
}

function withText(line: LinePiece, text: string): LinePiece {
  return text === line.text ? line : { ...line, text };
}

/** The gap after a bullet or a section's number is no column's. */
function tidy(text: string): string {
  return text
    .replace(
      /^([^\p{L}\p{N}]|\(?[\dA-Za-z]{1,3}[.)]|(?:\p{Lu}\p{L}{2,8} )?\d{1,2}[A-Z]?(?:\.\d+)*\.?) \| (?=\p{L}|["“(])/u,
      "$1 ",
    )
    .replace(LEADER, WIDE_GAP);
}

function continues(previous: LinePiece, line: LinePiece, leading: number, linesSoFar: number): boolean {
  if (headingOf(previous) || headingOf(line)) return headingOf(previous) === headingOf(line);
  if (isTyped(previous) !== isTyped(line) && !/\p{Ll}[,-]?$/u.test(previous.text)) return false;
  if (Math.abs(previous.size - line.size) > line.size * 0.1) return false;
  if (previous.isTurned || line.isTurned)
    return previous.isTurned === line.isTurned && overlapX(previous, line) > -line.size * 2;
  const drop = (line.baseline - previous.baseline) / line.size;
  const runsOn = /[\p{Ll},-]$/u.test(previous.text) && /^\p{Ll}/u.test(line.text) && !LIST_MARKER.test(line.text);
  // The text has jumped up to the next column; a sentence may carry on there.
  if (drop < 0) return runsOn;
  if (previous.text.includes(WIDE_GAP) && line.text.includes(WIDE_GAP)) return drop < leading * 2;
  if (
    Boolean(previous.isBold) !== Boolean(line.isBold) &&
    !runsOn &&
    (line.isBold ? /[.!?:]$/.test(previous.text) : linesSoFar < 3)
  )
    return false;
  if (previous.isBold && line.isBold && drop > 1.5 && !runsOn) return false;
  const isRestyled = previous.look !== undefined && previous.look !== line.look && !runsOn;
  if (
    isRestyled &&
    linesSoFar < 3 &&
    widthOf(previous) < widthOf(line) * 0.7 &&
    !line.runs.some((run) => lookOf(run) === previous.look)
  )
    return false;
  if (!runsOn && endsItem(previous, line)) return false;
  const indent = isRightToLeft([line]) ? previous.right - line.right : line.left - previous.left;
  const isCentred = Math.abs(line.left - previous.left - (previous.right - line.right)) < line.size / 2;
  const isHanging = LIST_MARKER.test(previous.text) || runsOn || isCentred;
  const isIndented = indent > line.size * 0.7 && !isHanging && (linesSoFar > 1 || /[.!?:]$/.test(previous.text));
  return drop < Math.max(leading * 1.25, runsOn ? 1.7 : 0) && !isIndented;
}

/** A short item of a list did not wrap to a line that starts under neither its marker nor its text. */
function endsItem(item: LinePiece, line: LinePiece): boolean {
  const [marker, text] = item.runs;
  if (!text || isProseLine(item) || !LIST_MARKER.test(marker.text) || LIST_MARKER.test(line.text)) return false;
  return (
    marker.text.trim().length < 4 && line.left > marker.left + line.size / 2 && line.left < text.left - line.size / 2
  );
}

function joinLines(lines: readonly LinePiece[]): string {
  const widest = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
  const margin = lines.reduce((most, { right }) => Math.max(most, right), -Infinity);
  return lines
    .map((line, index) => {
      const { text } = line;
      const next = lines[index + 1];
      if (!next) return text;
      if (line.isTurned) return wrap(text, next.text);
      const spare = widest - widthOf(line);
      // Wrapping fills each line, so ample room for the next word means that the break was meant.
      const nextWord = (widthOf(next) * (`${next.text} `.indexOf(" ") + 1)) / next.text.length;
      const endedEarly = spare > widest * 0.25 || Math.min(spare, margin - line.right) > nextWord * 1.5 + line.size * 2;
      const isBroken =
        text.includes(WIDE_GAP) || next.text.includes(WIDE_GAP) || LIST_MARKER.test(next.text) || isFootnote(next);
      return isBroken || (endedEarly && !/\p{L}-$/u.test(text)) ? `${text}\n` : wrap(text, next.text);
    })
    .join("");
}

function isFootnote({ runs: [mark], size }: LinePiece): boolean {
  return mark !== undefined && mark.size < size * 0.85 && /^\d{1,3} ?$/.test(mark.text);
}

/** A line as it is before the line that it wraps to. */
export function wrap(text: string, next: string): string {
  if (/\p{L}[-‐]$/u.test(text) && /^\p{Ll}/u.test(next)) return `${text.slice(0, -1)}${LINE_END_HYPHEN}`;
  return /[\p{L}\p{N}][-‐–]$/u.test(text) || UNSPACED_SCRIPT.test(text.slice(-1)) ? text : `${text} `;
}
