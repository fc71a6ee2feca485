// What is drawn over or beside text and changes its meaning: a line through it, a link, a bullet or an underscore.
import { cutAt } from "./cuts.js";
import type { Annotation } from "./engine/annotations.js";
import {
  changedRun,
  countBelow,
  heightOf,
  isUpright,
  middleX,
  middleY,
  overlapX,
  type Rect,
  type Run,
  widthOf,
} from "./geometry.js";
import { RectIndex } from "./nearby.js";

/** In font sizes above the baseline. An underline is lower, and a fraction's bar has no text of its own line on it. */
const [LOWEST_STRIKE, HIGHEST_STRIKE] = [0.15, 0.5];
/** A table's or a chart's line may cross text too, but goes on past it. */
const LEAST_SHARE_ON_TEXT = 0.75;

/** In points. */
const LONGEST_UNDERSCORE = 7;

interface Mark extends Rect {
  style: Pick<Run, "isStruck" | "href">;
}

export function withMarks(runs: Run[], strokes: readonly Rect[], annotations: readonly Annotation[]): Run[] {
  const marks: Mark[] = [
    ...strikesAmong(strokes, runs).map((box) => ({ ...box, style: { isStruck: true } })),
    ...annotations.flatMap(({ kind, box, marked, text }) => {
      const style = kind === "strike" ? { isStruck: true } : kind === "link" ? { href: text } : undefined;
      return style ? (marked.length > 0 ? marked : [box]).map((line) => ({ ...line, style })) : [];
    }),
  ];
  if (marks.length === 0) return runs;
  const index = new RectIndex(marks);
  return runs.flatMap((run) => {
    const own = index.near(run).filter((mark) => isOver(mark, run));
    if (own.length === 0) return run;
    const edges = own.flatMap(({ left, right }) => [left, right]);
    return cutAt(run, edges).map((part) => {
      const over = own.filter(({ left, right }) => left < middleX(part) && right > middleX(part));
      return changedRun(part, Object.assign({}, ...over.map(({ style }) => style)));
    });
  });
}

/** Browsers draw a list's bullets as shapes. */
export function withBullets(runs: Run[], dots: readonly Rect[]): Run[] {
  if (dots.length === 0 || dots.length > runs.length) return runs;
  const [texts, others] = [new RectIndex(runs), new RectIndex(dots)];
  const bullets = dots.flatMap((dot): Run[] => {
    const line = texts
      .near(dot)
      .filter((run) => run.top < dot.top && run.baseline > dot.bottom - 0.5 && run.right > dot.left - run.size * 3);
    const [first] = line.sort((a, b) => a.left - b.left);
    if (
      !first ||
      first.left < dot.right ||
      first.left - dot.right > first.size * 1.5 ||
      widthOf(dot) > first.size * 0.45
    )
      return [];
    // A chart's line has many in a row.
    if (
      others
        .near(dot)
        .some(
          (other) =>
            other !== dot && Math.abs(other.left - dot.left) > 1 && Math.abs(other.left - dot.left) < first.size * 5,
        )
    )
      return [];
    const { top, bottom, baseline, size, order } = first;
    return [
      { left: dot.left, right: first.left - size * 0.3, top, bottom, baseline, size, order: order - 0.5, text: "• " },
    ];
  });
  return [...runs, ...bullets];
}

/** TeX draws an underscore as a short rule on the baseline, in what is otherwise a gap between two words. */
export function withUnderscores(runs: Run[], rules: readonly Rect[]): Run[] {
  const short = rules.filter((rule) => widthOf(rule) < LONGEST_UNDERSCORE && !isUpright(rule));
  if (short.length === 0) return runs;
  const index = new RectIndex(short);
  return runs.map((run) => {
    const { edges = [], size, baseline } = run;
    let { text } = run;
    for (const rule of run.isTurned ? [] : index.near(run)) {
      const at = countBelow(edges, middleX(rule)) - 1;
      const isInGap = text[at] === " " && rule.left > edges[at] - 0.5 && rule.right < edges[at + 1] + 0.5;
      if (isInGap && Math.abs(middleY(rule) - baseline) < size * 0.08)
        text = `${text.slice(0, at)}_${text.slice(at + 1)}`;
    }
    return text === run.text ? run : changedRun(run, { text });
  });
}

export function isOver(mark: Rect, run: Run): boolean {
  return !run.isTurned && overlapX(mark, run) > 0 && mark.top < middleY(run) && mark.bottom > middleY(run);
}

/** Each as the box of the text that it crosses. */
function strikesAmong(strokes: readonly Rect[], runs: readonly Run[]): Rect[] {
  const level = strokes.filter((stroke) => !isUpright(stroke));
  const index = new RectIndex(level.length > 0 ? runs : []);
  return level.flatMap((stroke) => {
    const crossed = index.near(stroke).filter((run) => {
      const height = (run.baseline - middleY(stroke)) / run.size;
      const isThin = heightOf(stroke) < run.size * 0.2;
      return height > LOWEST_STRIKE && height < HIGHEST_STRIKE && isThin && !run.isTurned && overlapX(stroke, run) > 0;
    });
    if (crossed.length === 0) return [];
    const onText = crossed.reduce((sum, run) => sum + overlapX(stroke, run), 0);
    const { top, bottom, size } = crossed[0];
    // It may take in a space at either end.
    const isStrike = onText > Math.max(size * 0.3, (widthOf(stroke) - size * 0.5) * LEAST_SHARE_ON_TEXT);
    return isStrike && crossed.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) ? { ...stroke, top, bottom } : [];
  });
}
