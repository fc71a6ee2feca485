// From runs to pieces (text with no wide gap in it), and from pieces to lines.
import { cleanText } from "../../../core/invisible.js";
import { oneLine } from "../../../core/text.js";
import { cutAt } from "./cuts.js";
import { inSpokenOrder } from "./direction.js";
import { boxAround, gapX, isUpright, middleX, middleY, type Rect, type Run, splitWhere, widthOf } from "./geometry.js";
import { RectIndex } from "./nearby.js";
import { LOWERED, RAISED } from "./wording.js";

/** Runs that read as one: a line of a column, or of a table's cell. */
export interface LinePiece extends Run {
  runs: Run[];
  /** The font and colour that all its words have, if they are alike. */
  look?: string;
}

/** In font sizes, as are the other gaps. */
const WIDEST_SPACE = 0.8;
const COLUMN_GAP = 1.8;
const FOOTNOTE_MARKS = /^(?:\(\w{1,2}\)|[*†‡])+$/;
const MOST_MARKS = 100;
const EXPONENT = /^[\d+−-]*(?:\d\/\d*)?[\d+−a-z-]$/;
const NUMERATOR = /\^\d+[/⁄]$/;
const DIRECTION_CHANGE = /[a-z][\u05d0-\u05ea\u0621-\u064a]/i;

export function isProseLine(piece: LinePiece): boolean {
  return widthOf(piece) > piece.size * 13 && piece.text.length > 25;
}

export function sharesLine(a: Run, b: Run): boolean {
  return !a.isTurned && !b.isTurned && Math.abs(a.baseline - b.baseline) < Math.max(a.size, b.size) * 0.6;
}

/** In the order that they are drawn in. No piece reaches across a vertical rule. */
export function linePiecesOf(runs: readonly Run[], rules: readonly Rect[]): LinePiece[] {
  const afterGaps = runs.filter(
    (run, index) => index > 0 && sharesLine(runs[index - 1], run) && gapX(runs[index - 1], run) > run.size * 1.5,
  );
  const uprights = new RectIndex([...rules.filter(isUpright), ...wallsAtSeams(runs, afterGaps)]);
  const isRuledOff = (a: Run, b: Run): boolean =>
    uprights.near(a).some((rule) => passes(rule, a) && middleX(a) < rule.left === rule.left < middleX(b));
  // A cell that fills its column leaves no more than a space, but the next still starts where those around it do.
  const tabbed = new RectIndex(afterGaps);
  const isAtTab = (run: Run): boolean =>
    tabbed
      .near(run, run.size * 5)
      .filter(
        (other) => Math.abs(other.left - run.left) < 0.5 && Math.abs(other.baseline - run.baseline) < run.size * 5,
      ).length > 1;
  const abuts = (a: Run, b: Run, widest: number): boolean => {
    const gap = gapX(a, b) / Math.max(a.size, b.size);
    return sharesLine(a, b) && gap < widest && !isRuledOff(a, b) && !(gap > 0.2 && isAtTab(b));
  };
  const cut = withoutOverprints(runs).flatMap((run) => {
    const walls = uprights.near(run).filter((rule) => passes(rule, run));
    return walls.length === 0
      ? run
      : cutAt(
          run,
          walls.map(({ left }) => left),
          true,
        );
  });
  const justified = justifiedAmong(cut);
  const drawn = splitWhere(
    cut,
    (run, previous) => !abuts(previous, run, justified.has(run) ? Infinity : WIDEST_SPACE) || goesBack(run, previous),
  ).map((group) => pieceOf(group));
  // Words in another font are sometimes drawn after the rest of their page.
  return linesOf(withMarksAttached(drawn))
    .flatMap((line) => splitWhere(line, (next, last) => !abuts(last, next, 0.5) || gapX(last, next) < -next.size))
    .map((group) => joinPieces(group))
    .sort((a, b) => a.order - b.order);
}

/** In a sheet a figure, set right, all but touches the next cell's words. They start where others in their column do. */
function wallsAtSeams(runs: readonly Run[], afterGaps: readonly Run[]): Rect[] {
  const walls = new Map<number, Rect[]>();
  for (const { seams = [], top, bottom } of runs.filter((run) => run.seams?.length))
    for (const x of seams) {
      const wall = { left: x - 0.5, right: x - 0.5, top, bottom };
      if (!walls.get(Math.round(x * 4))?.push(wall)) walls.set(Math.round(x * 4), [wall]);
    }
  const starts = new Set(walls.size > 0 ? afterGaps.map(({ left }) => Math.round(left * 4)) : []);
  return [...walls].flatMap(([x, inLine]) => (inLine.length > 1 && starts.has(x) ? inLine : []));
}

/** A sign in another font may be drawn after the words that it stands before. */
function goesBack(run: Run, previous: Run): boolean {
  return middleX(run) < previous.left && Math.abs(run.baseline - previous.baseline) < run.size * 0.1;
}

/** The words that follow a stretched space. In a narrow justified column these are as wide as a table's gaps, but all alike. */
function justifiedAmong(runs: readonly Run[]): Set<Run> {
  const words = new Set<Run>();
  for (let at = 2; at < runs.length; at++) {
    const first = runs[at - 2];
    const second = runs[at - 1];
    const third = runs[at];
    const gap = gapX(first, second) / second.size;
    if (gap < WIDEST_SPACE || gap > COLUMN_GAP || Math.abs(gap - gapX(second, third) / second.size) > 0.02) continue;
    const isProse =
      [second, third].some(({ text }) => /^\p{Ll}/u.test(text)) &&
      [first, second, third].every(({ text }) => /^\D+$/.test(text) && !/ \S/.test(text));
    if (isProse && sharesLine(first, third)) words.add(second).add(third);
  }
  return words;
}

/** Footnote marks may be drawn last, and are too high to fall into their lines. */
function withMarksAttached(pieces: readonly LinePiece[]): LinePiece[] {
  const all = new Set(pieces);
  for (const mark of pieces.filter(({ text }) => FOOTNOTE_MARKS.test(text)).slice(0, MOST_MARKS)) {
    for (const host of all) {
      if (mark.size > host.size * 0.85 || Math.abs(mark.left - host.right) > host.size * 0.3 || !sharesLine(host, mark))
        continue;
      if (all.delete(mark) && all.delete(host)) all.add(joinPieces([host, mark]));
      break;
    }
  }
  return [...all];
}

function passes(upright: Rect, run: Run): boolean {
  return upright.top < middleY(run) && upright.bottom > middleY(run);
}

/** Drops the second printing of text that is drawn twice to look bold or cast a shadow. */
function withoutOverprints(runs: readonly Run[]): Run[] {
  const kept: Run[] = [];
  const lastWithText = new Map<string, Run>();
  for (const run of runs) {
    const twin = lastWithText.get(run.text.trim());
    const slack = Math.min(run.size * 0.15, widthOf(run) / 3);
    if (twin && Math.abs(twin.left - run.left) < slack && Math.abs(twin.baseline - run.baseline) < slack) continue;
    lastWithText.set(run.text.trim(), run);
    kept.push(run);
  }
  return kept;
}

/** Groups by height on the page alone: from the top, and each line from the left. */
export function linesOf<Item extends Run>(items: readonly Item[]): [Item, ...Item[]][] {
  return splitWhere(
    items.toSorted((a, b) => a.baseline - b.baseline),
    (item, _, [first = item]) => item.baseline - first.baseline > Math.min(item.size, first.size) * 0.45,
  ).map((line) => line.sort((a, b) => a.left - b.left));
}

/** `separator` stands for the gaps that are too wide for a space. */
export function joinPieces(pieces: readonly [LinePiece, ...LinePiece[]], separator = " "): LinePiece {
  if (pieces.length === 1) return pieces[0];
  return pieceOf(pieces.flatMap(({ runs }) => runs) as [Run, ...Run[]], separator);
}

export function pieceOf(drawn: readonly [Run, ...Run[]], separator = " "): LinePiece {
  const runs = inSpokenOrder(drawn);
  const main = drawn.reduce((best, run) => (weightOf(run) > weightOf(best) ? run : best));
  const { left, top, right, bottom } = boxAround(runs);
  return {
    left,
    top,
    right,
    bottom,
    runs,
    text: joinRuns(runs, main, separator),
    baseline: main.baseline,
    size: main.size,
    order: drawn.reduce((least, { order }) => Math.min(least, order), Infinity),
    isBold: runs.every(({ isBold, text }) => isBold || !/\p{L}/u.test(text)) && main.isBold,
    isTurned: main.isTurned,
    look: runs.every((run) => isLike(run, main) || !/\p{L}{2}/u.test(run.text)) ? lookOf(main) : undefined,
  };
}

export const lookOf = ({ font, colour }: Run): string => `${font} ${colour}`;
const isLike = (a: Run, b: Run): boolean => a.font === b.font && a.colour === b.colour;

/** How well a run stands for its line. An exponent may be longer than its base. */
function weightOf({ text, size }: Run): number {
  return Math.sqrt(text.length) * size ** 3;
}

function isBeforeDigit(lowered: Run, next: Run | undefined): boolean {
  return next !== undefined && /\d$/.test(lowered.text) && /^\d/.test(next.text) && next.size > lowered.size * 1.1;
}

function joinRuns(runs: readonly Run[], line: Run, separator: string): string {
  let text = "";
  let inExponent = false;
  let previous: Run | undefined;
  for (let at = 0; at < runs.length; at++) {
    const run = runs[at];
    const own = run.text.trim();
    if (previous) {
      const gap = gapX(previous, run) / line.size;
      const isRaised = run.size < line.size * 0.85 && line.baseline - run.baseline > line.size * 0.25;
      // After a bracket or an operator, raised type is the top of a fraction.
      const hasBase: boolean = inExponent || !/[([{=+−<>]/.test(text.slice(-1));
      // A slanted letter leaves a small gap before its exponent.
      const isExponent: boolean = isRaised && hasBase && gap <= 0.2 && EXPONENT.test(own);
      const isSpaced =
        gap > 0.17 ||
        previous.text.endsWith(" ") ||
        run.text.startsWith(" ") ||
        DIRECTION_CHANGE.test(text.slice(-1) + own[0]);
      // H2O reads well on the line, but a lowered digit beside another would make one number of the two.
      const isLowered = run.size < line.size * 0.85 && run.baseline - line.baseline > line.size * 0.1;
      const wouldJoinDigits =
        isLowered &&
        gap <= 0.17 &&
        run.baseline > previous.baseline + 0.5 &&
        (inExponent || (/\d$/.test(text) && /^\d/.test(own)) || isBeforeDigit(run, runs[at + 1]));
      const isDenominator = run.size < line.size * 0.85 && !isRaised && NUMERATOR.test(text.slice(-5));
      if (isExponent) text += inExponent ? "" : RAISED;
      else if (wouldJoinDigits || isDenominator) text += LOWERED;
      else text += gap > COLUMN_GAP ? separator : isSpaced ? " " : "";
      inExponent = isExponent;
    }
    text += own;
    previous = run;
  }
  return oneLine(cleanText(text));
}
