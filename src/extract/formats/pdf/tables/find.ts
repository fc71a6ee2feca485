// Where on a page the tables are.
import {
  type Box,
  boxAround,
  holdsMiddle,
  isUpright,
  overlapX,
  overlapY,
  shareOf,
  splitWhere,
  widthOf,
} from "../geometry.js";
import { linesOf, type Piece, sharesLine } from "../lines.js";
import { alignedTable } from "./aligned.js";
import { ruledTables } from "./ruled.js";
import { CAPTION, type FoundTable, isFigure, isValue } from "./table.js";

/** Tables with drawn cells first, then text between level rules, then whatever else lines up. */
export function findTables(pieces: readonly Piece[], rules: readonly Box[]): FoundTable[] {
  const found = ruledTables(pieces, rules);
  const rest = (): Piece[] => {
    const taken = new Set(found.flatMap((table) => table.pieces));
    return pieces.filter((piece) => !taken.has(piece) && !piece.isTurned);
  };
  for (const frame of framesOf(rules)) {
    const box = boxAround(frame);
    const inside = rest().filter((piece) => holdsMiddle(box, piece));
    // Figures are found by their alignment, along with a header that stands above the first rule.
    if (shareOf(inside, ({ text }) => isFigure(text)) > 0.4) continue;
    for (const block of blocksOf(inside, [], 4))
      if (isFramed(block, frame)) found.push(...[alignedTable(block, rules, true) ?? []].flat());
  }
  const left = rest();
  const prose = proseOf(left);
  const barriers = [...prose, ...found.map(({ table }) => table)];
  const others = left.filter((piece) => !prose.has(piece));
  return [...found, ...blocksOf(others, barriers, 2.6).flatMap((block) => alignedTable(block, rules, false) ?? [])];
}

/** It has a rule just above, one below, and one under its header. */
function isFramed(block: readonly Piece[], frame: readonly Box[]): boolean {
  const { top, bottom } = boxAround(block);
  const size = block[0]?.size ?? 0;
  const hasRule = (from: number, to: number): boolean => frame.some((rule) => rule.top > from && rule.top < to);
  return (
    hasRule(top - size * 2, top + 1) &&
    hasRule(top + 1, Math.min(bottom - 1, top + size * 7)) &&
    hasRule(bottom - 1, bottom + size * 4)
  );
}

export function isProseLine(piece: Piece): boolean {
  return widthOf(piece) > piece.size * 13 && piece.text.length > 25;
}

/** Long lines that are drawn one below the other, with the short lines among them that have nothing beside them. */
function proseOf(pieces: readonly Piece[]): Set<Piece> {
  const stacks = splitWhere(pieces, (piece, previous) => {
    const drop = (piece.baseline - previous.baseline) / piece.size;
    return drop < 0.6 || drop > 3.5 || overlapX(piece, previous) < -piece.size * 2;
  });
  return new Set(
    stacks
      .filter((stack) => stack.filter(isProseLine).length > 2)
      .flatMap((stack) => {
        const box = boxAround(stack);
        const near = pieces.filter((other) => overlapX(box, other) > 0 && overlapY(box, other) > 0);
        const next = pieces[pieces.indexOf(stack.at(-1) as Piece) + 1];
        // A few long labels in a row are still in their table's first column.
        if (
          next &&
          stack.length < 7 &&
          sharesLine(stack.at(-1) as Piece, next) &&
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
function framesOf(rules: readonly Box[]): Box[][] {
  const level = rules.filter((rule) => !isUpright(rule) && widthOf(rule) > 100).sort((a, b) => a.top - b.top);
  const matches = (a: Box, b: Box): boolean => Math.abs(a.left - b.left) < 5 && Math.abs(a.right - b.right) < 5;
  return level
    .filter((rule) => level.find((other) => matches(rule, other)) === rule)
    .map((first) => level.filter((rule) => matches(first, rule)))
    .filter(({ length }) => length > 2);
}

/** Stretches of lines with gaps in them, that no paragraph, caption or blank of over `widestDrop` font sizes interrupts. */
function blocksOf(pieces: readonly Piece[], barriers: readonly Box[], widestDrop: number): Piece[][] {
  const stretches = splitWhere(linesOf(pieces), (line, previous) => {
    const [above, below] = [boxAround(previous), boxAround(line)];
    const between = { ...boxAround([above, below]), top: above.bottom, bottom: below.top };
    const isBarred = barriers.some((box) => holdsMiddle(between, box));
    return (
      isBarred ||
      below.top - above.bottom > line[0].size * widestDrop ||
      CAPTION.test(line[0].text) ||
      CAPTION.test(previous[0].text)
    );
  });
  return stretches.flatMap(blocksIn);
}

function blocksIn(lines: readonly [Piece, ...Piece[]][]): Piece[][] {
  const gapped = lines.filter((line) => line.length > 1 && !isListItem(line));
  // A line with no gap is a paragraph's if it runs from the first column into the second.
  const isParagraph = (line: [Piece, ...Piece[]]): boolean => {
    const [first] = line;
    if (line.length > 1) return isListItem(line);
    const near = gapped
      .filter((other) => other !== line)
      .sort((a, b) => Math.abs(a[0].top - first.top) - Math.abs(b[0].top - first.top))
      .slice(0, 4);
    return (
      shareOf(
        near,
        ([label, second = label]) =>
          first.left < label.right &&
          first.right > (second.left + second.right) / 2 &&
          second.left > first.left + first.size * 3,
      ) >= 0.5
    );
  };
  const paragraphs = new Set(lines.filter(isParagraph));
  return splitWhere(lines, (line, previous) => paragraphs.has(line) || paragraphs.has(previous))
    .flatMap(atNewHeaders)
    .flatMap((block) => {
      let from = block.findIndex((line) => line.length > 1 && !isNumberedHeading(line));
      let to = block.findLastIndex(({ length }) => length > 1);
      if (from < 0 || from === to) return [];
      const firstColumnEnd = Math.min(...block.flatMap(([label, second]) => (second ? label.right : [])));
      const isClose = (upper?: Piece, lower?: Piece, most = 1.5): boolean =>
        upper !== undefined && lower !== undefined && lower.baseline - upper.baseline < lower.size * most;
      const isOverColumns = (piece?: Piece): boolean =>
        piece !== undefined && piece.left > firstColumnEnd + piece.size * 2;
      while (
        isOverColumns(block[from - 1]?.[0]) &&
        !/[.:]$/.test(block[from - 1]?.[0].text ?? "") &&
        isClose(block[from - 1]?.[0], block[from]?.[0], 2) &&
        (block[from - 1]?.[0].size ?? 0) < (block[from]?.[0].size ?? 0) * 1.1
      )
        from--;
      const wraps = (piece?: Piece): boolean => isOverColumns(piece) || /^\p{Ll}/u.test(piece?.text ?? "");
      while (wraps(block[to + 1]?.[0]) && isClose(block[to]?.[0], block[to + 1]?.[0])) to++;
      return [block.slice(from, to + 1).flat()];
    });
}

/** A footnote, or a bullet's first line. */
function isListItem([mark, text, more]: readonly Piece[]): boolean {
  if (!mark || !text || more) return false;
  return (
    /^(?:\(\w{1,2}\)|\w{1,2}[.)]?|\W{1,3})$/.test(mark.text) &&
    isProseLine(text) &&
    text.left - mark.right < text.size * 4
  );
}

function isNumberedHeading([number, title, more]: readonly Piece[]): boolean {
  return !more && /^\w{1,2}\.$/.test(number?.text ?? "") && !isFigure(title?.text ?? "");
}

/** One table of figures often stands right below another, and must not be read under the other's header. */
function atNewHeaders(lines: readonly [Piece, ...Piece[]][]): [Piece, ...Piece[]][][] {
  const isData = (line: readonly Piece[]): boolean => line.slice(1).some(({ text }) => isValue(text));
  const starts = new Set<Piece[]>();
  let last = -1;
  lines.forEach((line, index) => {
    if (!isData(line)) return;
    const between = last < 0 ? [] : lines.slice(last + 1, index);
    const names = between.find(
      (other) =>
        other.length > 1 &&
        shareOf(other.slice(1), ({ isBold, text }) => isBold || /(?:19|20)\d\d\b/.test(text)) >= 0.5,
    );
    const namesColumns = between.some(({ length }) => length > 2 || length >= line.length);
    const start = between.find((other) => other === names || (other.at(-1)?.left ?? 0) > line[0].right);
    if (names && namesColumns && start) starts.add(start);
    last = index;
  });
  return splitWhere(lines, (line) => starts.has(line));
}
