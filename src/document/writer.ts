// The one place where blocks become Markdown. It makes no choice about which of them belong.
import { objectList } from "../core/optimiser.js";
import { cutBase64 } from "./base64.js";
import { cleanBlock } from "./clean.js";
import { type Links, linksFrom } from "./links.js";
import { bodyOf, captionOf } from "./markdown/bodies.js";
import { FrameWriter } from "./markdown/frames.js";
import { takeStrikes } from "./markdown/marks.js";
import { rewriteMarkdown } from "./markdown/rewrite.js";
import { indexMarkdown, indexProse, indexVerbatim } from "./markdown/scan.js";
import type { Block, Markdown, Verbatim } from "./model.js";
import { textBudget } from "./size.js";
import { IndexBuilder, type IndexedText, TEXT_GAP } from "./text-index.js";

export interface Written extends IndexedText {
  /** Each `#fragment` and the offset that it opens. */
  anchors: [name: string, offset: number][];
}

/** One long address or deep indent can be repeated for every few bytes of a source, so together they are limited. */
const FREE_MARKUP_CHARS = 1_000_000;
const MARKUP_PER_CHAR = 8;

export function writeBlocks(blocks: Iterable<Block>, base?: string): Written {
  const writer = new Writer(linksFrom(base));
  for (const block of blocks) writer.add(cleanBlock(block));
  return writer.finish();
}

export class Writer implements Links {
  /** How many long base64 payloads were left out. */
  readonly base64 = { cuts: 0 };
  readonly #ownLinks: Links;
  readonly #anchors = new Map<string, number>();
  readonly #index = new IndexBuilder();
  readonly #frames = new FrameWriter();
  readonly #spend = textBudget();
  readonly #pieces = objectList<string>();
  readonly #joined: string[] = [];
  #links: Links;
  #length = 0;
  /** How many more characters may go on addresses and indents. */
  #spare = FREE_MARKUP_CHARS;

  constructor(links: Links) {
    this.#ownLinks = this.#links = links;
  }

  /** Addresses and indents grew out of all proportion to the text, so the rest of it has none. */
  get isPlainAtEnd(): boolean {
    return this.#spare < 0;
  }

  address(href: string): string | undefined {
    const resolved = this.#spare < 0 ? undefined : this.#links.address(href);
    this.#spare -= resolved?.length ?? 0;
    return resolved;
  }

  /** Writes a block whose text is clean. Gives the offset at which it starts, or -1 if it has nothing to show. */
  add(block: Block): number {
    const captionStart = block.kind === "table" && block.caption ? this.add(captionOf(block)) : -1;
    this.#links = block.links ?? this.#ownLinks;
    const bodyStart =
      block.kind === "verbatim"
        ? this.#addVerbatim(block)
        : block.kind === "markdown"
          ? this.#addMarkdown(block)
          : this.#addTyped(block);
    const start = captionStart >= 0 ? captionStart : bodyStart;
    if (start >= 0 && block.anchors) this.#place(block.anchors, start);
    if (block.kind === "page") this.#place([`page=${block.number}`], start);
    return start;
  }

  finish(): Written {
    return { text: [...this.#joined, ...this.#pieces].join(""), index: this.#index.index, anchors: [...this.#anchors] };
  }

  #addTyped(block: Exclude<Block, Verbatim | Markdown>): number {
    const { kind, frame } = block;
    const spareBefore = this.#spare;
    const body = cutBase64(bodyOf(block, this), this.base64);
    if (body === "") return -1;
    if (this.#spare >= 0) {
      const ownChars = Math.max(0, body.length - (spareBefore - this.#spare));
      this.#spare += MARKUP_PER_CHAR * ownChars - this.#frames.indentChars(frame, body);
    }
    const { separator, lines, opens } = this.#frames.place(kind, frame, body, this.#spare >= 0);
    const start = this.#length + separator.length;
    const text = takeStrikes(lines, start, this.#index);
    const end = start + text.length;
    if (kind === "table" || kind === "code") this.#index.add(kind, start, end);
    else if (kind === "page") this.#index.add(kind, start, end, block.number);
    else if (kind === "heading" && lines === body) this.#index.add(kind, start, end, Math.min(6, block.level));
    else indexProse(text, opens ?? (kind === "heading" || kind === "term" ? "label" : "paragraph"), start, this.#index);
    this.#append(separator + text);
    return start;
  }

  #addVerbatim({ text: sent, syntax }: Verbatim): number {
    const offset = this.#length > 0 ? this.#length + TEXT_GAP.length : 0;
    const text = takeStrikes(cutBase64(sent, this.base64), offset, this.#index);
    const start = this.#appendUnframed(text);
    if (start >= 0) indexVerbatim(text, syntax, start, this.#index);
    return start;
  }

  #addMarkdown({ text, under }: Markdown): number {
    const parsed = rewriteMarkdown(text, under, this.#links);
    for (const block of parsed) block.text = cutBase64(block.text, this.base64);
    const start = this.#appendUnframed(parsed.map((block) => block.text).join("\n"));
    if (start < 0) return start;
    indexMarkdown(parsed, start, this.#index);
    let offset = start;
    for (const { text, anchors } of parsed) {
      if (anchors) this.#place(anchors, offset);
      offset += text.length + 1;
    }
    return start;
  }

  #appendUnframed(text: string): number {
    if (text === "") return -1;
    this.#frames.leaveAll();
    this.#append(this.#length > 0 ? TEXT_GAP + text : text);
    return this.#length - text.length;
  }

  #append(piece: string): void {
    this.#spend(piece.length);
    // A piece is a tree of many small strings until it is joined, so a long text is joined as it goes.
    if (this.#pieces.push(piece) >= 100) this.#joined.push(this.#pieces.splice(0).join(""));
    this.#length += piece.length;
  }

  #place(anchors: readonly string[], start: number): void {
    for (const anchor of anchors) if (!this.#anchors.has(anchor)) this.#anchors.set(anchor, start);
  }
}
