import { decodeHTMLAttribute } from "entities/decode";
import { BLOCK, type Tag, UNREAD } from "./tags.js";

export type Node = Element | string;

export class Element {
  readonly tag: string;
  readonly flags: number;
  parent: Element | undefined = undefined;
  children: Node[] = [];
  /** Names and undecoded values, alternating. `class` and `id` are read so often that they stand apart. */
  attributes: string[] | undefined = undefined;
  className = "";
  id = "";
  /** Its place among the document's elements. */
  readonly index: number;

  constructor({ name, flags }: Tag, index: number) {
    this.tag = name;
    this.flags = flags;
    this.index = index;
  }

  attribute(name: string): string | undefined {
    const { attributes } = this;
    if (!attributes) return undefined;
    for (let at = 0; at < attributes.length; at += 2) {
      if (attributes[at] !== name) continue;
      const value = attributes[at + 1] ?? "";
      return value.includes("&") ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  hasClass(name: string): boolean {
    return this.className.includes(name) && this.className.split(/\s+/).includes(name);
  }
}

/** Calls `visit` on the elements below `root`, in order. Returning false skips an element's own descendants. */
export function walk(root: Element, visit: (element: Element) => boolean | undefined): void {
  for (const child of root.children) if (typeof child !== "string" && visit(child) !== false) walk(child, visit);
}

export function find(root: Element, matches: (element: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    const found = typeof child === "string" ? undefined : matches(child) ? child : find(child, matches);
    if (found) return found;
  }
  return undefined;
}

export function childElements(parent: Element): Element[] {
  return parent.children.filter((child) => typeof child !== "string");
}

/** The text inside a node, with a space between blocks and nothing from nested scripts or styles. */
export function textOf(node: Node): string {
  if (typeof node === "string") return node;
  let text = "";
  for (const child of node.children) {
    if (typeof child === "string") text += child;
    else if (child.flags & BLOCK || child.tag === "br") text += ` ${textOf(child)} `;
    else if (!(child.flags & UNREAD)) text += textOf(child);
  }
  return text;
}
