import { childElements, type Element } from "../../markup/element.js";
import { numeral } from "../../numerals.js";
import { type PageBlock, PageFrame } from "./block.js";

const POST_NAME = /post|comment|message|reply/i;
const CARD_NAME = /post|comment|message|card|product|result|review|slide|item|thread|reply/i;

/** By `type` or `list-style-type`. */
const NUMBERINGS = new Map(
  Object.entries({
    lowerLetter: ["a", "lower-alpha", "lower-latin"],
    upperLetter: ["A", "upper-alpha", "upper-latin"],
    lowerRoman: ["i", "lower-roman"],
    upperRoman: ["I", "upper-roman"],
  }).flatMap(([format, names]) => names.map((name) => [name, format] as const)),
);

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
  open(
    element: Element,
    around: PageFrame | undefined,
    list: Element | undefined,
    previous: PageFrame | undefined,
  ): PageFrame {
    const { tag, id } = element;
    const outer = tag === "li" ? element.parent?.parent : undefined;
    const nearest =
      outer && (outer.tag === "ul" || outer.tag === "ol") ? (itemBefore(outer, previous) ?? around) : around;
    const parent = nearest && nearest.depth === DEEPEST_FRAME ? nearest.parent : nearest;
    const footnote = this.footnotes.get(id);
    const kind = footnote ? "footnote" : tag === "li" ? "item" : tag === "dd" ? "definition" : "quote";
    const marker = kind === "item" && list?.tag !== "ol" ? "- " : this.#markerOf(kind, element, list);
    return new PageFrame(parent, element, kind, marker, element.parent);
  }

  #markerOf(kind: PageFrame["kind"], element: Element, list: Element | undefined): string {
    if (kind === "footnote") return `[^${this.footnotes.get(element.id)}]: `;
    // CommonMark has no definitions. A list item is the container that keeps their code and nesting.
    if (kind === "definition") return isOnlyList(element) ? "" : "- ";
    return kind === "item" && list ? this.#numberFor(element, list) : "> ";
  }

  /** Numbers the items of an ordered list as a browser does. */
  #numberFor(item: Element, list: Element): string {
    const isReversed = list.attribute("reversed") !== undefined;
    const number =
      integer(item.attribute("value")) ??
      this.#next.get(list) ??
      integer(list.attribute("start")) ??
      (isReversed ? childElements(list).length : 1);
    this.#next.set(list, number + (isReversed ? -1 : 1));
    return `${numeral(number, numberingOf(item) ?? numberingOf(list) ?? "decimal")}. `;
  }
}

/** The text may refer to "(b)" or "iv". */
function numberingOf(element: Element): string | undefined {
  const style = /list-style(?:-type)?\s*:\s*([a-z-]+)/.exec(element.style ?? "")?.[1];
  return NUMBERINGS.get(style ?? element.attribute("type") ?? "");
}

/** Editors often nest a list directly in a list, meaning it to belong to the item before. */
function itemBefore(outerList: Element, previous: PageFrame | undefined): PageFrame | undefined {
  return [previous, previous?.parent].find((frame) => frame?.element.parent === outerList);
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
export function needsNoMarker(frame: PageFrame, blocks: readonly PageBlock[], first: number): boolean {
  if (frame.kind === "definition")
    return first < blocks.length && blocks[first]?.kind === "code" && blocks[first].frame === frame;
  if (frame.kind !== "item") return false;
  const item = frame.element;
  const isNumbered = item.parent?.tag === "ol";
  let count = 0;
  for (let index = first; index < Math.min(blocks.length, first + 20); index++) {
    const { frame: own, kind } = blocks[index];
    if (own !== frame || kind === "image") continue;
    if (kind === "heading" && !isNumbered) return true;
    count += 1;
  }
  return isNumbered
    ? count > 1 && POST_NAME.test(`${item.className} ${item.id}`)
    : count > 3 && CARD_NAME.test(`${item.className} ${item.id}`);
}
