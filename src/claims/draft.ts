// A draft in Markdown, as its sentences and the pages that each one cites.
import { Lexer, type Token, type Tokens } from "marked";
import { oneLine } from "../core/text.js";
import { sentencesIn } from "../passages/sentences.js";
import { claimedAmounts } from "./amounts.js";
import {
  type Citation,
  type CitedSentence,
  citationMark,
  citedSentence,
  isOnlyCitations,
  isSentence,
  MARKS,
} from "./citations.js";
import { type DecimalHabit, decimalHabitOf, type StatedFigure } from "./figures.js";
import { SourceList } from "./source-list.js";

export interface CitingDraft {
  sentences: CitedSentence[];
  /** The sentences that have a figure and cite no page. */
  unsourced: string[];
  decimalSign: DecimalHabit;
  /** The marks, such as [4], that no source is given for. */
  undefinedMarks: string[];
}

const SOURCES_HEADING =
  /^\W*(?:sources?|references|bibliography|works cited|citations|footnotes|notes|further reading|links|quellen)\W*$/i;
/** A citation that follows a sentence's full stop is the sentence's own. */
const AFTER_STOP = new RegExp(
  String.raw`([.!?。！？]["”’)]?)((?:[ ,;]{0,2}[([]?${MARKS.source}(?:[ ,;]{0,2}${MARKS.source})*[)\]]?)+)(?=\s+[^\p{Ll}\s]|\s*$|(?<=[。！？].{1,20}))`,
  "gu",
);
const HTML_LINK = /<a\s[^<>]{0,300}?href=["']([^"'<>]+)["'][^<>]{0,300}>([^<>]{0,500})<\/a>/gi;
/** The parser would follow it until its stack ran out. */
const DEEP_NESTING = /^(?: {0,3}(?:>|[-*+] |\d{1,9}[.)] )){20,}/gm;
const QUOTATION = /["“][^"“”]{1,1500}["”]/g;

export function readDraft(markdown: string): CitingDraft {
  const unified = markdown
    .replace(/\r\n?/g, "\n")
    .replace(/[\ue000-\ue002\ufeff]/g, "")
    .replace(DEEP_NESTING, "> ")
    .replace(HTML_LINK, "[$2](<$1>)")
    .replace(/<sup>([\d, ]{1,40})<\/sup>/gi, "[$1]");
  const sources = new SourceList(unified);
  const reader = new DraftReader(sources);
  reader.addBlocks(new Lexer({ gfm: true }).lex(sources.rest));
  const sentences = [...reader.sentences, ...sources.uncited()];
  const decimalSign = decimalHabitOf(sentences.map(({ words }) => words).join("\n"));
  return {
    sentences: sentences.filter(({ parts }) => parts.length > 0).map(withCells),
    unsourced: sentences.flatMap(({ text, words, parts }) => (parts.length === 0 && hasFigure(words) ? text : [])),
    decimalSign,
    undefinedMarks: [...sources.undefinedMarks],
  };
}

/** A row's figures may all be on the page, and in the wrong columns. */
function withCells({ cells = [], ...sentence }: CitedSentence): CitedSentence {
  const [whole, ...others] = sentence.parts.filter(({ words }) => words !== "");
  const own =
    whole && others.length === 0 ? cells.map((words) => ({ words, urls: whole.urls, eachMustHold: false })) : [];
  return { ...sentence, parts: [...sentence.parts, ...own] };
}

/** "Two things follow" needs no source. */
function hasFigure(words: string): boolean {
  const { figures, dates } = claimedAmounts(words.replace(/`[^`]*`/g, ""));
  const counts = ({ digits, readings: [{ value, units }] }: StatedFigure): boolean =>
    digits !== "" || value > 10 || units.length > 0;
  return dates.length > 0 || figures.some(counts);
}

class DraftReader {
  readonly sentences: CitedSentence[] = [];
  readonly #sources: SourceList;
  readonly #citations: Citation[] = [];
  /** Where the latest block's sentences start, which a line of only "Source: …" after it is for. */
  #blockStart = 0;
  /** The pages of a line that ends with a colon, which the block after it is from. */
  #leadIn: string[] = [];
  #isInSources = false;

  constructor(sources: SourceList) {
    this.#sources = sources;
  }

  addBlocks(tokens: readonly Token[], isNested = false): void {
    for (const token of tokens) {
      if (/^(?:space|code|def|hr)$/.test(token.type)) continue;
      const [start, leadIn] = [this.sentences.length, this.#leadIn];
      this.#leadIn = [];
      if (token.type === "list") for (const item of token.items) this.addBlocks(item.tokens, true);
      else if (token.type === "table") this.#addTable(token as Tokens.Table);
      else if (token.type === "blockquote") this.#addQuotation(this.#flatten(token.tokens ?? []), isNested);
      else {
        const line = this.#flatten(token.type === "html" ? Lexer.lexInline(token.raw) : [token]);
        const opensSources = SOURCES_HEADING.test(line);
        if (token.type === "heading" || opensSources) this.#isInSources = opensSources;
        // A heading's figures are mostly its number, or are said again below it.
        if (token.type !== "heading" || line.search(MARKS) >= 0) this.#addProse(line, start);
        if (token.type === "heading") this.#blockStart = this.sentences.length;
      }
      if (/^(?:list|table|blockquote)$/.test(token.type)) this.#lend(leadIn, start);
      if (this.sentences.length > start) this.#blockStart = start;
    }
  }

  #addProse(line: string, paragraphStart: number): void {
    const moved = line.replace(AFTER_STOP, (found, stop: string, marks: string) => {
      const cited = this.#citationsIn(marks);
      const isTrailing = /^\s*[([]/.test(marks) || (line.endsWith(found) && !cited.some(isSentence));
      if (!isTrailing && !cited.every(({ isAside }) => isAside)) return found;
      for (const citation of cited) citation.isAside = true;
      return ` ${marks.trim()}${stop}`;
    });
    // A quotation of several sentences is one thing to look for.
    const unbroken = moved.replace(QUOTATION, (quoted) => quoted.replace(/[.!?。！？](?!["”]$)/g, "_"));
    for (const { start, end } of sentencesIn(unbroken)) {
      const words = moved.slice(start, end).trim();
      const urls = this.#citationsIn(words).flatMap(({ urls }) => urls);
      const from = this.sentences.length > paragraphStart ? paragraphStart : this.#blockStart;
      const isLent =
        !this.#isInSources && !words.endsWith(":") && isOnlyCitations(words, this.#citations) && this.#lend(urls, from);
      if (!isLent) this.#add(words);
      this.#leadIn = words.endsWith(":") ? urls : [];
    }
  }

  /** Gives some pages to the sentences from a place on that cite none. False if there is none such. */
  #lend(urls: readonly string[], from: number): boolean {
    const bare = this.sentences.slice(from).filter(({ parts }) => parts.length === 0);
    if (urls.length === 0) return false;
    for (const sentence of bare)
      sentence.parts = [{ words: sentence.words, urls: [...new Set(urls)], eachMustHold: true }];
    return bare.length > 0;
  }

  #addTable({ header, rows }: Tokens.Table): void {
    const start = this.sentences.length;
    const names = header.map(({ tokens }) => this.#flatten(tokens));
    // A column's name helps to find the place. Only its year is something that the page must say.
    const columns = names.map((name) =>
      (
        name
          .replace(/\b[FC]Y ?(?:20)?(?=\d\d\b)/g, "20")
          .toLowerCase()
          .match(/\b(?:19|20)\d\d\b|\p{L}{3,}/gu) ?? []
      ).join(" "),
    );
    for (const row of rows) {
      const cells = row.map(({ tokens }, column) => {
        const [cell, ofColumn] = [this.#flatten(tokens), names[column]?.match(MARKS) ?? []];
        for (const citation of this.#citationsIn(cell))
          citation.isAside ||=
            column > 0 && isOnlyCitations(cell, this.#citations) && !/\d/.test(citation.label.replace(/\b\d{4}\b/, ""));
        for (const citation of this.#citationsIn(ofColumn.join(""))) citation.isAside = true;
        return cell.search(MARKS) < 0 && column > 0 ? `${cell} ${ofColumn.join("")}`.trim() : cell;
      });
      const sentence = this.#add(cells.join(" | "));
      const [label, ...values] = cells.map((cell) => citedSentence(cell, this.#citations).words);
      if (sentence && !this.#isInSources)
        sentence.cells = values.flatMap((value, at) =>
          hasFigure(value) ? `${label} | ${columns[at + 1]} | ${value}` : [],
        );
    }
    this.#lend(
      this.#citationsIn(names[0] ?? "").flatMap(({ urls }) => urls),
      start,
    );
  }

  #addQuotation(line: string, isNested: boolean): void {
    const [quoted] = line.split(new RegExp(String.raw`\s[—–]\s?(?=[^—–]{0,120}$)|\s*[([]?${MARKS.source}`));
    const isMarked = /^["“]|^\W*(?:note|warning|tip|important)\b/i.test(line) || quoted.trim() === "";
    const before = this.sentences.at(-1);
    const start = this.sentences.length;
    for (const citation of this.#citationsIn(line)) citation.isAside = true;
    this.#add(isMarked ? line : `“${quoted.replace(/[“”"]/g, "'")}”${line.slice(quoted.length)}`);
    if (isNested && before)
      this.#lend(
        before.parts.flatMap(({ urls }) => urls),
        start,
      );
  }

  #add(words: string): CitedSentence | undefined {
    if (!/[\p{L}\p{N}]/u.test(words)) return undefined;
    const sentence = citedSentence(words, this.#citations);
    if (!this.#isInSources) this.sentences.push(sentence);
    // A list of sources asserts nothing, but its links may be dead.
    else if (sentence.parts.length > 0)
      this.sentences.push({ ...sentence, parts: sentence.parts.map((part) => ({ ...part, words: "" })) });
    return sentence;
  }

  #citationsIn(words: string): Citation[] {
    return [...words.matchAll(MARKS)].map(([mark]) => this.#citations[Number(mark.slice(1, -1))]);
  }

  #cite(citation: Citation): string {
    return citationMark(this.#citations.push(citation) - 1);
  }

  /** Plain words, with a mark for each citation. */
  #flatten(tokens: readonly Token[]): string {
    const plain = (list: readonly Token[]): string => list.map(wordsOf).join("");
    const wordsOf = (token: Token): string => {
      const inner = "tokens" in token ? token.tokens : undefined;
      if (token.type === "link" && /^(?:https?:|www\.)/i.test(token.href))
        return this.#link(token as Tokens.Link, plain(inner ?? []));
      if (token.type === "image" || (token.type === "del" && token.raw.startsWith("~~"))) return "";
      if (token.type === "html") return /^<\/?su[bp]>/.test(token.raw) ? "" : " ";
      if (token.type === "codespan") return `\`${token.text}\``;
      if (token.type === "del") return token.raw;
      if (token.type === "list") return token.items.map((item: Tokens.ListItem) => `${plain(item.tokens)} `).join("");
      if (inner) return plain(inner) + (token.type === "paragraph" ? " " : "");
      return token.type === "escape" || token.type === "text" ? token.text : " ";
    };
    const marked = this.#sources.replaceMarks(plain(tokens), (urls, label) =>
      this.#cite({ urls, label, isAside: true }),
    );
    return oneLine(
      marked
        .replace(/&nbsp;/g, " ")
        .replace(/&quot;/g, '"')
        .replace(/&amp;/g, "&"),
    );
  }

  #link({ href, raw }: Tokens.Link, label: string): string {
    const isBare = !raw.startsWith("[");
    // An address that was found in the text may have run on into what follows it.
    const [url, after = ""] = isBare ? href.split(/(?=[\]。，、）”]|\[\^?\d)(.*)/s) : [href];
    const isAside =
      isBare || /^\W*(?:\d{1,3}|sources?|src|link|ref|via|https?:\S+|[\w.-]+\.[a-z]{2,}\S*)?\W*$/i.test(label);
    this.#sources.markCited(url);
    return this.#cite({ urls: [url], label: isBare ? "" : label, isAside }) + after;
  }
}
