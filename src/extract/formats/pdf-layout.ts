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
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}，。、]/u;

/** The font size that most of the text has. */
export function bodySize(runs: readonly PlacedText[]): number {
  const chars = new Map<number, number>();
  for (const { size, text } of runs) chars.set(Math.round(size), (chars.get(Math.round(size)) ?? 0) + text.length);
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 10;
}

/** One page's text, with lines joined into paragraphs and larger type as headings. */
export function layOutPage(runs: readonly PlacedText[], usualSize: number): string {
  const lines = toLines(runs);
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
      const text = joinLines(paragraph);
      const isHeading = (paragraph[0]?.size ?? 0) > usualSize * 1.15 && text.length < 150 && /\p{L}{2}/u.test(text);
      return isHeading ? `### ${text.replaceAll("\n", " ")}` : text.replace(/^(?=#|```)/gm, "\\");
    })
    .join("\n\n");
}

function toLines(runs: readonly PlacedText[]): TextLine[] {
  const lines: TextLine[] = [];
  let spaced = false;
  for (const run of runs) {
    if (run.text.trim() === "") {
      spaced ||= run.text !== "";
      continue;
    }
    const line = lines.at(-1);
    if (line && Math.abs(run.y - line.y) < Math.max(run.size, line.size) * 0.6) {
      const gap = Math.max(run.x - line.right, line.left - run.x - run.width) / line.size;
      const isRaised = run.size < line.size * 0.85 && run.y - line.y > line.size * 0.25 && /^[\d+−-]+$/.test(run.text);
      line.hasColumns ||= gap > 1.8;
      line.text += gap > 1.8 ? " | " : spaced || gap > 0.2 ? " " : isRaised ? "^" : "";
      line.text += run.text;
      line.left = Math.min(line.left, run.x);
      line.right = Math.max(line.right, run.x + run.width);
      if (run.size > line.size && run.text.length > line.text.length / 2)
        Object.assign(line, { size: run.size, y: run.y });
    } else
      lines.push({
        text: run.text,
        left: run.x,
        right: run.x + run.width,
        y: run.y,
        size: run.size || 1,
        hasColumns: false,
      });
    spaced = false;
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
  return lines
    .map((line, index) => {
      const text = line.text.trim();
      const next = lines[index + 1];
      if (!next) return text;
      const endedEarly = line.right - line.left < widest * 0.75;
      if (line.hasColumns || next.hasColumns || LIST_MARKER.test(next.text) || endedEarly) return `${text}\n`;
      if (/\p{L}[-\xad]$/u.test(text)) return /^\p{Ll}/u.test(next.text) ? text.slice(0, -1) : text;
      return UNSPACED_SCRIPT.test(text.slice(-1)) ? text : `${text} `;
    })
    .join("");
}
