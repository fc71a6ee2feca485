// Reads one page: from what is painted on it to its paragraphs and tables.
import { lineNumbersAmong, watermarksAmong } from "./asides.js";
import { boxesAmong } from "./boxes.js";
import { UNKNOWN_CHARACTER, withTrueCharacters } from "./characters.js";
import { readAnnotations } from "./engine/annotations.js";
import { type Drawing, readDrawing } from "./engine/drawing.js";
import type { PdfFile } from "./engine/file.js";
import { type Glyph, readGlyphs } from "./engine/glyphs.js";
import { readStructure } from "./engine/tags.js";
import { findUnseen, removeTexts } from "./engine/unseen.js";
import { withFractions } from "./fractions.js";
import { countLetters, joinedText, type Run } from "./geometry.js";
import { layOutPage, type PagePart } from "./layout.js";
import { withBullets, withMarks, withUnderscores } from "./marks.js";
import { type Picturing, picturingOf } from "./pictures.js";
import { additionsTo } from "./remarks.js";
import { runsOf } from "./runs.js";

export interface Page {
  number: number;
  parts: PagePart[];
  /** Comments, stamps and watermarks, each under a label of ours. */
  remarks: string[];
  /** How many of its characters nobody can see, and how many are of no known value. */
  unseen: number;
  unknown: number;
  /** Some or all of what it shows could not be decoded. */
  isDamaged?: boolean;
  /** Reading it took more memory than is allowed. */
  isTooLarge?: boolean;
  /** Most of its fonts do not say which characters they show. */
  isGarbled?: boolean;
  picturing?: Picturing;
  /** A scan's typed text, which OCR adds to. */
  typed?: Run[];
  /** Some of its text is not painted, but laid over a picture of it. */
  hasOcrLayer?: boolean;
  hasFields?: boolean;
  hasComments?: boolean;
  hasLineNumbers?: boolean;
}

/** A page is garbled if more of its characters are unknown than both of these. */
const MOST_UNKNOWN = 20;
const MOST_UNKNOWN_SHARE = 0.2;

export const isEmpty = ({ parts, remarks }: Page): boolean => parts.length + remarks.length === 0;

export function damagedPage(number: number): Page {
  return { number, parts: [], remarks: [], unseen: 0, unknown: 0, isDamaged: true };
}

export function readPage(file: PdfFile, number: number): Page {
  const { handle, isDamaged } = file.loadPage(number);
  if (!handle) return damagedPage(number);
  const drawing = readDrawing(file.pdfium, handle);
  const { glyphs, unseen } = seenGlyphs(file, drawing);
  if (unseen === 0) file.lastView = { number, page: handle, turns: drawing.turns, box: drawing.box };
  const annotations = readAnnotations(file, drawing);
  const printed = runsOf(withTrueCharacters(glyphs));
  const structure = readStructure(file, handle);
  const headings = new Map(structure.headings.flatMap((heading) => heading.tags.map((tag) => [tag, heading])));
  for (const run of printed) run.heading = headings.get(run.tag ?? -1);
  const [watermarks, lineNumbers] = [watermarksAmong(printed), lineNumbersAmong(printed)];
  const asides = new Set([...watermarks, ...lineNumbers]);
  const body = printed.filter((run) => !asides.has(run));
  const { entries, remarks } = additionsTo(body, annotations);
  const marked = withMarks(withBullets(withUnderscores(body, drawing.rules), drawing.dots), drawing.rules, annotations);
  const runs = [
    ...withFractions(marked, drawing.rules),
    ...boxesAmong([...body, ...entries], drawing),
    ...entries,
  ].sort((a, b) => a.order - b.order);

  const unknown = joinedText(printed).split(UNKNOWN_CHARACTER).length - 1;
  const isGarbled = unknown > MOST_UNKNOWN && unknown > countLetters(printed) * MOST_UNKNOWN_SHARE;
  const picturing = picturingOf(file.pdfium, drawing, runs);
  const watermark = [...new Set(watermarks.map(({ text }) => text.trim()))].join(" ");
  return {
    number,
    parts: layOutPage(runs, drawing.rules, structure.tables),
    remarks: watermark ? [...remarks, `Watermark: ${watermark}`] : remarks,
    unseen,
    unknown,
    isDamaged,
    isGarbled,
    picturing,
    typed: picturing === "scan" && !isGarbled ? runs : undefined,
    hasOcrLayer:
      drawing.texts.some(({ opacity }) => opacity === 0) && glyphs.some(({ object }) => object.opacity === 0),
    hasFields: entries.length > 0,
    hasComments: remarks.length > 0,
    hasLineNumbers: lineNumbers.length > 0,
  };
}

function seenGlyphs(file: PdfFile, drawing: Drawing): { glyphs: Glyph[]; unseen: number } {
  const all = readGlyphs(file.pdfium, drawing);
  const { texts, covered } = findUnseen(file, drawing);
  if (texts.length === 0 && covered.size === 0) return { glyphs: all, unseen: 0 };
  // Of two printings of one text PDFium keeps the first, which may be the hidden one, so it has to read again.
  removeTexts(file.pdfium, texts);
  const glyphs = (texts.length > 0 ? readGlyphs(file.pdfium, drawing) : all).filter(
    ({ object, x, advance }) =>
      object.alongX < 0.9 ||
      !covered.get(object)?.some(({ left, right }) => x + advance / 2 > left && x + advance / 2 < right),
  );
  return { glyphs, unseen: Math.max(0, all.length - glyphs.length) };
}
