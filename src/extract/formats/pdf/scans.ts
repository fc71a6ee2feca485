// Pages whose words are in pictures: finding them, reading them by OCR, and showing them.
import type { ImageContent } from "../../../core/types.js";
import { image } from "../image.js";
import { countLetters } from "./geometry.js";
import { layOutPage } from "./layout.js";
import { isBlank, pictureCoverage, renderPng } from "./liteparse.js";
import { recognise } from "./ocr.js";
import type { Page, PdfFile } from "./pages.js";

/** A scan may be stamped with a line of real text, such as a court's or an archive's. */
const MOST_STAMPED_LETTERS = 150;
const LARGEST_BATCH = 50;
/** In pixels, along a page's longer side. Models scale a larger picture down. */
const SIDE_TO_SHOW = 1568;
const SIDE_TO_GLANCE = 200;
const SIDE_TO_RECOGNISE = 2600;

/** The pages that show more than their text says. */
export async function findScans(file: PdfFile, pages: readonly Page[]): Promise<Page[]> {
  const sparse = pages.filter(({ letters, fault }) => !fault && letters < MOST_STAMPED_LETTERS);
  const scans = pages.filter(({ fault }) => fault === "garbled");
  const skip = (error: unknown): undefined => void file.diagnose("A PDF's pictures could not be measured", error);
  for (let from = 0; from < sparse.length; from += LARGEST_BATCH) {
    const batch = sparse.slice(from, from + LARGEST_BATCH);
    const hasTime = (): boolean => from === 0 || Date.now() < file.stopAt;
    const coverage = hasTime()
      ? await pictureCoverage(
          file.bytes,
          batch.map(({ number }) => number),
        ).catch(skip)
      : undefined;
    for (const page of batch) {
      const { number, blocks } = page;
      const covered = coverage?.get(number) ?? 0;
      // Where there is no telling, a page with no text is more likely a scan than a blank.
      const isInked = async (): Promise<boolean> =>
        covered > 0 ||
        !hasTime() ||
        !(await dpiFor(file, number, SIDE_TO_GLANCE)
          .then((dpi) => isBlank(file.bytes, number, dpi))
          .catch(skip));
      if (blocks.length === 0 ? await isInked() : covered > 0.7) scans.push(page);
    }
  }
  return scans.sort((a, b) => a.number - b.number);
}

/** Gives scans the text that tesseract finds in them, in turn, while there is time. */
export async function recogniseScans(
  file: PdfFile,
  scans: readonly Page[],
  tesseract: string,
): Promise<{ tried: Page[]; read: Page[] }> {
  const [tried, read]: [Page[], Page[]] = [[], []];
  for (const page of scans) {
    if (Date.now() >= file.stopAt) break;
    try {
      const dpi = await dpiFor(file, page.number, SIDE_TO_RECOGNISE);
      const png = await renderPng(file.bytes, page.number, dpi);
      const runs = await recognise(tesseract, png, dpi, Math.max(1, file.stopAt - Date.now()));
      if (countLetters(runs) > (page.fault ? 0 : page.letters * 1.5 + 10)) {
        page.blocks = layOutPage(runs);
        read.push(page);
      }
    } catch (error) {
      file.diagnose("tesseract could not read a page", error);
      if (Date.now() >= file.stopAt) break;
    }
    tried.push(page);
  }
  return { tried, read };
}

export async function pictureOf(file: PdfFile, number: number): Promise<ImageContent> {
  let dpi = await dpiFor(file, number, SIDE_TO_SHOW);
  let png = await renderPng(file.bytes, number, dpi);
  // A photograph does not compress, and base64 adds a third.
  while (png.length * (4 / 3) > image.maxBytes) {
    dpi *= 0.7;
    png = await renderPng(file.bytes, number, dpi);
  }
  return { type: "image", data: png.toString("base64"), mimeType: "image/png" };
}

async function dpiFor({ pdf }: PdfFile, number: number, pixels: number): Promise<number> {
  const { width, height } = (await pdf.getPage(number)).getViewport({ scale: 1 });
  return Math.min(300, (pixels * 72) / Math.max(width, height));
}
