// A draft's footnotes and numbered sources, and the marks in its text that point to them.
import { Lexer, walkTokens } from "marked";
import { oneLine } from "../core/text.js";
import type { CitedSentence } from "./citations.js";

interface Source {
  text: string;
  urls: string[];
  isCited?: boolean;
}

/** A footnote with the lines indented under it, or a line that opens with its number in brackets. */
const ENTRY =
  /^ {0,3}(?:[-*] )?(?:\[(\^[^\s\]]{1,40})\]:(.*(?:\n+(?: {2,}|\t)\S.*)*)|\\?\[(?:Source |Ref\.? )?(\d{1,3})\\?\](?![([]):?(.*(?:\n +\S.*)?))$/gm;
const NUMBERED_LINE = /^ {0,3}(\d{1,3})[.)] (.*(?:\n +\S.*)?)$/gm;
const DEFINITION = /^ {0,3}\[[^^\]\n][^\]\n]{0,200}\]: +\S+.*$/gm;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const MARK =
  /\[(\^[^\s\]]{1,40})\]|[[【](?:[Ss]ources? |[Rr]ef\.? )?(\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20})(?:, (?:pp?\.|pages?|§) ?[\d.–-]{1,12})?[\]】]|(?<=[.,;!?"”]|\p{L}{3})([⁰¹²³⁴-⁹]{1,3})/gu;
const LONGEST_RANGE = 20;

export class SourceList {
  /** The draft without its list of sources. */
  readonly rest: string;
  readonly undefinedMarks = new Set<string>();
  readonly #sources = new Map<string, Source>();

  constructor(markdown: string) {
    const definitions = (markdown.match(DEFINITION) ?? []).join("\n");
    const take = (label: string, text: string): boolean => {
      const urls = addressesIn(text.includes("]") ? `${oneLine(text)}\n\n${definitions}` : oneLine(text));
      if (urls.length === 0 && !label.startsWith("^")) return false;
      this.#sources.set(label, { text: oneLine(text), urls });
      return true;
    };
    const labelled = new Set([...markdown.matchAll(/(?<!\[\^?\d{1,3})\]\[(\d{1,3})\]/g)].map(([, number]) => number));
    const withoutEntries = markdown.replace(ENTRY, (line, note, noteText, number, text) => {
      const isTaken = take(note ?? number, noteText ?? text);
      // A link written as [words][1] still needs its definition.
      const hasLabel = isTaken && labelled.has(number);
      return hasLabel ? `\n[${number}]: <${this.#sources.get(number)?.urls[0]}>\n` : isTaken ? "" : line;
    });
    // An ordinary numbered list is one of sources if it comes after every mark.
    const marks = [...withoutEntries.matchAll(MARK)].filter(
      ({ 0: mark, 1: note, index }) => !note && !/^[(:]/.test(withoutEntries.charAt(index + mark.length)),
    );
    const lastMark = marks.at(-1)?.index ?? Infinity;
    // Markdown would read [1][2] as one link, labelled 1.
    this.rest = withoutEntries
      .replace(NUMBERED_LINE, (line, number, text, at) =>
        at > lastMark && !this.#sources.has(number) && take(number, text) ? "" : line,
      )
      .replace(/(?<=\[\d{1,3}\])(?=\[\d)/g, " ");
  }

  /** Puts what `cite` gives in place of each mark. */
  replaceMarks(text: string, cite: (urls: string[], mark: string) => string): string {
    return text.replace(MARK, (mark, note?: string, numbers?: string, raised?: string) => {
      const labels = note
        ? [note]
        : numbersIn(numbers ?? [...(raised ?? "")].map((digit) => RAISED.indexOf(digit)).join(""));
      const sources = labels.flatMap((label) => this.#sources.get(label) ?? []);
      if (raised && sources.length === 0) return mark;
      for (const label of labels) if (!this.#sources.has(label)) this.undefinedMarks.add(`[${label}]`);
      for (const source of sources) source.isCited = true;
      return cite(
        sources.flatMap(({ urls }) => urls),
        mark,
      );
    });
  }

  markCited(url: string): void {
    for (const source of this.#sources.values()) source.isCited ||= source.urls.includes(url);
  }

  /** Those that no mark points to. They assert nothing, but their links may be dead. */
  uncited(): CitedSentence[] {
    return [...this.#sources.values()].flatMap(({ text, urls, isCited }) =>
      isCited || urls.length === 0 ? [] : { text, words: "", parts: [{ words: "", urls, eachMustHold: false }] },
    );
  }
}

function numbersIn(list: string): string[] {
  return list.split(/[,;]/).flatMap((part) => {
    const [first, last = first] = part.split(/[–-]/).map(Number);
    return Array.from({ length: Math.min(LONGEST_RANGE, Math.max(1, last - first + 1)) }, (_, at) =>
      String(first + at),
    );
  });
}

function addressesIn(markdown: string): string[] {
  const urls = new Set<string>();
  walkTokens(new Lexer({ gfm: true }).lex(markdown), (token) => {
    if (token.type === "link" && /^https?:/i.test(token.href)) urls.add(token.href);
  });
  return [...urls];
}
