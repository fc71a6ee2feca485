// The header of a table that has no drawn cells.
import type { Inline } from "../../../../document/spans.js";
import {
  boxAround,
  isBetween,
  joinedText,
  middleX,
  middleY,
  overlapX,
  type Rect,
  shareOf,
  widthOf,
} from "../geometry.js";
import { type LinePiece, sharesLine } from "../lines.js";
import { asNames, columnsOf, columnsUnder, divided, type Row, type Strip } from "./columns.js";
import { cellOf, isValue } from "./table.js";

const DEEPEST_HEADER = 8;

/** How many lines come before the first row. */
export function headerDepth(lines: readonly LinePiece[][], floors: readonly Rect[]): number {
  const box = boxAround(lines.flat());
  const secondColumn = Math.min(...lines.map((line) => line[1]?.left ?? Infinity));
  const isLabelled = (line: LinePiece[] = []): boolean => (line[0]?.right ?? Infinity) <= secondColumn;
  const counts = (line: LinePiece[]): boolean =>
    line.length > 3 && line.slice(2).every(({ text }, index) => Number(text) === Number(line[index + 1]?.text) + 1);
  const isData = (line: LinePiece[], index: number): boolean =>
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

/**
 * A sheet sets names left and figures right, so a name stands over nothing, and is nearest to the column before its own.
 * That shows where such names, one in each gap, lead up to a column that would otherwise have none.
 */
export function overTheirColumns(lines: LinePiece[][], body: readonly LinePiece[][]): LinePiece[][] {
  const [names, cells] = [lines.flat(), body.filter(({ length }) => length > 1)];
  const isBare = (cell: LinePiece, at: number): boolean => at > 0 && !names.some((name) => overlapX(name, cell) > 0);
  if (!cells.some((line) => line.some(isBare))) return lines;
  const loose = names.filter((name) => !cells.some((line) => line.some((cell) => overlapX(name, cell) > 0)));
  if (loose.length === 0) return lines;
  const columns = columnsOf(cells);
  const before = columns.map(({ left }, at) =>
    loose.filter((name) => name.right <= left && name.left >= (columns[at - 1]?.right ?? Infinity)),
  );
  const isNamed = (at: number): boolean =>
    names.some(({ left, right }) => right > columns[at].left && (left < columns[at].right || !columns[at + 1]));
  const moved = new Map<LinePiece, Strip>();
  for (let from = 1, to = 1; from < columns.length; from = ++to) {
    while (before[to]?.length > 0 && !isNamed(to)) to++;
    // The first column needs no name. A name left over at the end shows that each is its left neighbour's.
    if ((from > 1 && !isNamed(from - 1)) || before[to]?.length > 0) continue;
    // Names centred on their cells may share a gap. The first, and those before it, are then their left neighbours'.
    const firsts: LinePiece[] = [];
    for (let at = to - 1; at >= from; at--)
      for (const name of before[at]) {
        const isFirst = [...before[at], ...firsts].some((other) => other.left > name.right && sharesLine(name, other));
        if (isFirst) firsts.push(name);
        moved.set(name, columns[isFirst ? at - 1 : at]);
      }
  }
  return lines.map((line) => line.map((name) => (moved.has(name) ? { ...name, ...moved.get(name) } : name)));
}

/** One row of names over groups of columns, and one of the columns' own. */
export function headersOf(
  lines: readonly LinePiece[][],
  columns: readonly Strip[],
  floors: readonly Rect[],
): Inline[][] {
  const groups: string[][] = [];
  const own: Row = columns.map(() => []);
  lines.forEach((line, index) => {
    const names = columns.map(() => "");
    const below = lines.slice(index + 1).flat();
    for (const piece of line.flatMap((whole) =>
      below.length > 0 ? asNames(whole, columns) : divided(whole, columns, () => true),
    )) {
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
  // One that holds for every column is said once, in the corner.
  const once = unit.map((names) => (names.slice(1).every(Boolean) ? [names[1] ?? ""] : names));
  return [...groups, own.map(cellOf), ...once];
}

/** The columns that a name stands over: those of the rule beneath it, or as many as it is centred on. */
function spanOf(
  piece: LinePiece,
  line: readonly LinePiece[],
  next: readonly LinePiece[] | undefined,
  columns: readonly Strip[],
  floors: readonly Rect[],
): number[] {
  const under = columnsUnder(piece, columns);
  if (under[0] === 0) return [];
  const group = repeatedUnder(piece, line, next ?? []);
  if (group.length > 1) return group.map((name) => columnsUnder(name, columns)[0]);
  if (under.length === 1 && / (?:and|of|the|for|&)$/.test(piece.text)) return under;
  const values = { left: columns[1]?.left ?? 0, right: columns.at(-1)?.right ?? 0 };
  const isCentred = Math.abs((values.left + values.right) / 2 - middleX(piece)) < piece.size * 2.5;
  if (line.length === 1 && isCentred && /^\(|,$/.test(piece.text)) return columnsUnder(values, columns);
  const covers = (rule: Rect, other: LinePiece): boolean => rule.left < middleX(other) && rule.right > middleX(other);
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
  if (first === last && line.length > 1 && next?.some((other) => Math.abs(middleX(other) - middleX(piece)) < 2))
    return under;
  // It may reach as far as halfway to its neighbours.
  const others = line.filter((other) => other !== piece && columnsUnder(other, columns)[0] > 0);
  const free = columns.flatMap(({ left, right }, column) => {
    const distance = (other: LinePiece): number => Math.abs(middleX(other) - (left + right) / 2);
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

/** A group's name may stand over its first column alone. Then the same names follow below each group. */
function repeatedUnder(piece: LinePiece, line: readonly LinePiece[], next: readonly LinePiece[]): LinePiece[] {
  if (line.length < 2 || next.length < line.length * 2) return [];
  const starts = line.map(({ left }) => next.findIndex((name) => Math.abs(name.left - left) < 1));
  if (new Set(line.map(({ text }) => text)).size < 2 || starts.includes(-1)) return [];
  const groups = starts.map((start, at) => next.slice(start, starts[at + 1]));
  return new Set(groups.map(joinedText)).size === 1 ? (groups[line.indexOf(piece)] ?? []) : [];
}
