import type { Diagnose } from "../../../core/diagnostics.js";
import { WebError } from "../../../core/errors.js";
import type { ImageContent } from "../../../core/types.js";
import type { ReadOutcome, ReadRequest } from "../format.js";
import { markdownOf } from "./markdown.js";
import { notesOn } from "./notes.js";
import { findTesseract } from "./ocr.js";
import { type Page, type PdfFile, readPages } from "./pages.js";
import { openPdf, readBookmarks, readInfo } from "./pdfjs.js";
import { type Plan, planOf } from "./range.js";
import { findScans, pictureOf, recogniseScans } from "./scans.js";

/** The rest of the call's time is for putting the text together, storing it and searching it. */
const SHARE_OF_TIME = 0.7;
/** Each takes seconds, and a caller is waiting. */
const MOST_OCR_PAGES = 10;

export async function readPdf(bytes: Uint8Array, request: ReadRequest, diagnose: Diagnose): Promise<ReadOutcome> {
  const { endsAt = Infinity, fragment, render } = request;
  const stopAt = Date.now() + (endsAt - Date.now()) * SHARE_OF_TIME;
  const pdf = await openPdf(bytes);
  try {
    const { metadata, hasForm, isXfa } = await readInfo(pdf, diagnose);
    const bookmarks = await readBookmarks(pdf, diagnose);
    const file = { bytes, pdf, hasForm, stopAt, diagnose };
    const plan = planOf(fragment, pdf.numPages, render);
    const pages = await readPlanned(file, plan);
    const scans = await findScans(file, pages);
    const { recognised, waiting } = await readScans(file, scans, plan, request);
    const shown = pages.find(({ number }) => number === plan.first);
    const images = request.withPictures && shown && (render || scans.includes(shown)) ? await show(file, shown) : [];
    const isWhole = pages.length === pdf.numPages;
    if (
      isWhole &&
      !(request.withPictures && scans.length > 0) &&
      images.length === 0 &&
      pages.every(({ blocks }) => blocks.length === 0)
    )
      throw noText(pages);

    const kept = pages.filter(
      (page) => page.blocks.length > 0 || scans.includes(page) || (page === shown && (images.length > 0 || !isWhole)),
    );
    const reading = { ...markdownOf(kept, bookmarks, request.wholeTables), ...metadata };
    const opened = reading.anchors.find(([name]) => name === `page=${plan.named}`);
    if (opened && fragment && fragment !== opened[0]) reading.anchors.push([fragment, opened[1]]);
    // A query then finds the chapter to ask for, though its pages were not read.
    if (!isWhole) reading.outside = bookmarks.map(({ title, page }) => `${title} (#page=${page})`).join("\n\n");
    if (scans.length > 0 || render)
      reading.pictured = [
        ...scans.flatMap(({ number }) => (number === 1 ? ["", "page=1"] : `page=${number}`)),
        ...(images.length > 0 ? [fragment ?? ""] : []),
      ];

    const found = {
      pageCount: pdf.numPages,
      plan,
      pages,
      scans,
      recognised,
      waiting,
      hasImage: images.length > 0,
      isXfa,
    };
    reading.notes = notesOn({ ...found, hasDate: metadata.published !== null }, request);
    return { reading, images, dependsOnFragment: !isWhole || waiting.length > 0 };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** The named page comes first, so that the deadline can only cost others. */
async function readPlanned(file: PdfFile, plan: Plan): Promise<Page[]> {
  const pages = await readPages(file, plan);
  if (!plan.wantsStart || plan.first === 1 || Date.now() >= file.stopAt) return pages;
  return [...(await readPages(file, { first: 1, last: plan.first - 1 })), ...pages];
}

/** `waiting` are the scans that another call could still read by OCR. */
async function readScans(
  file: PdfFile,
  scans: readonly Page[],
  { first }: Plan,
  request: ReadRequest,
): Promise<{ recognised: Page[]; waiting: Page[] }> {
  const tesseract = scans.length > 0 && findTesseract(request.programPath);
  if (!tesseract) return { recognised: [], waiting: [] };
  const queue = scans.filter(({ number }) => number >= first || !request.endsAt);
  const { tried, read } = await recogniseScans(
    file,
    queue.slice(0, request.endsAt ? MOST_OCR_PAGES : undefined),
    tesseract,
  );
  return {
    recognised: scans.filter((page) => read.includes(page)),
    waiting: scans.filter((page) => !tried.includes(page)),
  };
}

function show(file: PdfFile, { number }: Page): Promise<ImageContent[]> {
  return pictureOf(file, number).then(
    (picture) => [picture],
    (error: unknown) => {
      file.diagnose("A PDF's page could not be rendered", error);
      return [];
    },
  );
}

function noText(pages: readonly Page[]): WebError {
  return new WebError(
    "unsupported_content",
    pages.every(({ fault }) => fault === "damaged")
      ? "The PDF is damaged or cut short, so it cannot be read. Look for another copy."
      : "The PDF has no text: it is blank, scanned or holds only images. Scans are read where tesseract is installed; otherwise look for a text version.",
  );
}
