// A link that opens a page at a quote. A browser looks for the words that it shows, which are not our Markdown.
import { Lexer, type Token } from "marked";
import { isRoute } from "../core/url.js";
import { entriesOf, type IndexedText, lineEnd, pastItemLetters } from "../document/text-index.js";
import type { Written } from "../document/writer.js";

export interface LinkedPage extends Written {
  url: string;
  contentType: string;
}

/** Stands where we cannot tell what a browser shows, such as a formula. The word that touches it is in doubt too. */
const UNSURE = "\0";
const REACH_CHARS = 1000;
const WHOLE_QUOTE_WORDS = 12;
const TERM_WORDS = 5;
const LINE_MARKER = /^(?:[ >]*(?:#{1,6}|[-*+:]|\d+\.|\[\^[^\]]+\]:) +|[ >]+)+/;
/** What we write for a reference mark, math, or raised or lowered text; and quotation marks, which a style may add. */
const OUR_NOTATION =
  /\[\^[^\s\]]+\]|\$\$?[^\s$\d][^$]*\$\$?|(?<=\S)[\^_](?:\{[^}]*\}|\d+|\p{L}(?![\p{L}\p{N}]))|[“”]/gu;

/** `start` and `end` are the quote's offsets in the page's text. */
export function linkToQuote(source: LinkedPage, start: number, end: number): string {
  const { url, contentType, text, anchors } = source;
  const [address = "", ...fragments] = url.split("#");
  const route = fragments.join("#");
  const isInnerFile = route !== "" && !isRoute(route);
  const page = anchors.findLast(([name, offset]) => name.startsWith("page=") && offset <= start);
  if (page) return `${isInnerFile ? url : address}#${page[0]}`;
  const isMarkup = /html|markdown|^$/.test(contentType);
  // A browser downloads any other file, and has nothing to highlight.
  if (isInnerFile || (!isMarkup && !/^text\/plain|json/.test(contentType))) return url;

  const runs = shownLines(source, start, end, isMarkup).flatMap(sureRuns);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return url;
  const isWhole = runs.length === 1 && first.length <= WHOLE_QUOTE_WORDS;
  const room = runs.length === 1 ? first.length - TERM_WORDS : first.length;
  const terms = isWhole ? [first] : [opening(first.slice(0, room), text.slice(0, start)), last.slice(-TERM_WORDS)];
  return `${address}#${route}:~:text=${terms.map(encode).join(",")}`;
}

/** A browser starts at the first place with these words, so there must be none before the quote. */
function opening(words: string[], before: string): string[] {
  const earlier = before.slice(-1_000_000).toLowerCase();
  let length = TERM_WORDS;
  while (length < words.length && earlier.includes(words.slice(0, length).join(" ").toLowerCase())) length *= 2;
  return words.slice(0, length);
}

function encode(words: string[]): string {
  return encodeURIComponent(words.join(" ").toWellFormed()).replace(
    /[-()]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function sureRuns(line: string): string[][] {
  return line
    .replace(/(?:(?<![\p{L}\p{N}])[\p{L}\p{N}]+)?\0+[\p{L}\p{N}]*/gu, "\n")
    .split("\n")
    .filter((run) => /[\p{L}\p{N}]/u.test(run))
    .map((run) => run.trim().split(/\s+/));
}

/** What a browser shows of each line of the quote, widened to whole words, since it matches no less. */
function shownLines({ text, index }: IndexedText, start: number, end: number, isMarkup: boolean): string[] {
  let kind = "paragraph";
  let blockStart = 0;
  const lines: string[] = [];
  const blocks = entriesOf(index);
  let block = blocks.next().value;
  for (let from = text.lastIndexOf("\n", start) + 1; from < end; from = lineEnd(text, from) + 1) {
    for (; block && block.start <= from; block = blocks.next().value) ({ kind, start: blockStart } = block);
    const wordsStart = kind === "item" && blockStart === from ? pastItemLetters(text, from) : from;
    const lineStart = Math.max(wordsStart, start - REACH_CHARS);
    const line = text.slice(lineStart, Math.min(lineEnd(text, from), end + REACH_CHARS));
    if (isMarkup && /^[\s>|:-]*$|^[ >]*(?:```|~~~)/.test(line)) continue;
    const shown =
      isMarkup && kind !== "code" && kind !== "verbatim"
        ? unmark(line, kind === "table" || kind === "rows")
        : line.split("");
    const [before, inside] = [start - lineStart, end - lineStart].map((at) => shown.slice(0, Math.max(0, at)).join(""));
    lines.push(wholeWords(shown.join(""), before?.length ?? 0, inside?.length ?? 0));
  }
  return lines;
}

function wholeWords(line: string, start: number, end: number): string {
  const words = new Intl.Segmenter("und", { granularity: "word" }).segment(line);
  const [first, last] = [words.containing(start), words.containing(end - 1)];
  if (!first || !last) return "";
  const [from, to] = [first.index, last.index + last.segment.length];
  return line.slice(line[from - 1] === UNSURE ? from - 1 : from, line[to] === UNSURE ? to + 1 : to);
}

/** For each character of a line of Markdown, what a browser shows in its place. */
function unmark(line: string, isRow: boolean): string[] {
  const shown = new Array<string>(line.length).fill("");
  const show = (at: number, text: string): void => void shown.splice(at, text.length, ...text.split(""));
  const visit = (tokens: Token[], from: number): void => {
    let at = from;
    for (const token of tokens) {
      const { type, raw } = token;
      const inner = "tokens" in token && type !== "image" ? token.tokens : undefined;
      if (inner?.[0]) visit(inner, at + raw.indexOf(inner[0].raw));
      else if (type === "codespan") show(at + raw.indexOf(token.text), token.text);
      else if (type === "escape") show(at + 1, raw.slice(1));
      else if (type === "image") show(at, UNSURE);
      else
        show(
          at,
          raw.replace(OUR_NOTATION, (found) => UNSURE.repeat(found.length)),
        );
      at += raw.length;
    }
  };
  const marker = LINE_MARKER.exec(line)?.[0].length ?? 0;
  visit(Lexer.lexInline(line.slice(marker)), marker);
  return isRow ? shown.map((sign, at) => (sign === "|" && line[at - 1] !== "\\" ? "\n" : sign)) : shown;
}
