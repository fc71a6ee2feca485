import { LRUCache } from "lru-cache";
import { MOST_RANKED_CHARS } from "../core/limits.js";
import { entriesOf, type IndexedText } from "../document/text-index.js";
import { type Corpus, corpusOf } from "./corpus.js";
import { featuresOf } from "./features.js";
import { asShares, Hits } from "./hits.js";
import { type Judged, withJudged } from "./judged.js";
import { Query, type Wording } from "./query.js";
import { relatedScores } from "./related.js";
import { scorePieces } from "./scores.js";
import { shortlist } from "./shortlist.js";

export interface Question {
  query: string;
  also?: readonly string[];
  goal?: string;
  budget: number;
  /** What a ranking model made of the candidates for this same question. */
  judged?: readonly Judged[];
  /** They are the installed model's scores, whose size means something. An endpoint's may be on any scale. */
  isCalibrated?: boolean;
}

export interface Ranking {
  corpus: Corpus;
  hits: Hits;
  /** The query, then each of `also`. */
  asked: Wording[];
  /** Those of which the texts have a word. */
  wordings: Wording[];
  /** By piece, over all wordings, as a share of the best. */
  scores: Float64Array;
  /** The best piece of each wording. */
  favourites: number[];
  /** The query's own words that the texts lack. */
  missingWords: string[];
}

/** Beside other wordings, which are guesses at the page's own words. */
const QUERY_WEIGHT = 0.7;
/** The words of a page's own title name all of it, and so no part. */
const SUBJECT_WEIGHT = 0.3;
/** Weaker pieces would only fill the budget. */
export const LEAST_SHARE_OF_BEST = 0.4;

const corpora = new LRUCache<string, Corpus>({
  maxSize: 24_000_000,
  sizeCalculation: ({ terms, pieces }) => terms.hashes.byteLength + 160 * pieces.length + 1000,
});

/** `sources` are as for `corpusOf`. `id` names them exactly, so that work on them can be kept for their next query. */
export function rankPieces(sources: readonly IndexedText[], question: Question, id?: string): Ranking {
  const { query, also = [], goal, budget, judged } = question;
  const texts = sources.map(({ text }) => text);
  const isLong = texts.reduce((sum, { length }) => sum + length, 0) > MOST_RANKED_CHARS;
  const key = `${id} ${budget}`;
  const corpus = corpora.get(key) ?? corpusOf(sources, budget, isLong ? shortlist(texts, [query, ...also]) : []);
  if (id && !isLong) corpora.set(key, corpus);

  const asked = new Query([query, ...also], goal);
  const hits = new Hits(asked);
  hits.add(corpus.terms, (index) => {
    const { start, end } = corpus.pieces[index];
    return texts[corpus.textOf[index]]?.slice(start, end) ?? "";
  });
  const wordings = asked.wordings.filter(({ words }) => words.some((word) => hits.has(word)));
  const [first] = asked.wordings;
  // What a shortlist lacks may be elsewhere on the page.
  const missingWords = isLong ? [] : (first?.words ?? []).flatMap((word) => (hits.has(word) ? [] : word.text));

  const [opening] = sources.length === 2 ? entriesOf(sources[0].index) : [];
  const hasSubject = opening?.kind === "heading" && opening.level === 1;
  const scores = new Float64Array(corpus.pieces.length);
  const favourites = wordings.map((wording) => {
    const weights = new Map(wording.weights);
    for (const [term, weight] of hasSubject ? weights : [])
      if (hits.isInFirstText(term)) weights.set(term, weight * SUBJECT_WEIGHT);
    const related = wording === first ? relatedScores(corpus, query) : undefined;
    const own = scorePieces(corpus, featuresOf(corpus, hits, weights, budget), related);
    const share = wording === first ? QUERY_WEIGHT : 1;
    for (let index = 0; index < scores.length; index++) scores[index] = scores[index] + share * own[index];
    return own.indexOf(1);
  });
  return {
    corpus,
    hits,
    asked: asked.wordings,
    wordings,
    scores: judged ? withJudged(corpus, asShares(scores), question) : asShares(scores),
    favourites: favourites.filter((index) => index >= 0),
    missingWords,
  };
}

/** The numbers of the scores that are worth showing, best first. */
export function bestFirst(scores: Float64Array, least: number): number[] {
  const order: number[] = [];
  for (let index = 0; index < scores.length; index++) if (scores[index] > least) order.push(index);
  return order.sort((a, b) => scores[b] - scores[a]);
}
