import { type Inline, wordsOf } from "../../../../document/spans.js";
import { withFiguresApart } from "../../../../document/tables/cells.js";
import { columnName } from "../../../../document/tables/header.js";
import { isRightToLeft } from "../direction.js";
import { type Rect, shareOf } from "../geometry.js";
import { joinPieces, type LinePiece, linesOf } from "../lines.js";
import { wrap } from "../paragraphs.js";
import { reworded, wordingOf } from "../wording.js";

export interface PlacedTable extends Rect {
  /** Empty strings where the table has no header. */
  header: Inline[];
  isHeaderBold: boolean;
  rows: Inline[][];
  /** Where each column but the first begins. */
  cuts: number[];
  order: number;
}

export interface FoundTable {
  table: PlacedTable;
  pieces: LinePiece[];
}

const FIGURE =
  /^[*(<>≤≥~±+−–-]* ?[$€£¥]? ?[(−–-]? ?\.?\d(?:[\d.,' ]|; (?=\d))*\)? ?(?:%|[KMGB€]|[a-zµμ]{1,2}|bps|pts|[KMG]B|°[CF]?)?\)?[*†‡]*(?:\^\w+| ?\(\w\))?$/;
const NO_FIGURE = /^\$? ?(?:[—–-]{1,3}|n\/?a|n\.a\.|nm|[*†‡#]|\.\.?) ?%?$/i;
const YEAR = /^(?:19|20)\d\d(?:\^\w+| ?\(\w\)|\*+)?$/;
export const CAPTION =
  /^(?:table|tab\.|figure|fig\.|exhibit|chart|diagram|tabelle|tableau|tabla|abbildung) ?[A-Z]{0,2}[-.]?\d|^(?:sources?|notes?) ?:/i;

/** A number, or the sign that stands in for a missing one. */
export function isFigure(text: string): boolean {
  return text.length < 30 && (FIGURE.test(text) || NO_FIGURE.test(text));
}

/** Accounts set a currency sign apart from its figure, and often right after the figure before. */
export function isFigureOrSign({ text }: LinePiece): boolean {
  return isFigure(text.replace(/ ?[$£¥€]$/, "")) || /^[$£¥€%)]+$/.test(text);
}

/** A figure that cannot be a column's name. */
export function isValue(text: string): boolean {
  return isFigure(text) && !YEAR.test(text);
}

/** A diagram's labels and a formula's signs fall into rows too, but have no words and fill no grid of numbers. */
export function saysSomething(rows: readonly string[][]): boolean {
  const cells = rows.flat();
  const isNumbers =
    rows.length > 2 && cells.length > 8 && shareOf(cells, (text) => /\d/.test(text) && isFigure(text)) > 0.85;
  const hasYears = rows.length > 2 && rows[0].length > 2 && rows[0].slice(1).every((text) => YEAR.test(text));
  return isNumbers || hasYears || cells.some((text) => /\p{L}\p{Ll}{2}|\p{Lu}{3}|\p{Lo}{2}/u.test(text));
}

export function cellOf(pieces: readonly LinePiece[]): Inline {
  if (pieces.length === 0) return "";
  const lines = linesOf(pieces).map((line) => joinPieces(line));
  const broken = (text: string, next: string): string =>
    /\d$/.test(text) && /^\d/.test(next) ? `${text}\n` : wrap(text, next);
  const text = lines
    .map(({ text }, index) => (index + 1 < lines.length ? broken(text, lines[index + 1].text) : text))
    .join("")
    .replace(/ ?(?:[.…] ?){4,}$/, "");
  const content = text && wordingOf(text, lines.length === 1 ? lines[0].runs : lines.flatMap(({ runs }) => runs));
  return text.includes("\n") ? reworded(withFiguresApart(content), (words) => words.replaceAll("\n", " ")) : content;
}

export function textsOf(cells: readonly Inline[]): string[] {
  return cells.map((cell) => wordsOf(cell));
}

/** Each column is named by all the header rows above it. */
export function tableOf(
  box: Rect,
  headers: Inline[][],
  rows: Inline[][],
  cuts: number[],
  pieces: LinePiece[],
): FoundTable {
  const header = [0, ...cuts].map((_, column) => columnName(headers.map((row) => row[column])));
  if (isRightToLeft(pieces)) for (const row of [header, ...rows]) row.reverse();
  const order = pieces.reduce((least, piece) => Math.min(least, piece.order), Infinity);
  const isHeaderBold = header.some(Boolean) && Boolean(linesOf(pieces)[0]?.every(({ isBold }) => isBold));
  return { table: { ...box, header, isHeaderBold, rows, cuts, order }, pieces };
}
