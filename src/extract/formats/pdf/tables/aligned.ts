// Tables whose cells are told apart by alignment, with few rules or none.
import {
  type Box,
  boxAround,
  gapX,
  isUpright,
  middleX,
  middleY,
  overlapX,
  type Run,
  shareOf,
  splitWhere,
  widthOf,
} from "../geometry.js";
import { joinPieces, linesOf, type Piece, pieceOf } from "../lines.js";
import { LIST_MARKER } from "../paragraphs.js";
import { type Column, columnsOf, columnsUnder } from "./columns.js";
import { cellText, type FoundTable, isFigure, isValue, tableOf } from "./table.js";

/** For each column, the pieces in it. */
type Row = Piece[][];

const DEEPEST_HEADER = 8;
const MOST_PIECES = 3000;

/** `isVouchedFor`: rules or liteparse say that there is a table here, so it need not have figures. */
export function alignedTable(pieces: Piece[], rules: readonly Box[], isVouchedFor: boolean): FoundTable | undefined {
  if (pieces.length > MOST_PIECES) return undefined;
  const box = boxAround(pieces);
  const floors = rules.filter(
    (rule) => !isUpright(rule) && overlapX(rule, box) > 0 && rule.top > box.top && rule.top < box.bottom,
  );
  const lines = linesOf(pieces).map(withSignsAttached);
  const depth = headerDepth(lines, floors);
  const body = lines.slice(depth);
  const columns = columnsOf(
    [...body, ...lines.slice(Math.max(0, depth - 1), depth)].filter((line) => line.length > 1),
  ).filter((column) => body.flat().some((piece) => piece.left < column.right && piece.right > column.left));
  if (columns.length < 2) return undefined;
  const rows = rowsOf(
    body.map((line) =>
      inColumns(
        line.flatMap((piece) => divided(piece, columns, isFigure)),
        columns,
      ),
    ),
    floors.filter((rule) => overlapX(rule, box) > widthOf(box) * 0.4),
  );
  const texts = rows.map((row) => row.map(cellText));
  const cuts = columns.slice(1).map(({ left }, index) => (left + (columns[index]?.right ?? 0)) / 2);
  const found = tableOf(
    box,
    headersOf(lines.slice(0, depth), columns, floors),
    texts.map((row) => [...row]),
    cuts,
    pieces,
  );
  return isTable(rows, texts, found.table.header, isVouchedFor) ? found : undefined;
}

/** Accounts set a currency sign at its column's left edge, and a closing bracket or a percent sign past its right. */
function withSignsAttached(line: readonly Piece[]): Piece[] {
  const parts = line.flatMap((piece): Piece[] => {
    const [, figure, sign] = /^(.*[\d)%—]) ?([$£¥])$/.exec(piece.text) ?? [];
    if (!figure || !sign) return [piece];
    const { left, right, size } = piece;
    return [
      partOf(piece, figure, { left, right: right - size }),
      partOf(piece, sign, { left: right - size / 2, right }),
    ];
  });
  return splitWhere(parts, (piece, previous) => {
    const opens =
      (/^[$£¥€]$/.test(previous.text) && isFigure(piece.text)) ||
      (/^[•▪●◦]$/.test(previous.text) && /\p{L}/u.test(piece.text));
    return !opens && !(/^(?:\)|\)?%\)?|(?:\([a-z]\))+)$/.test(piece.text) && isFigure(previous.text));
  }).map((group) => joinPieces(group));
}

/** How many lines come before the first row. */
function headerDepth(lines: readonly Piece[][], floors: readonly Box[]): number {
  const box = boxAround(lines.flat());
  const secondColumn = Math.min(...lines.map((line) => line[1]?.left ?? Infinity));
  const isLabelled = (line: Piece[] = []): boolean => (line[0]?.right ?? Infinity) <= secondColumn;
  const counts = (line: Piece[]): boolean =>
    line.length > 3 && line.slice(2).every(({ text }, index) => Number(text) === Number(line[index + 1]?.text) + 1);
  const isData = (line: Piece[], index: number): boolean =>
    shareOf(line.slice(1), ({ text }) => isValue(text)) >= 0.5 &&
    !counts(line) &&
    (isLabelled(line) ||
      line.some(({ text }) => /\d[.,]\d|\$/.test(text)) ||
      lines.slice(0, index).some(({ length }) => length > line.length));
  let depth = lines.findIndex(isData);
  const ruled = lines.findIndex(
    (line, index) =>
      lines.slice(0, index).some(({ length }) => length > 1) &&
      isLabelled(line) &&
      floors.some((rule) => overlapX(rule, box) > widthOf(box) * 0.9 && isBetween(rule, lines[index - 1] ?? [], line)),
  );
  if (ruled > 0 && ruled <= DEEPEST_HEADER && (depth < 0 || ruled <= depth)) return ruled;
  if (depth === 0 && lines[0]?.every(({ isBold }) => isBold) && !lines[1]?.some(({ isBold }) => isBold)) return 1;
  const first = lines.findIndex(({ length }) => length > 1);
  if (depth < 0 || depth > DEEPEST_HEADER) {
    depth = lines.findIndex(
      (line, index) => index > first && isLabelled(line) && !/^[\p{Ll}(]/u.test(line[0]?.text ?? ""),
    );
    return depth < 0 || depth > DEEPEST_HEADER ? first + 1 : depth;
  }
  // What is in the first column alone, below the other columns' names, heads a group of rows or begins the first.
  while (depth > 0 && lines[depth - 1]?.length === 1 && isLabelled(lines[depth - 1])) depth--;
  return depth;
}

function isBetween(rule: Box, above: readonly Piece[], below: readonly Piece[]): boolean {
  return above.every((piece) => middleY(piece) < rule.top) && below.every((piece) => middleY(piece) > rule.top);
}

/** Cells that are set close together come as one piece. */
function divided(piece: Piece, columns: readonly Column[], isCell: (text: string) => boolean): Piece[] {
  const under = columnsUnder(piece, columns);
  if (under.length < 2) return [piece];
  const words = piece.text.split(/(?<![$£¥€]) /);
  const each = words.length / under.length;
  const evenly = under.map((_, index) => words.slice(index * each, (index + 1) * each).join(" "));
  const columnOf = (run: Run): number => columnsUnder(run, columns)[0];
  const asDrawn = splitWhere(
    piece.runs,
    (run, previous) => columnOf(run) !== columnOf(previous) && gapX(previous, run) > run.size * 0.3,
  );
  const texts =
    asDrawn.length === under.length
      ? asDrawn.map((runs) => pieceOf(runs).text)
      : Number.isInteger(each) && evenly.every((text) => /\d/.test(text))
        ? evenly
        : [];
  return texts.length > 0 && texts.every(isCell)
    ? texts.map((text, index) => partOf(piece, text, columns[under[index] ?? 0] ?? piece))
    : [piece];
}

function partOf(piece: Piece, text: string, { left, right }: Column): Piece {
  return pieceOf([{ ...piece, text, left, right }]);
}

function inColumns(line: readonly Piece[], columns: readonly Column[]): Row {
  const row: Row = columns.map(() => []);
  for (const piece of line) row[columnsUnder(piece, columns)[0]]?.push(piece);
  return row;
}

/** One row of names over groups of columns, and one of the columns' own. */
function headersOf(lines: readonly Piece[][], columns: readonly Column[], floors: readonly Box[]): string[][] {
  const groups: string[][] = [];
  const own: Row = columns.map(() => []);
  lines.forEach((line, index) => {
    const names = columns.map(() => "");
    const below = lines.slice(index + 1).flat();
    for (const piece of below.length > 0 ? line : line.flatMap((whole) => divided(whole, columns, () => true))) {
      const spanned =
        below.length > 0 || line.length === 1 ? spanOf(piece, line, lines[index + 1], columns, floors) : [];
      if (spanned.length > 1) for (const column of spanned) names[column] = `${names[column]} ${piece.text}`.trim();
      else own[columnsUnder(piece, columns)[0]]?.push(piece);
    }
    const last = groups.at(-1);
    const wraps = last?.every(
      (name, column) =>
        (name === last[column - 1]) === (names[column] === names[column - 1]) && !name === !names[column],
    );
    if (last && wraps) groups[groups.length - 1] = last.map((name, column) => `${name} ${names[column]}`.trim());
    else groups.push(names);
  });
  // A line below the columns' own names gives their unit.
  const unit = lines.length > 1 && lines.at(-1)?.length === 1 ? groups.splice(-1) : [];
  return [...groups, own.map(cellText), ...unit];
}

/** The columns that a name stands over: those of the rule beneath it, or as many as it is centred on. */
function spanOf(
  piece: Piece,
  line: readonly Piece[],
  next: readonly Piece[] | undefined,
  columns: readonly Column[],
  floors: readonly Box[],
): number[] {
  const under = columnsUnder(piece, columns);
  if (under[0] === 0) return [];
  const covers = (rule: Box, other: Piece): boolean => rule.left < middleX(other) && rule.right > middleX(other);
  const rule = floors.find(
    (rule) => rule.top > middleY(piece) && rule.top < piece.bottom + piece.size && covers(rule, piece),
  );
  const ruled = rule && line.filter((other) => covers(rule, other)).length === 1 ? columnsUnder(rule, columns) : [0];
  if (ruled[0] !== 0) return ruled;
  const miss = (from: number, to: number): number =>
    Math.abs(((columns[from]?.left ?? 0) + (columns[to]?.right ?? 0)) / 2 - middleX(piece));
  const [first, last = first] = [under[0], under.at(-1)];
  const own = columns[first];
  if (first === last && own && (Math.abs(own.right - piece.right) < 4 || Math.abs(own.left - piece.left) < 4))
    return under;
  // It may reach as far as halfway to its neighbours.
  const others = line.filter((other) => other !== piece && columnsUnder(other, columns)[0] > 0);
  const free = columns.flatMap(({ left, right }, column) => {
    const distance = (other: Piece): number => Math.abs(middleX(other) - (left + right) / 2);
    return column > 0 && others.every((other) => distance(other) > distance(piece)) ? column : [];
  });
  if (first === last && line.length * 2 > columns.length && miss(first, last) < piece.size) return under;
  const spans = free.flatMap((from) =>
    free
      .filter((to) => from <= first && to >= last && miss(from, to) < piece.size * 1.5)
      .map((to) => free.filter((column) => column >= from && column <= to)),
  );
  // Otherwise it is the first line of one column's name, above shorter names.
  const isNamedBelow = (column?: number): boolean =>
    !next || line.length === 1 || next.some((other) => columnsUnder(other, columns).includes(column ?? -1));
  return (
    spans
      .filter((span) => under.length > 1 || (isNamedBelow(span[0]) && isNamedBelow(span.at(-1))))
      .sort((a, b) => b.length - a.length)[0] ?? under
  );
}

/** Joins the lines of cells that wrap. */
function rowsOf(lines: readonly Row[], floors: readonly Box[]): Row[] {
  const baselineOf = (line: Row): number => line.flat()[0]?.baseline ?? 0;
  const dropTo = (line: Row, previous: Row): number =>
    (baselineOf(line) - baselineOf(previous)) / (line.flat()[0]?.size ?? 1);
  const isRuledOff = (line: Row, previous: Row): boolean =>
    floors.some((rule) => isBetween(rule, previous.flat(), line.flat()));
  const bands = splitWhere(lines, isRuledOff);
  const hasFigures = (line: Row): boolean => line.slice(1).some((cell) => cell.some(({ text }) => isFigure(text)));
  const rowsAreRuled = bands.length > 2 && bands.every((band) => band.filter(hasFigures).length <= 1);
  const drops = lines.slice(1).map((line, index) => dropTo(line, lines[index] ?? line));
  const tightest = Math.min(...drops.filter((drop) => drop > 0.9));
  const rowsAreSpaced = shareOf(drops, (drop) => drop > tightest * 1.25) > 0.15 && shareOf(lines, hasFigures) < 0.5;

  return splitWhere(lines, (line, previous, group) => {
    if (isRuledOff(line, previous)) return true;
    const clashes = line.some(
      (cell, column) =>
        cell.some(({ text }) => isFigure(text)) &&
        group.some((other) => other[column]?.some(({ text }) => isFigure(text))),
    );
    const drop = dropTo(line, previous);
    if (clashes) return true;
    if (drop < 0.85) return false;
    const [label, lastLabel] = [line[0]?.[0], previous[0]?.at(-1)];
    if (lastLabel?.text.endsWith(":") && label) return true;
    if (rowsAreRuled && !lines.some(hasFigures)) return false;
    if (drop > tightest * 1.25) return !rowsAreRuled || Boolean(label);
    if (rowsAreSpaced || !label) return false;
    const wraps =
      /^[\p{Ll}(]/u.test(label.text) ||
      /(?:[,&–-]| (?:and|or|of|the|for|to|in|from|by|on))$/.test(lastLabel?.text ?? "");
    const isWhole = (row: Row): boolean => row.every((cell) => cell.length > 0);
    return !wraps || (isWhole(line) && isWhole(previous)) || (hasFigures(line) && group.some(hasFigures));
  }).map((group) => group[0].map((_, column) => group.flatMap((line) => line[column] ?? [])));
}

/** Lists, contents, formulas, charts' labels and columns of prose line up too. */
function isTable(
  rows: readonly Row[],
  texts: readonly string[][],
  header: readonly string[],
  isVouchedFor: boolean,
): boolean {
  const hasHeader = header.some(Boolean);
  const full = texts.filter((row) => row.filter(Boolean).length > 1);
  const width = texts[0]?.length ?? 0;
  const columns = Array.from({ length: width }, (_, column) => full.map((row) => row[column] ?? "").filter(Boolean));
  const [first = [], last = []] = [columns[0], columns.at(-1)];
  const hasFigures = columns
    .slice(1)
    .some((cells) => cells.length * 2 >= full.length && cells.length > 0 && shareOf(cells, isValue) > 0.6);
  const fewest =
    hasFigures && hasHeader && width > 2 ? 1 : isVouchedFor || (hasFigures && (hasHeader || width > 2)) ? 2 : 3;
  if (
    full.length < fewest ||
    (full.length < 2 && !/\p{L}/u.test(full[0]?.[0] ?? "")) ||
    full.length < texts.length * 0.4
  )
    return false;
  const isLabelled = shareOf(texts, ([label = ""]) => /\p{L}{2}/u.test(label)) > 0.7;
  const leastFilled = isLabelled && full.length > 2 ? 0.5 : isVouchedFor ? 0.6 : 0.8;
  if (shareOf((isLabelled ? full : texts).flat(), Boolean) < leastFilled) return false;
  if (
    width === 2 &&
    shareOf(first, (text) => (LIST_MARKER.test(text) && text.length < 6) || /^[\d.]+$|^\W$/.test(text)) > 0.6 &&
    !hasFigures
  )
    return false;
  const hasNames = header.filter((name) => /\p{L}{2}/u.test(name)).length * 2 >= width;
  const isNamed =
    /\p{L}{3}/u.test(header.at(-1) ?? "") && !/^(?:page|seite|página|[ivx]+)\b/i.test(header.at(-1) ?? "");
  if ((!isNamed && isContents(columns)) || (!hasNames && (isAxis(first) || isAxis(last)))) return false;
  if (shareOf(full.flat().filter(Boolean), (text) => /[=∈∑∫→⊂⊆∀∃]/.test(text)) > 0.2 && !isVouchedFor) return false;
  if (
    shareOf(columns, (cells) => shareOf(cells, (text) => text.length > 60) > 0.5) === 1 &&
    (!isVouchedFor || full.length < 3)
  )
    return false;
  if (!texts.flat().some((text) => /\p{L}{2}/u.test(text)) && !hasHeader) return false;
  const cells = Array.from({ length: width }, (_, column) => rows.flatMap((row) => row[column]?.[0] ?? []));
  const lineUp = shareOf(cells.slice(1), linesUp) >= 0.7;
  return lineUp && (isVouchedFor || hasFigures || (width > 2 && full.length > 2));
}

function linesUp(cells: readonly Piece[]): boolean {
  const edges = [({ left }: Piece) => left, ({ right }: Piece) => right, middleX];
  return edges.some((edge) =>
    cells.some((one) => shareOf(cells, (other) => Math.abs(edge(one) - edge(other)) < one.size * 0.6) >= 0.6),
  );
}

/** Titles, perhaps numbered, before page numbers that never go down. */
function isContents(columns: readonly string[][]): boolean {
  const pages = (columns.at(-1) ?? []).filter((text) => !/^[ivx]+$/.test(text));
  const rise = pages.every((text, index) => /^\d{1,4}$/.test(text) && Number(text) >= Number(pages[index - 1] ?? 0));
  return (
    columns.length <= 3 &&
    pages.length > 3 &&
    rise &&
    shareOf(columns.at(-2) ?? [], (text) => /\p{L}{3}/u.test(text)) > 0.7
  );
}

/** Numbers that fall by equal steps. */
function isAxis(texts: readonly string[]): boolean {
  const values = texts.filter(isValue).map((text) => Number(text.replace(/[^\d.-]/g, "")));
  const steps = values.slice(1).map((value, index) => (values[index] ?? 0) - value);
  return steps.length > 1 && steps.every((step) => step > 0 && Math.abs(step - (steps[0] ?? 0)) < 1e-6);
}
