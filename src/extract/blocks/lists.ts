import { childElements, type Element } from "../html/element.js";
import type { Block } from "./block.js";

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
export function isLayoutItem(item: Element, ownBlocks: readonly Block[]): boolean {
  if (ownBlocks.length < 2) return ownBlocks[0]?.kind === "heading" && item.parent?.tag !== "ol";
  const isNamedCard = CARD_NAME.test(`${item.className} ${item.id}`);
  const hasHeading = ownBlocks.some(({ kind }) => kind === "heading");
  return item.parent?.tag === "ol"
    ? /post|comment|message|reply/i.test(`${item.className} ${item.id}`)
    : hasHeading || (isNamedCard && ownBlocks.length > 3);
}
