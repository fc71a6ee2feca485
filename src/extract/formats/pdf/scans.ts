// Pages whose words are in pictures: reading them by OCR, and showing them.
import type { Diagnose } from "../../../core/diagnostics.js";
import type { ImageContent } from "../../../core/types.js";
import { image } from "../image.js";
import { readDrawing } from "./engine/drawing.js";
import type { PdfFile } from "./engine/file.js";
import { withPdfium } from "./engine/pdfium.js";
import { renderGrey, renderPng, type View } from "./engine/render.js";
import { countLetters, heightOf, holdsMiddle, widthOf } from "./geometry.js";
import { layOutPage } from "./layout.js";
import { RectIndex } from "./nearby.js";
import { recognise } from "./ocr.js";
import type { Page } from "./pages.js";

/** In pixels, along a page's longer side. Models scale a larger picture down. */
const SIDE_TO_SHOW = 1568;
const SIDE_TO_RECOGNISE = 2600;
/** In pixels a point: 300 to the inch. */
const LARGEST_SCALE = 300 / 72;
/** Any photograph yields a few. */
const FEWEST_RECOGNISED_LETTERS = 10;

export const isScan = ({ picturing, isGarbled }: Page): boolean => picturing === "scan" || Boolean(isGarbled);

/** Adds to scans the text that tesseract finds in them, in turn, until `stopAt`. */
export async function recogniseScans(
  file: PdfFile,
  scans: readonly Page[],
  { tesseract, stopAt, diagnose }: { tesseract: string; stopAt: number; diagnose: Diagnose },
): Promise<{ tried: Page[]; read: Page[] }> {
  const [tried, read]: [Page[], Page[]] = [[], []];
  for (const page of scans) {
    if (Date.now() >= stopAt) break;
    try {
      const view = await withPdfium(() => viewOf(file, page.number));
      const scale = scaleFor(view, SIDE_TO_RECOGNISE);
      const picture = await withPdfium((pdfium) => renderGrey(pdfium, view, scale));
      const { typed = [] } = page;
      const known = new RectIndex(typed);
      // What is typed is exact, so OCR only adds to it.
      const added = (await recognise(tesseract, picture, scale, Math.max(1, stopAt - Date.now())))
        .filter((word) => !known.near(word).some((run) => holdsMiddle(run, word)))
        .map((word) => ({ ...word, order: word.order + (typed.at(-1)?.order ?? 0) + 1 }));
      if (countLetters(added) > FEWEST_RECOGNISED_LETTERS) {
        page.parts = layOutPage([...typed, ...added]);
        read.push(page);
      }
    } catch (error) {
      diagnose("tesseract could not read a page", error);
      if (Date.now() >= stopAt) break;
    }
    tried.push(page);
  }
  return { tried, read };
}

export function pictureOf(file: PdfFile, number: number): Promise<ImageContent> {
  return withPdfium(() => {
    const view = viewOf(file, number);
    let scale = scaleFor(view, SIDE_TO_SHOW);
    let png = renderPng(file, view, scale);
    // A photograph does not compress, and base64 adds a third.
    while (png.length * (4 / 3) > image.maxBytes) {
      scale *= 0.7;
      png = renderPng(file, view, scale);
    }
    return { type: "image", data: png.toString("base64"), mimeType: "image/png" };
  });
}

/** The page that was read last is still loaded, with its pictures decoded. */
function viewOf(file: PdfFile, number: number): View {
  if (file.lastView?.number === number) return file.lastView;
  const { handle } = file.loadPage(number);
  if (!handle) throw new Error(`page ${number} could not be loaded`);
  const { page, turns, box } = readDrawing(file.pdfium, handle);
  file.lastView = { number, page, turns, box };
  return file.lastView;
}

function scaleFor({ box }: View, pixels: number): number {
  return Math.min(LARGEST_SCALE, pixels / Math.max(widthOf(box), heightOf(box)));
}
