// A page's characters, each with its place.
import { objectList } from "../../../../core/optimiser.js";
import type { Drawing } from "./drawing.js";
import type { Matrix } from "./matrix.js";
import type { Pdfium } from "./pdfium.js";
import type { TextObject } from "./texts.js";

export interface Glyph {
  /** More than one character for a ligature. */
  text: string;
  /** Where it starts, on its baseline. */
  x: number;
  y: number;
  /** How far it reaches along its line. */
  advance: number;
  object: TextObject;
  /** The file has a space before it. */
  followsSpace: boolean;
  /** Its font does not say which character it is, and `text` is only its code. */
  isUnmapped: boolean;
  /** An unmapped glyph that is a level stroke at the height of a minus sign. */
  isDash: boolean;
}

/** What PDFium puts for a hyphen at a line's end. */
const BROKEN_WORD_HYPHEN = 2;
const FIRST_UNUSUAL = 0x7f;
const SOFT_HYPHEN = 0xad;
/** Latin, Greek and Cyrillic letters come before this. */
const LAST_OVERHANGING = 0x530;
/** In font sizes. */
const LONGEST_OVERHANG = 0.25;

function isSpace(code: number): boolean {
  return code === 32 || code === 0xa0 || (code >= 9 && code <= 13) || (code >= 0x2000 && code <= 0x200a);
}

/** In the order that they are drawn in. PDFium drops letters that are printed twice to look bold. */
export function readGlyphs(pdfium: Pdfium, { page, texts, view }: Drawing): Glyph[] {
  const reader = new GlyphReader(pdfium, pdfium.api.FPDFText_LoadPage(page), view);
  for (const text of texts) reader.know(text);
  reader.readAll();
  const { glyphs, isInOrder } = reader;
  if (!isInOrder) glyphs.sort((one, other) => one.object.order - other.object.order);
  return texts.some(({ twinStep }) => twinStep > 0) ? withTwins(glyphs, texts) : glyphs;
}

class GlyphReader {
  readonly glyphs = objectList<Glyph>();
  isInOrder = true;
  private readonly objects = new Map<number, TextObject>();
  private last: Glyph | undefined = undefined;
  private followsSpace = false;

  constructor(
    private readonly pdfium: Pdfium,
    private readonly textPage: number,
    private readonly view: Matrix,
  ) {}

  know(text: TextObject): void {
    for (let at = 0; at < text.handles.length; at++) this.objects.set(text.handles[at], text);
  }

  readAll(): void {
    const { api } = this.pdfium;
    for (let index = 0, count = api.FPDFText_CountChars(this.textPage); index < count; index++) this.read(index);
    api.FPDFText_ClosePage(this.textPage);
  }

  private read(index: number): void {
    const { pdfium, textPage, followsSpace } = this;
    const { api, scratch } = pdfium;
    const code = api.FPDFText_GetUnicode(textPage, index);
    const isUnmapped = api.FPDFText_HasUnicodeMapError(textPage, index) === 1 || code === 0;
    if (!isUnmapped && isSpace(code)) {
      this.followsSpace ||= api.FPDFText_IsGenerated(textPage, index) !== 1;
      return;
    }
    const object = this.objects.get(api.FPDFText_GetTextObject(textPage, index));
    if (!object) return;
    api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
    api.FPDFText_GetLooseCharBox(textPage, index, scratch + 16);
    const { doubles, floats } = pdfium;
    const { a, b, c, d, e, f } = this.view;
    const x = a * doubles[0] + c * doubles[1] + e;
    const y = b * doubles[0] + d * doubles[1] + f;
    // The direction of writing in the page's own space, and the box's furthest corner that way.
    const alongX = a * object.alongX + b * object.alongY;
    const alongY = c * object.alongX + d * object.alongY;
    const advance =
      (floats[alongX > 0 ? 6 : 4] - doubles[0]) * alongX + (floats[alongY > 0 ? 5 : 7] - doubles[1]) * alongY;
    const glyph: Glyph = {
      text: String.fromCharCode(code),
      x,
      y,
      advance,
      object,
      followsSpace,
      isUnmapped,
      isDash: false,
    };
    const { last } = this;
    const isAtLast = last?.object === object && Math.abs(last.x - x) + Math.abs(last.y - y) === 0;
    const isUsual = code > BROKEN_WORD_HYPHEN && code < FIRST_UNUSUAL && !isUnmapped && !isAtLast;
    if (!isUsual && !this.settle(glyph, index, code, isAtLast)) return;
    if (code < LAST_OVERHANGING && !isUnmapped && !object.isRespelt)
      glyph.advance -= overhangOf(pdfium, textPage, index, glyph, glyph.text.charCodeAt(0));
    this.isInOrder &&= last === undefined || last.object.order <= object.order;
    this.glyphs.push(glyph);
    this.last = glyph;
    this.followsSpace = false;
  }

  /** Finishes a glyph that is more than a letter of ASCII. False if it turns out to be none of its own. */
  private settle(glyph: Glyph, index: number, code: number, isAtLast: boolean): boolean {
    const { pdfium, textPage, last } = this;
    const { api, scratch } = pdfium;
    const isHyphen = code === BROKEN_WORD_HYPHEN && api.FPDFText_IsHyphen(textPage, index) === 1;
    const text = isHyphen ? "-" : String.fromCodePoint(Math.min(code, 0x10ffff));
    glyph.text = text;
    if (glyph.isUnmapped) {
      api.FPDFText_GetCharBox(textPage, index, scratch, scratch + 8, scratch + 16, scratch + 24);
      const [left, right, bottom, top] = pdfium.doubles;
      // With no ink, in a font that has its own shapes, it is a space.
      if (top === bottom && (glyph.object.font.isEmbedded || code === 32)) {
        this.followsSpace = true;
        return false;
      }
      api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
      const height = ((top + bottom) / 2 - pdfium.doubles[1]) / glyph.object.size;
      glyph.isDash = right - left > (top - bottom) * 3 && height > 0.15 && height < 0.45;
    }
    if (code === SOFT_HYPHEN && glyph.advance === 0) return false;
    if (!last || !isAtLast || glyph.isUnmapped) return true;
    // A ligature's letters share one place. In right-to-left text PDFium also reverses the two halves of an emoji.
    if (/^[\udc00-\udfff]$/.test(last.text)) last.text = text + last.text;
    else last.text += glyph.followsSpace ? ` ${text}` : text;
    last.advance = Math.max(last.advance, glyph.advance);
    this.followsSpace = false;
    return false;
  }
}

/** PDFium takes a letter that overlaps its twin for a second printing, and drops it. */
function withTwins(glyphs: Glyph[], texts: readonly TextObject[]): Glyph[] {
  const twins = new Map(texts.flatMap((text, at) => (text.twinStep > 0 ? [[texts[at - 1], text]] : [])));
  return glyphs.flatMap((glyph, at) => {
    const [twin, next] = [twins.get(glyph.object), glyphs[at + 1]?.object];
    if (!twin || next === glyph.object || next === twin) return glyph;
    return [glyph, { ...glyph, x: glyph.x + twin.twinStep, object: twin, followsSpace: false }];
  });
}

/** PDFium's box takes in all of a letter's ink, and an f's can reach across the space after it. */
function overhangOf(pdfium: Pdfium, textPage: number, index: number, { advance, object }: Glyph, code: number): number {
  const { api, scratch } = pdfium;
  const { font, breadth } = object;
  let width = font.widths.get(code);
  if (width === undefined) {
    width = api.FPDFFont_GetGlyphWidth(font.handle, code, 1, scratch) ? pdfium.floats[0] : 0;
    font.widths.set(code, width);
  }
  const excess = advance - width * breadth;
  // The box around a slanted letter says little of its width.
  if (width > 0 && Math.abs(object.alongX * object.alongY) > 0.05) return excess;
  if (width === 0 || excess < breadth * 0.02 || excess > breadth * LONGEST_OVERHANG) return 0;
  // Otherwise it is a wider glyph for the same letter, such as a small capital.
  api.FPDFText_GetCharBox(textPage, index, scratch, scratch + 8, scratch + 16, scratch + 24);
  api.FPDFText_GetLooseCharBox(textPage, index, scratch + 32);
  return Math.abs(pdfium.floats[10] - pdfium.doubles[1]) < 0.001 ? excess : 0;
}
