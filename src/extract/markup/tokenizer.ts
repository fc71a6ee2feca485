// Cuts markup into tags, attributes, text and comments, as offsets. It reads a page's bytes where a library's
// tokenizer steps through a string, and the tests hold it to htmlparser2's.
import type { PageText } from "./page-text.js";

/** Each stretch runs from `start` up to `end`. */
export interface Tokens {
  text(start: number, end: number): void;
  /** Text in which `&` means nothing. */
  cdata(start: number, end: number): void;
  comment(start: number, end: number): void;
  tagName(start: number, end: number): void;
  attribute(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void;
  /** Returns where to go on from, which is past `end` if what the element holds is not to be read as markup. */
  tagEnd(end: number, isSelfClosing: boolean): number;
  endTag(start: number, end: number): void;
}

const [SPACE, SLASH, CLOSE, EQUALS, LETTER, QUOTE] = [1, 2, 4, 8, 16, 32];
const ENDS_NAME = SPACE | SLASH | CLOSE;
const KINDS = new Uint8Array(256);
for (const [kind, signs] of [
  [SPACE, " \t\n\f\r"],
  [SLASH, "/"],
  [CLOSE, ">"],
  [EQUALS, "="],
  [QUOTE, "\"'"],
  [LETTER, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"],
] as const) {
  for (const sign of signs) KINDS[sign.charCodeAt(0)] = kind;
}

const COMMENT_END = /--!?>/g;

export function tokenize(source: PageText, isXml: boolean, tokens: Tokens): void {
  new Tokenizer(source, isXml, tokens).run();
}

/** Each of its steps takes the offset to start at, and returns the next. */
class Tokenizer {
  readonly #markup: string;
  readonly #codes: Uint8Array;
  readonly #isXml: boolean;
  readonly #tokens: Tokens;

  constructor({ markup, codes }: PageText, isXml: boolean, tokens: Tokens) {
    this.#markup = markup;
    this.#codes = codes;
    this.#isXml = isXml;
    this.#tokens = tokens;
  }

  run(): void {
    for (let at = 0; at < this.#codes.length; ) at = this.#next(at);
  }

  #next(at: number): number {
    if (this.#codes[at] !== 60) return this.#text(at);
    const kind = this.#kindAt(at + 1);
    if (kind === LETTER) return this.#startTag(at + 1);
    return kind === SLASH && this.#kindAt(at + 2) === LETTER ? this.#endTag(at + 2) : this.#other(at);
  }

  #text(start: number): number {
    const end = this.#find("<", start + 1);
    this.#tokens.text(start, end);
    return end;
  }

  /** One that the text ends in the middle of is dropped. */
  #startTag(start: number): number {
    let at = this.#upTo(ENDS_NAME, start);
    this.#tokens.tagName(start, at);
    for (let isSelfClosing = false; at < this.#codes.length; ) {
      const kind = this.#kindAt(at);
      if (kind === CLOSE) return this.#tokens.tagEnd(at + 1, isSelfClosing);
      isSelfClosing = kind === SLASH || (kind === SPACE && isSelfClosing);
      at = kind & ENDS_NAME ? at + 1 : this.#attribute(at);
    }
    return at;
  }

  #attribute(start: number): number {
    const nameEnd = this.#upTo(ENDS_NAME | EQUALS, start + 1);
    const sign = this.#pastSpace(nameEnd);
    const hasValue = this.#kindAt(sign) === EQUALS;
    const opening = hasValue ? this.#pastSpace(sign + 1) : sign;
    const quotes = hasValue && this.#kindAt(opening) === QUOTE ? 1 : 0;
    // Called for every value, since a branch that is seldom taken has the whole tokenizer compiled again.
    const bareEnd = hasValue ? this.#upTo(quotes ? QUOTE : SPACE | CLOSE, opening) : opening;
    const end = quotes ? this.#find(this.#codes[opening] === 34 ? '"' : "'", opening + 1) : bareEnd;
    this.#tokens.attribute(start, nameEnd, opening + quotes, end);
    return end + quotes;
  }

  #endTag(start: number): number {
    const end = this.#upTo(ENDS_NAME, start);
    if (end < this.#codes.length) this.#tokens.endTag(start, end);
    return this.#upTo(CLOSE, end) + 1;
  }

  /** A comment, a declaration, a name that only XML allows, or a `<` that is only text. */
  #other(at: number): number {
    const markup = this.#markup;
    if (markup.startsWith("<!--", at)) return this.#comment(at + 4);
    if (this.#isXml && markup.startsWith("<![CDATA[", at)) {
      const end = this.#find("]]>", at + 9);
      this.#tokens.cdata(at + 9, end);
      return end + 3;
    }
    const sign = markup.charAt(at + 1);
    if (this.#isXml && sign === "?") return this.#find("?>", at + 2) + 2;
    const name = sign === "/" ? this.#pastSpace(at + 2) : at + 1;
    if (this.#isXml && sign !== "!" && !(this.#kindAt(name) & ENDS_NAME))
      return sign === "/" ? this.#endTag(name) : this.#startTag(name);
    const isNamelessEnd = sign === "/" && (this.#isXml ? this.#kindAt(name) !== CLOSE : at + 2 < markup.length);
    const isSkipped = sign === "!" || sign === "?" || isNamelessEnd;
    return isSkipped ? this.#find(">", at + 2) + 1 : this.#text(at);
  }

  #comment(start: number): number {
    const isAbrupt = !this.#isXml && /^-?>/.test(this.#markup.slice(start, start + 2));
    if (isAbrupt) return this.#find(">", start) + 1;
    COMMENT_END.lastIndex = start;
    const end = COMMENT_END.exec(this.#markup)?.index;
    if (end === undefined) return this.#markup.length;
    this.#tokens.comment(start, end);
    return COMMENT_END.lastIndex;
  }

  /** The end of the text counts as a `>`. */
  #kindAt(at: number): number {
    return at < this.#codes.length ? KINDS[this.#codes[at]] : CLOSE;
  }

  #upTo(kinds: number, from: number): number {
    const codes = this.#codes;
    let at = from;
    while (at < codes.length && !(KINDS[codes[at]] & kinds)) at += 1;
    return at;
  }

  #pastSpace(from: number): number {
    let at = from;
    while (this.#kindAt(at) === SPACE) at += 1;
    return at;
  }

  /** Or else the end of the text. */
  #find(signs: string, from: number): number {
    const { length } = this.#codes;
    const found = this.#markup.indexOf(signs, from);
    return found < 0 ? length : found;
  }
}
