// Where an object is on its page, and what it is inside.
import { commonBox, type Rect } from "../geometry.js";
import { type Matrix, placed } from "./matrix.js";
import type { Pdfium } from "./pdfium.js";

/** What an object takes from the marked content and the drawings that it is inside. */
export interface Surroundings {
  /** The name of its layer, which may be off. */
  layer?: string;
  /** The outermost drawing (form XObject) that it is part of. */
  drawing?: number;
  /** Its number in the file's structure tree. */
  tag?: number;
  isWatermark?: boolean;
  /** Its characters may be stated apart from its glyphs, as for small capitals. PDFium then knows only their ink. */
  isRespelt?: boolean;
  /** Nothing is painted outside this. */
  clip: Rect;
}

/** A clipping path with more is no plain rectangle. */
const RECTANGLE_SEGMENTS = 5;

export function boundsOf(pdfium: Pdfium, object: number, toView: Matrix): Rect {
  const { scratch } = pdfium;
  pdfium.api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
  const { floats } = pdfium;
  return placed(toView, floats[0], floats[1], floats[2], floats[3]);
}

export function settingOf(pdfium: Pdfium, object: number, toView: Matrix, outer: Surroundings): Surroundings {
  const { api } = pdfium;
  const marks = api.FPDFPageObj_CountMarks(object);
  const clip = clipOf(pdfium, object, toView, outer.clip);
  if (marks <= 0 && clip === outer.clip) return outer;
  const setting = { ...outer, clip };
  const tag = api.FPDFPageObj_GetMarkedContentID(object);
  // A drawing numbers its own content afresh.
  if (tag >= 0 && outer.drawing === undefined) setting.tag = tag;
  for (let index = 0; index < marks && !(marks === 1 && tag >= 0); index++) {
    const mark = api.FPDFPageObj_GetMark(object, index);
    const name = pdfium.sizedText((...into) => api.FPDFPageObjMark_GetName(mark, ...into));
    const property = (key: string): string =>
      pdfium.sizedText((...into) => api.FPDFPageObjMark_GetParamStringValue(mark, pdfium.key(key), ...into));
    if (name === "OC") setting.layer = `${setting.layer ?? ""}/${property("Name") || mark}`;
    else if (name === "Span") setting.isRespelt = true;
    else if (name === "Artifact" && property("Subtype") === "Watermark") setting.isWatermark = true;
  }
  return setting;
}

function clipOf(pdfium: Pdfium, object: number, toView: Matrix, outer: Rect): Rect {
  const { api, scratch } = pdfium;
  const paths = api.FPDFPageObj_GetClipPath(object);
  let clip = outer;
  for (let path = api.FPDFClipPath_CountPaths(paths) - 1; path >= 0; path--) {
    const count = api.FPDFClipPath_CountPathSegments(paths, path);
    if (count < 4 || count > RECTANGLE_SEGMENTS) continue;
    api.FPDFPathSegment_GetPoint(api.FPDFClipPath_GetPathSegment(paths, path, 0), scratch, scratch + 4);
    api.FPDFPathSegment_GetPoint(api.FPDFClipPath_GetPathSegment(paths, path, 2), scratch + 8, scratch + 12);
    const { floats } = pdfium;
    clip = commonBox(clip, placed(toView, floats[0], floats[1], floats[2], floats[3]));
  }
  return clip;
}
