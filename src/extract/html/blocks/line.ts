import { apart, objectList } from "../../../core/optimiser.js";
import { CODE, IMAGE, NOTATION, type Span, SUBSCRIPT, SUPERSCRIPT } from "../../../document/spans.js";
import type { Element } from "../../markup/element.js";
import { PageBlock, type PageFrame } from "./block.js";
import { areBoxesOfCode, fillerAt } from "./joints.js";

const LOOSE_SPACE = /[\t\n\r\f\xa0\u2028\u2029]| {2}/;
const SPACES = /[ \t\n\r\f\xa0\u2028\u2029]+/g;

/** Never added to: a line's first span starts a list of its own. */
const NO_SPANS: Span[] = [];

export function isBlank(text: string): boolean {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 10 && code !== 9 && code !== 13 && code !== 160 && code !== 12) return false;
  }
  return true;
}

/** Gathers inline content, collapsing white space as a browser does, until a block boundary ends it. */
export class Line {
  #spans = NO_SPANS;
  #gap: "" | " " | "\n" = "";
  /** Kept apart, since reading the end of a span that is still growing would copy all of it each time. */
  #lastText = "";
  #textBefore = "";
  #owner: Element | undefined;
  /** The innermost element that has been open since the first text. */
  #enclosing: Element | undefined;
  /** The outermost elements that have ended and begun since the last text. */
  #left: Element | undefined;
  #entered: Element | undefined;
  /** What `#left` was when `#entered` began, since an empty anchor within that takes its place. */
  #leftBefore: Element | undefined;
  #isSeam = false;
  #skipsSpace = false;
  /** The gap is outside any code, so it parts two pieces of code. */
  #gapIsProse = false;

  get isEmpty(): boolean {
    return this.#spans.length === 0;
  }

  get endsInBreak(): boolean {
    return this.#gap === "\n";
  }

  addText(source: string, marks: number, href: string | undefined, parent: Element): void {
    if (source === "") return;
    const text = source.trim();
    if (text === "" || source.charCodeAt(0) !== text.charCodeAt(0)) this.space(marks);
    if (text === "") return;
    this.add(LOOSE_SPACE.test(text) ? text.replace(SPACES, " ") : text, marks, href, parent);
    if (source.charCodeAt(source.length - 1) !== text.charCodeAt(text.length - 1)) this.space(marks);
  }

  add(text: string, marks: number, href: string | undefined, parent: Element): void {
    const spans = this.#spans;
    const last = spans.length > 0 ? spans[spans.length - 1] : undefined;
    let gap: string = this.#gap;
    if (!last) {
      this.#enclosing = parent;
      this.#spans = objectList();
      this.#spans.push({ text, marks, href });
    } else {
      if (gap === "" && (this.#left || this.#entered)) gap = this.#filler(last, text, marks, href);
      const apart = IMAGE | NOTATION | (this.#gapIsProse ? CODE : 0);
      if (last.marks === marks && last.href === href && !(marks & apart)) last.text += gap + text;
      else if (gap === "" || (last.marks === 0 && last.href === undefined)) {
        last.text += gap;
        spans.push({ text, marks, href });
      } else if (marks === 0 && href === undefined) spans.push({ text: gap + text, marks, href });
      else
        spans.push(
          {
            text: gap,
            marks: marks & last.marks & ~apart,
            href: href === last.href && !(marks & IMAGE) ? href : undefined,
          },
          { text, marks, href },
        );
    }
    this.#owner = this.#enclosing;
    this.#textBefore = last && gap === "" ? this.#lastText : "";
    this.#lastText = text;
    this.#gap = "";
    this.#left = this.#entered = undefined;
    this.#isSeam = this.#skipsSpace = this.#gapIsProse = false;
  }

  #filler(last: Span, text: string, marks: number, href: string | undefined): string {
    if (marks & last.marks & CODE && areBoxesOfCode(this.#leftBefore, this.#entered)) {
      this.#gapIsProse = true;
      return " ";
    }
    if ((marks | last.marks) & (CODE | NOTATION) || marks & (SUPERSCRIPT | SUBSCRIPT)) return "";
    if (this.#isSeam && href !== undefined && last.href !== undefined && href !== last.href) return " ";
    const before = this.#textBefore.slice(-4) + this.#lastText.slice(-20);
    return fillerAt({ before, after: text, left: this.#left, entered: this.#entered, isSeam: this.#isSeam });
  }

  space(marks = 0): void {
    this.#gapIsProse ||= !(marks & CODE);
    if (this.#gap === "" && !this.#skipsSpace) this.#gap = " ";
  }

  /** After an opening bracket of ours. */
  skipSpace(): void {
    this.#skipsSpace = true;
  }

  /** Before a closing one. */
  closeUp(): void {
    this.#gap = "";
    this.#left = this.#entered = undefined;
  }

  lineBreak(): void {
    if (!this.isEmpty) this.#gap = "\n";
  }

  enter(element: Element): void {
    if (!this.#entered) this.#leftBefore = this.#left;
    this.#entered ??= element;
    this.#isSeam ||= this.#left !== undefined;
  }

  leave(element: Element): void {
    this.#left = element;
    if (this.#entered === element) this.#entered = undefined;
    if (this.#enclosing === element) this.#enclosing = element.parent;
  }

  /** The block gathered so far, if any, and a fresh start. */
  take(frame: PageFrame | undefined): PageBlock | undefined {
    const spans = this.#spans;
    this.#gap = "";
    if (spans.length === 0 || !this.#owner) return undefined;
    this.#spans = NO_SPANS;
    return blockOf(spans, this.#owner, frame);
  }
}

const blockOf = apart((spans: Span[], owner: Element, frame: PageFrame | undefined): PageBlock => {
  const block = new PageBlock("text", owner, frame, "");
  block.spans = spans;
  let lastHref: string | undefined;
  const texts = objectList<string>();
  for (let index = 0; index < spans.length; index++) {
    const { text, marks, href } = spans[index];
    if (marks & IMAGE) continue;
    texts.push(text);
    if (href !== undefined) block.linkChars += text.length;
    if (href !== undefined && href !== lastHref) block.linkCount += 1;
    lastHref = href;
  }
  block.text = texts.join("");
  if (isBlank(block.text)) {
    block.kind = "image";
    block.text = "";
  }
  return block;
});
