import { wordsIn } from "../cuts.js";
import {
  boxAround,
  changedRun,
  countBelow,
  gapX,
  groupsAlong,
  middleX,
  type Rect,
  type Run,
  splitWhere,
} from "../geometry.js";
import { type LinePiece, pieceOf } from "../lines.js";

/** For each column, the pieces in it. */
export type Row = LinePiece[][];

export type Strip = Pick<Rect, "left" | "right">;

/** Text in more strips than this is a drawing's labels. */
export const MOST_STRIPS = 64;

/** The strips of a page that some lines' text falls in. */
export function columnsOf(lines: readonly LinePiece[][]): Strip[] {
  const gaps = lines.flatMap((line) =>
    line.slice(1).map((piece, index) => ({ left: line[index]?.right ?? 0, right: piece.left })),
  );
  const pieces = lines.flat();
  const strips = stripsOf(pieces, gaps);
  if (strips.length > MOST_STRIPS) return [];

  // Cells that are set left in one row and right in the next make two strips, which no line has text in both of.
  const linesIn = (strip: Strip): LinePiece[][] =>
    lines.filter((line) => line.some((piece) => middleX(piece) >= strip.left && middleX(piece) <= strip.right));
  return splitWhere(strips, (strip, previous) => {
    const own = new Set(linesIn(strip));
    return (
      strip.left - previous.right > (pieces[0]?.size ?? 0) * 1.5 || linesIn(previous).some((line) => own.has(line))
    );
  }).map((group) => ({ left: group[0].left, right: group.at(-1)?.right ?? 0 }));
}

/** Where more lines have a gap than write across it, those that do span two columns, and have no say in where they are. */
function stripsOf(pieces: readonly LinePiece[], gaps: readonly Strip[], depth = 0): Strip[] {
  return groupsAlong(pieces, "left", "right", 0).flatMap((group) => {
    const { left, right } = boxAround(group);
    const inside = depth < MOST_STRIPS ? gaps.filter((gap) => gap.left > left && gap.right < right) : [];
    if (inside.length === 0) return { left, right };
    const [gapsAt, piecesAt] = [counterOf(inside), counterOf(group)];
    const [border] = [...new Set(inside.flatMap((gap) => [Math.ceil(gap.left + 0.5), Math.floor(gap.right - 0.5)]))]
      .map((x) => ({ x, lead: gapsAt(x) - piecesAt(x) }))
      .sort((a, b) => b.lead - a.lead);
    const rest = border.lead >= 0 ? group.filter((piece) => piece.left >= border.x || piece.right <= border.x) : group;
    return rest.length < group.length ? stripsOf(rest, inside, depth + 1) : { left, right };
  });
}

/** Makes the function that counts the spans which reach across a place. */
function counterOf(spans: readonly Strip[]): (x: number) => number {
  const wide = spans.filter(({ left, right }) => right > left);
  const [lefts, rights] = [wide.map(({ left }) => left), wide.map(({ right }) => right)].map((edges) =>
    edges.sort((a, b) => a - b),
  );
  return (x) => countBelow(lefts, x) - countBelow(rights, x);
}

/** The columns that something reaches into, or else the nearest. */
export function columnsUnder(box: Strip, columns: readonly Strip[]): [number, ...number[]] {
  const shared = columns.map(({ left, right }) => Math.min(right, box.right) - Math.max(left, box.left));
  const best = shared.indexOf(Math.max(...shared));
  const [first = best, ...rest] = columns.flatMap(({ left, right }, index) =>
    index === best || (shared[index] ?? 0) > Math.min(right - left, box.right - box.left) * 0.25 ? index : [],
  );
  return [first, ...rest];
}

/** Cells that are set close together come as one piece. */
export function divided(piece: LinePiece, columns: readonly Strip[], isCell: (text: string) => boolean): LinePiece[] {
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
    ? texts.map((text, index) => pieceWithin(piece, text, columns[under[index] ?? 0] ?? piece))
    : [piece];
}

/** Columns' names that are set close together come as one piece, but each still lines up with its own column. */
export function asNames(piece: LinePiece, columns: readonly Strip[]): LinePiece[] {
  const under = columnsUnder(piece, columns).map((column) => columns[column]);
  if (under.length < 2 || !piece.text.includes(" ")) return [piece];
  const words = piece.runs.flatMap(wordsIn);
  const columnOf = (word: Run): number => columnsUnder(word, under)[0];
  const names = splitWhere(words, (word, previous) => columnOf(word) !== columnOf(previous)).map((name) =>
    pieceOf(name),
  );
  const linesUp = (name: LinePiece, at: number): boolean =>
    Math.min(Math.abs(name.right - under[at].right), Math.abs(name.left - under[at].left)) < name.size * 0.6;
  const space = Math.min(
    ...words
      .slice(1)
      .map((word, at) => gapX(words[at], word))
      .filter((gap) => gap > 0.5),
  );
  const areApart = names.every(
    (name, at) => at === 0 || gapX(names[at - 1], name) > Math.min(space * 1.4, name.size * 0.7),
  );
  return names.length === under.length && (areApart || (names.length > 2 && names.every(linesUp))) ? names : [piece];
}

export function pieceWithin(piece: LinePiece, text: string, { left, right }: Strip): LinePiece {
  const isStruck = piece.runs.every((run) => run.isStruck);
  return pieceOf([changedRun(piece, { text, left, right, isStruck })]);
}

export function inColumns(line: readonly LinePiece[], columns: readonly Strip[]): Row {
  const row: Row = columns.map(() => []);
  for (const piece of line) row[columnsUnder(piece, columns)[0]]?.push(piece);
  return row;
}
