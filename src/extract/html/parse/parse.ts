import type { Tokenizer } from "htmlparser2";
import { AttributeTable, spells } from "./attributes.js";
import { Element, HAS_HIDDEN, HAS_LABEL, HAS_ROLE, HAS_STYLE } from "./element.js";
import { decodeText } from "./entities.js";
import { objectList } from "./lists.js";
import { unmask } from "./masked.js";
import { PageText } from "./page-text.js";
import { INDEXED, RAW_TEXT, type Tag, tagAt } from "./tags.js";
import { createTokenizer } from "./tokenizer.js";
import { TreeBuilder } from "./tree-builder.js";

export interface HtmlDocument {
  /** Holds the head's and the body's content alike, and has the attributes of `html`. */
  root: Element;
  body: Element;
  elementCount: number;
  classCount: number;
  /** Whether `composeTree` has been over it. */
  isComposed: boolean;
  /** Elements by tag, for the few tags that hold metadata. */
  indexed(
    tag: "base" | "link" | "meta" | "script" | "style" | "template" | "title" | "h1" | "main" | "iframe",
  ): readonly Element[];
  /** Elements with an `itemprop`. */
  properties: Element[];
  /** The ids that a link, tab or button points at. */
  controlled: Set<string>;
  /** Whether nesting ran past the depth limit. */
  flattened: boolean;
}

/** What to do with an attribute while parsing. The lower bits are flags for `Element.has`. */
const [CLASS, ID, HREF, PROPERTY, CONTROL, MASKED] = [256, 512, 1024, 2048, 4096, 8192];
const ELEMENT_FLAGS = 255;
/** An attribute is found by looking through them all, and a parent is asked again for each of its children. */
const MOST_ATTRIBUTES = 200;

/** The attributes that matter while parsing, by the length of their names. */
const USES = Array.from({ length: 16 }, () => objectList<{ name: string; use: number }>());
for (const [names, use] of [
  ["class", CLASS],
  ["id", ID],
  ["href", HREF],
  ["itemprop", PROPERTY | HAS_LABEL],
  ["aria-controls data-target data-bs-target data-tab popovertarget commandfor", CONTROL],
  ["data-cfemail", MASKED],
  ["style", HAS_STYLE],
  ["role", HAS_ROLE],
  ["hidden", HAS_HIDDEN],
  ["data-testid aria-hidden", HAS_LABEL],
] as const) {
  for (const name of names.split(" ")) USES[name.length]?.push({ name, use });
}

function useOf(html: string, start: number, end: number): number {
  const candidates = USES[end - start < USES.length ? end - start : 0] as { name: string; use: number }[];
  for (let index = 0; index < candidates.length; index++) {
    const { name, use } = candidates[index] as { name: string; use: number };
    if (spells(html, start, end, name)) return use;
  }
  return 0;
}

/** A drawing ends plainly if its end tag comes before another drawing, or HTML that shows it to be unclosed. */
const SVG_EDGE = /<\/svg|<(?:svg|div|p)[\s>]/gi;
const RAW_TEXT_ENDS = new Map<string, RegExp>();

function rawTextEnd(html: string, tag: string, from: number): number {
  const end = RAW_TEXT_ENDS.get(tag) ?? new RegExp(`</${tag}[\\s/>]`, "gi");
  RAW_TEXT_ENDS.set(tag, end);
  end.lastIndex = from;
  return end.exec(html)?.index ?? html.length;
}

/** Feeds the tokenizer's events to the tree builder. */
class Reader {
  readonly tree: TreeBuilder;
  readonly index = new Map<string, Element[]>();
  readonly noted = objectList<{ element: Element; use: number; start: number; end: number }>();
  readonly classNames = [""];
  readonly #source: PageText;
  readonly #html: string;
  readonly #xml: boolean;
  readonly #tokenizer: Tokenizer;
  /** Where the text given to the tokenizer starts, and where it is to start next. */
  #base = 0;
  #resumeAt: number | undefined = 0;
  #nextCdata = -1;
  #element: Element;
  readonly #attributes: AttributeTable;
  readonly #classNumbers = new Map<string, number>([["", 0]]);
  #nameStart = 0;
  #nameEnd = 0;
  #valueStart = 0;
  #valueEnd = 0;

  constructor(source: PageText, xml: boolean) {
    this.tree = new TreeBuilder(xml);
    this.#source = source;
    this.#html = source.markup;
    this.#xml = xml;
    this.#element = this.tree.root;
    this.#tokenizer = createTokenizer(xml, this);
    this.#attributes = new AttributeTable(source);
  }

  // Scripts and styles are most of a page's bytes. Restarting the tokenizer after each one lets a native
  // search skip them, where the tokenizer would step through every character.
  read(): void {
    while (this.#resumeAt !== undefined) {
      this.#base = this.#resumeAt;
      this.#resumeAt = undefined;
      this.#tokenizer.reset();
      this.#feed();
    }
    this.#tokenizer.end();
    this.tree.finish();
  }

  /** In HTML a CDATA section is a comment that ends at the next `>`, but the tokenizer would look for `]]>`. */
  #feed(): void {
    const html = this.#html;
    for (let from = this.#base; this.#resumeAt === undefined; ) {
      if (this.#nextCdata < from) {
        const found = this.#xml ? -1 : html.indexOf("<![CDATA[", from);
        this.#nextCdata = found < 0 ? html.length : found;
      }
      this.#tokenizer.write(html.slice(from, this.#nextCdata));
      if (this.#resumeAt !== undefined || this.#nextCdata === html.length) return;
      this.#tokenizer.write("<!?");
      from = this.#nextCdata + 3;
    }
  }

  #slice(start: number, end: number): string {
    return this.#source.slice(this.#base + start, this.#base + end);
  }

  ontext(start: number, end: number): void {
    if (start >= 0) this.tree.text(decodeText(this.#slice(start, end)));
  }

  oncdata(start: number, end: number, closerLength: number): void {
    if (this.#xml) this.tree.text(this.#slice(start, end - closerLength));
  }

  oncomment(start: number, end: number, closerLength: number): void {
    if (end - start <= 4) this.tree.suspenseMarker(this.#slice(start, end - closerLength));
  }

  #tagAt(start: number, end: number): Tag {
    return this.#xml
      ? { name: this.#slice(start, end).toLowerCase(), flags: 0 }
      : tagAt(this.#html, this.#base + start, this.#base + end);
  }

  onopentagname(start: number, end: number): void {
    this.#element = new Element(this.#tagAt(start, end), this.tree.elementCount++);
    this.#element.firstAttribute = this.#attributes.count;
    this.#element.endAttribute = this.#attributes.count;
  }

  onattribname(start: number, end: number): void {
    this.#nameStart = this.#base + start;
    this.#nameEnd = this.#base + end;
    this.#valueStart = this.#valueEnd = 0;
  }

  onattribdata(start: number, end: number): void {
    this.#valueStart = this.#base + start;
    this.#valueEnd = this.#base + end;
  }

  onattribend(): void {
    const element = this.#element;
    const html = this.#html;
    const start = this.#valueStart;
    const end = this.#valueEnd;
    const use = useOf(html, this.#nameStart, this.#nameEnd);
    if (use === CLASS) this.#setClass(element, start, end);
    else if (use === ID) element.id ||= this.#source.slice(start, end);
    else if (element.endAttribute - element.firstAttribute < MOST_ATTRIBUTES) {
      this.#attributes.add(this.#nameStart, this.#nameEnd, start, end);
      element.table = this.#attributes;
      element.endAttribute += 1;
      element.has |= use & ELEMENT_FLAGS;
      // Looked at once the page is read, which keeps this small: it runs for every attribute.
      if (use > ELEMENT_FLAGS && (use !== HREF || (end > start && html.charCodeAt(start) === 35)))
        this.noted.push({ element, use, start, end });
    }
  }

  #setClass(element: Element, start: number, end: number): void {
    if (element.classNumber !== 0) return;
    const className = this.#html.slice(start, end);
    let number = this.#classNumbers.get(className);
    if (number === undefined) {
      number = this.classNames.push(this.#source.slice(start, end)) - 1;
      this.#classNumbers.set(className, number);
    }
    element.classNumber = number;
    element.className = this.classNames[number] as string;
  }

  onopentagend(end: number): void {
    this.#open(end, false);
  }

  onselfclosingtag(end: number): void {
    this.#open(end, true);
  }

  #open(end: number, selfClosing: boolean): void {
    const element = this.#element;
    const inForeign = this.tree.inForeignContent();
    if (element.flags & INDEXED && !(inForeign && element.tag === "title")) {
      const listed = this.index.get(element.tag);
      if (listed) listed.push(element);
      else this.index.set(element.tag, [element]);
    }
    // A self-closed script or iframe is XHTML; taken as HTML it would swallow the page.
    const isRaw = (element.flags & RAW_TEXT) !== 0 && !selfClosing && !inForeign;
    this.tree.open(element, selfClosing && (this.#xml || inForeign || (element.flags & RAW_TEXT) !== 0), selfClosing);
    const start = this.#base + end + 1;
    if (isRaw) this.#readRawText(element, start);
    else if (element.tag === "svg" && !selfClosing && !inForeign && !this.#xml) this.#skipDrawing(element, start);
  }

  #readRawText(element: Element, start: number): void {
    let stop = rawTextEnd(this.#html, element.tag, start);
    if (stop === this.#html.length && element.tag === "title") {
      const next = this.#html.indexOf("<", start);
      stop = next < 0 ? stop : next;
    }
    // Of code and styles only the ASCII is ever read; a caller that wants more passes decoded text.
    const isCode =
      element.tag === "style" || (element.tag === "script" && !/ld\+json|math/i.test(element.attribute("type") ?? ""));
    const text = isCode ? this.#html.slice(start, stop) : this.#source.slice(start, stop);
    this.tree.text(element.tag === "title" || element.tag === "textarea" ? decodeText(text) : text);
    this.tree.close(element.tag, element.flags);
    this.#resumeAt = stop;
    this.#tokenizer.pause();
  }

  /** An icon's shapes are many of a page's elements, and say nothing. Only its title is kept, as its text. */
  #skipDrawing(svg: Element, start: number): void {
    // MathJax's drawings say what each of their parts is.
    if (svg.parent?.tag === "mjx-container") return;
    SVG_EDGE.lastIndex = start;
    const edge = SVG_EDGE.exec(this.#html);
    if (edge?.[0].toLowerCase() !== "</svg") return;
    const title = /^\s*<title[^<>]*>([^<]*)/i.exec(this.#source.slice(start, Math.min(edge.index, start + 300)))?.[1];
    if (title) this.tree.text(decodeText(title));
    this.tree.close(svg.tag, svg.flags);
    this.#resumeAt = edge.index;
    this.#tokenizer.pause();
  }

  onclosetag(start: number, end: number): void {
    const { name, flags } = this.#tagAt(start, end);
    if (!(flags & RAW_TEXT) || this.tree.inForeignContent()) this.tree.close(name, flags);
  }

  isInForeignContext(): boolean {
    // Raw text is ours to find, so the tokenizer should treat no tag as special.
    return true;
  }

  onattribentity(): void {}
  ontextentity(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}
}

/** Reads any text as a tree, in time linear in its length. It never fails. */
export function parseHtml(html: string | PageText, { xml = false }: { xml?: boolean } = {}): HtmlDocument {
  const source = typeof html === "string" ? new PageText(html) : html;
  const reader = new Reader(source, xml);
  reader.read();
  const { root, body, elementCount, flattened } = reader.tree;
  const { index, noted, classNames } = reader;
  const properties: Element[] = [];
  const controlled = new Set<string>();
  for (const { element, use, start, end } of noted) {
    if (use === HREF) controlled.add(source.slice(start + 1, end));
    else if (use === CONTROL) for (const id of source.slice(start, end).split(/[\s#,]+/)) controlled.add(id);
    else if (use === MASKED) {
      element.children = [unmask(source.slice(start, end))];
      // The link to the CDN's explanation goes with the mask.
      element.endAttribute = element.firstAttribute;
    } else if (properties.at(-1) !== element) properties.push(element);
  }
  return {
    root,
    body,
    elementCount,
    classCount: classNames.length,
    isComposed: false,
    flattened,
    properties,
    controlled,
    indexed: (tag) => index.get(tag) ?? [],
  };
}
