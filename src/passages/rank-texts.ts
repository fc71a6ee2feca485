import { asShares, Hits, scaleOf } from "./hits.js";
import { Query } from "./query.js";
import { TermList } from "./terms.js";

/** Of a longer text, only this much is ranked. */
const LONGEST_TEXT = 1_000_000;

/** Ranks whole texts that arrive one at a time. It keeps none of them. */
export class TextRanking {
  readonly #query: Query;
  readonly #hits: Hits;
  readonly #terms = new TermList();
  readonly #lengths: number[] = [];

  constructor(wordings: readonly string[]) {
    this.#query = new Query(wordings);
    this.#hits = new Hits(this.#query);
  }

  add(whole: string): void {
    const text = whole.slice(0, LONGEST_TEXT);
    this.#terms.clear();
    this.#hits.add(this.#terms.add(text), () => text);
    this.#lengths.push(text.length);
  }

  /** A score from 0 to 1 for each text, in order. It is 0 only for a text with no word of any wording. */
  scores(): number[] {
    const { wordings } = this.#query;
    const scale = scaleOf(Int32Array.from(this.#lengths.keys()), Int32Array.from(this.#lengths));
    const totals = this.#lengths.map(() => 0);
    for (const { words, weights } of wordings) {
      const matching = new Set(words.flatMap((word) => this.#hits.textsWith(word)));
      const scores = asShares(this.#hits.scores(weights, scale).map((score, text) => (matching.has(text) ? score : 0)));
      for (const text of matching) totals[text] = totals[text] + scores[text] / wordings.length;
    }
    return totals;
  }
}

export function rankTexts(texts: readonly string[], wordings: readonly string[]): number[] {
  const ranking = new TextRanking(wordings);
  for (const text of texts) ranking.add(text);
  return ranking.scores();
}
