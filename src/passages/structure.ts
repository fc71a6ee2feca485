/** A stretch of Markdown that reads as one thing. Offsets leave out the blank lines around it. */
export interface TextBlock {
  kind: "prose" | "heading" | "code" | "table";
  start: number;
  end: number;
  /** A heading's level. */
  level: number;
}

const FENCE = /[ >]{0,40}(?:[-*] |\d{1,9}\. )?(`{3,}|~{3,})([^\n]*)/y;
const HEADING = /(#{1,6}) +\S/y;
const TABLE_ROW = /[ >]{0,40}\|/y;
const BLANK = /[ \t\r]*(?:\n|$)/y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function lineEnd(text: string, from: number): number {
  const newline = text.indexOf("\n", from);
  return newline < 0 ? text.length : newline;
}

/** The blocks of a text, in order, in one pass over its lines. */
export function* blocksOf(text: string): Generator<TextBlock> {
  let open: TextBlock | undefined;
  let fence = "";
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = lineEnd(text, start);
    const first = text.charCodeAt(start);
    // Most lines start with a letter, and then no pattern can match.
    const isPlain = first > 126 || (first >= 65 && first <= 90) || (first >= 97 && first <= 122);
    const [, ticks = "", info = ""] = (!isPlain && matchAt(FENCE, text, start)) || [];
    if (open && fence) {
      open.end = end;
      if (!ticks.startsWith(fence) || info.trim() !== "") continue;
      yield open;
      [open, fence] = [undefined, ""];
      continue;
    }
    fence = info.includes("`") ? "" : ticks;
    const level = isPlain ? 0 : (matchAt(HEADING, text, start)?.[1]?.length ?? 0);
    const isBlank = !isPlain && matchAt(BLANK, text, start) !== null;
    const kind = fence ? "code" : level ? "heading" : !isPlain && matchAt(TABLE_ROW, text, start) ? "table" : "prose";
    if (open && !isBlank && open.kind === kind && kind !== "heading") open.end = end;
    else {
      if (open) yield open;
      open = isBlank ? undefined : { kind, start, end, level };
    }
  }
  if (open) yield open;
}

/** Whether a heading only says which page of a document starts here. */
export function isPageMarker(text: string, { start, end }: Pick<TextBlock, "start" | "end">): boolean {
  return end - start < 20 && /^## Page \d+\s*$/.test(text.slice(start, end));
}
