// A page's lines and filled shapes.
import { areaOf, boxAround, commonBox, heightOf, type Rect, widthOf } from "../geometry.js";
import { type Matrix, matrixOf, thenBy } from "./matrix.js";
import type { Pdfium } from "./pdfium.js";

export interface Fill extends Rect {
  order: number;
  /** As 0xRRGGBB. */
  colour: number;
  /** An opaque rectangle, which hides all that is under its box. */
  isSolid: boolean;
}

interface Shapes {
  rules: Rect[];
  fills: Fill[];
  dots: Rect[];
  ticks: Rect[];
  letterShapes: number;
}

export const PAPER = 0xffffff;
/** In points. */
const THICKEST_RULE = 3;
const TALLEST_LETTER = 30;
export const LARGEST_BOX = 16;
const [SMALLEST_DOT, LARGEST_DOT] = [1.5, 8];
/** A line may be this far from level, in points, and still be a rule. */
const MOST_SLANT = 1;
const [LINE, CURVE, MOVE] = [0, 1, 2];

/** As 0xRRGGBB. Its alpha is left as the scratch space's fourth integer. */
export function colourOf(pdfium: Pdfium, object: number, ofStroke: boolean): number {
  const { api, scratch } = pdfium;
  const get = ofStroke ? api.FPDFPageObj_GetStrokeColor : api.FPDFPageObj_GetFillColor;
  if (!get(object, scratch, scratch + 4, scratch + 8, scratch + 12)) pdfium.ints.set([0, 0, 0, 255]);
  const { ints } = pdfium;
  return (ints[0] << 16) | (ints[1] << 8) | ints[2];
}

function isRule(box: Rect): boolean {
  return (
    Math.min(widthOf(box), heightOf(box)) <= THICKEST_RULE && Math.max(widthOf(box), heightOf(box)) > THICKEST_RULE
  );
}

function isDot(box: Rect): boolean {
  return widthOf(box) > SMALLEST_DOT && widthOf(box) < LARGEST_DOT && Math.abs(widthOf(box) - heightOf(box)) < 0.3;
}

/** Adds what a path paints to `shapes`. */
export function shapesOf(pdfium: Pdfium, path: number, toView: Matrix, order: number, shapes: Shapes): void {
  const { api, scratch } = pdfium;
  api.FPDFPath_GetDrawMode(path, scratch, scratch + 4);
  const isFilled = pdfium.ints[0] !== 0;
  const isStroked = pdfium.ints[1] !== 0;
  const colour = colourOf(pdfium, path, !isFilled);
  const alpha = pdfium.ints[3];
  if (alpha === 0 && !(isFilled && isStroked)) return;
  const parts = partsOf(pdfium, path, toView, isStroked ? shapes.rules : undefined);
  if (parts.length === 1 && parts[0].corners > 2 && !parts[0].isSquare && isDot(parts[0].box))
    shapes.dots.push(parts[0].box);
  for (const { box, isSquare } of parts) if (!isSquare && widthOf(box) < LARGEST_BOX) shapes.ticks.push(box);
  if (!isFilled || alpha === 0) return;
  // A border is often filled as one outline inside another, which leaves the middle bare.
  const isBorder =
    parts.length === 2 &&
    areaOf(commonBox(parts[0].box, parts[1].box)) > areaOf(boxAround([parts[0].box, parts[1].box])) / 2;
  for (const { box, corners, isSquare } of parts) {
    if (corners > 8 && !isSquare && heightOf(box) < TALLEST_LETTER) shapes.letterShapes += 1;
    if (isRule(box) && (isSquare || corners <= 5 || parts.length === 1)) shapes.rules.push(box);
    else if (!isBorder && Math.min(widthOf(box), heightOf(box)) > THICKEST_RULE)
      shapes.fills.push({ ...box, order, colour, isSolid: isSquare && corners <= 5 && alpha === 255 });
  }
}

interface Part {
  box: Rect;
  corners: number;
  isSquare: boolean;
}

/** A path's unbroken parts. Where it is stroked, its straight lines are added to `rules`. */
function partsOf(pdfium: Pdfium, path: number, toView: Matrix, rules: Rect[] | undefined): Part[] {
  const { api, scratch } = pdfium;
  api.FPDFPageObj_GetMatrix(path, scratch);
  const { a, b, c, d, e, f } = thenBy(matrixOf(pdfium.floats), toView);

  const parts: Part[] = [];
  let part: Part | undefined;
  let lastX = 0;
  let lastY = 0;
  for (let index = 0, count = api.FPDFPath_CountSegments(path); index < count; index++) {
    const segment = api.FPDFPath_GetPathSegment(path, index);
    const type = api.FPDFPathSegment_GetType(segment);
    api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    const { floats } = pdfium;
    const x = a * floats[0] + c * floats[1] + e;
    const y = b * floats[0] + d * floats[1] + f;
    if (type === MOVE || !part) {
      part = { box: { left: x, top: y, right: x, bottom: y }, corners: 0, isSquare: true };
      parts.push(part);
    } else {
      const { box } = part;
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x);
      box.bottom = Math.max(box.bottom, y);
      part.corners += 1;
      if (type === CURVE || Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) > MOST_SLANT) part.isSquare = false;
      else if (rules && type === LINE) {
        const line = {
          left: Math.min(x, lastX),
          top: Math.min(y, lastY),
          right: Math.max(x, lastX),
          bottom: Math.max(y, lastY),
        };
        if (isRule(line)) rules.push(line);
      }
    }
    lastX = x;
    lastY = y;
  }
  return parts;
}
