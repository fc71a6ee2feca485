// How a page's text is painted.
import type { Rect } from "../geometry.js";
import { type Matrix, matrixOf, thenBy } from "./matrix.js";
import { colourOf } from "./paths.js";
import type { Pdfium } from "./pdfium.js";
import { boundsOf, type Surroundings } from "./setting.js";

export interface Font {
  handle: number;
  name: string;
  isBold: boolean;
  isEmbedded: boolean;
  /** In font sizes, for the characters that have been asked about. */
  widths: Map<number, number>;
}

/** Text that is painted in one go, or letter after letter in one way. The box is that of its ink. */
export interface TextObject extends Rect {
  handles: number[];
  order: number;
  font: Font;
  size: number;
  /** Its size along the line, which differs where it is condensed or stretched. */
  breadth: number;
  /** The direction that it is written in, as a vector of length 1. */
  alongX: number;
  alongY: number;
  /** As 0xRRGGBB. */
  colour: number;
  /** From 0, for text that paints nothing, to 1. */
  opacity: number;
  isOutlined: boolean;
  /** As in `setting`, whose varying shape would slow the loops over glyphs. */
  isRespelt: boolean;
  /** It paints nothing itself, but what is painted next shows only through its letters. */
  isStencil: boolean;
  setting: Surroundings;
  /** For a letter that looks like the one before and overlaps it, as an italic "ff" does: how far on it stands. */
  twinStep: number;
}

/** Text rendering modes. */
const [STROKED, FILLED_AND_STROKED, INVISIBLE, CLIPPING] = [1, 2, 3, 7];
const BOLD_FONT = /bold|black|heavy|demi|medi|cmbx|sfbx|[-,]bd?$/i;
const FORCE_BOLD = 1 << 18;
/** In font sizes: how far from the last letter's ink the next may begin. */
const [LEAST_STEP, WIDEST_STEP] = [-0.1, 0.6];
/** In font sizes. A letter that is printed again to look bold is moved by less. */
const LONGEST_SHIFT = 0.15;
/** The scratch space's floats that hold a matrix's a, b, c, d and f, and the font's size after them. */
const ALIKE_IN_LINE = [0, 1, 2, 3, 5, 6];

/** Many programs paint each letter by itself. Joining those saves most of the work on their pages. */
export class TextCollector {
  private readonly fonts = new Map<number, Font>();
  private readonly lastFloats = new Float32Array(7);
  private lastOrder = -1;
  private lastLeft = 0;
  private lastWidth = 0;

  constructor(
    private readonly pdfium: Pdfium,
    private readonly texts: TextObject[],
  ) {}

  add(handle: number, toView: Matrix, order: number, setting: Surroundings): void {
    const { pdfium, texts, lastFloats } = this;
    const { api, scratch } = pdfium;
    const font = this.fontAt(api.FPDFTextObj_GetFont(handle));
    const mode = api.FPDFTextObj_GetTextRenderMode(handle);
    const colour = colourOf(pdfium, handle, mode === STROKED);
    const opacity = mode === INVISIBLE ? 0 : pdfium.ints[3] / 255;
    const isOutlined = mode === FILLED_AND_STROKED;
    const { left, top, right, bottom } = boundsOf(pdfium, handle, toView);
    api.FPDFPageObj_GetMatrix(handle, scratch);
    api.FPDFTextObj_GetFontSize(handle, scratch + 24);
    const { floats } = pdfium;
    const last = order === this.lastOrder + 1 ? texts[texts.length - 1] : undefined;
    this.lastOrder = order;
    const isInLine = last?.font === font && ALIKE_IN_LINE.every((at) => floats[at] === lastFloats[at]);
    const step = left - this.lastLeft;
    const width = right - left;
    const isTwin =
      isInLine &&
      Math.abs(width - this.lastWidth) < 0.01 &&
      width < last.size * 1.2 &&
      step > last.size * LONGEST_SHIFT &&
      step < width;
    this.lastLeft = left;
    this.lastWidth = width;
    if (
      isInLine &&
      !isTwin &&
      last.twinStep === 0 &&
      last.setting === setting &&
      last.colour === colour &&
      last.opacity === opacity &&
      last.isOutlined === isOutlined &&
      last.isStencil === (mode === CLIPPING) &&
      left > last.right + last.size * LEAST_STEP &&
      left < last.right + last.size * WIDEST_STEP
    ) {
      last.handles.push(handle);
      last.top = Math.min(last.top, top);
      last.right = Math.max(last.right, right);
      last.bottom = Math.max(last.bottom, bottom);
      return;
    }
    for (let at = 0; at < lastFloats.length; at++) lastFloats[at] = floats[at];
    const { a, b, c, d } = thenBy(matrixOf(floats), toView);
    const nominal = floats[6];
    const stretch = (Math.sqrt(a * a + b * b) || 1) * (nominal < 0 ? -1 : 1);
    const stated = Math.abs((nominal * (a * d - b * c)) / stretch);
    const thickness = Math.min(right - left, bottom - top);
    texts.push({
      left,
      top,
      right,
      bottom,
      handles: [handle],
      order,
      font,
      // A font of bitmaps, which has no name, may be set at any size and scaled by its own matrix.
      size: (font.name === "" && thickness > stated * 3 && a * b === 0 ? thickness : stated) || 1,
      breadth: Math.abs(nominal * stretch),
      alongX: a / stretch,
      alongY: b / stretch,
      colour,
      opacity,
      isOutlined,
      isRespelt: setting.isRespelt === true,
      isStencil: mode === CLIPPING,
      setting,
      twinStep: isTwin ? step : 0,
    });
  }

  private fontAt(handle: number): Font {
    let font = this.fonts.get(handle);
    if (!font) {
      font = fontOf(this.pdfium, handle);
      this.fonts.set(handle, font);
    }
    return font;
  }
}

function fontOf(pdfium: Pdfium, handle: number): Font {
  const { api } = pdfium;
  const name = pdfium.text((...into) => api.FPDFFont_GetBaseFontName(handle, ...into), "utf8").replace(/^\w{6}\+/, "");
  return {
    handle,
    name,
    widths: new Map(),
    isBold: BOLD_FONT.test(name) || (Math.max(0, api.FPDFFont_GetFlags(handle)) & FORCE_BOLD) !== 0,
    isEmbedded: api.FPDFFont_GetIsEmbedded(handle) === 1,
  };
}
