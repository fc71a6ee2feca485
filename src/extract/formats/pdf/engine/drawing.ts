// What is painted on a page, object by object, in the order that it is painted.
import { commonBox, heightOf, type Rect, widthOf } from "../geometry.js";
import { IDENTITY, type Matrix, matrixOf, placed, thenBy, viewOf } from "./matrix.js";
import { type Fill, PAPER, shapesOf } from "./paths.js";
import type { Pdfium } from "./pdfium.js";
import { boundsOf, type Surroundings, settingOf } from "./setting.js";
import { TextCollector, type TextObject } from "./texts.js";

export interface Picture extends Rect {
  handles: [number];
  pixels: number;
}

export interface Drawing {
  page: number;
  /** The page is taken as turned clockwise by so many quarters, which sets most of its text level. */
  turns: number;
  view: Matrix;
  box: Rect;
  texts: TextObject[];
  /** Level and upright lines. */
  rules: Rect[];
  fills: Fill[];
  /** Small round shapes, which may be bullets. */
  dots: Rect[];
  /** Small slanted or curved shapes, which may mark a check box. */
  ticks: Rect[];
  pictures: Picture[];
  /** How many shapes are as small and as curved as a letter. */
  letterShapes: number;
}

const [TEXT, PATH, IMAGE, SHADING, FORM] = [1, 2, 3, 4, 5];
export function readDrawing(pdfium: Pdfium, page: number): Drawing {
  const drawing = drawingOf(pdfium, page, pdfium.api.FPDFPage_GetRotation(page));
  const extra = turnsToLevel(drawing.texts);
  return extra === 0 ? drawing : drawingOf(pdfium, page, (drawing.turns + extra) % 4);
}

function turnsToLevel(texts: readonly TextObject[]): number {
  const lengths = [0, 0, 0, 0];
  for (const text of texts) {
    const { alongX, alongY } = text;
    const turns = alongX > 0.9 ? 0 : alongY < -0.9 ? 1 : alongX < -0.9 ? 2 : alongY > 0.9 ? 3 : 0;
    lengths[turns] += Math.max(widthOf(text), heightOf(text)) / text.size;
  }
  return Math.max(0, lengths.indexOf(Math.max(...lengths)));
}

function drawingOf(pdfium: Pdfium, page: number, turns: number): Drawing {
  const { api, scratch } = pdfium;
  api.FPDF_GetPageBoundingBox(page, scratch);
  const [x1, y1, x2, y2] = pdfium.floats;
  const view = viewOf(placed(IDENTITY, x1, y1, x2, y2), turns);
  const box = placed(view, x1, y1, x2, y2);
  const drawing: Drawing = {
    page,
    turns,
    view,
    box,
    texts: [],
    rules: [],
    fills: [],
    dots: [],
    ticks: [],
    pictures: [],
    letterShapes: 0,
  };
  const texts = new TextCollector(pdfium, drawing.texts);
  let order = 0;

  const visit = (object: number, toView: Matrix, outer: Surroundings): void => {
    const type = api.FPDFPageObj_GetType(object);
    order += 1;
    if (type === PATH) {
      shapesOf(pdfium, object, toView, order, drawing);
      return;
    }
    const setting = settingOf(pdfium, object, toView, outer);
    if (type === TEXT) texts.add(object, toView, order, setting);
    else if (type === IMAGE || type === SHADING) {
      const place = commonBox(boundsOf(pdfium, object, toView), setting.clip);
      // A gradient has no one colour. As the paper's, it leaves white text on it in doubt, for a picture to decide.
      if (type === SHADING) drawing.fills.push({ ...place, order, colour: PAPER, isSolid: false });
      else {
        const hasSize = api.FPDFImageObj_GetImagePixelSize(object, scratch, scratch + 4);
        drawing.pictures.push({ ...place, handles: [object], pixels: hasSize ? pdfium.ints[0] * pdfium.ints[1] : 0 });
      }
    } else if (type === FORM) {
      api.FPDFPageObj_GetMatrix(object, scratch);
      const [inner, own] = [thenBy(matrixOf(pdfium.floats), toView), { drawing: object, ...setting }];
      for (let index = 0, count = api.FPDFFormObj_CountObjects(object); index < count; index++)
        visit(api.FPDFFormObj_GetObject(object, index), inner, own);
    }
  };
  const onPage = { clip: box };
  for (let index = 0, count = api.FPDFPage_CountObjects(page); index < count; index++)
    visit(api.FPDFPage_GetObject(page, index), view, onPage);
  return drawing;
}
