// A page's characters, each with its place.
import type { Drawing } from "./drawing.js";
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
  const { api, scratch } = pdfium;
  const { a, b, c, d, e, f } = view;
  const objects = new Map<number, TextObject>();
  for (const text of texts) for (const handle of text.handles) objects.set(handle, text);
  const textPage = api.FPDFText_LoadPage(page);
  const glyphs: Glyph[] = [];
  let last: Glyph | undefined;
  let followsSpace = false;
  for (let index = 0, count = api.FPDFText_CountChars(textPage); index < count; index++) {
    let code = api.FPDFText_GetUnicode(textPage, index);
    const isUnmapped = api.FPDFText_HasUnicodeMapError(textPage, index) === 1 || code === 0;
    if (!isUnmapped && isSpace(code)) {
      followsSpace ||= api.FPDFText_IsGenerated(textPage, index) !== 1;
      continue;
    }
    const object = objects.get(api.FPDFText_GetTextObject(textPage, index));
    if (!object) continue;
    if (code === BROKEN_WORD_HYPHEN && api.FPDFText_IsHyphen(textPage, index) === 1) code = 45;

    let isDash = false;
    if (isUnmapped) {
      api.FPDFText_GetCharBox(textPage, index, scratch, scratch + 8, scratch + 16, scratch + 24);
      const [left, right, bottom, top] = pdfium.doubles;
      // With no ink, in a font that has its own shapes, it is a space.
      if (top === bottom && (object.font.isEmbedded || code === 32)) {
        followsSpace = true;
        continue;
      }
      api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
      const height = ((top + bottom) / 2 - pdfium.doubles[1]) / object.size;
      isDash = right - left > (top - bottom) * 3 && height > 0.15 && height < 0.45;
    }
    api.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
    api.FPDFText_GetLooseCharBox(textPage, index, scratch + 16);
    const { doubles, floats } = pdfium;
    const x = a * doubles[0] + c * doubles[1] + e;
    const y = b * doubles[0] + d * doubles[1] + f;
    const text = code <= 0xffff ? String.fromCharCode(code) : String.fromCodePoint(Math.min(code, 0x10ffff));
    // The direction of writing in the page's own space, and the box's furthest corner that way.
    const alongX = a * object.alongX + b * object.alongY;
    const alongY = c * object.alongX + d * object.alongY;
    const advance =
      ((alongX > 0 ? floats[6] : floats[4]) - doubles[0]) * alongX +
      ((alongY > 0 ? floats[5] : floats[7]) - doubles[1]) * alongY;
    if (code === SOFT_HYPHEN && advance === 0) continue;
    if (last?.object === object && last.x === x && last.y === y && !isUnmapped) {
      // In right-to-left text PDFium also reverses the two halves of an emoji.
      if (/^[\udc00-\udfff]$/.test(last.text)) last.text = text + last.text;
      else last.text += followsSpace ? ` ${text}` : text;
      last.advance = Math.max(last.advance, advance);
    } else {
      last = { text, x, y, advance, object, followsSpace, isUnmapped, isDash };
      if (code < LAST_OVERHANGING && !isUnmapped && !object.isRespelt)
        last.advance -= overhangOf(pdfium, textPage, index, last, code);
      glyphs.push(last);
    }
    followsSpace = false;
  }
  api.FPDFText_ClosePage(textPage);
  glyphs.sort((one, other) => one.object.order - other.object.order);
  return withTwins(glyphs, texts);
}

/** PDFium takes a letter that overlaps its twin for a second printing, and drops it. */
function withTwins(glyphs: Glyph[], texts: readonly TextObject[]): Glyph[] {
  const twins = new Map(texts.flatMap((text, at) => (text.twinStep > 0 ? [[texts[at - 1], text]] : [])));
  if (twins.size === 0) return glyphs;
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
