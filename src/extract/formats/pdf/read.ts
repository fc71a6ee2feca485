import type { Diagnose } from "../../../core/diagnostics.js";
import { WebError } from "../../../core/errors.js";
import { type Note, noteOf } from "../../../core/notes.js";
import type { ImageContent } from "../../../core/types.js";
import type { ReadOutcome, ReadRequest } from "../format.js";
import { markdownOf } from "./markdown.js";
import { findTesseract } from "./ocr.js";
import { type Page, type PdfFile, readPages } from "./pages.js";
import { openPdf, readBookmarks, readInfo } from "./pdfjs.js";
import { type Plan, pagesInWords, planOf } from "./range.js";
import { findScans, pictureOf, recogniseScans } from "./scans.js";

/** The rest of the call's time is for putting the text together, storing it and searching it. */
const SHARE_OF_TIME = 0.7;
/** Each takes seconds, and a caller is waiting. */
const MOST_OCR_PAGES = 10;

const inWords = (pages: readonly Page[]): string => pagesInWords(pages.map(({ number }) => number));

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

    const addressOf = (pages: string): Note["retryWith"] =>
      request.url ? { url: `${request.url.replace(/#.*/s, "")}#page=${pages}` } : undefined;
    const unread = scans.filter((page) => !recognised.includes(page) && !page.fault);
    const faulty = (fault: Page["fault"]): Page[] =>
      pages.filter((page) => page.fault === fault && !recognised.includes(page));
    const blank = pages.filter((page) => page.blocks.length === 0 && !page.fault && !scans.includes(page));
    const tell = (
      kind: Note["kind"],
      about: readonly Page[],
      text: (pages: string) => string,
      retryWith?: Note["retryWith"],
    ): void => {
      if (about.length > 0) reading.notes.push(noteOf(kind, text(inWords(about)), retryWith));
    };
    if (!isWhole) reading.notes.push(partNote(pages, plan, pdf.numPages, addressOf));
    tell(
      "caveat",
      recognised,
      (which) => `The text of ${which} was read from a scan by OCR, so names and figures may be wrong.`,
    );
    tell(
      "omission",
      waiting,
      (which) => `OCR has not reached ${which}; add #page=${waiting[0]?.number} to the URL to go on.`,
      addressOf(`${waiting[0]?.number}`),
    );
    tell(
      "omission",
      unread.filter((page) => !waiting.includes(page)),
      (which) =>
        `No text could be read from the scans or pictures on ${which} of ${pdf.numPages}.${request.withPictures ? " A URL that ends in #page=N gives that page as an image." : ""}`,
    );
    tell(
      "caveat",
      faulty("garbled"),
      (which) => `The fonts on ${which} do not say which characters they show, so text there is garbled or missing.`,
    );
    tell(
      "omission",
      faulty("damaged"),
      (which) => `The PDF is damaged: ${which} of ${pdf.numPages} could not be read.`,
    );
    tell(
      "omission",
      blank,
      (which) => `No text was found on ${which} of ${pdf.numPages}, which ${blank.length === 1 ? "is" : "are"} blank.`,
    );
    tell(
      "caveat",
      pages.filter(({ hasFields }) => hasFields),
      (which) => `The text of ${which} includes what is entered in its form fields.`,
    );
    if (request.withPictures && render && images.length === 0)
      reading.notes.push(noteOf("omission", `Page ${plan.first} could not be rendered.`));
    if (images.length > 0) reading.notes.push(noteOf("caveat", `The image is page ${plan.first}.`));
    if (isXfa) reading.notes.push(noteOf("omission", "This is an XFA form, whose content only Adobe's reader shows."));
    if (metadata.published)
      reading.notes.push(
        noteOf("caveat", "The date is when the PDF file was made, which may not be when it was published."),
      );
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
  const queue = [...scans.filter(({ number }) => number >= first), ...scans.filter(({ number }) => number < first)];
  const { tried, read } = await recogniseScans(
    file,
    queue.slice(0, request.endsAt ? MOST_OCR_PAGES : undefined),
    tesseract,
  );
  return { recognised: scans.filter((page) => read.includes(page)), waiting: queue.slice(tried.length) };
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

function partNote(
  pages: readonly Page[],
  plan: Plan,
  count: number,
  addressOf: (pages: string) => Note["retryWith"],
): Note {
  const read = new Set(pages.map(({ number }) => number));
  const last = pages.at(-1)?.number ?? 0;
  let gap = 1;
  while (read.has(gap)) gap++;
  const rest = last < count ? `${last + 1}-${count}` : `${gap}-${plan.first - 1}`;
  const reason = last < plan.last || plan.wantsStart ? ", as time ran out" : "";
  return noteOf(
    "warning",
    `Only ${inWords(pages)} of ${count} ${pages.length === 1 ? "was" : "were"} read${reason}. To read ${last < count ? "on" : "the rest"}, fetch the URL with #page=${rest}.`,
    addressOf(rest),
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
