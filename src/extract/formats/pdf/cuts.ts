// Cutting a run in parts.

import { isRightToLeft } from "./direction.js";
import { changedRun, type Run, widthOf } from "./geometry.js";

/** Where a character begins. A run that does not know, as from OCR, is taken as evenly spaced. */
function edgeAt(run: Run, index: number): number {
  if (index >= run.text.length) return run.right;
  return run.edges?.[index] ?? Math.min(run.right, run.left + (widthOf(run) * index) / run.text.trimEnd().length);
}

/** The characters from `start` and before `end`. */
function sliceOf(run: Run, start: number, end: number): Run {
  const text = run.text.slice(start, end);
  const left = edgeAt(run, end - text.trimStart().length);
  const right = Math.max(left, edgeAt(run, start + text.trimEnd().length));
  return changedRun(run, { text, left, right, edges: run.edges?.slice(start, end) });
}

export function wordsIn(run: Run): Run[] {
  if (isRightToLeft([run])) return [run];
  return [...run.text.matchAll(/\S+ ?/g)].map(({ 0: word, index }) => sliceOf(run, index, index + word.length));
}

/** Cuts at these distances from the page's left edge: between any two characters, or with `atSpaces`, between words. */
export function cutAt(run: Run, places: readonly number[], atSpaces = false): Run[] {
  const inside = places.filter((x) => x > run.left + 1 && x < run.right - 1).sort((a, b) => a - b);
  if (inside.length === 0 || run.isTurned || isRightToLeft([run])) return [run];
  const { text } = run;
  const length = text.trimEnd().length;
  const parts: Run[] = [];
  let [from, at] = [0, 0];
  for (const x of inside) {
    while (at < length && (edgeAt(run, at) + edgeAt(run, at + 1)) / 2 < x) at++;
    while (text[at] === " ") at++;

    const isAtGap = text[at - 1] === " ";
    if (at >= length || text.slice(from, at).trim() === "" || (atSpaces && !isAtGap)) continue;
    parts.push(sliceOf(run, from, at));
    from = at;
  }
  return parts.length === 0 ? [run] : [...parts, sliceOf(run, from, text.length)];
}
