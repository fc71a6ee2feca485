import { listAssets } from "./assets.js";
import type { Block } from "./blocks/block.js";
import { segment } from "./blocks/segment.js";
import { chooseMain } from "./choose/choose.js";
import type { Element } from "./html/element.js";
import { type HtmlDocument, parseHtml } from "./html/parse.js";
import { applyStreamedContent } from "./html/streaming.js";
import { DEEPEST_NESTING } from "./html/tree-builder.js";
import { readMetaTags } from "./metadata/meta-tags.js";
import { readMetadata } from "./metadata/metadata.js";
import { type Reading, readingOf } from "./reading.js";
import { renderBlocks } from "./render/markdown.js";

export type Mode = "main" | "full";

export interface PageOptions {
  url?: string;
  mode?: Mode;
  withAssets?: boolean;
  withOutside?: boolean;
  /** The HTML is an API's article, with no site chrome to leave out. */
  isBare?: boolean;
}

/** A reading, with the signs that tell a real page from a stub. */
export interface PageReading {
  reading: Reading;
  visibleChars: number;
  hasScripts: boolean;
  /** The content of a refresh `meta` tag. */
  refresh: string | undefined;
}

export function baseUrlOf(document: HtmlDocument, url: string | undefined): string | undefined {
  const declared = document
    .indexed("base")
    .map((base) => base.attribute("href"))
    .find(Boolean);
  const base = declared === undefined ? undefined : URL.parse(declared, url);
  return base && /^https?:$/.test(base.protocol) ? base.href : url;
}

const charsIn = (blocks: readonly Block[]): number => blocks.reduce((chars, { text }) => chars + text.length, 0);

function isNavigation(element: Element | undefined): boolean {
  return element !== undefined && (element.attribute("role") === "navigation" || isNavigation(element.parent));
}

export function readHtml(
  html: string,
  { url, mode = "main", withAssets, withOutside, isBare }: PageOptions,
): PageReading {
  const document = parseHtml(html);
  applyStreamedContent(document);
  const { blocks } = segment(document);
  const meta = readMetaTags(document);
  const base = baseUrlOf(document, url);

  const chosen = mode === "full" ? [] : isBare ? blocks.map(({ owner }) => !isNavigation(owner)) : chooseMain(blocks);
  const isWhole = !chosen.includes(true);
  const kept = isWhole ? blocks : blocks.filter((_, index) => chosen[index]);
  const { markdown, anchors, droppedLinks } = renderBlocks(kept, { base, links: mode === "full" ? "all" : "sparing" });

  const reading = readingOf(markdown, { ...readMetadata(document, meta), anchors: [...anchors] });
  if (withOutside && !isWhole)
    reading.outside = renderBlocks(
      blocks.filter((_, index) => !chosen[index]),
      { base, links: "none" },
    ).markdown;
  if (withAssets)
    reading.assets = listAssets(
      document,
      base,
      new Set(kept.flatMap(({ spans }) => spans.flatMap(({ href }) => href ?? []))),
    );
  if (droppedLinks)
    reading.notes.push(
      'Links in the prose are plain text, since their addresses would take over a quarter of it; include_assets or mode "full" gives them.',
    );
  if (document.flattened)
    reading.notes.push(`Nesting past ${DEEPEST_NESTING} levels was flattened, with its text kept.`);
  const hasScripts = document.indexed("script").some((script) => !/json/i.test(script.attribute("type") ?? ""));
  return { reading, visibleChars: charsIn(blocks), hasScripts, refresh: meta.get("refresh") };
}
