import type { IndexedText } from "../document/text-index.js";
import { asShares, scaleOf } from "./hits.js";
import type { Piece } from "./piece-list.js";
import { bestFirst, LEAST_SHARE_OF_BEST, type Question, type Ranking, rankPieces } from "./rank-pieces.js";
import { rankTexts } from "./rank-texts.js";
import { Selection } from "./selection.js";
import { budgetFor, judgeMatch, type MatchVerdict } from "./verdict.js";
import { takeWithTable } from "./whole-tables.js";
import { RULE } from "./write.js";

export interface AcrossRequest extends Question {
  documents: (IndexedText & { id?: string; title: string | null; outside: IndexedText })[];
  mostDocuments?: number;
  /** What the caller keeps back from its own budget, for the documents' names. */
  reserved?: number;
}

export interface DocumentPassages {
  /** The document's place in the request. */
  index: number;
  score: number;
  body: string;
  hasOutside: boolean;
}

export interface PassagesAcross {
  found: DocumentPassages[];
  verdict: MatchVerdict;
}

/** Beside a document's whole text, which counts for 1. */
const BEST_PIECE = 0.5;
const TITLE = 0.3;
const LEAST_DOCUMENT = 0.2;
const LEAST_BUDGET = 600;
const SHORTEST_REPEAT = 20;

/** What two copies of a piece share. A few words, such as "Default: true", say another thing under another owner. */
function gistOf({ start, end, owner }: Piece, text: string): string {
  const letters = text.slice(start, end).replace(/\]\(\S*\)|[^\p{L}\p{N}]/gu, "");
  return letters.length < SHORTEST_REPEAT && owner ? letters + gistOf(owner, text) : letters;
}

/** The best passages of several documents under one budget, best document first. One with none is left out. */
export function passagesAcross(request: AcrossRequest): PassagesAcross {
  const { documents, budget, mostDocuments = 5, reserved = 0 } = request;
  const texts = documents.flatMap((document) => [document, document.outside]);
  const ranking = rankPieces(texts, request);
  const { pieces, textOf } = ranking.corpus;
  const documentOf = textOf.map((text) => text >> 1);
  const byDocument = scoreDocuments(request, ranking, documentOf);
  const scores = asShares(ranking.scores.map((score, index) => score * (1 + byDocument[documentOf[index]])));
  const ranked = bestFirst(scores, 0);

  const verdict = judgeMatch(ranking, texts, request);
  const selection = new Selection(
    texts,
    Math.max(Math.min(budget, LEAST_BUDGET), budgetFor(verdict, budget + reserved) - reserved),
  );
  /** Which document each text was taken from. */
  const holders = new Map<string, number>();
  const take = (index: number): boolean => {
    const [piece, text] = [pieces[index], textOf[index]];
    const words = gistOf(piece, texts[text].text);
    const document = documentOf[index];
    if ((holders.get(words) ?? document) !== document || !takeWithTable(selection, ranking.corpus, index)) return false;
    holders.set(words, document);
    return true;
  };
  // Each document's best comes first, and the rest of the room goes to the best wherever they are.
  const chosen: number[] = [];
  for (const document of bestFirst(byDocument, LEAST_DOCUMENT)) {
    if (chosen.length === mostDocuments) break;
    const own = ranked.filter((index) => documentOf[index] === document);
    const least = scores[own[0] ?? 0] * LEAST_SHARE_OF_BEST;
    if (own.some((index) => scores[index] > least && take(index))) chosen.push(document);
  }
  for (const index of ranked) {
    if (scores[index] <= LEAST_SHARE_OF_BEST || !selection.isWorth(scores[index])) break;
    if (chosen.includes(documentOf[index])) take(index);
  }

  const shown = selection.show();
  const found = chosen.flatMap((index) => {
    const [main, outside] = [shown[2 * index]?.body, shown[2 * index + 1]?.body];
    const body = [main, outside].filter(Boolean).join(RULE);
    return body === "" ? [] : { index, score: byDocument[index], body, hasOutside: Boolean(outside) };
  });
  return { found, verdict };
}

/** As a share of the best. 0 for a document with no word of any wording. */
function scoreDocuments(request: AcrossRequest, ranking: Ranking, documentOf: Int32Array): Float64Array {
  const { documents, query, also = [] } = request;
  const { corpus, hits, wordings } = ranking;
  const scale = scaleOf(
    documentOf,
    Int32Array.from(corpus.pieces, ({ start, end }) => end - start),
  );
  const wholes = wordings.map(({ weights }) => hits.scores(weights, scale));
  const titles = rankTexts(
    documents.map(({ title }) => title ?? ""),
    [query, ...also],
  );
  const bestPieces = new Float64Array(documents.length);
  for (const word of wordings.flatMap(({ words }) => words)) {
    for (const index of hits.textsWith(word)) {
      const document = documentOf[index];
      bestPieces[document] = Math.max(bestPieces[document], ranking.scores[index], Number.MIN_VALUE);
    }
  }
  return asShares(
    bestPieces.map((best, document) => {
      const whole = wholes.reduce((sum, scores) => sum + (scores[document] ?? 0), 0) / wholes.length;
      return best > 0 ? whole + BEST_PIECE * best + TITLE * titles[document] : 0;
    }),
  );
}
