// Text that is in a page but that nobody sees. Its paint and its place say which text is in doubt, and two pictures of
// the page, with it and without it, decide.
import {
  areaOf,
  boxAround,
  commonBox,
  heightOf,
  holdsMiddle,
  overlapX,
  overlapY,
  type Rect,
  widthOf,
} from "../geometry.js";
import { RectIndex } from "../nearby.js";
import type { Drawing } from "./drawing.js";
import type { PdfFile } from "./file.js";
import { placed } from "./matrix.js";
import { type Fill, PAPER } from "./paths.js";
import type { Pdfium } from "./pdfium.js";
import { type GreyPicture, renderGrey } from "./render.js";
import type { TextObject } from "./texts.js";

/** Out of 255. Ink that differs less from its ground cannot be read. */
const LEAST_CONTRAST = 10;
/** In points. */
const SMALLEST_LEGIBLE = 1;
/** Beyond the largest page that PDF allows. */
const FAR = 100_000;
/** In pixels. A larger picture is slow to decode, so text on it is taken to show. */
const LARGEST_GROUND = 500_000;
/** Pixels a point, and in all, for the pictures that decide. */
const SCALE = 1.5;
const MOST_PIXELS = 2_000_000;
/** Each costs a picture. Text in any further layers is kept. */
const MOST_LAYERS = 12;
/** A few small pictures cost less than one of all that lies between them. */
const MOST_TRIED_SINGLY = 4;

export interface Unseen {
  texts: TextObject[];
  /** For text that shows in part, the places where it does not. */
  covered: Map<TextObject, Rect[]>;
}

/** A place where some text may not show. */
interface Doubt {
  text: TextObject;
  box: Rect;
}

export function findUnseen({ pdfium, hasLayeredDrawings, layersOn }: PdfFile, drawing: Drawing): Unseen {
  const fills = new RectIndex(drawing.fills);
  const [texts, unpainted, doubts]: [TextObject[], TextObject[], Doubt[]] = [[], [], []];
  const photographs = drawing.pictures.filter(({ pixels }) => pixels > LARGEST_GROUND);
  const layers = new Map<string | number, Doubt[]>();
  const judge = (text: TextObject): void => {
    const { layer, drawing: form, clip } = text.setting;
    if (!meets(text, drawing.box) || isTiny(text)) texts.push(text);
    else if (text.opacity === 0) unpainted.push(text);
    else if (text.isStencil) {
      const isFilledIn = fills.near(text).some((fill) => fill.order > text.order && meets(fill, text));
      if (!isFilledIn && !drawing.pictures.some((picture) => meets(picture, text))) texts.push(text);
    } else {
      const isOnPhotograph = photographs.some((picture) => meets(picture, text));
      const boxes = meets(text, clip) ? placesInDoubt(text, fills.near(text), isOnPhotograph) : [text];
      for (const box of boxes) doubts.push({ text, box });
      const group = layer !== undefined && !layersOn.has(layer) ? layer : hasLayeredDrawings ? form : undefined;
      if (group !== undefined && !layers.get(group)?.push({ text, box: text }))
        layers.set(group, [{ text, box: text }]);
    }
  };
  // Spaces have no ink. Most other text is plainly seen: dark, within its clip, and near no shape.
  const isPlain = (text: TextObject): boolean =>
    !hasLayeredDrawings && isInPlainInk(text, drawing.box) && fills.near(text).length === 0;
  drawing.texts.filter((text) => areaOf(text) !== 0 && !isPlain(text)).forEach(judge);
  const canTell = ({ text }: Doubt): boolean => canBeDrawn(pdfium, text);
  for (const [layer, own] of [...layers].slice(0, MOST_LAYERS)) {
    const sample = own.filter(canTell);
    if (sample.length === 0) continue;
    if (leavingNoMark(pdfium, drawing, sample).length === sample.length) for (const { text } of own) texts.push(text);
    else if (typeof layer === "string") layersOn.add(layer);
  }
  const covered = new Map<TextObject, Rect[]>();
  const elsewhere = photographs.filter((picture) => !doubts.some(({ box }) => meets(picture, box)));
  setPainted(pdfium, elsewhere, false);
  const testable = doubts.filter(canTell);
  const batches = testable.length > MOST_TRIED_SINGLY ? [testable] : testable.map((doubt) => [doubt]);
  const confirmed = batches.flatMap((batch) => leavingNoMark(pdfium, drawing, batch));
  setPainted(pdfium, elsewhere, true);
  for (const { text, box } of confirmed) {
    if (box === text) texts.push(text);
    else covered.set(text, [...(covered.get(text) ?? []), box]);
  }
  return { texts: texts.concat(outsideOcrLayer(unpainted, drawing)), covered };
}

const meets = (a: Rect, b: Rect): boolean => overlapX(a, b) > 0 && overlapY(a, b) > 0;

function isInPlainInk(text: TextObject, page: Rect): boolean {
  const { layer, clip } = text.setting;
  return (
    layer === undefined &&
    !text.isStencil &&
    !blends(text, PAPER) &&
    !isTiny(text) &&
    meets(text, page) &&
    meets(text, clip)
  );
}

function isTiny(text: TextObject): boolean {
  return text.size < SMALLEST_LEGIBLE && Math.min(widthOf(text), heightOf(text)) < SMALLEST_LEGIBLE && !!text.font.name;
}

/** All of it, if it has the colour of its ground, and any part that a shape is painted over or that lies on its own colour. */
function placesInDoubt(text: TextObject, fills: readonly Fill[], isOnPhotograph: boolean): Rect[] {
  const places: Rect[] = [];
  let ground: Fill | undefined;
  for (const fill of fills) {
    const isOver = fill.order > text.order;
    // A smaller shape than the text is a drawn letter or an ornament beside it.
    const isUnder = !isOver && holdsMiddle(fill, text) && (fill.isSolid || areaOf(fill) > areaOf(text));
    if (isUnder && fill.order >= (ground?.order ?? 0)) ground = fill;
    if (!fill.isSolid || !(isOver || (blends(text, fill.colour) && !blends(text, PAPER)))) continue;
    if (overlapX(fill, text) > Math.min(text.size, widthOf(text)) / 2 && overlapY(fill, text) > heightOf(text) * 0.7)
      places.push(commonBox(fill, text));
  }
  const isAllCovered = places.some((place) => areaOf(place) >= areaOf(text) * 0.99);
  return isAllCovered ? [text] : !isOnPhotograph && blends(text, ground?.colour ?? PAPER) ? [text, ...places] : places;
}

function blends({ colour, opacity }: TextObject, ground: number): boolean {
  const difference = (shift: number): number => Math.abs(((colour >> shift) & 255) - ((ground >> shift) & 255));
  return Math.max(difference(16), difference(8), difference(0)) * opacity < LEAST_CONTRAST;
}

/** PDFium has no stand-in for a Chinese or Japanese font that is not embedded, so such text never shows in a picture. */
function canBeDrawn({ api }: Pdfium, { font }: TextObject): boolean {
  return font.isEmbedded || api.FPDFFont_GetGlyphPath(font.handle, "e".charCodeAt(0), 1) !== 0;
}

function leavingNoMark(pdfium: Pdfium, drawing: Drawing, doubts: readonly Doubt[]): Doubt[] {
  if (doubts.length === 0) return [];
  const texts = doubts.map(({ text }) => text);
  const area = commonBox(boxAround(doubts.map(({ box }) => box)), drawing.box);
  const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / areaOf(area)));
  const shown = renderGrey(pdfium, drawing, scale, area);
  setPainted(pdfium, texts, false);
  const bare = renderGrey(pdfium, drawing, scale, area);
  setPainted(pdfium, texts, true);
  const toPixels = { a: scale, b: 0, c: 0, d: scale, e: -area.left * scale, f: -area.top * scale };
  return doubts.filter(({ text, box }) => {
    // The letters beside a cover reach into its edge.
    const inset = box === text ? 0 : Math.min(1.5, widthOf(box) / 4);
    return !differIn(shown, bare, placed(toPixels, box.left + inset, box.top, box.right - inset, box.bottom));
  });
}

/** Takes text out of a loaded page. PDFium would still take it for the first of two printings, so it is also moved away. */
export function removeTexts(pdfium: Pdfium, texts: readonly TextObject[]): void {
  setPainted(pdfium, texts, false);
  for (const { handles } of texts)
    for (const handle of handles) pdfium.api.FPDFPageObj_Transform(handle, 1, 0, 0, 1, FAR, FAR);
}

function setPainted({ api }: Pdfium, objects: readonly { handles: number[] }[], isPainted: boolean): void {
  for (const { handles } of objects)
    for (const handle of handles) api.FPDFPageObj_SetIsActive(handle, Number(isPainted));
}

/** By more than the sliver of a letter that peeps from under a cover. */
function differIn(one: GreyPicture, other: GreyPicture, box: Rect): boolean {
  const { width, height } = one;
  let allowed = Math.min(heightOf(box) * 0.6, areaOf(box) * 0.1);
  for (let y = Math.max(0, Math.floor(box.top)); y < Math.min(height, box.bottom); y++)
    for (let x = Math.max(0, Math.floor(box.left)); x < Math.min(width, box.right); x++)
      if (Math.abs(one.pixels[y * width + x] - other.pixels[y * width + x]) >= LEAST_CONTRAST && --allowed < 0)
        return true;
  return false;
}

/**
 * A scan's recognised words are laid over its picture, unpainted, and so are those of letters drawn as shapes. A picture
 * that has more painted text on it than unpainted is only a background.
 */
function outsideOcrLayer(unpainted: readonly TextObject[], drawing: Drawing): TextObject[] {
  if (unpainted.length === 0) return [];
  const grounds = drawing.letterShapes >= unpainted.length * 2 ? [drawing.box] : drawing.pictures;
  const pictures = new RectIndex(grounds);
  const lead = new Map<Rect, number>();
  const under = (text: TextObject): Rect[] =>
    pictures.near(text).filter((picture) => holdsMiddle(picture, text) && overlapX(picture, text) > widthOf(text) / 2);
  for (const text of drawing.texts)
    for (const picture of under(text))
      lead.set(picture, (lead.get(picture) ?? 0) + (widthOf(text) / text.size) * (text.opacity === 0 ? 1 : -1));
  return unpainted.filter((text) => !under(text).some((picture) => (lead.get(picture) ?? 0) > 0));
}
