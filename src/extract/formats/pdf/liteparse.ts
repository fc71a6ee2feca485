// liteparse (PDFium) gives a second reading of a page's text, its fonts, rules and headings, and pictures of it.
import {
  type AnnotationRect,
  initSync,
  LiteParse,
  type LiteParseInit,
  type ParsedPage,
  type ParseResult,
  type TextItem,
} from "@llamaindex/liteparse-wasm";
import { isWasmSpent, withWasm } from "../../../core/wasm.js";
import { type Box, heightOf, type Run, widthOf } from "./geometry.js";
import { isRightToLeft } from "./lines.js";

export interface PageLayout {
  headings: Box[];
  /** Horizontal and vertical lines. */
  rules: Box[];
  runs: Run[];
}

const THICKEST_RULE = 3;
const BOLD_FONT = /bold|black|heavy|demi|medi|cmbx|[-,]bd?$/i;

function parse(bytes: Uint8Array, pages: readonly number[], options: LiteParseInit): Promise<ParseResult> {
  if (isWasmSpent()) return Promise.reject(new Error("liteparse has already failed in this thread"));
  return withWasm("liteparse", initSync, async () => {
    const parser = new LiteParse({
      targetPages: pages.join(","),
      outputFormat: "json",
      imageMode: "off",
      keepHeadersFooters: true,
      continueOnPageError: true,
      extractLinks: false,
      ocrEnabled: false,
      quiet: true,
      ...options,
    });
    return parser.parse(bytes).finally(() => parser.free());
  });
}

/** `angle` is how far clockwise a page's text is turned. */
export async function readLayouts(
  bytes: Uint8Array,
  pages: { page: number; angle: number }[],
  withHeadings: boolean,
): Promise<Map<number, PageLayout>> {
  const result = await parse(
    bytes,
    pages.map(({ page }) => page),
    {
      extractBlocks: withHeadings,
      extractVectorGraphics: true,
      pageOrientationCorrections: pages.filter(({ angle }) => angle !== 0),
    },
  );
  return new Map(result.pages.map((page) => [page.pageNum, layoutOf(page)]));
}

/** For each page, the share of it that pictures cover. */
export async function pictureCoverage(bytes: Uint8Array, pages: readonly number[]): Promise<Map<number, number>> {
  const result = await parse(bytes, pages, { includeComplexity: true });
  return new Map(
    result.pages.map(({ pageNum, complexity }) => [
      pageNum,
      complexity?.fullPageImage ? 1 : (complexity?.imageCoverage ?? 0),
    ]),
  );
}

/** A page with no text and no large picture may still have drawings, or letters as outlines. */
export async function isBlank(bytes: Uint8Array, page: number, dpi: number): Promise<boolean> {
  return (await parse(bytes, [page], { extractScreenshots: true, dpi })).screenshots[0]?.isSolidFill ?? false;
}

export async function renderPng(bytes: Uint8Array, page: number, dpi: number): Promise<Buffer> {
  const [picture] = (await parse(bytes, [page], { extractScreenshots: true, renderFormFields: true, dpi })).screenshots;
  if (!picture) throw new Error(`page ${page} was not rendered`);
  return Buffer.from(picture.imageBytes);
}

function layoutOf({ blocks = [], textItems, vectorGraphics }: ParsedPage): PageLayout {
  const strokes = (vectorGraphics?.lines ?? [])
    .filter(({ stroke }) => stroke)
    .map(({ x1, y1, x2, y2 }) =>
      boxOf({ x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) }),
    );
  const bars = (vectorGraphics?.shapes ?? []).filter(({ fill }) => fill).map(({ bbox }) => boxOf(bbox));
  const isRule = (box: Box): boolean =>
    Math.min(widthOf(box), heightOf(box)) <= THICKEST_RULE && Math.max(widthOf(box), heightOf(box)) > THICKEST_RULE;
  return {
    headings: blocks.flatMap(({ kind, bbox }) => (kind === "heading" && bbox ? boxOf(bbox) : [])),
    rules: [...strokes, ...bars].filter(isRule),
    runs: textItems.filter(({ text }) => text.trim() !== "").map(runOf),
  };
}

function runOf(item: TextItem, order: number): Run {
  const { left, top, right, bottom } = boxOf(item);
  // A font may be set at size 1 and scaled by the page.
  const size = item.fontSize && item.fontSize > 2 ? item.fontSize : item.height || 1;
  const isBold = BOLD_FONT.test(item.fontName ?? "");
  return {
    left,
    top,
    right,
    bottom,
    // liteparse spells right-to-left words rightly, but lists them from the left.
    text: isRightToLeft([item]) ? item.text.split(" ").reverse().join(" ") : item.text,
    size,
    order,
    baseline: bottom - size * 0.2,
    isBold,
    isTurned: item.rotation > 2,
  };
}

function boxOf({ x, y, width, height }: AnnotationRect): Box {
  return { left: x, top: y, right: x + width, bottom: y + height };
}
