// A fraction that is set as one text above another, with a bar between them.
import { boxAround, changedRun, gapX, isUpright, middleX, middleY, type Rect, type Run, widthOf } from "./geometry.js";
import { pieceOf } from "./lines.js";
import { RectIndex } from "./nearby.js";

/** In points. */
const LONGEST_BAR = 150;

/** Each becomes one run on its line. A sum's rule also parts two figures, but has no text level with it. */
export function withFractions(runs: Run[], rules: readonly Rect[]): Run[] {
  if (rules.length === 0) return runs;
  const bars = new RectIndex(rules.filter((rule) => !isUpright(rule) && widthOf(rule) < LONGEST_BAR));
  return runs.some((run, at) => at > 0 && barBetween(runs[at - 1], run, bars)) ? joinedOver(bars, runs) : runs;
}

function joinedOver(bars: RectIndex<Rect>, runs: readonly Run[]): Run[] {
  const joined: Run[] = [];
  for (let at = 0; at < runs.length; at++) {
    const [upper, lower] = [joined.at(-1), runs[at]];
    const bar = upper && barBetween(upper, lower, bars);
    if (bar) {
      const isOn = (run: Run | undefined, side: number): boolean =>
        run !== undefined && isAlong(run, bar) && Math.abs((run.baseline - bar.top) / run.size - side * 0.6) < 0.6;
      let [from, to] = [joined.length - 1, at + 1];
      while (isOn(joined[from - 1], -1)) from--;
      while (isOn(runs[to], 1)) to++;
      const fraction = fractionOf(joined.slice(from), runs.slice(at, to), bar, joined[from - 1], runs[to]);
      if (fraction) {
        joined.splice(from, Infinity, fraction);
        at = to - 1;
        continue;
      }
    }
    joined.push(lower);
  }
  return joined;
}

const isAlong = (run: Run, bar: Rect): boolean => run.left > bar.left - 1 && run.right < bar.right + 1;

function barBetween(upper: Run, lower: Run, bars: RectIndex<Rect>): Rect | undefined {
  const drop = (lower.baseline - upper.baseline) / lower.size;
  const reach = upper.right - lower.left;
  if (drop < 0.5 || drop > 2 || reach < 0 || reach > LONGEST_BAR) return undefined;
  const between = { ...upper, top: upper.baseline, bottom: middleY(lower) };
  return bars.near(between).find((bar) => isAlong(upper, bar) && isAlong(lower, bar));
}

function fractionOf(upper: Run[], lower: Run[], bar: Rect, before?: Run, after?: Run): Run | undefined {
  const box = boxAround([...upper, ...lower]);
  const line = [before, after].find(
    (run) =>
      run &&
      run.baseline > upper[0].baseline + 1 &&
      run.baseline < lower[0].baseline - 1 &&
      gapX(run, box) < run.size * 0.7,
  );
  const isCentred = (term: Run[]): boolean => Math.abs(middleX(boxAround(term)) - middleX(bar)) < 1;
  if (!line || ![upper, lower].every(isCentred) || widthOf(bar) - widthOf(box) > upper[0].size * 0.4) return undefined;
  // Spaces keep it from a whole number before it, and from a factor after it.
  const lead = /[\p{L}\p{N})]$/u.test(before?.text ?? "") ? " " : "";
  const trail = lower[lower.length - 1].text.endsWith(" ") || /^[\p{L}\p{N}(]/u.test(after?.text ?? "") ? " " : "";
  const { top, bottom, baseline, size } = line;
  const text = `${lead}${termOf(upper)}/${termOf(lower)}${trail}`;
  return changedRun(upper[0], { ...box, top, bottom, baseline, size, text, edges: undefined, seams: undefined });
}

function termOf([first, ...rest]: readonly Run[]): string {
  const { text } = pieceOf([first, ...rest]);
  return /^(?:[\d.,]+|\p{L}+|.)$/u.test(text) ? text : `(${text})`;
}
