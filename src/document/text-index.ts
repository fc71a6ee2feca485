// Where a text's blocks and struck words are. It is made as the text is written, and stored with it.

/** A kind's place in this list is its stored number, so new ones go last. */
const KINDS = [
  "paragraph",
  "heading",
  /** The line that says which page starts here. */
  "page",
  /** The first block of a list item, and of a definition. */
  "item",
  "definition",
  /** A term, or a line all in bold. */
  "label",
  /** Its first two lines are its header and the rule under that. */
  "table",
  /** A table's rows with no header. */
  "rows",
  /** Its first and last lines are fences. */
  "code",
  "verbatim",
  "json",
] as const;
const ROOM_FOR_KINDS = 32;

export type EntryKind = (typeof KINDS)[number];

/** Offsets in a text, of which `end` is the first that is not part of it. */
export interface Range {
  start: number;
  end: number;
}

/** Whole lines, without the blank ones around them. */
export interface IndexEntry extends Range {
  kind: EntryKind;
  /** A heading's level, or a page's number. */
  level: number;
}

/** Lists of numbers, since a text may have a million blocks and goes between threads. */
export interface TextIndex {
  /** For each entry: its kind and level, how far it starts after the last one's end, and its length. */
  blocks: number[];
  /** The start and end of each struck stretch, its marks included. */
  struck: number[];
}

export interface IndexedText {
  text: string;
  index: TextIndex;
}

export const NO_TEXT: IndexedText = { text: "", index: { blocks: [], struck: [] } };

/** Takes entries and struck stretches in the text's order. */
export class IndexBuilder {
  readonly index: TextIndex = { blocks: [], struck: [] };
  #end = 0;

  add(kind: EntryKind, start: number, end: number, level = 0): void {
    this.index.blocks.push(KINDS.indexOf(kind) + ROOM_FOR_KINDS * level, start - this.#end, end - start);
    this.#end = end;
  }

  strike(start: number, end: number): void {
    this.index.struck.push(start, end);
  }
}

export function* entriesOf({ blocks }: TextIndex): Generator<IndexEntry> {
  for (let at = 0, end = 0; at < blocks.length; at += 3) {
    const start = end + blocks[at + 1];
    end = start + blocks[at + 2];
    const kind = KINDS[blocks[at] % ROOM_FOR_KINDS] ?? "paragraph";
    yield { kind, start, end, level: Math.floor(blocks[at] / ROOM_FOR_KINDS) };
  }
}

export const entryCount = ({ blocks }: TextIndex): number => blocks.length / 3;

/** Whether something read from a store is an index that a text of this length could have. */
export function isIndexFor(value: unknown, length: number): value is TextIndex {
  const { blocks, struck } = Object(value);
  const isOffsets = (list: unknown): list is number[] =>
    Array.isArray(list) && list.every((number) => Number.isInteger(number) && number >= 0);
  return (
    isOffsets(blocks) &&
    isOffsets(struck) &&
    blocks.length % 3 === 0 &&
    blocks.reduce((sum, number, at) => (at % 3 === 0 ? sum : sum + number), 0) <= length
  );
}

export const TEXT_GAP = "\n\n";

/** One text after another, with `TEXT_GAP` between those that are not empty. Each may be taken `from` a block's start. */
export function joinTexts(parts: readonly (IndexedText & { from?: number })[]): IndexedText {
  const builder = new IndexBuilder();
  let text = "";
  for (const { text: own, index, from = 0 } of parts) {
    if (own.length <= from) continue;
    if (text !== "") text += TEXT_GAP;
    const shift = text.length - from;
    for (const { kind, start, end, level } of entriesOf(index))
      if (start >= from) builder.add(kind, start + shift, end + shift, level);
    for (const { start, end } of struckWithin(index, from, own.length)) builder.strike(start + shift, end + shift);
    text += own.slice(from);
  }
  return { text, index: builder.index };
}

/** The struck stretches that a range touches, whole. */
export function struckWithin({ struck }: TextIndex, start: number, end: number): Range[] {
  let [low, high] = [0, struck.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (struck[2 * middle + 1] <= start) low = middle + 1;
    else high = middle;
  }
  const ranges: Range[] = [];
  for (let at = 2 * low; at < struck.length && struck[at] < end; at += 2)
    ranges.push({ start: struck[at], end: struck[at + 1] });
  return ranges;
}

export function lineEnd(text: string, from: number): number {
  const newline = text.indexOf("\n", from);
  return newline < 0 ? text.length : newline;
}

const LETTERED = /[ >]*(?:([a-z])\1*|[ivxlcdm]+)\. /iy;

/** Past a label such as `b.` or `IV.`, in an item that starts at `start`. Anywhere else it could be an initial. */
export function pastItemLetters(text: string, start: number): number {
  LETTERED.lastIndex = start;
  return LETTERED.test(text) ? LETTERED.lastIndex : start;
}
