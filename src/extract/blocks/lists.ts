import { childElements, type Element } from "../html/element.js";
import type { Block, Frame } from "./block.js";

const POST_NAME = /post|comment|message|reply/i;
const CARD_NAME = /post|comment|message|card|product|result|review|slide|item|thread|reply/i;

/** Numbers the items of each ordered list as a browser does. */
export class ListNumbering {
  readonly #next = new Map<Element, number>();

  markerFor(item: Element, list: Element | undefined): string {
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

function integer(text: string | undefined): number | undefined {
  return text !== undefined && /^\s*\d{1,9}\s*$/.test(text) ? Number(text) : undefined;
}

/** Whether a list item only lays out a card or a post, which reads better without a bullet and an indent. */
export function isLayoutItem(frame: Frame, blocks: readonly Block[], first: number): boolean {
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
