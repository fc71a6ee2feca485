import { objectList } from "../../../core/optimiser.js";
import type { Element } from "../../markup/element.js";
import { BLOCK } from "../../markup/tags.js";
import { MOST_ANCHORS_PER_BLOCK, type PageBlock, type PageFrame } from "./block.js";
import type { Embed } from "./embeds.js";
import { Frames } from "./frames.js";
import { Line } from "./line.js";
import type { SourceTable } from "./table.js";
import { Tabs } from "./tabs.js";
import type { HiddenText } from "./unseen.js";

/** What a walk over a page has gathered so far, and what stands around the place that it has reached. */
export class Flow {
  readonly blocks = objectList<PageBlock>();
  readonly embeds = objectList<Embed>();
  readonly unseen: HiddenText;
  readonly allTables: boolean;
  readonly line = new Line();
  readonly frames = new Frames();
  readonly tabs = new Tabs();
  /** By class number. */
  readonly isSpecialClass = objectList<boolean | undefined>();
  #anchors: string[] | undefined;
  marks = 0;
  href: string | undefined;
  frame: PageFrame | undefined;
  level = 0;
  inTerm = false;
  keepsLines = false;
  hasSymbolFont = false;
  list: Element | undefined;
  table: SourceTable | undefined;

  constructor(unseen: HiddenText, allTables: boolean) {
    this.unseen = unseen;
    this.allTables = allTables;
  }

  endBlock(): void {
    const block = this.line.take(this.frame);
    if (!block) return;
    if (block.kind === "text" && this.level > 0) {
      block.kind = "heading";
      block.level = this.level;
    } else if (block.kind === "text" && this.inTerm) block.kind = "term";
    this.push(block);
  }

  push(block: PageBlock): void {
    block.anchors = this.#anchors;
    this.#anchors = undefined;
    this.blocks.push(block);
  }

  addText(text: string, parent: Element): void {
    if (this.keepsLines) this.#addLines(text, parent);
    else this.line.addText(this.unseen.clean(text), this.marks, this.href, parent);
  }

  #addLines(text: string, parent: Element): void {
    for (const [index, line] of this.unseen.clean(text).split("\n").entries()) {
      if (index > 0) this.breakLine();
      this.line.addText(line, this.marks, this.href, parent);
    }
  }

  breakLine(): void {
    if (this.line.endsInBreak && this.level === 0) this.endBlock();
    else this.line.lineBreak();
  }

  addAnchor(element: Element): void {
    const anchor = element.id || element.attribute("name");
    if (!anchor) return;
    this.#anchors ??= objectList();
    this.#anchors.push(anchor);
    this.#anchors.splice(0, this.#anchors.length - MOST_ANCHORS_PER_BLOCK);
  }

  isRead(element: Element, previous: Element | undefined): boolean {
    const isRead = this.unseen.isRead(element, previous, this.table !== undefined);
    if (!isRead && element.flags & BLOCK) this.line.space();
    return isRead;
  }
}
