// A page's words in a few kilobytes, so that thousands of pages can be ranked without reading their texts.
import { LONGEST_WORDING } from "../core/limits.js";
import { asShares } from "./hits.js";
import { eachTerm, FILLER, GRAM, PAIR, STEM, WORD } from "./terms.js";

/** Counts are stored, so this must go up whenever their layout or the hashes of `terms.ts` change. */
export const WORD_COUNTS_VERSION = 1;

/** The text's length, then each term's hash and count, in order of hash. */
const [HEADER_BYTES, ENTRY_BYTES] = [4, 5];
const MOST_COUNT = 255;
const TITLE_COUNT = 3;
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.7;
/** Beside any other term, which counts for 1. A word's stem counts too, so its exact form only adds to that. */
const WORD_WEIGHT = 0.5;

const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** Pairs of words are too many to keep, but for those of the title and the headings. */
export function countWords({ title, text }: { title: string | null; text: string }): Uint8Array {
  const counts = new Map<number, number>();
  const add = (source: string, times: number, withPairs: boolean): void =>
    eachTerm(source, (hash, kind) => {
      if (kind !== GRAM && kind !== FILLER && (withPairs || kind !== PAIR))
        counts.set(hash, (counts.get(hash) ?? 0) + times);
    });
  add(title ?? "", TITLE_COUNT, true);
  add(text.match(/^#{1,6} .*/gm)?.join("\n") ?? "", 1, true);
  add(text, 1, false);
  const bytes = new Uint8Array(HEADER_BYTES + counts.size * ENTRY_BYTES);
  const view = viewOf(bytes);
  view.setUint32(0, text.length);
  for (const [place, hash] of Int32Array.from(counts.keys()).sort().entries()) {
    view.setInt32(HEADER_BYTES + place * ENTRY_BYTES, hash);
    view.setUint8(HEADER_BYTES + place * ENTRY_BYTES + 4, Math.min(MOST_COUNT, counts.get(hash) ?? 0));
  }
  return bytes;
}

function countIn(page: DataView, hash: number): number {
  let [low, high] = [0, (page.byteLength - HEADER_BYTES) / ENTRY_BYTES];
  while (low < high) {
    const middle = (low + high) >> 1;
    const found = page.getInt32(HEADER_BYTES + middle * ENTRY_BYTES);
    if (found === hash) return page.getUint8(HEADER_BYTES + middle * ENTRY_BYTES + 4);
    if (found < hash) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** Each term's kind, by its hash. */
function termsOf(wording: string): Map<number, number> {
  const text = wording.slice(0, LONGEST_WORDING);
  const terms = new Map<number, number>();
  eachTerm(text, (hash, kind) => kind !== GRAM && kind !== FILLER && terms.set(hash, kind));
  return terms;
}

/** Some pages' word counts. Pages are known by their place in the list. */
export class CountedPages {
  readonly #pages: DataView[];

  constructor(counts: readonly Uint8Array[]) {
    this.#pages = counts.map(viewOf);
  }

  /** BM25 for each page, from 0 to 1. */
  scores(wordings: readonly string[]): Float64Array {
    const lengths = this.#pages.map((page) => page.getUint32(0));
    const usual = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    const dampings = lengths.map((length) => SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usual));
    const [totals, counts] = [new Float64Array(lengths.length), new Uint8Array(lengths.length)];
    for (const wording of wordings) {
      const scores = new Float64Array(lengths.length);
      for (const [hash, kind] of termsOf(wording)) {
        let spread = 0;
        for (let page = 0; page < counts.length; page++) {
          counts[page] = countIn(this.#pages[page], hash);
          if (counts[page] > 0) spread += 1;
        }
        const rarity =
          (kind === WORD ? WORD_WEIGHT : 1) * Math.log(1 + (counts.length - spread + 0.5) / (spread + 0.5));
        for (let page = 0; spread > 0 && page < counts.length; page++)
          scores[page] += (rarity * counts[page]) / (counts[page] + dampings[page]);
      }
      asShares(scores);
      for (let page = 0; page < scores.length; page++) totals[page] += scores[page] / wordings.length;
    }
    return totals;
  }

  /** Tests whether a page has all of some words, in any inflection and anywhere. */
  having(words: string): (page: number) => boolean {
    const terms = [...termsOf(words)];
    const stems = terms.filter(([, kind]) => kind === STEM);
    const needed = stems.length > 0 ? stems : terms.filter(([, kind]) => kind !== PAIR);
    return (page) => needed.every(([hash]) => countIn(this.#pages[page], hash) > 0);
  }
}
