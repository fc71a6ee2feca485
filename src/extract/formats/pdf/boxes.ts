// Check boxes and radio buttons that a browser has printed as shapes.
import type { Drawing } from "./engine/drawing.js";
import { type Fill, LARGEST_BOX } from "./engine/paths.js";
import { gapX, heightOf, holdsMiddle, middleY, overlapX, type Rect, type Run, widthOf } from "./geometry.js";
import { RectIndex } from "./nearby.js";

/** In points. Only at a browser's own size is a shape with no label taken for a box. */
const SMALLEST_BOX = 6;
const USUAL_BOX = 9.6;
/** More are a chart's points. */
const MOST_BOXES = 300;

const isPale = ({ colour }: Fill): boolean => (colour & 0xe0e0e0) === 0xe0e0e0;

/** Each is a pale, rounded square. It is ticked if anything is painted inside it. */
export function boxesAmong(runs: readonly Run[], { fills, ticks, pictures }: Drawing): Run[] {
  const shapes = fills.filter((fill) => {
    const side = widthOf(fill);
    return (
      side > SMALLEST_BOX &&
      side < LARGEST_BOX &&
      Math.abs(side - heightOf(fill)) < 0.3 &&
      !fill.isSolid &&
      isPale(fill)
    );
  });
  if (shapes.length === 0 || shapes.length > MOST_BOXES) return [];
  const texts = new RectIndex(runs);
  const marks = new RectIndex<Rect>([...ticks, ...pictures, ...fills.filter((fill) => !isPale(fill))]);
  return shapes.flatMap((box, at): Run | Run[] => {
    const [label] = texts
      .near(box)
      .filter((run) => !run.isTurned && Math.abs(middleY(run) - middleY(box)) < run.size / 2)
      .sort((a, b) => gapX(a, box) - gapX(b, box));
    if (!label || overlapX(label, box) > 1 || shapes.slice(0, at).some((other) => holdsMiddle(other, box))) return [];
    if (gapX(label, box) > label.size && Math.abs(widthOf(box) - USUAL_BOX) > 0.25) return [];
    const inside = marks.near(box).find((mark) => holdsMiddle(box, mark) && widthOf(mark) < widthOf(box) * 0.8);
    const { top, bottom, baseline, size, order, tag } = label;
    return {
      left: box.left,
      right: box.right,
      top,
      bottom,
      baseline,
      size,
      tag: gapX(label, box) < size ? tag : undefined,
      order: order + (label.left > box.left ? -0.25 : 0.25),
      // A dash is neither yes nor no.
      text: inside ? (heightOf(inside) < widthOf(inside) * 0.4 ? " ⊟ " : " ☒ ") : " ☐ ",
    };
  });
}
