import { apart, objectList } from "../../core/optimiser.js";
import { oneLine } from "../../core/text.js";
import type { AttributeTable } from "./attributes.js";
import { BLOCK, type Tag, UNREAD } from "./tags.js";

export type Node = Element | string;

/** Which of the attributes that every element is asked about it has. */
export const HAS_STYLE = 1;
export const HAS_ROLE = 2;
export const HAS_HIDDEN = 4;
/** `itemprop`, `data-testid` or `aria-hidden`, which describe an element as a class does. */
export const HAS_LABEL = 8;
/** `data-lang` or `data-language`, which may name a programming language. */
export const HAS_LANGUAGE = 16;
/** Not attributes, but set once the style sheets have been read. */
export const [IS_STRUCK_BY_RULE, IS_RAISED_BY_RULE, IS_LOWERED_BY_RULE] = [32, 64, 128];

const NO_CHILDREN: readonly Node[] = objectList();

const attributeOf = apart(({ table, firstAttribute, endAttribute }: Element, name: string): string | undefined =>
  table?.find(firstAttribute, endAttribute, name),
);

export class Element {
  readonly tag: string;
  readonly flags: number;
  /** Its place among the document's elements. */
  index: number;
  parent: Element | undefined = undefined;
  children: readonly Node[] = NO_CHILDREN;
  id = "";
  className = "";
  /** The same for elements with the same `className`, so that what is learned of a class can be kept in a list. */
  classNumber = 0;
  has = 0;
  /** Its other attributes. */
  table: AttributeTable | undefined = undefined;
  firstAttribute = 0;
  endAttribute = 0;

  constructor({ name, flags }: Tag, index: number) {
    this.tag = name;
    this.flags = flags;
    this.index = index;
  }

  attribute(name: string): string | undefined {
    return attributeOf(this, name);
  }

  attributeNames(): string[] {
    return this.table?.names(this.firstAttribute, this.endAttribute) ?? [];
  }

  takeAttributes({ id, className, classNumber, has, table, firstAttribute, endAttribute }: Element): void {
    Object.assign(this, { id, className, classNumber, has, table, firstAttribute, endAttribute });
  }

  get style(): string | undefined {
    return this.has & HAS_STYLE ? this.attribute("style") : undefined;
  }

  get role(): string | undefined {
    return this.has & HAS_ROLE ? this.attribute("role") : undefined;
  }

  hasClass(name: string): boolean {
    return this.className.includes(name) && this.className.split(/\s+/).includes(name);
  }
}

/** Calls `visit` on the elements below `root`, in order. Returning false skips an element's own descendants. */
export function walk(root: Element, visit: (element: Element) => boolean | undefined): void {
  for (const child of root.children) if (typeof child !== "string" && visit(child) !== false) walk(child, visit);
}

export const findElement = apart((root: Element, matches: (element: Element) => boolean): Element | undefined => {
  for (let at = 0; at < root.children.length; at++) {
    const child = root.children[at];
    const found = typeof child === "string" ? undefined : matches(child) ? child : findElement(child, matches);
    if (found) return found;
  }
  return undefined;
});

/** As `find`, among the first elements only. Asked at every level of deep nesting, a whole search would be quadratic. */
export function findNear(root: Element, matches: (element: Element) => boolean, most = 40): Element | undefined {
  let left = most;
  const found = findElement(root, (element) => left-- === 0 || matches(element));
  return left < 0 ? undefined : found;
}

export function childElements(parent: Element): Element[] {
  return parent.children.filter((child) => typeof child !== "string");
}

/** The text inside a node, with a space between blocks and nothing from nested scripts or styles. */
export const textOf = apart((node: Node): string => {
  if (typeof node === "string") return node;
  let text = "";
  for (let at = 0; at < node.children.length; at++) {
    const child = node.children[at];
    if (typeof child === "string") text += child;
    else if (child.flags & BLOCK || child.tag === "br") text += ` ${textOf(child)} `;
    else if (!(child.flags & UNREAD)) text += textOf(child);
  }
  return text;
});

/** An element's text on one line, if that is shorter than `limit`. It does not read far into a longer one. */
export const shortText = apart((element: Element, limit: number): string | undefined => {
  const gathered = { text: "", steps: 50 + 4 * limit, limit };
  const line = gather(element, gathered) ? oneLine(gathered.text) : undefined;
  return line !== undefined && line.length < limit ? line : undefined;
});

/** False once it has run out of steps. */
function gather({ children }: Element, gathered: { text: string; steps: number; limit: number }): boolean {
  for (let at = 0; at < children.length; at++) {
    const child = children[at];
    if (gathered.steps-- < 0) return false;
    if (typeof child === "string") {
      if (child.length > 1000 + gathered.limit) return false;
      const words = oneLine(child);
      gathered.text += words === "" ? " " : child;
      gathered.steps -= words.length;
    } else if (!(child.flags & UNREAD)) {
      const edge = child.flags & BLOCK || child.tag === "br" ? " " : "";
      gathered.text += edge;
      if (!gather(child, gathered)) return false;
      gathered.text += edge;
    }
  }
  return true;
}
