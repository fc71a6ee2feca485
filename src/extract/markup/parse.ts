import { objectList } from "../../core/optimiser.js";
import { unmask } from "../../document/masked.js";
import { AttributeTable, spells } from "./attributes.js";
import { Element, HAS_HIDDEN, HAS_LABEL, HAS_LANGUAGE, HAS_ROLE, HAS_STYLE } from "./element.js";
import { decodeAttribute, decodeEntities } from "./entities.js";
import { PageText } from "./page-text.js";
import { FOREIGN, INDEXED, RAW_TEXT, type Tag, tagAt } from "./tags.js";
import { type Tokens, tokenize } from "./tokenizer.js";
import { TreeBuilder } from "./tree-builder.js";

export interface HtmlDocument {
  /** Holds the head's and the body's content alike, and has the attributes of `html`. */
  root: Element;
  body: Element;
  elementCount: number;
  /** Each `class` attribute, at its `classNumber`. */
  classes: string[];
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
  ["data-lang data-language", HAS_LANGUAGE],
  ["hidden", HAS_HIDDEN],
  ["data-testid aria-hidden", HAS_LABEL],
] as const) {
  for (const name of names.split(" ")) USES[name.length]?.push({ name, use });
}

function useOf(codes: Uint8Array, start: number, end: number): number {
  const candidates = USES[end - start < USES.length ? end - start : 0] as { name: string; use: number }[];
  for (let index = 0; index < candidates.length; index++) {
    const { name, use } = candidates[index] as { name: string; use: number };
    if (spells(codes, start, end, name)) return use;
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

class NotedAttribute {
  constructor(
    readonly element: Element,
    readonly use: number,
    readonly start: number,
    readonly end: number,
  ) {}
}

/** Feeds the tokens to the tree builder. */
class Reader implements Tokens {
  readonly tree: TreeBuilder;
  readonly index = new Map<string, Element[]>();
  readonly noted = objectList<NotedAttribute>();
  readonly classNames = [""];
  readonly #source: PageText;
  readonly #html: string;
  readonly #xml: boolean;
  #element: Element;
  readonly #attributes: AttributeTable;
  readonly #classNumbers = new Map<string, number>([["", 0]]);

  constructor(source: PageText, xml: boolean) {
    this.tree = new TreeBuilder(xml);
    this.#source = source;
    this.#html = source.markup;
    this.#xml = xml;
    this.#element = this.tree.root;
    this.#attributes = new AttributeTable(source);
  }

  text(start: number, end: number): void {
    this.tree.text(decodeEntities(this.#source.slice(start, end)));
  }

  cdata(start: number, end: number): void {
    this.tree.text(this.#source.slice(start, end));
  }

  comment(start: number, end: number): void {
    if (end - start <= 2) this.tree.suspenseMarker(this.#html.slice(start, end));
  }

  #tagAt(start: number, end: number): Tag {
    return this.#xml
      ? { name: this.#source.slice(start, end).toLowerCase(), flags: 0 }
      : tagAt(this.#source, start, end);
  }

  tagName(start: number, end: number): void {
    this.#element = new Element(this.#tagAt(start, end), this.tree.elementCount++);
    this.#element.firstAttribute = this.#attributes.count;
    this.#element.endAttribute = this.#attributes.count;
  }

  attribute(nameStart: number, nameEnd: number, start: number, end: number): void {
    const element = this.#element;
    const { codes } = this.#source;
    const use = useOf(codes, nameStart, nameEnd);
    if (use === CLASS) this.#setClass(element, start, end);
    else if (use === ID) element.id ||= decodeAttribute(this.#source.slice(start, end));
    else if (element.endAttribute - element.firstAttribute < MOST_ATTRIBUTES) {
      this.#attributes.add(nameStart, nameEnd, start, end);
      element.table = this.#attributes;
      element.endAttribute += 1;
      element.has |= use & ELEMENT_FLAGS;
      // Looked at once the page is read, which keeps this small: it runs for every attribute.
      if (use > ELEMENT_FLAGS && (use !== HREF || (end > start && codes[start] === 35)))
        this.noted.push(new NotedAttribute(element, use, start, end));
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
    element.className = this.classNames[number];
  }

  tagEnd(end: number, selfClosing: boolean): number {
    const element = this.#element;
    if (element.flags & (INDEXED | RAW_TEXT | FOREIGN)) return this.#openSpecial(element, end, selfClosing);
    this.tree.open(element, (this.#xml || this.tree.inForeignContent()) && selfClosing, selfClosing);
    return end;
  }

  #openSpecial(element: Element, end: number, selfClosing: boolean): number {
    const { tag, flags } = element;
    const inForeign = this.tree.inForeignContent();
    if (flags & INDEXED && !(tag === "title" && inForeign) && !this.index.get(tag)?.push(element))
      this.index.set(tag, [element]);
    // A self-closed script or iframe is XHTML; taken as HTML it would swallow the page.
    this.tree.open(element, (inForeign || (flags & RAW_TEXT) !== 0) && selfClosing, selfClosing);
    if (selfClosing || inForeign) return end;
    return flags & RAW_TEXT ? this.#readRawText(element, end) : tag === "svg" ? this.#skipDrawing(element, end) : end;
  }

  #readRawText(element: Element, start: number): number {
    let stop = rawTextEnd(this.#html, element.tag, start);
    if (stop === this.#html.length && element.tag === "title") {
      const next = this.#html.indexOf("<", start);
      stop = next < 0 ? stop : next;
    }
    // Of code and styles only the ASCII is ever read; a caller that wants more passes decoded text.
    const isCode =
      element.tag === "style" || (element.tag === "script" && !/ld\+json|math/i.test(element.attribute("type") ?? ""));
    const text = isCode ? this.#html.slice(start, stop) : this.#source.slice(start, stop);
    this.tree.text(element.tag === "title" || element.tag === "textarea" ? decodeEntities(text) : text);
    this.tree.close(element.tag, element.flags);
    return stop;
  }

  /** An icon's shapes are many of a page's elements, and say nothing. Only its title is kept, as its text. */
  #skipDrawing(svg: Element, start: number): number {
    // MathJax's drawings say what each of their parts is.
    if (svg.parent?.tag === "mjx-container") return start;
    SVG_EDGE.lastIndex = start;
    const edge = SVG_EDGE.exec(this.#html);
    if (edge?.[0].toLowerCase() !== "</svg") return start;
    const title = /^\s*<title[^<>]*>([^<]*)/i.exec(this.#source.slice(start, Math.min(edge.index, start + 300)))?.[1];
    if (title) this.tree.text(decodeEntities(title));
    this.tree.close(svg.tag, svg.flags);
    return edge.index;
  }

  endTag(start: number, end: number): void {
    const { name, flags } = this.#tagAt(start, end);
    if (!(flags & RAW_TEXT) || this.tree.inForeignContent()) this.tree.close(name, flags);
  }
}

/** Reads any text as a tree, in time linear in its length. It never fails. */
export function parseHtml(html: string | PageText, { xml = false }: { xml?: boolean } = {}): HtmlDocument {
  const source = typeof html === "string" ? new PageText(html) : html;
  const reader = new Reader(source, xml);
  tokenize(source, xml, reader);
  reader.tree.finish();
  const { root, body, elementCount, flattened } = reader.tree;
  const { index, noted, classNames } = reader;
  const properties: Element[] = [];
  const controlled = new Set<string>();
  noted.forEach(({ element, use, start, end }) => {
    if (use === HREF) controlled.add(source.slice(start + 1, end));
    else if (use === CONTROL) for (const id of source.slice(start, end).split(/[\s#,]+/)) controlled.add(id);
    else if (use === MASKED) {
      element.children = [unmask(source.slice(start, end))];
      // The link to the CDN's explanation goes with the mask.
      element.endAttribute = element.firstAttribute;
    } else if (properties.at(-1) !== element) properties.push(element);
  });
  return {
    root,
    body,
    elementCount,
    classes: classNames,
    isComposed: false,
    flattened,
    properties,
    controlled,
    indexed: (tag) => index.get(tag) ?? [],
  };
}
