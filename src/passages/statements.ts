// A text as the things that it says, one at a time: each sentence, row, heading and line of code, in plain words.
import { oneLine } from "../core/text.js";
import {
  entriesOf,
  type IndexedText,
  lineEnd,
  pastItemLetters,
  type Range,
  struckWithin,
} from "../document/text-index.js";
import { LINK_END } from "./exact.js";
import { softCut } from "./paging.js";
import type { Piece } from "./piece-list.js";
import { piecesOf } from "./pieces.js";
import { runningLines } from "./running-lines.js";
import { sentencesIn } from "./sentences.js";

/** Its range is that of the paragraph or line which it is in. */
export interface Statement extends Range {
  /** A `header` is a table's. A `margin` is a page's running header or footer, given once. */
  kind: "prose" | "title" | "header" | "row" | "code" | "margin";
  /** Without Markdown, but for the bars between cells and the `~~` around struck words. */
  text: string;
  /** The heading, term, list item, caption or table header that it stands under. */
  owner: Statement | undefined;
  page: number | undefined;
}

/** So large that no row or block of code is cut to fit. */
const NO_BUDGET = 1e9;
/** Text with no full stops is cut into parts that can be shown. */
const LONGEST_SENTENCE = 1500;
/** A longer line with no full stop is half a sentence. */
const LONGEST_LABEL = 80;
const LINK = new RegExp(String.raw`(?<!\\)!?\[((?:\\.|[^[\]\n\\]|\[[^[\]\n]{0,200}\]){0,500})${LINK_END}`, "g");
const LINE_MARKER = /^(?:[ \t>]{0,40}(?:#{1,6}|[-*+:•·]|\d{1,4}[.)]|\[\^[^\]]{1,20}\]:) +|[ \t>]+)/gm;
const REFERENCE_MARK = /\[\^[^\s[\]]{1,20}\]|(?<=[.,;!?"”)])(?:\\?\[\d{1,3}\\?\]){1,9}/g;
/** An escape or inline code, whose words are kept, or else emphasis. */
const INLINE_MARK = /\\([^\w\s]|_)|`+([^`\n]*)`+|\*\*|(?<![\p{L}\p{N}*])\*(?=\S)|(?<=\S)\*(?![\p{L}\p{N}])|<br ?\/?>/gu;
const STRIKE_MARK = /~~|<\/?(?:del|s|strike)>/gi;
const TABLE_RULE = /^[\s>|:-]*$/;
const IS_FINISHED = /[.!?:;。！？][)"”’']?$/;

export function statementsOf(source: IndexedText): Statement[] {
  const { text } = source;
  const margins = runningLines(source);
  const entries = [...entriesOf(source.index)];
  const verbatim = entries.filter(({ kind }) => kind === "verbatim" || kind === "json");
  const itemStarts = new Set(entries.flatMap(({ kind, start }) => (kind === "item" ? start : [])));
  const statements: Statement[] = [];
  /** The statement that stands for each piece which owns others. */
  const standsFor = new Map<Piece | undefined, Statement | undefined>();
  let [nextMargin, nextVerbatim, verbatimEnd] = [0, 0, 0];

  for (const run of paragraphsOf(piecesOf(source, NO_BUDGET))) {
    const [first] = run;
    const { start, kind } = first;
    const end = run[run.length - 1].end;
    const owner = standsFor.get(first.owner);
    const page = first.page && Number(/\d+/.exec(text.slice(first.page.start, first.page.end)));
    const added = statements.length;
    const add = (kind: Statement["kind"], words: string, range: Range = { start, end }): void => {
      if (/[\p{L}\p{N}]/u.test(words) || kind === "code") statements.push({ kind, text: words, owner, page, ...range });
    };
    while (margins[nextMargin]?.end <= start) nextMargin += 1;
    while (verbatim[nextVerbatim]?.end <= start) nextVerbatim += 1;
    const block = verbatim[nextVerbatim]?.start <= start ? verbatim[nextVerbatim] : undefined;

    if (kind === "page" || margins[nextMargin]?.start <= start) {
      // A running header that was taken for a heading does not end the section that it interrupts.
      for (const piece of run) standsFor.set(piece, ownerAcross(statements.at(-1)));
      continue;
    }
    if (block || kind === "code" || kind === "code-part") {
      const lines = block?.kind === "json" ? block : { start, end };
      for (const line of linesOf(text, Math.max(lines.start, verbatimEnd), lines.end))
        if (block || !/^[\s>]*(?:```|~~~)/.test(text.slice(line.start, line.end)))
          for (const part of inParts(oneLine(text.slice(line.start, line.end)))) add("code", part, line);
      verbatimEnd = lines.end;
    } else if (kind === "frame") add("header", asRow(plainAt(source, start, lineEnd(text, start))));
    else if (kind === "row" || kind === "bare-row") {
      if (!TABLE_RULE.test(text.slice(start, end))) add("row", asRow(plainAt(source, start, end)));
    } else if (kind === "title") add("title", plainAt(source, start, end, /^\s*#/.test(text.slice(start, end))));
    else {
      const from = itemStarts.has(start) ? pastItemLetters(text, start) : start;
      const sentences = withWholeStrikes(sentencesOf(plainAt(source, from, end)));
      const last = statements.at(-1);
      // A sentence that a page's end or a column's broke in two.
      if (page && last?.kind === "prose" && sentences.length > 0 && isSequel(sentences[0], last, page))
        Object.assign(last, { text: `${last.text} ${sentences.shift()}`, end });
      for (const sentence of sentences) add("prose", sentence);
    }
    // A list item owns by its first sentence, and a line that leads into a list by its last.
    const own = statements.slice(added);
    const leadsIn = own.at(-1)?.text.endsWith(":");
    for (const piece of run) standsFor.set(piece, (leadsIn ? own.at(-1) : own[0]) ?? owner);
  }
  const once = [...new Map(margins.toReversed().map((line) => [line.words, line])).values()].reverse();
  const worded = once.filter(({ words }) => /\p{L}/u.test(words));
  return [
    ...statements,
    ...worded.map(
      ({ words, start, end }): Statement => ({
        kind: "margin",
        text: words,
        start,
        end,
        owner: undefined,
        page: undefined,
      }),
    ),
  ];
}

function ownerAcross(last: Statement | undefined): Statement | undefined {
  let owner = last;
  while (owner && owner.kind !== "title") owner = owner.owner;
  return owner;
}

function isSequel(words: string, last: Statement, page: number): boolean {
  const isUnfinished = !IS_FINISHED.test(last.text);
  if (last.text.length > LONGEST_SENTENCE) return false;
  if (/^\p{Ll}/u.test(words)) return isUnfinished || /\p{Lu}\.$/u.test(last.text);
  return isUnfinished && last.end - last.start > LONGEST_LABEL && (last.page !== page || /^[\d$]/.test(words));
}

/** The pieces of one paragraph together, and any other piece alone. */
function paragraphsOf(pieces: readonly Piece[]): Piece[][] {
  const runs: Piece[][] = [];
  for (const [at, piece] of pieces.entries()) {
    const before = pieces[at - 1];
    const goesOn = before?.end === piece.start && before.kind === piece.kind && before.owner === piece.owner;
    if (goesOn) runs[runs.length - 1].push(piece);
    else runs.push([piece]);
  }
  return runs;
}

function* linesOf(text: string, from: number, to: number): Generator<Range> {
  for (let start = from; start < to; start = lineEnd(text, start) + 1)
    yield { start, end: Math.min(to, lineEnd(text, start)) };
}

function sentencesOf(words: string): string[] {
  return sentencesIn(words).flatMap(({ start, end }) => inParts(words.slice(start, end).trim()));
}

function inParts(words: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < words.length; ) {
    const limit = start + LONGEST_SENTENCE;
    const end = limit >= words.length ? words.length : softCut(words, limit - LONGEST_SENTENCE / 2, limit);
    parts.push(words.slice(start, end).trim());
    start = end;
  }
  return parts;
}

/** Struck words that run through several sentences are marked in each. */
function withWholeStrikes(sentences: readonly string[]): string[] {
  let isOpen = false;
  return sentences.map((sentence) => {
    const opened = isOpen ? `~~${sentence}` : sentence;
    isOpen = opened.split("~~").length % 2 === 0;
    return isOpen ? `${opened}~~` : opened;
  });
}

function plainAt({ text, index }: IndexedText, start: number, end: number, keepsNumber = false): string {
  let [marked, at] = ["", start];
  const current = (to: number): string => text.slice(at, to).replaceAll("~~", "~ ~");
  for (const struck of struckWithin(index, start, end)) {
    const [from, to] = [Math.max(start, struck.start), Math.min(end, struck.end)];
    marked += `${current(from)}~~${text.slice(from, to).replace(STRIKE_MARK, "")}~~`;
    at = to;
  }
  marked += current(end);
  const unmarked = marked.replace(keepsNumber ? /^\s*#+ /gm : LINE_MARKER, "");
  const unlinked = unmarked.includes("](") ? unmarked.replace(LINK, "$1").replace(LINK, "$1") : unmarked;
  return oneLine(
    unlinked
      .replace(REFERENCE_MARK, "")
      .replace(INLINE_MARK, (mark, escaped, code) =>
        escaped === "|" ? mark : (escaped ?? code ?? (mark[0] === "<" ? " " : "")),
      ),
  );
}

/** Each link's words and address. */
export function labelledLinksIn(text: string): (Range & { label: string; address: string })[] {
  return [...text.matchAll(LINK)].map(({ 0: link, 1: label, index: start }) => {
    const [address] = link.slice(link.indexOf("[") + label.length + 3, -1).split(" ");
    return { label, address, start, end: start + link.length };
  });
}

const asRow = (line: string): string => line.replace(/^\|? ?| ?(?<!\\)\|$/g, "");

/** A row's or a header's cells. */
export const cellsOf = ({ text }: Statement): string[] => text.split(/(?<!\\)\|/).map((cell) => cell.trim());

/** What a statement stands under, from the outermost in. */
export function ownersOf({ owner }: Statement): Statement[] {
  return owner ? [...ownersOf(owner), owner] : [];
}
