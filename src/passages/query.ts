import { LONGEST_WORDING } from "../core/limits.js";
import { exactSource } from "./exact.js";
import { standInsFor } from "./stand-ins.js";
import { eachTerm, FILLER, GRAM, IDEOGRAPH, SHORT_GRAM, STEM, STEM_LETTERS, WORD } from "./terms.js";

/** By kind of term, in the order of `terms.ts`. A word has many grams, so each counts for little. */
const KIND_WEIGHTS = [0.3, 0.45, 1, 0.2, 0.2, 0.4, 0.7, 0.1];
const MOST_PHRASES = 3;
/** For each of its words. */
const PHRASE_WEIGHT = 4;
/** About what all the terms of one word come to. */
const STAND_IN_WEIGHT = 2;

/** A word of the query, and the terms that show it to be present in some inflection. */
export interface QueryWord {
  text: string;
  /** Any one of these is enough. */
  exact: number[];
  grams: number[];
  /** Its shorter grams, in scripts that join words to their prefixes or to each other. */
  roots: number[];
}

/** One way to ask. */
export interface Wording {
  /** By the number of the term. */
  weights: Map<number, number>;
  words: QueryWord[];
}

/** Cut again afterwards, since one character can become eighteen. */
function normalize(source: string): string {
  return (
    source
      .slice(0, LONGEST_WORDING)
      .trim()
      .normalize("NFKC")
      // NFKC takes apart the Thai and Lao vowel "am", which pages write whole.
      .replaceAll("\u0e4d\u0e32", "\u0e33")
      .replaceAll("\u0ecd\u0eb2", "\u0eb3")
      .slice(0, LONGEST_WORDING)
  );
}

/** Words in quotation marks, or a whole wording that may make no terms: an operator, an emoji, a short Thai word. */
function phrasesIn(text: string): string[] {
  if (/^[^\s\d\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]{1,6}$/u.test(text)) return [text];
  const quoted = [...text.matchAll(/["“„«「]([^"“”„«»「」]{2,120})["”“»」]/g)];
  return quoted.slice(0, MOST_PHRASES).flatMap(([, words = ""]) => words.trim() || []);
}

/** In a script with no spaces, a whole clause is one word. */
const isOrHas = (word: string, part: string): boolean =>
  word === part || (/^\p{Lo}/u.test(part) && word.includes(part));

const filterSlot = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 17;

/** The terms of all of a query's wordings, numbered from 0. */
export class Query {
  readonly wordings: Wording[];
  /** Terms that are looked for in the text itself. */
  readonly phrases: { term: number; pattern: RegExp }[] = [];
  readonly #numbers = new Map<number, number>();
  /** Most of a page's terms are turned away here, without a look in the map. */
  readonly #filter = new Uint8Array(1 << 15);

  /** The terms of `goal` count for half, in the first wording. */
  constructor(wordings: readonly string[], goal = "") {
    this.wordings = wordings.map((wording, index) => this.#read(normalize(wording), index > 0 ? "" : normalize(goal)));
  }

  get termCount(): number {
    return this.#numbers.size;
  }

  /** The term's number, or -1 if the query does not have it. */
  find(hash: number): number {
    return this.#filter[filterSlot(hash)] === 0 ? -1 : (this.#numbers.get(hash) ?? -1);
  }

  #numberOf(hash: number): number {
    if (!this.#numbers.has(hash)) this.#numbers.set(hash, this.#numbers.size);
    this.#filter[filterSlot(hash)] = 1;
    return this.find(hash);
  }

  #read(text: string, goal: string): Wording {
    const weights = new Map<number, number>();
    const weigh = (source: string, share: number): void =>
      eachTerm(source, (hash, kind) => weights.set(this.#numberOf(hash), share * KIND_WEIGHTS[kind]));
    weigh(goal, 0.5);
    weigh(text, 1);
    const all = [...new Set(`${text} ${goal}`.match(/[\p{L}\p{N}\p{M}]+/gu))].map((word) => this.#describe(word));
    const telling = all.filter(({ isFiller }) => !isFiller);
    const words: QueryWord[] = telling.length > 0 ? telling : all;
    for (const phrase of phrasesIn(text)) {
      const term = this.#termFor(new RegExp(exactSource(phrase), "iu"));
      weights.set(term, PHRASE_WEIGHT * phrase.split(" ").length);
      const word = words.find((word) => word.text === phrase);
      if (word) word.exact.push(term);
      else words.push({ text: `"${phrase}"`, exact: [term], grams: [], roots: [] });
    }
    for (const standIn of standInsFor(text)) {
      const term = this.#termFor(standIn.pattern);
      weights.set(term, STAND_IN_WEIGHT);
      for (const word of words) if (standIn.words.some((own) => isOrHas(word.text, own))) word.exact.push(term);
    }
    return { weights, words };
  }

  #termFor(pattern: RegExp): number {
    const known = this.phrases.find((phrase) => phrase.pattern.source === pattern.source);
    if (known) return known.term;
    // No hash is a fraction.
    const term = this.#numberOf(this.phrases.length + 0.5);
    this.phrases.push({ term, pattern });
    return term;
  }

  #describe(text: string): QueryWord & { isFiller: boolean } {
    const [exact, grams, roots] = [new Set<number>(), new Set<number>(), new Set<number>()];
    let isFiller = /^[a-z]$/.test(text);
    const term = (hash: number, kind: number): void => {
      isFiller ||= kind === FILLER;
      if (kind === WORD || kind === FILLER || (kind === IDEOGRAPH && text.length === 1)) exact.add(this.find(hash));
      // A short word has too few grams to show its plural.
      else if (kind === STEM && text.length < STEM_LETTERS) exact.add(this.find(hash));
      else if (kind === GRAM && !/^\d+$/.test(text)) grams.add(this.find(hash));
      else if (kind === SHORT_GRAM) roots.add(this.find(hash));
    };
    eachTerm(text, term);
    return { text, exact: [...exact], grams: [...grams], roots: [...roots], isFiller };
  }
}
