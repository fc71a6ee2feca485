import { type Block, BOLD, type Frame, IMAGE } from "../blocks/block.js";
import { escapeLineStarts, fenceCode } from "./escape.js";
import { type InlineOptions, renderSpans } from "./inline.js";
import { resolveLink } from "./links.js";
import { renderTable } from "./table.js";

export interface Rendered {
  markdown: string;
  /** Where each id's block starts. */
  anchors: Map<string, number>;
  /** Links in prose were written as plain text, to save their addresses' tokens. */
  droppedLinks: boolean;
  /** Addresses and indents grew out of all proportion to the text, so the rest of it has none. */
  isPlainAtEnd: boolean;
}

export interface RenderOptions {
  base: string | undefined;
  /** `sparing` drops the addresses in running prose where they would take over a quarter of it. */
  links: "all" | "sparing" | "none";
}

/** Below this, addresses cost too little to be worth losing. */
const CHEAP_ADDRESS_CHARS = 600;

/** One long address or deep indent can be repeated for every few bytes of a page, so together they are limited. */
const FREE_MARKUP_CHARS = 1_000_000;
const MARKUP_PER_CHAR = 8;

/** Writes blocks as GitHub's Markdown. It makes no choice about which belong. */
export function renderBlocks(blocks: readonly Block[], { base, links }: RenderOptions): Rendered {
  const addresses = new Map<string, string | undefined>();
  const allowance = blocks.reduce((chars, { text }) => chars + MARKUP_PER_CHAR * text.length, FREE_MARKUP_CHARS);
  let spare = allowance;
  const address = (href: string): string | undefined => {
    if (spare < 0) return undefined;
    if (!addresses.has(href)) addresses.set(href, resolveLink(href, base));
    const resolved = addresses.get(href);
    spare -= resolved?.length ?? 0;
    return resolved;
  };
  const droppedLinks = links === "sparing" && addressesCrowdProse(blocks, address);
  spare = allowance;
  const anchors = new Map<string, number>();
  const opened = new Set<Frame>();
  const pieces: string[] = [];
  const joined: string[] = [];
  let length = 0;
  let previous: Block | undefined;

  for (const block of blocks) {
    // A card wraps all its lines in one link, which need be given only once.
    const repeatsLink =
      block.spans.length === 1 && block.kind !== "heading" && block.spans[0]?.href === previous?.spans.at(-1)?.href;
    const isPlain = links === "none" || repeatsLink || (droppedLinks && (isProse(block) || block.kind === "table"));
    const body = renderBody(block, { address: isPlain ? () => undefined : address, ignore: 0 });
    if (body === "") continue;
    let frames = framesOf(block);
    if (frames.length > 0 && spare >= 0) spare -= indentChars(body, frames);
    if (spare < 0) frames = [];
    const separator = previous ? separatorBetween(previous, block, frames, opened) : "";
    for (const anchor of block.anchors ?? []) if (!anchors.has(anchor)) anchors.set(anchor, length + separator.length);
    const piece = separator + indent(body, frames, opened);
    pieces.push(piece);
    // A piece is a tree of many small strings until it is joined, so a very long page is joined as it goes.
    if (pieces.length >= 1000) joined.push(pieces.splice(0).join(""));
    length += piece.length;
    previous = block;
  }
  return { markdown: [...joined, ...pieces].join(""), anchors, droppedLinks, isPlainAtEnd: spare < 0 };
}

function isProse({ kind, text, linkChars }: Block): boolean {
  return kind === "text" && text.length >= 60 && linkChars < text.length * 0.6;
}

function addressesCrowdProse(blocks: readonly Block[], address: InlineOptions["address"]): boolean {
  let proseChars = 0;
  let addressChars = 0;
  for (const block of blocks) {
    if (!isProse(block)) continue;
    proseChars += block.text.length;
    let last: string | undefined;
    for (const { href, marks } of block.spans) {
      if (href !== undefined && href !== last && !(marks & IMAGE)) addressChars += address(href)?.length ?? 0;
      last = href;
    }
  }
  return addressChars > CHEAP_ADDRESS_CHARS && addressChars > (proseChars + addressChars) / 4;
}

function renderBody(block: Block, options: InlineOptions): string {
  switch (block.kind) {
    case "code":
      return fenceCode(block.text, block.language);
    case "math":
      return `$$${block.text}$$`;
    case "table":
      return block.table ? renderTable(block.table, options) : "";
    case "heading": {
      const title = renderSpans(block.spans, { ...options, ignore: BOLD }).replaceAll("\n", " ");
      // Signs at the end of a heading would be taken for its closing ones.
      return `${"#".repeat(block.level)} ${title.trim().replace(/(?<=^| )#+$/, "\\$&")}`;
    }
    case "term":
      return renderSpans(block.spans, { ...options, isTerm: true });
    default:
      return escapeLineStarts(renderSpans(block.spans, options).trim());
  }
}

/** From the outermost in. */
function framesOf(block: Block): Frame[] {
  const frames: Frame[] = [];
  for (let frame = block.frame; frame; frame = frame.parent) if (frame.marker !== "") frames.unshift(frame);
  return frames;
}

function continuation({ kind, marker }: Frame): string {
  return kind === "quote" ? marker : " ".repeat(kind === "footnote" ? 4 : marker.length);
}

function separatorBetween(previous: Block, block: Block, frames: Frame[], opened: Set<Frame>): string {
  if (frames.length === 0) return "\n\n";
  const fresh = frames.find((frame) => !opened.has(frame));
  const earlier = framesOf(previous);
  const continuesList =
    fresh?.kind !== "quote" &&
    earlier.some(
      (frame) => frame.kind !== "quote" && (frames.includes(frame) || frame.element.parent === fresh?.element.parent),
    );
  // Only a list that starts at 1 may begin straight after a paragraph.
  const interrupts =
    fresh !== undefined &&
    /^(?!1\.)\d/.test(fresh.marker) &&
    !earlier.some((frame) => frame.kind === "item" && frame.element.parent === fresh.element.parent);
  if (
    fresh &&
    !interrupts &&
    (continuesList || (fresh.kind === "definition" && previous.kind === "term")) &&
    previous.kind !== "table" &&
    block.kind !== "table"
  )
    return "\n";
  let blank = "";
  for (const frame of frames) if (earlier.includes(frame)) blank += continuation(frame);
  return `\n${blank.trimEnd()}\n`;
}

function indentChars(body: string, frames: Frame[]): number {
  let lines = 1;
  for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) lines += 1;
  return lines * frames.reduce((chars, { marker }) => chars + marker.length, 0);
}

function indent(body: string, frames: Frame[], opened: Set<Frame>): string {
  if (frames.length === 0) return body;
  let [first, rest] = ["", ""];
  for (const frame of frames) {
    first += opened.has(frame) ? continuation(frame) : frame.marker;
    rest += continuation(frame);
    opened.add(frame);
  }
  if (!body.includes("\n")) return first + body;
  return first + body.replaceAll("\n", `\n${rest}`).replaceAll(`\n${rest}\n`, `\n${rest.trimEnd()}\n`);
}
