import { decodeHTML } from "entities/decode";
import { Tokenizer } from "htmlparser2";
import { Element } from "./element.js";
import { INDEXED, RAW_TEXT, tagNamed } from "./tags.js";
import { TreeBuilder } from "./tree-builder.js";

export interface HtmlDocument {
  /** Holds the head's and the body's content alike, and has the attributes of `html`. */
  root: Element;
  body: Element;
  elementCount: number;
  /** Elements by tag, for the few tags that hold metadata. */
  indexed(
    tag: "base" | "link" | "meta" | "script" | "style" | "template" | "title" | "h1" | "main",
  ): readonly Element[];
  /** Elements with an `itemprop`. */
  properties: Element[];
  /** The ids that a link, tab or button points at. */
  controlled: Set<string>;
  /** Whether nesting ran past the depth limit. */
  flattened: boolean;
}

const CONTROL_ATTRIBUTES = new Set([
  "aria-controls",
  "data-target",
  "data-bs-target",
  "data-tab",
  "popovertarget",
  "commandfor",
]);
const RAW_TEXT_ENDS = new Map<string, RegExp>();

function rawTextEnd(html: string, tag: string, from: number): number {
  const end = RAW_TEXT_ENDS.get(tag) ?? new RegExp(`</${tag}[\\s/>]`, "gi");
  RAW_TEXT_ENDS.set(tag, end);
  end.lastIndex = from;
  return end.exec(html)?.index ?? html.length;
}

function decodeText(text: string): string {
  return text.includes("&") ? decodeHTML(text) : text;
}

/** Feeds the tokenizer's events to the tree builder. */
class Reader {
  readonly tree = new TreeBuilder();
  readonly index = new Map<string, Element[]>();
  readonly properties: Element[] = [];
  readonly controlled = new Set<string>();
  readonly #html: string;
  readonly #xml: boolean;
  readonly #tokenizer: Tokenizer;
  /** Where the text given to the tokenizer starts, and where it is to start next. */
  #base = 0;
  #resumeAt: number | undefined = 0;
  #nextCdata = -1;
  #element: Element;
  #name = "";
  #value = "";

  constructor(html: string, xml: boolean) {
    this.#html = html;
    this.#xml = xml;
    this.#element = this.tree.root;
    this.#tokenizer = new Tokenizer({ decodeEntities: false, xmlMode: xml, recognizeSelfClosing: true }, this);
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
    return this.#html.slice(this.#base + start, this.#base + end);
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

  onopentagname(start: number, end: number): void {
    const name = this.#slice(start, end);
    this.#element = new Element(
      this.#xml ? { name: name.toLowerCase(), flags: 0 } : tagNamed(name),
      this.tree.elementCount++,
    );
  }

  onattribname(start: number, end: number): void {
    this.#name = this.#slice(start, end).toLowerCase();
    this.#value = "";
  }

  onattribdata(start: number, end: number): void {
    this.#value = this.#slice(start, end);
  }

  onattribend(): void {
    const element = this.#element;
    const name = this.#name;
    const value = this.#value;
    if (name === "class") element.className ||= value;
    else if (name === "id") element.id ||= value;
    else {
      if (element.attributes) element.attributes.push(name, value);
      else element.attributes = [name, value];
      if (name === "href") {
        if (value.charCodeAt(0) === 35) this.controlled.add(value.slice(1));
      } else if (name === "itemprop") this.properties.push(element);
      else if (name.length > 7 && CONTROL_ATTRIBUTES.has(name)) {
        for (const id of value.split(/[\s#,]+/)) this.controlled.add(id);
      }
    }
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
    if (!isRaw) return;
    const start = this.#base + end + 1;
    let stop = rawTextEnd(this.#html, element.tag, start);
    if (stop === this.#html.length && element.tag === "title") {
      const next = this.#html.indexOf("<", start);
      stop = next < 0 ? stop : next;
    }
    const text = this.#html.slice(start, stop);
    element.children.push(element.tag === "title" || element.tag === "textarea" ? decodeText(text) : text);
    this.tree.close(element);
    this.#resumeAt = stop;
    this.#tokenizer.pause();
  }

  onclosetag(start: number, end: number): void {
    const name = this.#slice(start, end);
    if (this.#xml) this.tree.close({ tag: name.toLowerCase(), flags: 0 });
    else {
      const { name: tag, flags } = tagNamed(name);
      if (!(flags & RAW_TEXT) || this.tree.inForeignContent()) this.tree.close({ tag, flags });
    }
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
export function parseHtml(html: string, { xml = false }: { xml?: boolean } = {}): HtmlDocument {
  const reader = new Reader(html, xml);
  reader.read();
  const { root, body, elementCount, flattened } = reader.tree;
  const { index, properties, controlled } = reader;
  return { root, body, elementCount, flattened, properties, controlled, indexed: (tag) => index.get(tag) ?? [] };
}
