import { type Block, BOLD, type Frame, IMAGE, type Span } from "../blocks/block.js";
import { objectList } from "../parse/lists.js";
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
  const pieces = objectList<string>();
  const joined: string[] = [];
  let length = 0;
  let previous: Block | undefined;
  const linked: InlineOptions = { address, ignore: 0, isTerm: false };
  const plain: InlineOptions = { address: () => undefined, ignore: 0, isTerm: false };
  let lastHref: string | undefined;

  const add = (block: Block, body: string): void => {
    let frames = block.frame && spare >= 0 ? framesOf(block) : NO_FRAMES;
    if (frames.length > 0) spare -= indentChars(body, frames);
    if (spare < 0) frames = NO_FRAMES;
    const separator = !previous ? "" : frames.length > 0 ? separatorBetween(previous, block, frames, opened) : "\n\n";
    const start = length + separator.length;
    block.anchors?.forEach((anchor) => {
      if (!anchors.has(anchor)) anchors.set(anchor, start);
    });
    const piece = separator + (frames.length > 0 ? indent(body, frames, opened) : body);
    // A piece is a tree of many small strings until it is joined, so a very long page is joined as it goes.
    if (pieces.push(piece) >= 1000) joined.push(pieces.splice(0).join(""));
    length += piece.length;
    previous = block;
    lastHref = block.spans.at(-1)?.href;
  };
  blocks.forEach((block) => {
    const { spans, kind } = block;
    // A card wraps all its lines in one link, which need be given only once.
    const repeatsLink = spans.length === 1 && kind !== "heading" && spans[0]?.href === lastHref;
    const isPlain = links === "none" || repeatsLink || (droppedLinks && (isProse(block) || kind === "table"));
    const body = BODIES[kind](block, isPlain ? plain : linked);
    if (body !== "") add(block, body);
  });
  return { markdown: [...joined, ...pieces].join(""), anchors, droppedLinks, isPlainAtEnd: spare < 0 };
}

function isProse({ kind, text, linkChars }: Block): boolean {
  return kind === "text" && text.length >= 60 && linkChars < text.length * 0.6;
}

function addressesCrowdProse(blocks: readonly Block[], address: InlineOptions["address"]): boolean {
  let proseChars = 0;
  let addressChars = 0;
  blocks.filter(isProse).forEach(({ text, spans }) => {
    proseChars += text.length;
    let last: string | undefined;
    for (let at = 0; at < spans.length; at++) {
      const { href, marks } = spans[at] as Span;
      if (href !== undefined && href !== last && !(marks & IMAGE)) addressChars += address(href)?.length ?? 0;
      last = href;
    }
  });
  return addressChars > CHEAP_ADDRESS_CHARS && addressChars > (proseChars + addressChars) / 4;
}

function renderText({ spans }: Block, options: InlineOptions): string {
  return escapeLineStarts(renderSpans(spans, options).trim());
}

const BODIES: Record<Block["kind"], (block: Block, options: InlineOptions) => string> = {
  text: renderText,
  image: renderText,
  code: ({ text, language }) => fenceCode(text, language),
  math: ({ text }) => `$$${text}$$`,
  table: ({ table }, options) => (table ? renderTable(table, options) : ""),
  term: ({ spans }, { address }) => renderSpans(spans, { address, ignore: 0, isTerm: true }),
  heading({ spans, level }, { address }) {
    const title = renderSpans(spans, { address, ignore: BOLD, isTerm: false }).replaceAll("\n", " ");
    // Signs at the end of a heading would be taken for its closing ones.
    return `${"#".repeat(level)} ${title.trim().replace(/(?<=^| )#+$/, "\\$&")}`;
  },
};

const NO_FRAMES = objectList<Frame>();

/** From the outermost in. */
function framesOf(block: Block): Frame[] {
  const frames = objectList<Frame>();
  for (let frame = block.frame; frame; frame = frame.parent) if (frame.marker !== "") frames.unshift(frame);
  return frames;
}

function continuation({ kind, marker }: Frame): string {
  return kind === "quote" ? marker : " ".repeat(kind === "footnote" ? 4 : marker.length);
}

function separatorBetween(previous: Block, block: Block, frames: Frame[], opened: Set<Frame>): string {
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
  let first = "";
  let rest = "";
  frames.forEach((frame) => {
    first += opened.has(frame) ? continuation(frame) : frame.marker;
    rest += continuation(frame);
    opened.add(frame);
  });
  if (!body.includes("\n")) return first + body;
  return first + body.replaceAll("\n", `\n${rest}`).replaceAll(`\n${rest}\n`, `\n${rest.trimEnd()}\n`);
}
