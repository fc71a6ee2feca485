import type { Diagnose } from "../../../core/diagnostics.js";
import { WebError } from "../../../core/errors.js";
import type { ImageContent } from "../../../core/types.js";
import { isWasmSpent } from "../../../core/wasm.js";
import { paragraph } from "../../../document/model.js";
import type { DocumentOutcome, FileOpening, ReadRequest } from "../format.js";
import { openNamed } from "../members.js";
import { readAttachments } from "./attachments.js";
import { documentOf } from "./blocks.js";
import { isXfaForm, readBookmarks, readMetadata } from "./engine/about.js";
import { listAttached } from "./engine/attached.js";
import { PdfFile } from "./engine/file.js";
import { withPdfium } from "./engine/pdfium.js";
import { notesOn } from "./notes.js";
import { findTesseract } from "./ocr.js";
import { damagedPage, isEmpty, type Page, readPage } from "./pages.js";
import { type PageRange, type Plan, planOf } from "./range.js";
import { isScan, pictureOf, recogniseScans } from "./scans.js";

interface Job {
  file: PdfFile;
  /** When to stop reading, as `Date.now()` counts. */
  stopAt: number;
  diagnose: Diagnose;
}

/** The rest of the call's time is for putting the text together, storing it and searching it. */
const SHARE_OF_TIME = 0.7;
/** Each takes seconds, and a caller is waiting. */
const MOST_OCR_PAGES = 10;

export { SAMPLES } from "./samples.js";

export async function readPdf(
  bytes: Uint8Array,
  request: ReadRequest,
  diagnose: Diagnose,
): Promise<DocumentOutcome | FileOpening> {
  const { endsAt = Infinity, fragment, render } = request;
  const stopAt = Date.now() + (endsAt - Date.now()) * SHARE_OF_TIME;
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const file = await withPdfium((pdfium) => new PdfFile(pdfium, source));
  try {
    const [metadata, bookmarks, isXfa] = await withPdfium(
      () => [readMetadata(file), readBookmarks(file), isXfaForm(file)] as const,
    );
    const job = { file, stopAt, diagnose };
    const plan = planOf(fragment, file.pageCount, render);
    const pages = await readPlanned(job, plan);
    const members = isWasmSpent() ? [] : await withPdfium(() => listAttached(file));
    const opening = members.length > 0 && (await withPdfium(() => openNamed(members, fragment)));
    if (opening) return opening;
    const scans = pages.filter(isScan);
    const { recognised, waiting } = await readScans(job, scans, plan, request);
    const shown = pages.find(({ number }) => number === plan.first);
    const images = request.withPictures && shown && (render || scans.includes(shown)) ? await show(job, shown) : [];
    const isWhole = pages.length === file.pageCount;
    const hasEnd = pages.at(-1)?.number === file.pageCount;
    const attached = await readAttachments(members, request, () => hasEnd && !isOver(job), diagnose);
    const hasPictures = images.length > 0 || (request.withPictures && scans.length > 0);
    if (isWhole && !hasPictures && attached.blocks.length === 0 && pages.every(isEmpty)) throw noText(pages);

    const kept = pages.filter(
      (page) => !isEmpty(page) || scans.includes(page) || (page === shown && (images.length > 0 || !isWhole)),
    );
    const document = { ...documentOf(kept, bookmarks, attached.blocks), ...metadata };
    const opened = document.blocks.find((block) => block.kind === "page" && block.number === plan.named);
    if (opened && fragment) opened.anchors = [fragment];
    // A query then finds the chapter to ask for, though its pages were not read.
    if (!isWhole) document.outside = bookmarks.map(({ title, page }) => paragraph(`${title} (#page=${page})`));
    if (scans.length > 0 || render)
      document.pictured = [
        ...scans.flatMap(({ number }) => (number === 1 ? ["", "page=1"] : `page=${number}`)),
        ...(images.length > 0 ? [fragment ?? ""] : []),
      ];

    const found = {
      pageCount: file.pageCount,
      plan,
      pages,
      scans,
      recognised,
      waiting,
      hasImage: images.length > 0,
      isXfa,
      hasCrashed: isWasmSpent(),
    };
    document.notes = [...notesOn({ ...found, hasDate: metadata.published !== null }, request), ...attached.notes];
    return { document, images, dependsOnFragment: !isWhole || waiting.length > 0 || members.length > 0 };
  } finally {
    if (!isWasmSpent()) await withPdfium(() => file.close());
  }
}

/** The named page comes first, so that the deadline can only cost others. */
async function readPlanned(job: Job, plan: Plan): Promise<Page[]> {
  const pages = await readPages(job, plan);
  if (!plan.wantsStart || plan.first === 1 || isOver(job)) return pages;
  return [...(await readPages(job, { first: 1, last: plan.first - 1 })), ...pages];
}

const isOver = ({ stopAt }: Job): boolean => Date.now() >= stopAt || isWasmSpent();

/** From the range's first page, for as long as there is time. That page is always read. */
async function readPages(job: Job, { first, last }: PageRange): Promise<Page[]> {
  const pages: Page[] = [];
  for (let number = first; number <= last && (number === first || !isOver(job)); number++) {
    try {
      pages.push(await withPdfium(() => readPage(job.file, number)));
    } catch (error) {
      if (error instanceof WebError && first === last) throw error;
      job.diagnose("A PDF's page could not be read", error);
      pages.push({ ...damagedPage(number), isTooLarge: error instanceof WebError });
    }
  }
  return pages;
}

/** `waiting` are the scans that another call could still read by OCR. */
async function readScans(
  job: Job,
  scans: readonly Page[],
  { first }: Plan,
  request: ReadRequest,
): Promise<{ recognised: Page[]; waiting: Page[] }> {
  const tesseract = scans.length > 0 && findTesseract(request.programPath);
  if (!tesseract) return { recognised: [], waiting: [] };
  const queue = scans.filter(({ number }) => number >= first || !request.endsAt);
  const { tried, read } = await recogniseScans(job.file, queue.slice(0, request.endsAt ? MOST_OCR_PAGES : undefined), {
    ...job,
    tesseract,
  });
  return {
    recognised: scans.filter((page) => read.includes(page)),
    waiting: scans.filter((page) => !tried.includes(page)),
  };
}

function show({ file, diagnose }: Job, { number }: Page): Promise<ImageContent[]> {
  return pictureOf(file, number).then(
    (picture) => [picture],
    (error: unknown) => {
      diagnose("A PDF's page could not be rendered", error);
      return [];
    },
  );
}

function noText(pages: readonly Page[]): WebError {
  const reason = pages.some(({ isDamaged }) => isDamaged)
    ? "is damaged or cut short, so it cannot be read. Look for another copy."
    : pages.some(({ unseen }) => unseen) && !pages.some(isScan)
      ? "has only hidden text, which no reader sees. Look for another source."
      : "has no text: it is blank, scanned or holds only images. Scans are read where tesseract is installed; otherwise look for a text version.";
  return new WebError("unsupported_content", `The PDF ${reason}`);
}
