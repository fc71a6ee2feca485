import { bestPassages } from "./best.js";
import { rankTexts } from "./rank-texts.js";

export interface AcrossRequest {
  documents: { id?: string; title: string | null; text: string; outside: string }[];
  query: string;
  also?: readonly string[];
  goal?: string;
  budget: number;
  mostDocuments?: number;
}

export interface DocumentPassages {
  /** The document's place in the request. */
  index: number;
  score: number;
  body: string;
  hasOutside: boolean;
}

/** The best passages of several documents under one budget, best document first. One with none is left out. */
export function passagesAcross({ documents, mostDocuments = 5, ...wanted }: AcrossRequest): DocumentPassages[] {
  const scores = rankTexts(
    documents.map(({ title, text, outside }) => `${title ?? ""}\n${text}\n${outside}`),
    [wanted.query, ...(wanted.also ?? [])],
  );
  const best = documents
    .map((document, index) => ({ document, index, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, mostDocuments);
  const budget = Math.floor(wanted.budget / best.length);
  return best.flatMap(({ document, index, score }) => {
    const { body, hasOutside } = bestPassages({ ...wanted, ...document, budget });
    return body === "" ? [] : { index, score, body, hasOutside };
  });
}
