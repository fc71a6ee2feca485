// A page's blocks as the document model's, with links only where they are worth their tokens.
import { apart } from "../../core/optimiser.js";
import { type Links, linksFrom, NO_LINKS } from "../../document/links.js";
import type { Block } from "../../document/model.js";
import { IMAGE, type Span } from "../../document/spans.js";
import { Writer, type Written } from "../../document/writer.js";
import { type PageBlock, totalChars } from "./blocks/block.js";
import { tableOfPage } from "./blocks/table.js";

/** `sparing` drops the addresses in running prose where they would take over a quarter of it. */
export type LinkPolicy = "all" | "sparing" | "none";

export interface WrittenPage {
  written: Written;
  /** Links in prose were written as plain text, to save their addresses' tokens. */
  droppedLinks: boolean;
  isPlainAtEnd: boolean;
}

/** Below this, addresses cost too little to be worth losing. */
const CHEAP_ADDRESS_CHARS = 600;
/** Enough to know that addresses crowd any page, however many more it has. */
const ENOUGH_ADDRESS_CHARS = 10_000_000;

const addBlock = apart((writer: Writer, block: Block): number => writer.add(block));

export function writePage(blocks: readonly PageBlock[], base: string | undefined, policy: LinkPolicy): WrittenPage {
  const links = policy === "none" ? NO_LINKS : linksFrom(base);
  const writer = new Writer(links);
  const droppedLinks = convertBlocks(blocks, links, policy === "sparing", (block) => addBlock(writer, block));
  return { written: writer.finish(), droppedLinks, isPlainAtEnd: writer.isPlainAtEnd };
}

/** Hands each block to `take`, and tells whether the links in prose were dropped. */
export function convertBlocks(
  blocks: readonly PageBlock[],
  links: Links,
  isSparing: boolean,
  take: (block: Block) => void,
): boolean {
  const isProsePlain = isSparing && addressesCrowdProse(blocks, links);
  let lastHref: string | undefined;
  for (const block of blocks) {
    const { spans, kind } = block;
    const href = spans.at(-1)?.href;
    // A card wraps all its lines in one link, which need be given only once.
    const repeatsLink = spans.length === 1 && kind !== "heading" && href === lastHref;
    const isPlain = repeatsLink || (isProsePlain && (kind === "table" || isProse(block)));
    take(CONVERTERS[kind](block, isPlain ? NO_LINKS : links));
    lastHref = href;
  }
  return isProsePlain;
}

type Converter = (block: PageBlock, links: Links) => Block;

const asParagraph: Converter = ({ frame, anchors, spans }, links) => ({
  kind: "paragraph",
  frame,
  anchors,
  links,
  content: spans,
});

const CONVERTERS: Record<PageBlock["kind"], Converter> = {
  text: asParagraph,
  image: asParagraph,
  term: ({ frame, anchors, spans }, links) => ({ kind: "term", frame, anchors, links, content: spans }),
  heading: ({ frame, anchors, spans, level }, links) => ({
    kind: "heading",
    frame,
    anchors,
    links,
    content: spans,
    level,
  }),
  code: ({ frame, anchors, text, language }) => ({ kind: "code", frame, anchors, text, language }),
  math: ({ frame, anchors, text }) => ({ kind: "formula", frame, anchors, tex: text }),
  table: (block, links) =>
    block.table
      ? { ...tableOfPage(block.table), frame: block.frame, anchors: block.anchors, links }
      : asParagraph(block, links),
};

function isProse({ kind, text, linkChars }: PageBlock): boolean {
  return kind === "text" && text.length >= 60 && linkChars < text.length * 0.6;
}

function addressesCrowdProse(blocks: readonly PageBlock[], links: Links): boolean {
  const prose = blocks.filter(isProse);
  let chars = 0;
  for (const { spans, linkCount } of prose)
    if (linkCount > 0 && chars < ENOUGH_ADDRESS_CHARS) chars += addressChars(spans, links);
  return chars > CHEAP_ADDRESS_CHARS && chars > (totalChars(prose) + chars) / 4;
}

function addressChars(spans: readonly Span[], links: Links): number {
  let chars = 0;
  let last: string | undefined;
  for (const { href, marks } of spans) {
    if (href !== undefined && href !== last && !(marks & IMAGE)) chars += links.address(href)?.length ?? 0;
    last = href;
  }
  return chars;
}
