// Whether some texts seem to answer a question at all. The best passages of a text that doesn't are only look-alikes.

import type { Match } from "../core/contract.js";
import type { IndexedText } from "../document/text-index.js";
import type { Corpus } from "./corpus.js";
import type { Hits } from "./hits.js";
import { isOtherLanguage } from "./language.js";
import { type Name, namesIn } from "./names.js";
import type { QueryWord, Wording } from "./query.js";
import type { Question, Ranking } from "./rank-pieces.js";

export interface MatchVerdict {
  match: Match;
  /** The query's names, identifiers, versions and quoted phrases that the texts lack. */
  missing: string[];
  /** Its other words that they lack, where that is worth saying. */
  absentWords: string[];
  isOtherLanguage: boolean;
}

/** Short of a strong match, more text than this would only be more look-alikes. */
const DOUBTFUL_BUDGET = 2000;

/** About sixty words: as far apart as those of one answer stand. */
const REACH_CHARS = 400;
/** One bit of a number stands for each. */
const MOST_WORDS = 30;

/** So many of a wording's words do not meet by chance, whatever else it says. */
const ENOUGH_TOGETHER = 4;
/** Short of that, this share of its words must meet, after those that the text lacks are held against it. */
const LEAST_SHARE = 0.3;
/** A short text lacks most words, so that tells little. A long one on the subject would have used them somewhere. */
const ABSENCE = { shortChars: 4000, longChars: 20_000, inShort: 0.1, inLong: 1.2 };
/** Of a strong match, absent words are worth naming only from this share of the query on. */
const TELLING_ABSENT_SHARE = 1 / 3;

/** In the log-odds of the installed model. */
const [SURELY_NOT, SURELY_ANSWERS] = [-6, 2];

interface Evidence {
  /** How many telling words a wording has, and the most of them that stand in one place or over it. */
  words: number;
  together: number;
  absent: QueryWord[];
  lacked: Name[];
}

export function budgetFor({ match }: MatchVerdict, budget: number): number {
  return match === "strong" ? budget : Math.min(budget, DOUBTFUL_BUDGET);
}

export function judgeMatch(ranking: Ranking, sources: readonly IndexedText[], question: Question): MatchVerdict {
  const texts = sources.map(({ text }) => text.trimStart());
  const chars = texts.reduce((sum, { length }) => sum + length, 0);
  const evidence: Evidence[] = [];
  for (const [at, wording] of [question.query, ...(question.also ?? [])].entries()) {
    evidence.push(evidenceFor(namesIn(wording), ranking.asked[at], ranking, texts));
    if (isStrong(evidence[at], chars)) break;
  }
  const hasAny = evidence.some(({ together }) => together > 0) || ranking.scores.includes(1);
  const isAnswered = modelsOpinion(question, evidence[0]) ?? evidence.some((one) => isStrong(one, chars));
  const match = isAnswered ? "strong" : hasAny ? "weak" : "none";
  const [{ words, absent, lacked }] = evidence;
  const missing = lacked.map(({ text }) => text);
  const isUnnamed = (word: string): boolean =>
    absent.some(({ text }) => text === word) && !missing.some((name) => name.includes(word.replaceAll('"', "")));
  const areTelling = match !== "strong" || absent.length >= words * TELLING_ABSENT_SHARE;
  return {
    match,
    missing,
    absentWords: areTelling ? ranking.missingWords.filter(isUnnamed) : [],
    isOtherLanguage: match !== "strong" && isOtherLanguage(question.query, texts[0]),
  };
}

/** Whether the text answers, where our own model is sure. It read the query alone, and cannot vouch for a name. */
function modelsOpinion({ judged = [], isCalibrated, also = [] }: Question, asked: Evidence): boolean | undefined {
  if (!isCalibrated || judged.length === 0) return undefined;
  const best = Math.max(...judged.map(({ score }) => score));
  if (best > SURELY_ANSWERS && asked.lacked.length === 0) return true;
  return best < SURELY_NOT && also.length === 0 && asked.together < asked.words ? false : undefined;
}

function isStrong({ words, absent, together, lacked }: Evidence, chars: number): boolean {
  if (together === 0 || lacked.some(({ isExact }) => isExact)) return false;
  const { shortChars, longChars, inShort, inLong } = ABSENCE;
  const length = Math.min(1, Math.max(0, (chars - shortChars) / (longChars - shortChars)));
  const against = (inShort + length * (inLong - inShort)) * (absent.length + lacked.length);
  return together >= ENOUGH_TOGETHER || together - against >= words * LEAST_SHARE;
}

function hasName({ text, pattern }: Name, { words }: Wording, hits: Hits, texts: readonly string[]): boolean {
  if (pattern) return texts.some((whole) => pattern.test(whole));
  const parts = text.split(/[^\p{L}\p{N}\p{M}]+/u);
  return words.filter((word) => parts.includes(word.text)).every((word) => hits.has(word));
}

function evidenceFor(names: Name[], wording: Wording, { corpus, hits }: Ranking, texts: readonly string[]): Evidence {
  const lacked = names.filter((name) => !hasName(name, wording, hits, texts));
  // The text spells such a name another way, as "fiscal 2023" for "FY2023".
  const isRespelled = (word: QueryWord): boolean =>
    names.some((name) => name.text === word.text && !lacked.includes(name)) && !hits.has(word);
  const words = wording.words
    .filter((word) => !isRespelled(word))
    .flatMap(unitsOf)
    .slice(0, MOST_WORDS);
  const held = new Int32Array(corpus.pieces.length);
  const absent: QueryWord[] = [];
  for (const [bit, word] of words.entries()) {
    const places = hits.textsWith(word);
    if (places.length === 0) absent.push(word);
    mark(held, places, 1 << bit);
  }
  return { words: words.length, together: mostTogether(corpus, held), absent, lacked };
}

function mark(held: Int32Array, places: readonly number[], bit: number): void {
  for (let at = 0; at < places.length; at++) held[places[at]] |= bit;
}

/** The most words in one place or over it. `held` has, by piece, a bit for each word in it. */
function mostTogether({ pieces, textOf }: Corpus, held: Int32Array): number {
  let together = 0;
  for (let first = 0; first < pieces.length; first++) {
    if (held[first] === 0) continue;
    const reach = pieces[first].start + REACH_CHARS;
    let bits = 0;
    for (let { owner } = pieces[first]; owner; owner = owner.owner) bits |= held[owner.index];
    for (let at = first; at < pieces.length && textOf[at] === textOf[first] && pieces[at].start < reach; at++)
      bits |= held[at];
    let count = 0;
    for (; bits !== 0; bits &= bits - 1) count += 1;
    together = Math.max(together, count);
  }
  return together;
}

/** A script with no spaces makes a whole clause one word, whose terms are its pairs of characters. Two pairs hold a word. */
function unitsOf(word: QueryWord): QueryWord[] {
  if (word.exact.length <= 2 || word.grams.length > 0) return [word];
  return Array.from({ length: Math.ceil(word.exact.length / 2) }, (_, at) => ({
    ...word,
    exact: word.exact.slice(2 * at, 2 * at + 2),
  }));
}
