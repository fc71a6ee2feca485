// Tables whose cells are told apart by alignment, with few rules or none.
import { type Box, boxAround, isBetween, isUpright, overlapX, shareOf, splitWhere, widthOf } from "../geometry.js";
import { joinPieces, linesOf, type Piece } from "../lines.js";
import { columnsOf, divided, inColumns, partOf, type Row } from "./columns.js";
import { headerDepth, headersOf } from "./header.js";
import { isPlausible } from "./plausible.js";
import { cellText, type FoundTable, isFigure, tableOf } from "./table.js";

const MOST_PIECES = 3000;

/** `isVouchedFor`: rules say that there is a table here, so it need not have figures. */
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
  return isPlausible(rows, texts, found.table.header, isVouchedFor) ? found : undefined;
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
