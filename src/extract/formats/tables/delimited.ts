import { partsOfSheet, type Row, type SheetPart } from "./sheet.js";

/** The earlier wins a tie, since a comma may be a decimal's. */
const DELIMITERS = ["\t", ";", "|", ","] as const;
export type Delimiter = (typeof DELIMITERS)[number];

/** A record, and where the next one starts. */
interface Line {
  cells: string[];
  end: number;
}

const SAMPLE_RECORDS = 60;
/** As it is when copied from a chat. */
const FENCED = /^```\w*\n([\s\S]*\n)```\n?$/;
/** Excel's way to name the delimiter. */
const DECLARATION = /^"?sep=([\t;|,])"?[\t;|, ]*\n/i;

const CELL_ENDS = new Map(DELIMITERS.map((sign) => [sign, new RegExp(`[${sign}\\n]|$`, "g")]));

/** A quote that does not close at the end of its cell is only a character, so a stray one swallows no rows. */
export function recordAt(text: string, start: number, delimiter: Delimiter): Line {
  const pattern = CELL_ENDS.get(delimiter) as RegExp;
  const cellEnd = (from: number): number => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.index ?? from;
  };
  const cells: string[] = [];
  let at = start;
  do {
    let end = cellEnd(at);
    let cell = text.slice(at, end).trim();
    const opening = cell.startsWith('"') ? text.indexOf('"', at) + 1 : 0;
    const closing = opening ? closingQuote(text, opening) : -1;
    if (closing >= 0 && text.slice(closing + 1, cellEnd(closing)).trim() === "") {
      cell = text.slice(opening, closing).split('""').join('"').trim();
      end = cellEnd(closing);
    }
    cells.push(cell);
    at = end + 1;
  } while (text[at - 1] === delimiter);
  // A copy has no spare room, which would double what a long file takes.
  return { cells: cells.slice(), end: at };
}

function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** A CSV or TSV file's titles and tables. Its line ends are `\n`. */
export function parseDelimited(file: string): SheetPart[] {
  const source = FENCED.exec(file)?.[1] ?? file;
  const [declaration = "", declared] = DECLARATION.exec(source) ?? [];
  const text = source.slice(declaration.length);
  return partsOfSheet([...rowsOf(text, (declared as Delimiter | undefined) ?? likeliestDelimiter(text))]);
}

function* rowsOf(text: string, delimiter: Delimiter): Generator<Row> {
  let afterGap = false;
  let isAtTop = true;
  for (let at = 0; at < text.length; ) {
    const isComment: boolean = isAtTop && text.startsWith("# ", at) && isRemark(text, at, delimiter);
    const line: Line = isComment ? remarkAt(text, at) : recordAt(text, at, delimiter);
    const isBlank = !line.cells.some(Boolean);
    if (!isBlank) yield { cells: line.cells, afterGap };
    isAtTop &&= isBlank || isComment;
    afterGap = isBlank;
    at = line.end;
  }
}

export function lineAt(text: string, start: number): { text: string; end: number } {
  const end = text.indexOf("\n", start) + 1 || text.length;
  return { text: text.slice(start, end).trim(), end };
}

function remarkAt(text: string, start: number): Line {
  const line = lineAt(text, start);
  return { cells: [line.text], end: line.end };
}

/** A line that starts with `#` may also be the header, which is as wide as the row below it. */
function isRemark(text: string, start: number, delimiter: Delimiter): boolean {
  const { cells, end } = recordAt(text, start, delimiter);
  return text[end] === "#" || recordAt(text, end, delimiter).cells.length !== cells.length;
}

/** The one that gives the most records one width. A single column has none, so it gets one that splits nothing. */
function likeliestDelimiter(text: string): Delimiter {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = new Map<number, number>();
    let records = 0;
    let strayQuotes = 0;
    for (const { cells } of rowsOf(text.slice(0, 200_000), delimiter)) {
      if (cells.length > 1) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
      if (cells.some((cell) => /^"|"$/.test(cell) && cell.split('"').length % 2 === 0)) strayQuotes += 1;
      if (++records === SAMPLE_RECORDS) break;
    }
    return Math.max(0, ...widths.values()) - strayQuotes / 2;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}
