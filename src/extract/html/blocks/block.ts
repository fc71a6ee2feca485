import { objectList } from "../../../core/optimiser.js";
import type { Frame } from "../../../document/model.js";
import type { Span } from "../../../document/spans.js";
import type { Element } from "../../markup/element.js";

// What points into a page's tree is a class. V8 may put a literal's objects straight into its old generation, where
// each would keep its whole page from being collected.

export class PageFrame implements Frame {
  readonly depth: number;

  constructor(
    public parent: PageFrame | undefined,
    readonly element: Element,
    readonly kind: Frame["kind"],
    public marker: string,
    readonly list: object | undefined,
  ) {
    this.depth = (parent?.depth ?? 0) + 1;
  }
}

export interface PageCell {
  spans: Span[];
  text: string;
  isHeader: boolean;
}

export interface PageTable {
  caption: string;
  /** Spans are resolved: a cell that covers several places stands in each. */
  rows: (PageCell | undefined)[][];
  width: number;
}

/** The unit that content is chosen in. A table or a code block is one block. */
export class PageBlock {
  spans = objectList<Span>();
  linkChars = 0;
  linkCount = 0;
  /** A heading's level. */
  level = 0;
  language = "";
  table: PageTable | undefined = undefined;
  /** The ids that a `#fragment` could name to arrive here. */
  anchors: string[] | undefined = undefined;
  /** A note refers to it, so it is kept wherever it stands. */
  isEssential = false;

  constructor(
    public kind: "text" | "heading" | "term" | "code" | "table" | "math" | "image",
    /** The innermost element that holds all of it. */
    public owner: Element,
    public frame: PageFrame | undefined,
    /** The words alone. For code and math, the exact source. */
    public text: string,
  ) {}

  inFrame(frame: PageFrame | undefined): PageBlock {
    return Object.assign(new PageBlock(this.kind, this.owner, frame, this.text), this, { frame });
  }
}

export const MOST_ANCHORS_PER_BLOCK = 16;

export function firstLink({ spans }: PageBlock): string | undefined {
  for (let at = 0; at < spans.length; at++) {
    const { href } = spans[at];
    if (href !== undefined) return href;
  }
  return undefined;
}

export function totalChars(blocks: readonly PageBlock[]): number {
  let chars = 0;
  for (let index = 0; index < blocks.length; index++) chars += blocks[index].text.length;
  return chars;
}
