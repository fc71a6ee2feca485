import { apart, objectList } from "../../core/optimiser.js";
import { Element, type Node } from "./element.js";
import {
  BLOCK,
  CLOSES_PARAGRAPH,
  ENDS_SIBLING,
  FOREIGN,
  HEAD_CONTENT,
  HEADING,
  SCOPE,
  TABLE_PART,
  tagNamed,
  VOID,
} from "./tags.js";

export const DEEPEST_NESTING = 512;
/** Wraps the placeholder that streamed rendering shows until the real content arrives. */
export const PENDING = "#pending";

/** For each start tag: the open elements that it ends, and those that stop the search for them. Any block stops a link's. */
const IMPLIED_ENDS = new Map<string, { ends: string[]; within: string[] }>();
for (const [tags, ends, within] of [
  ["li", "li", "ul ol menu table"],
  ["dt dd", "dt dd", "dl table"],
  ["td th", "td th caption", "tr table"],
  ["tr", "tr caption", "table"],
  ["thead tbody tfoot", "thead tbody tfoot caption", "table"],
  ["option", "option", "select datalist"],
  ["rt rp", "rt rp", "ruby"],
  ["button", "button", "table"],
] as const) {
  for (const tag of tags.split(" ")) IMPLIED_ENDS.set(tag, { ends: ends.split(" "), within: within.split(" ") });
}

const HEADINGS = "h1 h2 h3 h4 h5 h6".split(" ");
const KEEP_PARAGRAPH_OPEN = "button noscript".split(" ");

/** Builds a tree from tags as browsers do in the common cases: implied ends, stray ends and misnesting. */
export class TreeBuilder {
  readonly root = new Element(tagNamed("html"), 0);
  readonly body = new Element(tagNamed("body"), 1);
  readonly #head = new Element(tagNamed("head"), 2);
  elementCount = 3;
  flattened = false;
  readonly #xml: boolean;
  #current = this.#head;
  readonly #stack: Element[] = [this.#head];
  /** The open elements' children so far, and where each one's begin. A list cut to size at the end wastes no memory. */
  readonly #children = objectList<Node>();
  readonly #childStarts = [0];
  /** Each tag's places in the stack, so that finding an open element takes one step at any depth. */
  readonly #places = new Map<string, number[]>();
  readonly #scopes: number[] = [];
  readonly #blocks: number[] = [];
  #foreignPlace = 0;
  /** Elements closed early at the depth limit, whose end tags are still to come. */
  readonly #overflow = new Map<string, number>();
  /** `<b><p>one</b>two</p>`: the inline element ends with the block, and does not run on over the page. */
  readonly #endsWithChild = new Set<Element>();
  readonly #suspense = objectList<boolean>();

  /** In XML no name is special. */
  constructor(xml: boolean) {
    this.#xml = xml;
    this.root.children = [this.#head, this.body];
    this.#head.parent = this.root;
    this.body.parent = this.root;
  }

  inForeignContent(): boolean {
    return this.#foreignPlace > 0;
  }

  text(text: string): void {
    if (this.#current === this.#head) {
      if (text.trim() === "") return;
      this.#enterBody();
    }
    const children = this.#children;
    const last = children.length - 1;
    if (last >= 0 && typeof children[last] === "string") children[last] += text;
    else children.push(text);
  }

  open(element: Element, isEmpty: boolean, selfClosing: boolean): void {
    const { tag, flags } = element;
    const isOutline = (tag === "html" || tag === "head" || tag === "body") && !this.#xml;
    if ((isOutline || this.#current === this.#head) && !this.#opensAtTop(element, isOutline)) return;
    if (flags & (BLOCK | CLOSES_PARAGRAPH | ENDS_SIBLING)) TreeBuilder.#closeImplied(this, tag, flags);

    const staysOpen = !(flags & VOID) && !isEmpty && !(flags & FOREIGN && selfClosing);
    if (staysOpen && this.#stack.length >= DEEPEST_NESTING) {
      this.flattened = true;
      this.#overflow.set(this.#current.tag, (this.#overflow.get(this.#current.tag) ?? 0) + 1);
      this.#closeFrom(this.#stack.length - 1);
    }
    element.parent = this.#current;
    this.#children.push(element);
    if (staysOpen) this.#push(element);
  }

  close(tag: string, flags: number): void {
    const top = this.#stack.length - 1;
    if (top > 0 && this.#current.tag === tag && !(top === DEEPEST_NESTING - 2 && this.#overflow.get(tag))) {
      this.#closeFrom(top);
    } else this.#closeOuter(tag, flags);
  }

  /** An end tag that is not the innermost open element's. */
  #closeOuter(tag: string, flags: number): void {
    const overflow = this.flattened ? this.#overflow.get(tag) : undefined;
    if (overflow) {
      this.#overflow.set(tag, overflow - 1);
      return;
    }
    const place = flags & HEADING ? this.#innermost(HEADINGS) : this.#placeOf(tag);
    // An inline end tag does not end a block, nor a block's a table cell.
    const barrier =
      flags & TABLE_PART
        ? this.#placeOf("table")
        : ((flags & BLOCK || tag.includes("-") || flags & SCOPE ? this.#scopes : this.#blocks).at(-1) ?? 0);
    if (place > 0 && (place >= barrier || tag === "template")) this.#closeFrom(place);
    else if ((tag === "br" || tag === "p") && !this.#xml)
      this.open(new Element(tagNamed(tag), this.elementCount++), true, false);
    else if (place > (this.#scopes.at(-1) ?? 0)) this.#endsWithChild.add(this.#stack[place] ?? this.body);
  }

  /** React brackets each streamed region with comments: `$?` or `$` before, and `/$` after. */
  suspenseMarker(comment: string): void {
    if (comment === "/$") {
      if (this.#suspense.pop() && this.#placeOf(PENDING) > 0) this.#closeFrom(this.#placeOf(PENDING));
    } else if (comment === "$?" || comment === "$" || comment === "$!") {
      this.#suspense.push(comment === "$?");
      if (comment === "$?") this.open(new Element({ name: PENDING, flags: 0 }, this.elementCount++), false, false);
    }
  }

  /** Closes all that is open. */
  finish(): void {
    this.#closeFrom(1);
    this.#current.children = this.#children.splice(0);
  }

  /** False for a tag that only outlines the document, whose element is there already. */
  #opensAtTop(element: Element, isOutline: boolean): boolean {
    if (isOutline && element.tag !== "head") this.#adoptAttributes(element);
    if (!isOutline && !(element.flags & HEAD_CONTENT)) this.#enterBody();
    return !isOutline;
  }

  #enterBody(): void {
    this.finish();
    this.#current = this.body;
    this.#stack[0] = this.body;
  }

  #adoptAttributes(element: Element): void {
    const target = element.tag === "html" ? this.root : this.body;
    const { table, firstAttribute, endAttribute, has, className, classNumber } = element;
    if (!target.table) Object.assign(target, { table, firstAttribute, endAttribute, has });
    if (!target.className) Object.assign(target, { className, classNumber });
    target.id ||= element.id;
    if (target === this.body && this.#stack[0] === this.#head) this.#enterBody();
  }

  static readonly #closeImplied = apart((tree: TreeBuilder, tag: string, flags: number): void => {
    if (flags & BLOCK && tree.#foreignPlace > 0 && tree.#placeOf("foreignobject") === 0)
      tree.#closeFrom(tree.#foreignPlace);
    if (flags & CLOSES_PARAGRAPH) tree.#closeParagraph(flags);
    if (flags & ENDS_SIBLING) tree.#closeSibling(tag);
  });

  #closeParagraph(flags: number): void {
    const paragraph = this.#placeOf("p");
    if (paragraph > 0 && paragraph > Math.max(this.#scopes.at(-1) ?? 0, this.#innermost(KEEP_PARAGRAPH_OPEN)))
      this.#closeFrom(paragraph);
    if (flags & this.#current.flags & HEADING) this.#closeFrom(this.#stack.length - 1);
  }

  #closeSibling(tag: string): void {
    const implied = IMPLIED_ENDS.get(tag);
    const place = implied ? this.#innermost(implied.ends) : this.#placeOf(tag);
    const block = this.#blocks.at(-1) ?? 0;
    if (place > 0 && place > (implied ? this.#innermost(implied.within) : block)) this.#closeFrom(place);
  }

  #innermost(tags: readonly string[]): number {
    let place = 0;
    for (let at = 0; at < tags.length; at++) place = Math.max(place, this.#placeOf(tags[at]));
    return place;
  }

  /** The innermost open element's place in the stack, or 0. */
  #placeOf(tag: string): number {
    const places = this.#places.get(tag);
    return places && places.length > 0 ? (places[places.length - 1] ?? 0) : 0;
  }

  #push(element: Element): void {
    const place = this.#stack.push(element) - 1;
    this.#childStarts.push(this.#children.length);
    const places = this.#places.get(element.tag);
    if (places) places.push(place);
    else this.#places.set(element.tag, [place]);
    if (element.flags & SCOPE) this.#scopes.push(place);
    if (element.flags & BLOCK) this.#blocks.push(place);
    if (element.flags & FOREIGN) this.#foreignPlace ||= place;
    this.#current = element;
  }

  #closeFrom(place: number): void {
    TreeBuilder.#closeEach(this, place);
  }

  static readonly #closeEach = apart((tree: TreeBuilder, place: number): void => {
    const stack = tree.#stack;
    while (stack.length > place || (tree.#endsWithChild.size > 0 && tree.#endsWithChild.delete(tree.#current))) {
      const { tag, flags } = tree.#current;
      const start = tree.#childStarts.pop() as number;
      if (start < tree.#children.length) tree.#current.children = tree.#children.splice(start);
      stack.pop();
      tree.#places.get(tag)?.pop();
      if (flags & SCOPE) tree.#scopes.pop();
      if (flags & BLOCK) tree.#blocks.pop();
      tree.#current = stack[stack.length - 1] ?? tree.body;
    }
    if (tree.#foreignPlace >= stack.length) tree.#foreignPlace = 0;
    if (tree.flattened && stack.length < DEEPEST_NESTING - 1) tree.#overflow.clear();
  });
}
