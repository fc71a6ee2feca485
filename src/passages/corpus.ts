import type { IndexedText } from "../document/text-index.js";
import { type Scale, scaleOf } from "./hits.js";
import type { IsWanted, Piece } from "./piece-list.js";
import { piecesOf } from "./pieces.js";
import { pointersIn } from "./pointers.js";
import { TermList, type Terms } from "./terms.js";

/** A region ends at the first paragraph past this share of the budget, or at a title well before that. */
const REGION_SHARE = 0.45;
const EARLIEST_TITLE = 0.4;
const LONGEST_REGION = 4000;

const POINTER_WORTH = 0.4;
const OUTSIDE_WORTH = 0.6;
/** A text says what it is about at its start. */
const OPENING_BONUS = 0.3;
const OPENING_CHARS = 2000;

/** What all queries on some texts have in common. It holds none of their words. */
export interface Corpus {
  /** Numbered through all the texts. */
  pieces: Piece[];
  terms: Terms;
  sentences: Scale;
  paragraphs: Scale;
  /** A section or a page, or as much of one as is worth returning at once. */
  regions: Scale;
  /** Headings, labels, terms and captions alone. */
  titles: Scale;
  textOf: Int32Array;
  /** By piece: what its score is multiplied by. 0 for one that only comes with others. */
  worth: Float32Array;
}

/** `texts` has two for each document: its main content, and what is outside that. */
export function corpusOf(texts: readonly IndexedText[], budget: number, wanted: readonly IsWanted[] = []): Corpus {
  const byText = texts.map((source, number) => piecesOf(source, budget, wanted[number]));
  const pieces = ([] as Piece[]).concat(...byText);
  const textOf = new Int32Array(pieces.length);
  const worth = new Float32Array(pieces.length);
  const terms = new TermList(wanted.length > 0 ? undefined : texts.reduce((sum, { text }) => sum + text.length, 0));
  let first = 0;
  for (const [number, own] of byText.entries()) {
    const { text } = texts[number];
    const isOutside = number % 2 === 1;
    textOf.fill(number, first);
    addTerms(terms, text, own, first);
    setWorth(worth, own, pointersIn(text, own, isOutside), isOutside);
    first += own.length;
  }
  return {
    pieces,
    terms: { hashes: terms.hashes, termStarts: terms.termStarts },
    textOf,
    worth,
    ...scalesOf(pieces, textOf, budget),
  };
}

/** Numbers one text's pieces from `first` on, as their terms are. */
function addTerms(terms: TermList, text: string, pieces: readonly Piece[], first: number): void {
  for (let at = 0; at < pieces.length; at++) {
    const { start, end, path } = pieces[at];
    pieces[at].index = first + at;
    if (path) terms.add(`${path} ${text.slice(start, end)}`);
    else terms.add(text, start, end);
  }
}

function setWorth(worth: Float32Array, pieces: readonly Piece[], pointers: Set<Piece>, isOutside: boolean): void {
  for (let at = 0; at < pieces.length; at++) {
    const { kind, start, owner, index } = pieces[at];
    const place = isOutside ? OUTSIDE_WORTH : 1 + (OPENING_BONUS * OPENING_CHARS) / (OPENING_CHARS + start);
    worth[index] = kind === "frame" || kind === "page" ? 0 : place * (pointers.has(pieces[at]) ? POINTER_WORTH : 1);
    if (owner?.kind === "title") worth[owner.index] = 0;
  }
}

function scalesOf(
  pieces: readonly Piece[],
  textOf: Int32Array,
  budget: number,
): Pick<Corpus, "sentences" | "paragraphs" | "regions" | "titles"> {
  const longest = Math.min(LONGEST_REGION, budget * REGION_SHARE);
  const column = (): Int32Array => new Int32Array(pieces.length);
  const lengths = column();
  const units = { sentences: column(), paragraphs: column(), regions: column(), titles: column().fill(-1) };
  for (let index = 0, paragraph = -1, region = -1, title = 0, regionLength = 0; index < pieces.length; index++) {
    const { kind, isFirst, start, end, owner } = pieces[index];
    const opensText = index === 0 || textOf[index] !== textOf[index - 1];
    const before = index > 0 ? pieces[index - 1] : undefined;
    const isFull = regionLength > (kind === "title" ? longest * EARLIEST_TITLE : longest);
    if (opensText || isFirst) paragraph += 1;
    if (opensText || kind === "page" || (isFirst && isFull && before?.kind !== "title")) {
      region += 1;
      regionLength = 0;
    }
    regionLength += end - start;
    lengths[index] = end - start;
    units.sentences[index] = index;
    units.paragraphs[index] = paragraph;
    units.regions[index] = region;
    // A caption is known by the frame that follows it.
    if (kind === "frame" && before && owner === before && before.kind !== "title") units.titles[index - 1] = title++;
    else if (kind === "title") units.titles[index] = title++;
  }
  return {
    sentences: scaleOf(units.sentences, lengths),
    paragraphs: scaleOf(units.paragraphs, lengths),
    regions: scaleOf(units.regions, lengths),
    titles: scaleOf(units.titles, lengths),
  };
}
