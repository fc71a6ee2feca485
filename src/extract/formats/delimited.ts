// Records of delimited text, given how its cells are parted and quoted.

/** The earlier wins a tie, since a comma may be a decimal's. */
export const DELIMITERS = ["\t", ";", "|", ","] as const;
export type Delimiter = (typeof DELIMITERS)[number] | " ";

/** How a file lets a cell hold its delimiter or its quotation mark. */
export interface Quoting {
  mark: '"' | "'";
  /** A backslash escapes the sign after it, as R's, MySQL's and PHP's exports may have it. */
  hasEscapes: boolean;
}

export const STANDARD: Quoting = { mark: '"', hasEscapes: false };

/** A record, and where the next one starts. */
interface Line {
  cells: string[];
  end: number;
}

interface Row {
  cells: string[];
  afterGap: boolean;
}

/** How Excel is told to keep a code's zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/;

const LINE_FEED = 10;
const [MOST_SHARING_COLUMNS, MOST_SHARED_VALUES] = [50, 4000];

/**
 * A quote that does not close at the end of its cell is only a character. At such a quote papaparse swallows the rows
 * that follow. Relaxed csv-parse throws if it never closes, and takes 35 times as long on ragged rows.
 * `width` is how many cells to expect.
 */
export function recordAt(text: string, start: number, delimiter: Delimiter, quoting = STANDARD, width = 0): Line {
  const { mark, hasEscapes } = quoting;
  // A list that grows has spare room, which would double what a long file takes.
  const cells = new Array<string>(width);
  let count = 0;
  let at = start;
  do {
    let end = endOfCell(text, at, delimiter, hasEscapes);
    let cell = text.slice(at, end).trim();
    const opening = cell[0] === mark ? text.indexOf(mark, at) + 1 : 0;
    const closing = opening ? closingQuote(text, opening, quoting) : -1;
    const afterClosing = closing >= 0 ? endOfCell(text, closing, delimiter, hasEscapes) : -1;
    const isQuoted = closing >= 0 && text.slice(closing + 1, afterClosing).trim() === "";
    if (isQuoted) {
      cell = text.slice(opening, closing).trim();
      end = afterClosing;
    }
    if (hasEscapes) cell = cell.replace(/\\([\\"',;|\t])|"(")/g, "$1$2");
    else if (isQuoted && cell.includes(mark)) cell = cell.split(mark + mark).join(mark);
    cells[count++] = cell[0] === "=" ? cell.replace(TEXT_FORMULA, "$1") : cell;
    at = end + 1;
  } while (text[at - 1] === delimiter);
  return { cells: count === width ? cells : cells.slice(0, count), end: at };
}

function endOfCell(text: string, from: number, delimiter: Delimiter, hasEscapes: boolean): number {
  const sign = delimiter.charCodeAt(0);
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === LINE_FEED || (code === sign && !(hasEscapes && isEscaped(text, at)))) return at;
  }
  return Math.max(from, text.length);
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === "\\") start -= 1;
  return (at - start) % 2 === 1;
}

function closingQuote(text: string, from: number, { mark, hasEscapes }: Quoting): number {
  for (let at = text.indexOf(mark, from); at >= 0; at = text.indexOf(mark, at + 1)) {
    if (hasEscapes && isEscaped(text, at)) continue;
    if (text[at + 1] !== mark) return at;
    at += 1;
  }
  return -1;
}

/** The rows that are not blank, or the first `most` of them. */
export function delimitedRows(text: string, delimiter: Delimiter, quoting = STANDARD, most = Infinity): Row[] {
  const rows: Row[] = [];
  const known: Map<string, string>[] = [];
  let afterGap = false;
  for (let at = 0, width = 0; at < text.length && rows.length < most; ) {
    const { cells, end } = recordAt(text, at, delimiter, quoting, width);
    shareRepeated(cells, known);
    const isBlank = !cells.some(Boolean);
    if (!isBlank) rows.push({ cells, afterGap });
    afterGap = isBlank;
    width = cells.length;
    at = end;
  }
  return rows;
}

/** Most columns have few values. One string for each takes a fifth off what a long file needs. */
function shareRepeated(cells: string[], known: Map<string, string>[]): void {
  for (let column = 0; column < cells.length && column < MOST_SHARING_COLUMNS; column++) {
    known[column] ??= new Map();
    const values = known[column];
    if (values.size === MOST_SHARED_VALUES) continue;
    const same = values.get(cells[column]);
    if (same === undefined) values.set(cells[column], cells[column]);
    else cells[column] = same;
  }
}

export function lineAt(text: string, start: number): { text: string; end: number } {
  const end = text.indexOf("\n", start) + 1 || text.length;
  return { text: text.slice(start, end).trim(), end };
}
