import { GRAM, IDEOGRAPH, SHORT_GRAM, scanTerms, WORD } from "./terms.js";

/** By kind of term, in the order of `terms.ts`. A word has many grams, so each counts for little. */
const KIND_WEIGHTS = [1, 0.4, 1, 0.4, 0.25, 0.6];
const LONGEST_QUERY = 600;
const SLOT_BITS = 13;

/** Words that say nothing about whether a page is on the subject. They still count in ranking, where they are too common to matter. */
const FILLER = new Set(
  "a about an and are as at be by can did do does for from had has have how i if in into is it its many me much my of on or should than that the their there these this to was we were what when where which who why will with would you your".split(
    " ",
  ),
);

/** A word of the query, and the terms that show it to be present in some inflection. */
export interface QueryWord {
  text: string;
  /** Any one of these is enough. */
  exact: number[];
  grams: number[];
  /** Its shorter grams, in scripts that join words to their prefixes or to each other. */
  roots: number[];
}

/** Cut again afterwards, since one character can become eighteen and the table must never fill. */
function normalize(source: string): string {
  return (
    source
      .slice(0, LONGEST_QUERY)
      .normalize("NFKC")
      // NFKC takes apart the Thai and Lao vowel "am", which pages write whole.
      .replaceAll("\u0e4d\u0e32", "\u0e33")
      .replaceAll("\u0ecd\u0eb2", "\u0eb3")
      .slice(0, LONGEST_QUERY)
  );
}

/** A query's terms, numbered from 0, in a table that is quick to miss. */
export class Query {
  readonly weights: number[] = [];
  readonly words: QueryWord[];
  readonly #hashes = new Int32Array(1 << SLOT_BITS);
  /** One more than the term's number, or 0 for an empty slot. */
  readonly #numbers = new Uint16Array(1 << SLOT_BITS);

  /** The terms of `goal` count for half. */
  constructor(query: string, goal = "") {
    const [text = "", aside = ""] = [query, goal].map(normalize);
    for (const [source, share] of [
      [text, 1],
      [aside, 0.5],
    ] as const) {
      scanTerms(source, 0, source.length, {
        term: (hash, kind) => this.#add(hash, (KIND_WEIGHTS[kind] ?? 0) * share),
      });
    }
    const all = [...new Set(`${text} ${aside}`.match(/[\p{L}\p{N}\p{M}]+/gu))];
    const telling = all.filter((word) => !FILLER.has(word.toLowerCase()) && !/^[a-z]$/.test(word));
    this.words = (telling.length > 0 ? telling : all).map((word) => this.#describe(word));
  }

  /** The term's number, or -1 if the query does not have it. */
  find(hash: number): number {
    return (this.#numbers[this.#slotOf(hash)] as number) - 1;
  }

  /** Writes the numbers of the query's terms among some hashes into `found` from `at`, and returns where it stopped. */
  findAll(hashes: Int32Array, start: number, end: number, found: Uint16Array, at: number): number {
    const numbers = this.#numbers;
    let next = at;
    for (let index = start; index < end; index++) {
      const hash = hashes[index] as number;
      if (numbers[Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)] === 0) continue;
      const term = this.find(hash);
      if (term >= 0) found[next++] = term;
    }
    return next;
  }

  #slotOf(hash: number): number {
    let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    while (this.#numbers[slot] !== 0 && this.#hashes[slot] !== hash) slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
    return slot;
  }

  #add(hash: number, weight: number): void {
    const slot = this.#slotOf(hash);
    if (this.#numbers[slot] !== 0) return;
    this.#hashes[slot] = hash;
    this.#numbers[slot] = this.weights.push(weight);
  }

  #describe(text: string): QueryWord {
    const [exact, grams, roots] = [new Set<number>(), new Set<number>(), new Set<number>()];
    const term = (hash: number, kind: number): void => {
      if (kind === WORD || (kind === IDEOGRAPH && text.length === 1)) exact.add(this.find(hash));
      else if (kind === GRAM && !/^\d+$/.test(text)) grams.add(this.find(hash));
      else if (kind === SHORT_GRAM) roots.add(this.find(hash));
    };
    scanTerms(text, 0, text.length, { term });
    return { text, exact: [...exact], grams: [...grams], roots: [...roots] };
  }
}
