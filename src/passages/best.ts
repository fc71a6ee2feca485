import { LRUCache } from "lru-cache";
import { type Piece, piecesOf } from "./pieces.js";
import { Query } from "./query.js";
import { Ranker } from "./ranker.js";
import { TermList } from "./terms.js";

export interface PassageRequest {
  /** Names this exact text, so that work on it can be kept for its next query. */
  id?: string;
  text: string;
  /** The page's text outside its main content. */
  outside: string;
  query: string;
  also?: readonly string[];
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
const BATCH_CHARS = 1_000_000;
const MOST_CANDIDATES = 3000;

/** What a page's queries have in common. It holds no text, only numbers. */
interface PreparedPage {
  pieces: Piece[];
  /** How many of the pieces are from the main text. */
  mainCount: number;
  groupStarts: number[];
  terms?: TermList;
}

const preparedPages = new LRUCache<string, PreparedPage>({
  maxSize: 16_000_000,
  sizeCalculation: ({ terms, pieces }) => (terms?.hashes.byteLength ?? 1) + 100 * pieces.length,
});

function prepare({ text, outside, budget }: PassageRequest): PreparedPage {
  const pieces = piecesOf(text, budget);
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
  const groupStarts: number[] = [];
  for (const [index, { group }] of pieces.entries()) if (group === groupStarts.length) groupStarts.push(index);
  return { pieces, mainCount, groupStarts };
}

/** The pieces' terms, in batches: all at once, those of a very long text would take many times its memory. */
function* termsOf({ pieces, mainCount }: PreparedPage, { text, outside }: PassageRequest): Generator<TermList> {
  const terms = new TermList();
  for (const [index, { start, end }] of pieces.entries()) {
    terms.add(index < mainCount ? text : outside, start, end);
    if ((terms.charStarts.at(-1) ?? 0) < BATCH_CHARS) continue;
    yield terms;
    terms.clear();
  }
  yield terms;
}

export function bestPassages(request: PassageRequest): Passages {
  const { id, budget, text, outside } = request;
  const page = preparedPages.get(`${id} ${budget}`) ?? prepare(request);
  if (id && !page.terms && text.length + outside.length < BATCH_CHARS) {
    [page.terms] = termsOf(page, request);
    preparedPages.set(`${id} ${budget}`, page);
  }
  const { pieces, mainCount } = page;
  const sourceOf = (index: number): string => (index < mainCount ? text : outside);
  const query = new Query([request.query, ...(request.also ?? [])].join(" "), request.goal);
  const ranker = new Ranker(query);
  for (const terms of page.terms ? [page.terms] : termsOf(page, request)) ranker.add(terms);

  const scores = scorePieces(page, ranker);
  for (let index = mainCount; index < scores.length; index++) scores[index] = (scores[index] ?? 0) * OUTSIDE_WEIGHT;
  const floor = scores.reduce((best, score) => Math.max(best, score), 0) * LEAST_SHARE_OF_BEST;
  const ranked: number[] = [];
  for (let index = 0; index < scores.length; index++) if ((scores[index] as number) > floor) ranked.push(index);
  ranked.sort((a, b) => (scores[b] as number) - (scores[a] as number));

  const missing = ranker.missingWords(ranked);
  const hasWords = missing.length < query.words.length;
  const candidates = hasWords ? ranked : literalMatches(request.query.trim(), pieces, sourceOf);
  const missingWords = hasWords ? missing.map((word) => word.text) : [];
  const chosen = choose(pieces, candidates.slice(0, MOST_CANDIDATES), budget);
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

/** For a query that makes no terms, such as an operator, an emoji or a two-letter Thai word. */
function literalMatches(query: string, pieces: Piece[], sourceOf: (index: number) => string): number[] {
  // Inside a longer word or number, these would be there by chance.
  if (query === "" || /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u.test(query)) return [];
  return pieces.flatMap(({ kind, start, end }, index) =>
    kind !== "frame" && sourceOf(index).slice(start, end).includes(query) ? index : [],
  );
}

/** A piece is judged mostly by its paragraph, since the sentence with the answer often lacks the question's words. */
function scorePieces({ pieces, groupStarts }: PreparedPage, ranker: Ranker): Float64Array {
  const own = ranker.scores();

  const byGroup = ranker.scores(groupStarts);
  const pull = (heading: number, group: number): number =>
    heading < 0 ? 0 : ((own[heading] ?? 0) * 3) / (2 + group - (pieces[heading]?.group ?? 0));
  return own.map((score, index) => {
    const { kind, group, heading, frames } = pieces[index] as Piece;
    if (kind === "frame") return 0;
    const groupScore = byGroup[group] ?? 0;
    // Rows stand alone, but a question often names a column.
    const beside =
      kind === "row"
        ? (own[frames?.[0] ?? -1] ?? 0)
        : Math.max(neighbourScore(pieces, own, index, -1), neighbourScore(pieces, own, index, 1));
    // A section that opens with a subheading has no text directly under its own.
    const fromHeading = Math.max(pull(heading, group), pull(pieces[heading]?.heading ?? -1, group));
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
    const { start, end, heading, frames = [] } = pieces[index] as Piece;
    const isFirst = chosen.size === 0;
    if (end - start > room) continue;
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
