import { cleanText } from "../../invisible.js";

/** A run of text as a PDF places it, in points from the bottom left. */
export interface PlacedText {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

interface TextLine {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** Has the wide gaps of a table row. */
  hasColumns: boolean;
}

const LIST_MARKER = /^(?:[•◦▪‣●■–-]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\])\s/;
/** The dots that lead from an entry in a table of contents to its page number. */
const LEADER = / ?(?:\. ?){5,200}(?=\w{1,6}$)/;
const EXPONENT = /^[\d+−-]*[\d+−a-z-]$/;
/** Word's bullets come from symbol fonts, as private-use characters. */
const SYMBOL_BULLET = /^[\uf0a7\uf0b7\uf0d8\uf076\uf0fc]\s*/;
/** TeX builds ≠ and ↦ by overprinting with glyphs of no width, which many fonts map to digits. */
const OVERPRINTS: Record<string, (base: string) => string | undefined> = {
  6: (base) => (/^\p{Sm}/u.test(base) ? base.replace(/^./u, (sign) => `${sign}\u0338`.normalize()) : undefined),
  7: (base) => (base.startsWith("→") ? base.replace("→", "↦") : undefined),
};
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}，。、]/u;

/** The font size that most of the text has. */
export function bodySize(runs: readonly PlacedText[]): number {
  const chars = new Map<number, number>();
  for (const { size, text } of runs) chars.set(Math.round(size), (chars.get(Math.round(size)) ?? 0) + text.length);
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 10;
}

/** One page's text, with lines joined into paragraphs and larger type as headings. */
export function layOutPage(runs: readonly PlacedText[], usualSize: number): string {
  const lines = toLines(mergeOverprints(runs)).map(tidy);
  const gaps = lines
    .map((line, index) => ((lines[index - 1]?.y ?? 0) - line.y) / line.size)
    .filter((gap) => gap > 0.8 && gap < 2.6);
  const leading = gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 3)] ?? 1.2;
  const paragraphs: TextLine[][] = [];
  for (const line of lines) {
    const current = paragraphs.at(-1);
    const previous = current?.at(-1);
    if (current && previous && continues(previous, line, leading, current.length)) current.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs
    .map((paragraph) => {
      const text = cleanText(joinLines(paragraph)).trim();
      const isHeading = (paragraph[0]?.size ?? 0) > usualSize * 1.15 && text.length < 150 && /\p{L}{2}/u.test(text);
      return isHeading ? `### ${text.replaceAll("\n", " ")}` : text.replace(/^(?=#|```)/gm, "\\");
    })
    .filter(Boolean)
    .join("\n\n");
}

function mergeOverprints(runs: readonly PlacedText[]): PlacedText[] {
  const merged: PlacedText[] = [];
  for (const run of runs) {
    const at = merged.length - (merged.at(-1)?.text.trim() === "" ? 2 : 1);
    const mark = merged[at];
    const text = mark?.width === 0 && mark.text.length === 1 ? OVERPRINTS[mark.text]?.(run.text) : undefined;
    if (text) merged.length = at;
    merged.push(text ? { ...run, text } : run);
  }
  return merged;
}

function tidy(line: TextLine): TextLine {
  const text = line.text.replace(SYMBOL_BULLET, "• ");
  const entry = text.replace(LEADER, " | ");
  return { ...line, text: entry, hasColumns: line.hasColumns || entry !== text };
}

function toLines(runs: readonly PlacedText[]): TextLine[] {
  const lines: TextLine[] = [];
  let spaced = false;
  let inExponent = false;
  let lastSign = "";
  for (const run of runs) {
    // Glyphs with no Unicode meaning often come out as control characters.
    if (/^[\s\p{Cc}]*$/u.test(run.text)) {
      spaced ||= run.text !== "";
      continue;
    }
    const line = lines.at(-1);
    if (line && Math.abs(run.y - line.y) < Math.max(run.size, line.size) * 0.6) {
      const gap = Math.max(run.x - line.right, line.left - run.x - run.width) / line.size;
      const isRaised = run.size < line.size * 0.85 && run.y - line.y > line.size * 0.25 && EXPONENT.test(run.text);
      line.hasColumns ||= gap > 1.8;
      // After a bracket or an operator, raised type is the top of a fraction.
      const hasBase: boolean = inExponent || !/[([{=+−<>]/.test(lastSign);
      // A slanted letter leaves a small gap before its exponent, which PDF.js reports as a space.
      const isExponent: boolean = isRaised && hasBase && gap <= 0.2;
      if (isExponent) line.text += inExponent ? "" : "^";
      else line.text += gap > 1.8 ? " | " : spaced || gap > 0.2 ? " " : "";
      inExponent = isExponent;
      line.text += run.text;
      line.left = Math.min(line.left, run.x);
      line.right = Math.max(line.right, run.x + run.width);
      if (run.size > line.size && run.text.length > line.text.length / 2)
        Object.assign(line, { size: run.size, y: run.y });
    } else {
      inExponent = false;
      lines.push({
        text: run.text,
        left: run.x,
        right: run.x + run.width,
        y: run.y,
        size: run.size || 1,
        hasColumns: false,
      });
    }
    spaced = false;
    lastSign = run.text.slice(-1);
  }
  return lines;
}

function continues(previous: TextLine, line: TextLine, leading: number, linesSoFar: number): boolean {
  if (Math.abs(previous.size - line.size) > line.size * 0.1) return false;
  const drop = (previous.y - line.y) / line.size;
  // The text has jumped up to the next column; a sentence may carry on there.
  if (drop < 0) return /[\p{Ll},-]$/u.test(previous.text) && /^\p{Ll}/u.test(line.text);
  if (previous.hasColumns && line.hasColumns) return drop < leading * 2;
  const isIndented = line.left - previous.left > line.size * 0.7 && (linesSoFar > 1 || /[.!?:]$/.test(previous.text));
  return drop < leading * 1.25 && !isIndented;
}

function joinLines(lines: TextLine[]): string {
  const widest = lines.reduce((most, { left, right }) => Math.max(most, right - left), 0);
  const margin = lines.reduce((most, { right }) => Math.max(most, right), -Infinity);
  return lines
    .map((line, index) => {
      const text = line.text.trim();
      const next = lines[index + 1];
      if (!next) return text;
      const spare = widest - (line.right - line.left);
      // Wrapping fills each line, so ample room for the next word means that the break was meant.
      const nextWord = ((next.right - next.left) * (`${next.text} `.indexOf(" ") + 1)) / next.text.length;
      const endedEarly = spare > widest * 0.25 || Math.min(spare, margin - line.right) > nextWord * 1.5 + line.size * 2;
      if (line.hasColumns || next.hasColumns || LIST_MARKER.test(next.text) || endedEarly) return `${text}\n`;
      if (/\p{L}[-\xad]$/u.test(text)) return /^\p{Ll}/u.test(next.text) ? text.slice(0, -1) : text;
      return UNSPACED_SCRIPT.test(text.slice(-1)) ? text : `${text} `;
    })
    .join("");
}
