import { Query } from "./query.js";
import { Ranker } from "./ranker.js";
import { TermList } from "./terms.js";

/** Ranks whole texts that arrive one at a time. It keeps none of them. */
export class TextRanking {
  readonly #rankers: Ranker[];

  constructor(wordings: readonly string[]) {
    this.#rankers = wordings.map((wording) => new Ranker(new Query(wording)));
  }

  add(text: string): void {
    const terms = new TermList().add(text);
    for (const ranker of this.#rankers) ranker.add(terms);
  }

  /** A score from 0 to 1 for each text, in order. It is 0 only for a text with no word of any wording. */
  scores(): number[] {
    const totals: number[] = [];
    for (const ranker of this.#rankers) {
      const scores = ranker.scores().map((score, index) => (ranker.matches(index) ? score : 0));
      const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
      for (const [index, score] of scores.entries())
        totals[index] = (totals[index] ?? 0) + score / best / this.#rankers.length;
    }
    return totals;
  }
}

export function rankTexts(texts: readonly string[], wordings: readonly string[]): number[] {
  const ranking = new TextRanking(wordings.length > 0 ? wordings : [""]);
  for (const text of texts) ranking.add(text);
  return ranking.scores();
}
