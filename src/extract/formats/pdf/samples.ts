// V8 lays out a field for whole numbers until it meets a fraction, and then compiles again all that reads the object.
// One sample of each kind that pages are made of, with its keys in the same order, settles that before the first page.
import type { Glyph } from "./engine/glyphs.js";
import type { TextObject } from "./engine/texts.js";
import { changedRun, type Rect } from "./geometry.js";

const PART = 0.5;
const BOX: Rect = { left: PART, top: PART, right: PART, bottom: PART };
const SOME_FONT = { handle: 0, name: "", widths: new Map(), isBold: false, isEmbedded: false };
const TEXT: TextObject = {
  left: PART,
  top: PART,
  right: PART,
  bottom: PART,
  handles: [],
  order: 0,
  font: SOME_FONT,
  size: PART,
  breadth: PART,
  alongX: PART,
  alongY: PART,
  colour: 0,
  opacity: PART,
  isOutlined: false,
  isRespelt: false,
  isStencil: false,
  setting: { clip: BOX },
  twinStep: PART,
};
const GLYPH: Glyph = {
  text: "",
  x: PART,
  y: PART,
  advance: PART,
  object: TEXT,
  followsSpace: false,
  isUnmapped: false,
  isDash: false,
};

export const SAMPLES = [GLYPH, changedRun({ ...BOX, text: "", baseline: PART, size: PART, order: PART }, {})];
