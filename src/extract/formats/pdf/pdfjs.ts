// PDF.js gives a page's exact characters, its form fields, and what the file says about itself.
import { unzipSync } from "fflate";
import { parseDay } from "../../../core/dates.js";
import type { Diagnose } from "../../../core/diagnostics.js";
import { WebError } from "../../../core/errors.js";
import { packagedFile } from "../../../core/packaged.js";
import { isRecord } from "../../../core/text.js";
import { headerText, type Metadata } from "../../metadata.js";
import { boxAround, countLetters, type Run } from "./geometry.js";
import { hasRightToLeftWord, ligatureMender } from "./ligatures.js";

/** What programs write in a title or an author that nobody filled in. */
const PLACEHOLDER = /^\W*(?:anonymous|unknown|unspecified|untitled|user|owner|admin(?:istrator)?)[\s\d)]*$/i;
export type PdfDocument = Awaited<ReturnType<typeof import("unpdf").getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<PdfDocument["getPage"]>>;
type Viewport = ReturnType<PdfPage["getViewport"]>;
type TextItem = Extract<Awaited<ReturnType<PdfPage["getTextContent"]>>["items"][number], { str: string }>;

export interface PageText {
  runs: Run[];
  /** What was entered in the page's form fields. */
  fields: Run[];
  /** How far clockwise most of the text is turned. The runs are placed as if the page had been turned to read it. */
  turn: number;
  /** How many letters and digits the runs have. */
  letters: number;
  /** How many glyphs have no Unicode meaning, and so are in no run. */
  unmapped: number;
  /** PDF.js met a fault, and may have skipped text. */
  hasWarned: boolean;
}

export interface Bookmark {
  title: string;
  page: number;
  level: number;
}

interface Widget {
  fieldType?: string;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  hidden?: boolean;
  rect: [number, number, number, number];
}

const FIELD_TEXT_SIZE = 10;
const MOST_BOOKMARKS = 600;

/** Adobe's character maps, which CJK fonts name without embedding. */
class PackagedCMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const file = unzipSync(packagedFile("cmaps"), { filter: ({ name }) => name === filename })[filename];
    if (!file) throw new Error(`${filename} is not packaged`);
    return new Uint8Array(file);
  }
}

export async function openPdf(bytes: Uint8Array): Promise<PdfDocument> {
  const { getDocumentProxy } = await import("unpdf");
  // No picture is decoded here: liteparse renders pages.
  const options = {
    verbosity: 1,
    maxImageSize: 0,
    useSystemFonts: false,
    cMapPacked: true,
    BinaryDataFactory: PackagedCMaps,
  };
  try {
    // PDF.js takes over the buffer that it is given, so it gets a copy.
    return await getDocumentProxy(new Uint8Array(bytes), options);
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new WebError(
      "unsupported_content",
      `The PDF is ${isLocked ? "locked with a password" : "damaged or cut short"}, so it cannot be read. Look for another copy.`,
      { cause: error },
    );
  }
}

export async function readInfo(
  pdf: PdfDocument,
  diagnose: Diagnose,
): Promise<{ metadata: Metadata; hasForm: boolean; isXfa: boolean }> {
  const found = await pdf
    .getMetadata()
    .catch((error: unknown) => void diagnose("A PDF's metadata could not be read", error));
  const info: Record<string, unknown> = isRecord(found?.info) ? found.info : {};
  const field = (name: string): string | undefined =>
    typeof info[name] === "string" && !PLACEHOLDER.test(info[name]) ? info[name] : undefined;
  const metadata = {
    // Some programs put a file's serial number here.
    title: /\p{L}/u.test(field("Title") ?? "") ? headerText(field("Title")) : null,
    author: headerText(field("Author")),
    published: parseDay(/^(?:D:)?(\d{8})/.exec(field("CreationDate") ?? "")?.[1]) ?? null,
    language: headerText(field("Language")),
  };
  const hasForm = info.IsAcroFormPresent === true;
  return { metadata, hasForm, isXfa: info.IsXFAPresent === true && !hasForm };
}

/** In the order of their pages. Where there are very many, the deepest are left out. */
export async function readBookmarks(pdf: PdfDocument, diagnose: Diagnose): Promise<Bookmark[]> {
  const skip = (error: unknown): undefined => void diagnose("A PDF's bookmarks could not be read", error);
  const pageOf = async (destination: string | unknown[] | null): Promise<number | undefined> => {
    const [target] = (typeof destination === "string" ? await pdf.getDestination(destination) : destination) ?? [];
    if (target === undefined) return undefined;
    return 1 + (typeof target === "number" ? target : await pdf.getPageIndex(target));
  };
  const bookmarks: Bookmark[] = [];
  let items = ((await pdf.getOutline().catch(skip)) ?? []).slice(0, MOST_BOOKMARKS);
  for (let level = 1; level <= 6 && bookmarks.length + items.length <= MOST_BOOKMARKS; level++) {
    for (const item of items) {
      const [title, page] = [headerText(item.title), await pageOf(item.dest).catch(skip)];
      if (title && page) bookmarks.push({ title, page, level });
    }
    items = items.flatMap((item) => item.items);
  }
  return bookmarks.sort((a, b) => a.page - b.page);
}

export async function readPageText(pdf: PdfDocument, number: number, hasForm: boolean): Promise<PageText> {
  const page = await pdf.getPage(number);
  const [content, hasWarned] = await noticingWarnings(() => page.getTextContent());
  const items = content.items.filter((item) => "str" in item);
  const widgets: Widget[] = hasForm ? await page.getAnnotations() : [];
  if (items.some(({ str }) => hasRightToLeftWord(str))) {
    const mend = await ligatureMender(page);
    for (const item of items) item.str = mend(item.str);
  }
  page.cleanup();
  const rotation = uprightRotation(items) ?? page.rotate;
  const viewport = page.getViewport({ scale: 1, rotation });
  const runs: Run[] = [];
  let unmapped = 0;
  for (const item of items) {
    const last = runs.at(-1);
    // Glyphs with no Unicode meaning often come out as control characters.
    if (!/^[\s\p{Cc}]*$/u.test(item.str)) runs.push(runOf(item, viewport, runs.length));
    else {
      unmapped += item.str.trim().length;
      if (last && item.str !== "") last.text += " ";
    }
  }
  const fields = widgets.flatMap((widget) => fieldRun(widget, viewport, runs.length) ?? []);
  return { runs, fields, turn: (page.rotate - rotation + 360) % 360, letters: countLetters(runs), unmapped, hasWarned };
}

/** The console is the only place where PDF.js says that it has skipped a font, a drawing or the rest of a page. */
async function noticingWarnings<Result>(work: () => Promise<Result>): Promise<[Result, boolean]> {
  const { warn } = console;
  let hasWarned = false;
  console.warn = () => {
    hasWarned = true;
  };
  try {
    return [await work(), hasWarned];
  } finally {
    console.warn = warn;
  }
}

function uprightRotation(items: readonly TextItem[]): number | undefined {
  const chars = new Map<number, number>();
  for (const { str, transform } of items) {
    const degrees = (Math.round(Math.atan2(transform[1], transform[0]) / (Math.PI / 2)) * 90 + 360) % 360;
    chars.set(degrees, (chars.get(degrees) ?? 0) + str.length);
  }
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function runOf(
  { str: text, transform, width, height, dir, fontName: font }: TextItem,
  viewport: Viewport,
  order: number,
): Run {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = transform;
  const size = Math.hypot(c, d) || 1;
  const step = width / (Math.hypot(a, b) || 1);
  const [startX, baseline] = viewport.convertToViewportPoint(x, y);
  const [endX, endY] =
    dir === "ttb" ? [startX, baseline + height] : viewport.convertToViewportPoint(x + a * step, y + b * step);
  return {
    text,
    size,
    order,
    font,
    isBold: false,
    baseline,
    left: Math.min(startX, endX),
    right: Math.max(startX, endX),
    top: Math.min(baseline, endY) - size * 0.75,
    bottom: Math.max(baseline, endY) + size * 0.2,
    isTurned: Math.abs(endY - baseline) > Math.abs(endX - startX) * 0.2,
  };
}

function fieldRun(widget: Widget, viewport: Viewport, order: number): Run | undefined {
  const text = widget.fieldType && !widget.hidden ? shownValue(widget).replace(/\s+/g, " ").trim() : "";
  if (text === "") return undefined;
  const [left, top, right, bottom] = viewport.convertToViewportRectangle(widget.rect);
  const box = boxAround([
    { left, top, right, bottom },
    { left: right, top: bottom, right: left, bottom: top },
  ]);
  const size = FIELD_TEXT_SIZE;
  const baseline = Math.min(box.bottom - 2, box.top + size * 1.5);
  return { ...box, top: baseline - size * 0.75, bottom: baseline, text: ` ${text} `, size, baseline, order };
}

function shownValue({ fieldValue, checkBox, radioButton, exportValue, buttonValue, options }: Widget): string {
  if (checkBox || radioButton) return fieldValue && fieldValue === (exportValue ?? buttonValue) ? "☒" : "☐";
  return [fieldValue ?? []]
    .flat()
    .map((value) => options?.find((option) => option.exportValue === value)?.displayValue ?? value)
    .join(", ");
}
