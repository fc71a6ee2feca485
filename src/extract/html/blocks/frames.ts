import { childElements, type Element } from "../parse/element.js";
import type { Block, Frame } from "./block.js";

const POST_NAME = /post|comment|message|reply/i;
const CARD_NAME = /post|comment|message|card|product|result|review|slide|item|thread|reply/i;

/** Indenting deeper says nothing more, and would let a small page render as a huge one. */
const DEEPEST_FRAME = 8;

/** Opens the list items, quotes, definitions and footnotes that blocks stand inside. */
export class Frames {
  /** The label of each footnote that has been referred to, by its id. */
  readonly footnotes = new Map<string, string>();
  readonly #next = new Map<Element, number>();

  opens({ tag, id }: Element): boolean {
    return tag === "li" || tag === "blockquote" || tag === "dd" || (id !== "" && this.footnotes.has(id));
  }

  /** The frame that such an element opens. `previous` is the frame of the block before it. */
  open(element: Element, around: Frame | undefined, list: Element | undefined, previous: Frame | undefined): Frame {
    const { tag, id } = element;
    // Editors often nest a list directly in a list, meaning it to belong to the item before.
    const outerList = tag === "li" ? element.parent?.parent : undefined;
    let parent = around;
    if (outerList && (outerList.tag === "ul" || outerList.tag === "ol")) {
      if (previous?.element.parent === outerList) parent = previous;
      else if (previous?.parent?.element.parent === outerList) parent = previous.parent;
    }
    if (parent?.depth === DEEPEST_FRAME) parent = parent.parent;
    const depth = (parent?.depth ?? 0) + 1;
    const footnote = this.footnotes.get(id);
    if (footnote) return { parent, depth, element, kind: "footnote", marker: `[^${footnote}]: ` };
    if (tag === "li") return { parent, depth, element, kind: "item", marker: this.#markerFor(element, list) };
    // CommonMark has no definitions. A list item is the container that keeps their code and nesting.
    if (tag === "dd") return { parent, depth, element, kind: "definition", marker: isOnlyList(element) ? "" : "- " };
    return { parent, depth, element, kind: "quote", marker: "> " };
  }

  /** Numbers the items of an ordered list as a browser does. */
  #markerFor(item: Element, list: Element | undefined): string {
    if (list?.tag !== "ol") return "- ";
    const isReversed = list.attribute("reversed") !== undefined;
    const number =
      integer(item.attribute("value")) ??
      this.#next.get(list) ??
      integer(list.attribute("start")) ??
      (isReversed ? childElements(list).length : 1);
    this.#next.set(list, number + (isReversed ? -1 : 1));
    return `${number}. `;
  }
}

function isOnlyList({ children }: Element): boolean {
  return children.every((child) =>
    typeof child === "string" ? child.trim() === "" : child.tag === "ul" || child.tag === "ol",
  );
}

function integer(text: string | undefined): number | undefined {
  return text !== undefined && /^\s*\d{1,9}\s*$/.test(text) ? Number(text) : undefined;
}

/** Whether it reads better with no bullet and no indent: an item that lays out a card, or code under its term. */
export function needsNoMarker(frame: Frame, blocks: readonly Block[], first: number): boolean {
  if (frame.kind === "definition")
    return first < blocks.length && blocks[first]?.kind === "code" && blocks[first].frame === frame;
  if (frame.kind !== "item") return false;
  const item = frame.element;
  const isNumbered = item.parent?.tag === "ol";
  let count = 0;
  for (let index = first; index < Math.min(blocks.length, first + 20); index++) {
    const { frame: own, kind } = blocks[index] as Block;
    if (own !== frame || kind === "image") continue;
    if (kind === "heading" && !isNumbered) return true;
    count += 1;
  }
  return isNumbered
    ? count > 1 && POST_NAME.test(`${item.className} ${item.id}`)
    : count > 3 && CARD_NAME.test(`${item.className} ${item.id}`);
}
