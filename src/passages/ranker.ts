import type { Query, QueryWord } from "./query.js";
import type { TermList } from "./terms.js";

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.6;

/** BM25. Of each text, only the query's own terms are remembered. */
export class Ranker {
  readonly #query: Query;
  #hits = new Uint16Array(1 << 14);
  #hitCount = 0;
  /** Running totals, with one entry more than there are texts. */
  readonly #hitStarts = [0];
  readonly #charStarts = [0];

  constructor(query: Query) {
    this.#query = query;
  }

  /** Adds the next texts. Texts are numbered from 0. */
  add({ hashes, termStarts, charStarts }: TermList): void {
    const charsBefore = this.#charStarts.at(-1) ?? 0;
    for (let text = 1; text < termStarts.length; text++) {
      const start = termStarts[text - 1] as number;
      const end = termStarts[text] as number;
      if (this.#hitCount + end - start > this.#hits.length) {
        const grown = new Uint16Array((this.#hitCount + end - start) * 2);
        grown.set(this.#hits);
        this.#hits = grown;
      }
      this.#hitCount = this.#query.findAll(hashes, start, end, this.#hits, this.#hitCount);
      this.#hitStarts.push(this.#hitCount);
      this.#charStarts.push(charsBefore + (charStarts[text] as number));
    }
  }

  /** A score for each group of consecutive texts, given the first text of each. By default each text is a group. */
  scores(groupStarts: readonly number[] = this.#hitStarts.slice(1).map((_, index) => index)): Float64Array {
    const { weights } = this.#query;
    const textCount = this.#hitStarts.length - 1;
    const hits = this.#hits;
    const groups = groupStarts.length;
    const bound = (totals: number[], group: number): number => totals[groupStarts[group] ?? textCount] ?? 0;

    const spread = new Int32Array(weights.length);
    const counts = new Int32Array(weights.length).fill(-1);
    for (let group = 0; group < groups; group++) {
      for (let at = bound(this.#hitStarts, group), end = bound(this.#hitStarts, group + 1); at < end; at++) {
        const term = hits[at] as number;
        if (counts[term] !== group) spread[term] = (spread[term] as number) + 1;
        counts[term] = group;
      }
    }
    const rarity = Float64Array.from(
      weights,
      (weight, term) => weight * Math.log(1 + (groups - (spread[term] ?? 0) + 0.5) / ((spread[term] ?? 0) + 0.5)),
    );

    const usualLength = bound(this.#charStarts, groups) / groups || 1;
    const scores = new Float64Array(groups);
    counts.fill(0);
    for (let group = 0; group < groups; group++) {
      const [start, end] = [bound(this.#hitStarts, group), bound(this.#hitStarts, group + 1)];
      const length = bound(this.#charStarts, group + 1) - bound(this.#charStarts, group);
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usualLength);
      let score = 0;
      for (let at = start; at < end; at++) counts[hits[at] as number] = (counts[hits[at] as number] as number) + 1;
      for (let at = start; at < end; at++) {
        const term = hits[at] as number;
        const count = counts[term] as number;
        score += ((rarity[term] as number) * count) / (count + damping);
        counts[term] = 0;
      }
      scores[group] = score;
    }
    return scores;
  }

  /** The query's words that none of the texts has, in any inflection. Likely texts are best looked at first. */
  missingWords(likeliest: readonly number[] = []): QueryWord[] {
    const anywhere = new Uint8Array(this.#query.weights.length);
    for (let at = 0; at < this.#hitCount; at++) anywhere[this.#hits[at] as number] = 1;
    const isAnywhere = (term: number): boolean => anywhere[term] === 1;
    // A word's grams may be scattered over the page by chance; they must meet in one text.
    return this.#query.words.filter((word) => {
      if (word.exact.some(isAnywhere)) return false;
      if (!isInflected(word, isAnywhere)) return true;
      const isIn = (index: number): boolean => isInflected(word, this.#presenceIn(index));
      return !likeliest.some(isIn) && !this.#hitStarts.some((_, index) => isIn(index));
    });
  }

  /** Whether a text has any of the query's words. Shared letters alone are not a match. */
  matches(index: number): boolean {
    const isPresent = this.#presenceIn(index);
    return this.#query.words.some((word) => word.exact.some(isPresent) || isInflected(word, isPresent));
  }

  #presenceIn(index: number): (term: number) => boolean {
    const [start = 0, end = start] = [this.#hitStarts[index], this.#hitStarts[index + 1]];
    return (term) => {
      for (let at = start; at < end; at++) if (this.#hits[at] === term) return true;
      return false;
    };
  }
}

/** Whether enough of a word's grams are present: half of them from its start, or most of them anywhere in it. */
function isInflected({ grams, roots }: QueryWord, isPresent: (term: number) => boolean): boolean {
  if (roots.length > 0 && roots.filter(isPresent).length >= Math.min(4, roots.length / 2)) return true;
  let shared = 0;
  for (const term of grams) if (isPresent(term)) shared += 1;
  if (shared >= Math.max(2, Math.min(grams.length * 0.7, 7))) return true;
  return shared >= Math.min(4, Math.max(grams.length > 3 ? 2 : 1, grams.length / 2)) && isPresent(grams[0] ?? -1);
}
