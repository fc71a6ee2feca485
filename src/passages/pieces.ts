import { softCut } from "./paging.js";
import { blocksOf, lineEnd, type TextBlock } from "./structure.js";

/** The smallest thing that a query can return: a sentence or two, a heading, a table row or a code block. */
export interface Piece {
  /** `frame` is a table's header, or a fence of a code block that is too long to come whole. */
  kind: "prose" | "heading" | "row" | "code" | "code-part" | "frame";
  start: number;
  end: number;
  /** The paragraph that it is ranked with. */
  group: number;
  /** The pieces that must come with it: its heading, and its table's header or its code's fences. */
  heading: number;
  frames: number[] | undefined;
}

const SHORTEST_PIECE = 60;
const LONGEST_PIECE = 400;
const LONGEST_GROUP = 1600;
const SENTENCE_END = /[.!?;؟।][)"”’']? (?=[^a-z])|[。！？；]|\n/g;

/** Splits a text into pieces, in order, none of them too long for `budget`. */
export function piecesOf(text: string, budget: number): Piece[] {
  const pieces: Piece[] = [];
  const headings: { index: number; level: number }[] = [];
  const longest = Math.min(LONGEST_PIECE, Math.floor(budget * 0.6));
  let group = -1;
  let groupStart = 0;
  /** The next sentence end, which may lie beyond the current block; kept so that no text is searched twice. */
  let sentenceEnd = -1;

  const add = (kind: Piece["kind"], start: number, end: number, frames?: number[]): number => {
    if (
      kind !== "prose" ||
      pieces.at(-1)?.kind !== "prose" ||
      start === groupStart ||
      end - groupStart > LONGEST_GROUP
    ) {
      group += 1;
      groupStart = start;
    }
    return pieces.push({ kind, start, end, group, heading: headings.at(-1)?.index ?? -1, frames }) - 1;
  };

  const addCut = (kind: Piece["kind"], from: number, end: number, most: number, frames?: number[]): void => {
    for (let start = from; start < end; ) {
      const cut = end - start <= most ? end : softCut(text, start + Math.ceil(most / 2), start + most);
      add(kind, start, cut, frames);
      start = cut;
    }
  };

  const addProse = ({ start: blockStart, end }: TextBlock): void => {
    groupStart = blockStart;
    for (let start = blockStart; start < end; ) {
      if (sentenceEnd <= start + SHORTEST_PIECE) {
        SENTENCE_END.lastIndex = start + SHORTEST_PIECE;
        sentenceEnd = SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : Infinity;
      }
      const cut = sentenceEnd > end - SHORTEST_PIECE / 3 ? end : sentenceEnd;
      addCut("prose", start, cut, longest);
      start = cut;
    }
  };

  const addTable = ({ start, end }: TextBlock): void => {
    const firstEnd = lineEnd(text, start);
    const secondEnd = lineEnd(text, firstEnd + 1);
    const hasHeader =
      secondEnd < end && firstEnd - start < budget / 2 && /^[\s>|:-]+$/.test(text.slice(firstEnd + 1, secondEnd));
    // The dashes under a wide header give way before its names do.
    const headerEnd = secondEnd - start < budget / 2 ? secondEnd : firstEnd;
    const frames = hasHeader ? [add("frame", start, headerEnd)] : undefined;
    const room = Math.floor((budget - (hasHeader ? headerEnd - start : 0)) * 0.8);
    for (let row = hasHeader ? secondEnd + 1 : start; row < end; row = lineEnd(text, row) + 1)
      addCut("row", row, lineEnd(text, row), room, frames);
  };

  const addCode = ({ start, end }: TextBlock): void => {
    const [bodyStart, bodyEnd] = [lineEnd(text, start) + 1, text.lastIndexOf("\n", end - 1) + 1];
    if (end - start <= budget - 10) add("code", start, end);
    else if (
      bodyEnd <= bodyStart ||
      !/```|~~~/.test(text.slice(bodyEnd, end)) ||
      bodyStart - start + end - bodyEnd > budget / 4
    )
      addCut("code-part", start, end, longest);
    else {
      const frames = [add("frame", start, bodyStart)];
      addCut("code-part", bodyStart, bodyEnd, longest, frames);
      frames.push(add("frame", bodyEnd, end));
    }
  };

  for (const block of blocksOf(text)) {
    if (block.kind === "table") addTable(block);
    else if (block.kind === "code") addCode(block);
    else if (block.kind === "prose" || block.end - block.start > longest) addProse(block);
    else {
      while ((headings.at(-1)?.level ?? 0) >= block.level) headings.pop();
      headings.push({ index: add("heading", block.start, block.end), level: block.level });
    }
  }
  return pieces;
}
