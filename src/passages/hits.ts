import type { Query, QueryWord, Wording } from "./query.js";
import type { Terms } from "./terms.js";

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.7;

/** A way to take texts together, such as sentences into paragraphs. A unit's texts are consecutive. */
export interface Scale {
  /** By text, or -1 for one that is in no unit. */
  unitOf: Int32Array;
  /** By unit: its length beside the usual one. */
  lengths: Float64Array;
}

export function scaleOf(unitOf: Int32Array, textLengths: Int32Array): Scale {
  let count = 0;
  for (let text = unitOf.length - 1; text >= 0 && count === 0; text--) count = unitOf[text] + 1;
  const lengths = new Float64Array(count);
  let total = 0;
  for (let text = 0; text < unitOf.length; text++) {
    if (unitOf[text] < 0) continue;
    lengths[unitOf[text]] += textLengths[text];
    total += textLengths[text];
  }
  const usual = total / count || 1;
  for (let unit = 0; unit < count; unit++) lengths[unit] /= usual;
  return { unitOf, lengths };
}

/** Divides scores by the best of them, in place. */
export function asShares(scores: Float64Array): Float64Array {
  let best = 0;
  for (let at = 0; at < scores.length; at++) if (scores[at] > best) best = scores[at];
  for (let at = 0; best > 0 && at < scores.length; at++) scores[at] = scores[at] / best;
  return scores;
}

/** Where a query's terms are in some texts, which are numbered from 0. Nothing else of the texts is kept. */
export class Hits {
  readonly #query: Query;
  /** By term: each text that has it, in order, followed by how often. */
  readonly #places: number[][];
  #textCount = 0;
  /** By text, and all 0 between uses. */
  #tallies = new Int32Array(0);

  constructor(query: Query) {
    this.#query = query;
    this.#places = Array.from({ length: query.termCount }, () => []);
  }

  /** Adds the next texts. Their words are only asked for if the query has a phrase. */
  add({ hashes, termStarts }: Terms, wordsOf: (index: number) => string): void {
    const [first, count] = [this.#textCount, termStarts.length - 1];
    this.#textCount += count;
    for (let index = 0; index < count; index++)
      this.#countTerms(hashes, termStarts[index], termStarts[index + 1], first + index);
    for (const { term, pattern } of this.#query.phrases)
      for (let index = 0; index < count; index++) if (pattern.test(wordsOf(index))) this.#count(term, first + index);
  }

  /** BM25 for each unit of a scale, as a share of the best. A term's rarity is that among these units. */
  scores(weights: Wording["weights"], { unitOf, lengths }: Scale): Float64Array {
    const scores = new Float64Array(lengths.length);
    const units = new Int32Array(lengths.length);
    const counts = new Int32Array(lengths.length);
    for (const [term, weight] of weights) {
      const places = this.#places[term];
      let spread = 0;
      for (let at = 0, last = -1; at < places.length; at += 2) {
        const unit = unitOf[places[at]];
        if (unit < 0) continue;
        if (unit !== last) {
          units[spread] = unit;
          counts[spread++] = 0;
          last = unit;
        }
        counts[spread - 1] = counts[spread - 1] + places[at + 1];
      }
      const rarity = weight * Math.log(1 + (lengths.length - spread + 0.5) / (spread + 0.5));
      for (let at = 0; at < spread; at++) {
        const unit = units[at];
        const count = counts[at];
        const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths[unit]);
        scores[unit] = scores[unit] + (rarity * count) / (count + damping);
      }
    }
    return asShares(scores);
  }

  isInFirstText(term: number): boolean {
    return this.#places[term]?.[0] === 0;
  }

  /** The texts that have a word in some inflection. Its grams may be scattered by chance; they must meet in one text. */
  textsWith({ exact, grams, roots }: QueryWord): number[] {
    const found: number[] = [];
    this.#eachSharing(exact, (text) => found.push(text));
    // "price" shares its first gram with "privacy" and its last with "notice", so a longer word needs its first two.
    const opening = grams.length > 3 ? 0b11 : 0b1;
    const [most, half] = [Math.max(2, Math.min(grams.length * 0.7, 7)), Math.min(4, grams.length / 2)];
    // Two other words may hold most of a short one between them, as "triple material" does "trial".
    const middle = grams.length === 4 ? 0b10 : 0;
    this.#eachSharing(grams, (text, shared, firstTwo) => {
      const hasMost = shared >= most && (firstTwo & middle) === middle;
      if (hasMost || (shared >= half && (firstTwo & opening) === opening)) found.push(text);
    });
    this.#eachSharing(roots, (text, shared) => shared >= Math.min(4, roots.length / 2) && found.push(text));
    return found;
  }

  has(word: QueryWord): boolean {
    return word.exact.some((term) => this.#places[term]?.length) || this.textsWith(word).length > 0;
  }

  #countTerms(hashes: Int32Array, start: number, end: number, text: number): void {
    const query = this.#query;
    for (let at = start; at < end; at++) {
      const term = query.find(hashes[at]);
      if (term >= 0) this.#count(term, text);
    }
  }

  #count(term: number, text: number): void {
    const places = this.#places[term];
    const last = places.length - 1;
    if (last > 0 && places[last - 1] === text) places[last] = places[last] + 1;
    else places.push(text, 1);
  }

  /** Each text that has any of some terms: how many of them, and a bit for each of the first two. */
  #eachSharing(terms: number[], visit: (text: number, shared: number, firstTwo: number) => unknown): void {
    if (this.#tallies.length < this.#textCount) this.#tallies = new Int32Array(this.#textCount);
    const tallies = this.#tallies;
    const texts: number[] = [];
    for (const [place, term] of terms.entries()) {
      const places = this.#places[term] ?? [];
      for (let at = 0; at < places.length; at += 2) {
        if (tallies[places[at]] === 0) texts.push(places[at]);
        tallies[places[at]] += 0b100 + (place < 2 ? 1 << place : 0);
      }
    }
    for (const text of texts) {
      visit(text, tallies[text] >> 2, tallies[text] & 0b11);
      tallies[text] = 0;
    }
  }
}
