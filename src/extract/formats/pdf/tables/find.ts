// Where on a page the tables are.
import {
  boxAround,
  holdsMiddle,
  isUpright,
  overlapX,
  overlapY,
  type Rect,
  shareOf,
  splitWhere,
  widthOf,
} from "../geometry.js";
import { isProseLine, type LinePiece, linesOf, sharesLine } from "../lines.js";
import { RectIndex } from "../nearby.js";
import { alignedTable } from "./aligned.js";
import { rejoined } from "./parted.js";
import { ruledTables } from "./ruled.js";
import { stretchesOf } from "./stretches.js";
import { type FoundTable, isFigure, isFigureOrSign, isValue, textsOf } from "./table.js";

/** In font sizes: the tallest blank in a table that has a frame, and in one that has none. */
const TALLEST_FRAMED_BLANK = 4;
const TALLEST_BLANK = 2.6;
/** In font sizes: more than rows usually have between them. */
const TALLEST_ROW_GAP = 1.5;

/** Tables with drawn cells first, then text between level rules, then whatever else lines up. */
export function findTables(pieces: readonly LinePiece[], rules: readonly Rect[]): FoundTable[] {
  const drawn = ruledTables(pieces, rules);
  for (const frame of framesOf(rules)) {
    const box = boxAround(frame);
    const inside = outside(drawn, pieces).filter((piece) => holdsMiddle(box, piece));
    // Figures are found by their alignment, along with a header that stands above the first rule.
    if (shareOf(inside, isFigureOrSign) > 0.4) continue;
    for (const block of stretchesOf(inside, [], TALLEST_FRAMED_BLANK))
      if (hasRows(block) && isFramed(block, frame)) drawn.push(...[alignedTable(block, rules, true) ?? []].flat());
  }
  // The columns' names may stand above the lines that are drawn.
  const named = drawn.filter(hasHeader);
  if (named.length < drawn.length) {
    const aligned = alignedTables(pieces, rules, named);
    const taken = new Set(aligned.filter(hasHeader).flatMap((table) => table.pieces));
    if (drawn.every((table) => hasHeader(table) || table.pieces.every((piece) => taken.has(piece))))
      return [...named, ...aligned];
  }
  return [...drawn, ...alignedTables(pieces, rules, drawn)];
}

const hasHeader = ({ table }: FoundTable): boolean => table.header.some(Boolean);

function hasNamedFigures(found: FoundTable): boolean {
  return hasHeader(found) && found.table.rows.some((row) => textsOf(row).slice(1).some(isValue));
}

function outside(tables: readonly FoundTable[], pieces: readonly LinePiece[]): LinePiece[] {
  const taken = new Set(tables.flatMap((table) => table.pieces));
  return pieces.filter((piece) => !taken.has(piece) && !piece.isTurned);
}

function alignedTables(
  pieces: readonly LinePiece[],
  rules: readonly Rect[],
  found: readonly FoundTable[],
): FoundTable[] {
  const loose = outside(found, pieces);
  const prose = proseOf(loose);
  const tables = found.map(({ table }) => table);
  const blocks = stretchesOf(
    loose.filter((piece) => !prose.has(piece)),
    [...prose, ...tables],
    TALLEST_BLANK,
  );
  const tableIn = (block: LinePiece[]): FoundTable | undefined =>
    hasRows(block) ? alignedTable(block, rules, false) : undefined;
  // Unlike tables that stand close together make no one table, but each may by itself.
  const tablesIn = (block: LinePiece[]): FoundTable | FoundTable[] => {
    const table = tableIn(block);
    const parts = table || !block.some(({ text }) => isValue(text)) ? [] : stretchesOf(block, [], TALLEST_ROW_GAP);
    return table ?? (parts.length > 1 ? parts.flatMap((part) => tableIn(part) ?? []).filter(hasNamedFigures) : []);
  };
  return rejoined(blocks, new RectIndex(loose), tables).flatMap(
    ({ parts, whole }) => (parts.length > 1 && tableIn(whole)) || parts.flatMap(tablesIn),
  );
}

function hasRows(block: readonly LinePiece[]): boolean {
  return linesOf(block).filter(({ length }) => length > 1).length > 1;
}

/** It has a rule just above, one below, and one under its header. */
function isFramed(block: readonly LinePiece[], frame: readonly Rect[]): boolean {
  const { top, bottom } = boxAround(block);
  const size = block[0]?.size ?? 0;
  const hasRule = (from: number, to: number): boolean => frame.some((rule) => rule.top > from && rule.top < to);
  return (
    hasRule(top - size * 2, top + 1) &&
    hasRule(top + 1, Math.min(bottom - 1, top + size * 7)) &&
    hasRule(bottom - 1, bottom + size * 4)
  );
}

/** Long lines that are drawn one below the other, with the short lines among them that have nothing beside them. */
function proseOf(pieces: readonly LinePiece[]): Set<LinePiece> {
  const stacks = splitWhere(pieces, (piece, previous) => {
    const drop = (piece.baseline - previous.baseline) / piece.size;
    return drop < 0.6 || drop > 3.5 || overlapX(piece, previous) < -piece.size * 2;
  });
  const index = new RectIndex(pieces);
  const starts = new Map(stacks.map((stack, at) => [stack, stacks[at + 1]?.[0]]));
  return new Set(
    stacks
      .filter((stack) => stack.filter(isProseLine).length > 2)
      .flatMap((stack) => {
        const box = boxAround(stack);
        const near = index.near(box).filter((other) => overlapX(box, other) > 0 && overlapY(box, other) > 0);
        const next = starts.get(stack);
        // A few long labels in a row are still in their table's first column.
        if (
          next &&
          stack.length < 7 &&
          sharesLine(stack.at(-1) as LinePiece, next) &&
          next.left > box.right &&
          isFigure(next.text.replace(/^\$$/, "0"))
        )
          return [];
        // A column's name may be drawn right after a paragraph, far from its margin.
        const lastLong = stack.findLastIndex(isProseLine);
        return stack.filter(
          (piece, index) =>
            (index <= lastLong || piece.left < box.left + widthOf(box) / 2) &&
            !near.some((other) => other !== piece && sharesLine(piece, other)) &&
            !(next && piece === stack.at(-1) && sharesLine(piece, next)),
        );
      }),
  );
}

/** The sets of three or more level rules of one length. */
function framesOf(rules: readonly Rect[]): Rect[][] {
  const level = rules.filter((rule) => !isUpright(rule) && widthOf(rule) > 100).sort((a, b) => a.top - b.top);
  const matches = (a: Rect, b: Rect): boolean => Math.abs(a.left - b.left) < 5 && Math.abs(a.right - b.right) < 5;
  return level
    .filter((rule) => level.find((other) => matches(rule, other)) === rule)
    .map((first) => level.filter((rule) => matches(first, rule)))
    .filter(({ length }) => length > 2);
}
