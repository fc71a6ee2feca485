import { OpenOwners } from "./owners.js";
import { softCut } from "./paging.js";
import { isInCode } from "./sentences.js";

/** The smallest thing that a query can return: a sentence or two, a heading, a table row or a code block. */
export interface Piece {
  /**
   * A `frame` is a table's header or a long code block's fence, and a `page` is a PDF's page marker. A `bare-row`'s
   * header is too long to go with it.
   */
  kind: "prose" | "title" | "page" | "row" | "bare-row" | "code" | "code-part" | "frame";
  start: number;
  end: number;
  /** It starts a paragraph: the pieces that are ranked together. */
  isFirst: boolean;
  /** What it stands under: a heading, label, term, list item, caption or frame. */
  owner: Piece | undefined;
  page: Piece | undefined;
  /** For a fence, the one that closes it. */
  closer: Piece | undefined;
  /** Where it stands in a JSON text. */
  path: string | undefined;
  /** Its place among the pieces that were kept, or -1. */
  index: number;
}

export type IsWanted = (start: number, end: number) => boolean;

/** The first and the last of the pieces that a stretch became. */
type Ends = [Piece, Piece];

const SHORTEST_PIECE = 60;
const LONGEST_PIECE = 400;
const LONGEST_PARAGRAPH = 1600;
const SENTENCE_END = /[.!?;؟।][)"”’']? +(?=[^a-z ])|[.!?]\n|[。！？；]|\n(?![ \t]{0,40}[a-z])/g;

/** Past the text's end if there is none. */
function sentenceEndFrom(text: string, from: number): number {
  SENTENCE_END.lastIndex = from;
  while (SENTENCE_END.test(text))
    if (!text.startsWith("..", SENTENCE_END.lastIndex - 3) || !isInCode(text, SENTENCE_END.lastIndex - 1))
      return SENTENCE_END.lastIndex;
  return text.length + SHORTEST_PIECE;
}

/** The pieces of one text so far, and what the next one will stand under. Only wanted pieces and their owners are kept. */
export class PieceList {
  readonly owners = new OpenOwners();
  readonly text: string;
  readonly budget: number;
  /** The most characters in a piece of prose. */
  readonly longest: number;
  page: Piece | undefined;
  /** The latest piece, wanted or not. */
  last: Piece | undefined;
  readonly #kept: Piece[] = [];
  readonly #isWanted: IsWanted;
  /** The next sentence end, which may lie beyond the current paragraph; kept so that no text is searched twice. */
  #sentenceEnd = -1;

  constructor(text: string, budget: number, isWanted: IsWanted) {
    this.text = text;
    this.budget = budget;
    this.longest = Math.min(LONGEST_PIECE, Math.floor(budget * 0.6));
    this.#isWanted = isWanted;
  }

  add(kind: Piece["kind"], start: number, end: number, isFirst: boolean, owner: Piece | undefined): Piece {
    const page = kind === "page" ? undefined : this.page;
    const piece: Piece = { kind, start, end, isFirst, owner, page, closer: undefined, path: undefined, index: -1 };
    if (this.#isWanted(start, end)) this.#keep(piece);
    this.last = piece;
    return piece;
  }

  /** Adds a stretch that is not empty, in parts of at most `most` characters. */
  addCut(
    kind: Piece["kind"],
    from: number,
    end: number,
    most: number,
    isFirst: boolean,
    owner: Piece | undefined,
  ): Piece {
    let first: Piece | undefined;
    let start = from;
    do {
      const cut = this.cut(start, end, most);
      const piece = this.add(kind, start, cut, isFirst, owner);
      first ??= piece;
      start = cut;
    } while (start < end);
    return first;
  }

  addSentences(from: number, end: number): Ends {
    let first: Piece | undefined;
    let [start, paragraphStart] = [from, from];
    for (;;) {
      if (this.#sentenceEnd <= start + SHORTEST_PIECE) {
        this.#sentenceEnd = sentenceEndFrom(this.text, start + SHORTEST_PIECE);
      }
      const cut = this.cut(start, this.#sentenceEnd > end - SHORTEST_PIECE / 3 ? end : this.#sentenceEnd, this.longest);
      if (cut - paragraphStart > LONGEST_PARAGRAPH) paragraphStart = start;
      const piece = this.add("prose", start, cut, start === paragraphStart, this.owners.innermost);
      first ??= piece;
      if (cut >= end) return [first, piece];
      start = cut;
    }
  }

  cut(start: number, end: number, most: number): number {
    return end - start <= most ? end : softCut(this.text, start + Math.ceil(most / 2), start + most);
  }

  /** The kept pieces, in the text's order. */
  finish(): Piece[] {
    // A fence's closer is only known once its code has been added.
    for (const { closer } of this.#kept) this.#keep(closer);
    const pieces = this.#kept.sort((a, b) => a.start - b.start);
    for (const [index, piece] of pieces.entries()) piece.index = index;
    return pieces;
  }

  #keep(piece: Piece | undefined): void {
    if (!piece || piece.index >= 0) return;
    this.#keep(piece.page);
    this.#keep(piece.owner);
    piece.index = this.#kept.push(piece) - 1;
  }
}
