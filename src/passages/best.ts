import { type Piece, piecesOf } from "./pieces.js";
import { Query } from "./query.js";
import { Ranker } from "./ranker.js";

export interface PassageRequest {
  text: string;
  /** The page's text outside its main content. */
  outside: string;
  query: string;
  goal?: string;
  budget: number;
}

export interface Passages {
  /** Verbatim passages under their headings, in page order, with `…` where text is skipped. Empty for no match. */
  body: string;
  /** Where those from the main text stand in it. */
  spans: { start: number; end: number }[];
  hasOutside: boolean;
  cutsCode: boolean;
  /** The query's words that the page does not have. */
  missingWords: string[];
}

const GAP = "\n\n…\n\n";
/** Pieces further apart than this have more than a blank line between them. */
const WIDEST_JOIN = 4;
/** Weaker pieces would only fill the budget. */
const LEAST_SHARE_OF_BEST = 0.3;
const OUTSIDE_WEIGHT = 0.8;
const MOST_CANDIDATES = 3000;

export function bestPassages({ text: main, outside, query: words, goal, budget }: PassageRequest): Passages {
  const query = new Query(words, goal);
  const ranker = new Ranker(query);
  const pieces = piecesOf(main, budget);
  const mainCount = pieces.length;
  const groupCount = (pieces.at(-1)?.group ?? -1) + 1;
  for (const piece of piecesOf(outside, budget)) {
    pieces.push({
      ...piece,
      group: piece.group + groupCount,
      heading: piece.heading < 0 ? -1 : piece.heading + mainCount,
      frames: piece.frames?.map((frame) => frame + mainCount),
    });
  }
  const sourceOf = (index: number): string => (index < mainCount ? main : outside);
  for (const [index, { start, end }] of pieces.entries()) ranker.add(sourceOf(index), start, end);

  const scores = scorePieces(pieces, ranker);
  for (let index = mainCount; index < scores.length; index++) scores[index] = (scores[index] ?? 0) * OUTSIDE_WEIGHT;
  const floor = scores.reduce((best, score) => Math.max(best, score), 0) * LEAST_SHARE_OF_BEST;
  const ranked = [...scores.keys()]
    .filter((index) => (scores[index] ?? 0) > floor)
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));

  const missing = ranker.missingWords(ranked);
  const missingWords = missing.map((word) => word.text);
  const chosen = missing.length === query.words.length ? [] : choose(pieces, ranked.slice(0, MOST_CANDIDATES), budget);
  const runs = joinRuns(pieces, chosen, mainCount);
  const body = runs
    .map(
      (run, index) =>
        (index === 0 ? "" : run.continuesFrame ? "\n" : GAP) + sourceOf(run.first).slice(run.start, run.end).trimEnd(),
    )
    .join("");
  return {
    body,
    spans: runs.filter(({ first }) => first < mainCount).map(({ start, end }) => ({ start, end })),
    hasOutside: chosen.some((index) => index >= mainCount),
    cutsCode: chosen.some((index) => pieces[index]?.kind === "code-part"),
    missingWords,
  };
}

/** A piece is judged mostly by its paragraph, since the sentence with the answer often lacks the question's words. */
function scorePieces(pieces: Piece[], ranker: Ranker): Float64Array {
  const own = ranker.scores();
  const groupStarts: number[] = [];
  for (const [index, { group }] of pieces.entries()) if (group === groupStarts.length) groupStarts.push(index);
  const byGroup = ranker.scores(groupStarts);
  return own.map((score, index) => {
    const { kind, group, heading, frames } = pieces[index] as Piece;
    if (kind === "frame") return 0;
    const groupScore = byGroup[group] ?? 0;
    // Rows stand alone, but a question often names a column.
    const beside =
      kind === "row"
        ? (own[frames?.[0] ?? -1] ?? 0)
        : Math.max(neighbourScore(pieces, own, index, -1), neighbourScore(pieces, own, index, 1));
    const distance = group - (pieces[heading]?.group ?? 0);
    const fromHeading = heading < 0 ? 0 : ((own[heading] ?? 0) * 3) / (2 + distance);
    return groupScore + 0.5 * score + 0.25 * beside + fromHeading;
  });
}

function neighbourScore(pieces: Piece[], own: Float64Array, index: number, step: number): number {
  const [piece, other] = [pieces[index], pieces[index + step]];
  if (!piece || !other) return 0;
  // The sentence before a code block is what says what it is for.
  if (piece.kind === "code" && other.kind === "prose" && step < 0) return 3 * (own[index + step] ?? 0);
  return piece.group === other.group || (piece.kind === "code-part" && other.kind === piece.kind)
    ? (own[index + step] ?? 0)
    : 0;
}

/** The best pieces that fit, each with what it needs, in page order. */
function choose(pieces: Piece[], ranked: number[], budget: number): number[] {
  const chosen = new Set<number>();
  // The first piece has no gap before it.
  let room = budget + GAP.length;
  const take = (indexes: number[]): boolean => {
    const fresh = indexes.filter((index) => index >= 0 && !chosen.has(index));
    const cost = fresh.reduce(
      (total, index) => total + (pieces[index] as Piece).end - (pieces[index] as Piece).start + GAP.length,
      0,
    );
    if (cost > room) return false;
    room -= cost;
    for (const index of fresh) chosen.add(index);
    return true;
  };
  for (const index of ranked) {
    const { heading, frames = [] } = pieces[index] as Piece;
    const isFirst = chosen.size === 0;
    if (!take([index, heading, ...frames]) && !(isFirst && take([index, ...frames]))) continue;
    // A heading's own headings say what it is part of, but they give way to text when room is short.
    for (
      let above = pieces[heading]?.heading ?? -1;
      above >= 0 && room > budget / 3;
      above = pieces[above]?.heading ?? -1
    )
      take([above]);
  }
  return [...chosen].sort((a, b) => a - b);
}

interface Run {
  first: number;
  start: number;
  end: number;
  /** It is a later row of the table that the run before it began. */
  continuesFrame: boolean;
}

function joinRuns(pieces: Piece[], chosen: number[], mainCount: number): Run[] {
  const runs: Run[] = [];
  for (const [position, index] of chosen.entries()) {
    const { kind, start, end, frames } = pieces[index] as Piece;
    const before = chosen[position - 1] ?? -1;
    const run = runs.at(-1);
    if (run && before === index - 1 && index !== mainCount && start - run.end <= WIDEST_JOIN) run.end = end;
    else
      runs.push({
        first: index,
        start,
        end,
        continuesFrame: kind === "row" && frames !== undefined && before >= (frames[0] ?? Infinity),
      });
  }
  return runs;
}
