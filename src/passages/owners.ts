import type { Piece } from "./piece-list.js";

interface Open {
  piece: Piece;
  /** A heading's level or a label's rank. */
  rank: number;
  /** A line that is indented less than this ends it. */
  indent: number;
  /** It introduces a list, whose items need not be indented. */
  isLeadIn?: boolean;
}

/** What only indentation ends. */
const NESTED = 100;
const DEEPEST = 16;

/** The headings, labels, terms and list items that are open at a place in a text, from the outermost in. */
export class OpenOwners {
  readonly #open: Open[] = [];

  get innermost(): Piece | undefined {
    return this.#open.at(-1)?.piece;
  }

  /** Ends whatever a line with this indent is not part of. */
  reach(indent: number, isListItem = false): void {
    for (let last = this.#open.at(-1); last; last = this.#open.at(-1)) {
      if (indent >= last.indent || (last.isLeadIn && isListItem && indent === last.indent - 1)) return;
      this.#open.pop();
    }
  }

  /** Ends what a new title replaces. An indented one stays within the term or item that holds it. */
  endRank(rank: number, indent = 0): void {
    for (let last = this.#open.at(-1); last && last.rank >= rank; last = this.#open.at(-1)) {
      if (last.rank === NESTED && indent >= last.indent) return;
      this.#open.pop();
    }
  }

  openTitle(piece: Piece, rank: number, indent = 0): void {
    this.#open.push({ piece, rank, indent });
  }

  /** Opens a line that owns the lines indented under it. */
  openParent(piece: Piece, indent: number, isLeadIn = false): void {
    if (this.#open.length < DEEPEST) this.#open.push({ piece, rank: NESTED, indent: indent + 1, isLeadIn });
  }
}
