// Reads pages with both libraries, and checks each one's reading against the other's.
import type { Diagnose } from "../../../core/diagnostics.js";
import { countLetters, gapX, type Run, shareOf, textOf } from "./geometry.js";
import { type Block, layOutPage } from "./layout.js";
import { sharesLine } from "./lines.js";
import { type PageLayout, readLayouts } from "./liteparse.js";
import { type PageText, type PdfDocument, readPageText } from "./pdfjs.js";
import type { PageRange } from "./range.js";
import { isFigure } from "./tables/table.js";

export interface Page {
  number: number;
  blocks: Block[];
  letters: number;
  /** `damaged`: neither library could read it. `garbled`: its fonts do not say which characters they show. */
  fault?: "damaged" | "garbled";
  hasFields?: boolean;
}

export interface PdfFile {
  bytes: Uint8Array;
  pdf: PdfDocument;
  hasForm: boolean;
  /** When to stop reading, as `Date.now()` counts. */
  stopAt: number;
  diagnose: Diagnose;
}

/** For each of PDF.js's fonts whose text liteparse has confirmed, whether it is bold. */
type Fonts = Map<string | undefined, boolean>;

/** liteparse opens the file anew for each batch, and holds a whole batch in memory. */
const LARGEST_BATCH = 32;
const UNREADABLE = /[\p{Co}\p{Cc}\ufffd]/gu;

/** From the range's first page, for as long as there is time. That page is always read. */
export async function readPages(file: PdfFile, { first, last }: PageRange): Promise<Page[]> {
  const pages: Page[] = [];
  const fonts: Fonts = new Map();
  const skip = (error: unknown): undefined => void file.diagnose("Part of a PDF could not be read", error);
  // A longer file has enough text to tell its headings by their type, and liteparse then sees too many.
  const isShortFile = file.pdf.numPages <= 2;
  let number = first;
  for (
    let size = 2;
    number <= last && (number === first || Date.now() < file.stopAt);
    size = Math.min(size * 2, LARGEST_BATCH)
  ) {
    const texts = new Map<number, PageText | undefined>();
    // The second reading takes about as long as the first.
    const halfway = (Date.now() + file.stopAt) / 2;
    do texts.set(number, await readPageText(file.pdf, number, file.hasForm).catch(skip));
    while (++number <= last && texts.size < size && Date.now() < halfway);

    const doubtful = [...texts].filter(([, text]) => !text || !isPlain(text, fonts));
    const turns = doubtful.map(([page, text]) => ({ page, angle: text?.turn ?? 0 }));
    const layouts = turns.length > 0 ? await readLayouts(file.bytes, turns, isShortFile).catch(skip) : undefined;
    for (const [page, text] of texts) pages.push(pageOf(page, text, layouts?.get(page), fonts));
  }
  return pages;
}

/**
 * Read without a fault, in one column, in fonts that both libraries have already read alike, with no gaps but before bullets' text and figures.
 * A second reading would double such a page's cost and change nothing.
 */
function isPlain({ runs, fields, letters, unmapped, hasWarned }: PageText, fonts: Fonts): boolean {
  if (hasWarned || fields.length > 0 || unmapped > 0 || letters < 200 || !runs.every(({ font }) => fonts.has(font)))
    return false;
  const surprises = runs.filter((run, index) => {
    const previous = runs[index - 1];
    if (!previous) return false;
    if (!sharesLine(previous, run)) return run.baseline < previous.baseline;
    const text = run.text.trim();
    return gapX(previous, run) > run.size && previous.text.trim().length > 4 && text.length > 2 && !isFigure(text);
  });
  return surprises.length < 3;
}

function pageOf(number: number, text: PageText | undefined, layout: PageLayout | undefined, fonts: Fonts): Page {
  if (!text && !layout) return { number, blocks: [], letters: 0, fault: "damaged" };
  const { runs: first = [], fields = [] } = text ?? {};
  const second = layout?.runs ?? [];
  // PDF.js has the more exact characters, so its reading stands unless the other has clearly more.
  const counts = { first: text?.letters ?? 0, second: countLetters(second), fields: countLetters(fields) };
  const isShort = counts.first + counts.fields < counts.second * 0.95;
  if (layout && !isShort) learnFonts(first, second, fonts);
  for (const run of first) run.isBold = fonts.get(run.font) ?? false;
  const [runs, letters, unmapped] = isShort ? [second, counts.second, 0] : [first, counts.first, text?.unmapped ?? 0];
  const unreadable = unmapped + (textOf(runs).match(UNREADABLE)?.length ?? 0);
  return {
    number,
    blocks: layOutPage(
      [...runs, ...fields.map((field) => besideLabel(field, runs))].sort((a, b) => a.order - b.order),
      layout?.rules,
      layout?.headings,
    ),
    letters: letters + counts.fields,
    fault: unreadable > 20 && unreadable > letters * 0.2 ? "garbled" : undefined,
    hasFields: fields.length > 0,
  };
}

/** PDF.js does not say which fonts are bold, so each is looked up where liteparse has text in the same place. */
function learnFonts(runs: readonly Run[], others: readonly Run[], fonts: Fonts): void {
  for (const font of new Set(runs.map((run) => run.font))) {
    if (fonts.has(font)) continue;
    const samples = runs
      .filter((run) => run.font === font)
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, 7);
    const twins = samples.flatMap(
      (run) => others.find((other) => Math.abs(other.left - run.left) < 2 && sharesLine(run, other)) ?? [],
    );
    fonts.set(font, shareOf(twins, ({ isBold }) => isBold) > 0.5);
  }
}

/** A field's value is read after the nearest text before it on its line, or else above it. */
function besideLabel(field: Run, runs: readonly Run[]): Run {
  const isOnLine = (run: Run): boolean => Math.abs(run.baseline - field.baseline) < field.size * 1.2;
  const distance = (run: Run): number => Math.max(0, gapX(run, field)) + Math.abs(field.baseline - run.baseline) * 8;
  const isBox = /[☒☐]/.test(field.text);
  const [label] = runs
    .filter((run) => (isOnLine(run) ? isBox || run.left < field.left : run.baseline < field.baseline))
    .sort((a, b) => distance(a) - distance(b));
  if (!label) return field;
  const order = label.order + (isOnLine(label) && label.left > field.left ? -0.5 : 0.5);
  return { ...field, order, size: label.size, baseline: isOnLine(label) ? label.baseline : field.baseline };
}
