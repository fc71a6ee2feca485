import type { Block } from "../../blocks/block.js";
import type { Box, Layout } from "../layout.js";
import { anyOf } from "../regions.js";
import { indexesWhere } from "../sweeps.js";
import type { Draft } from "./draft.js";

/** The least score that keeps a body's own text, by where it stands among the kept paragraphs. */
const LEAST_IN_BODY = { between: 0, after: 0.05, elsewhere: 0.2 };
const LEAST_BODY_PROSE = 150;
const isAside = anyOf(
  "navTag",
  "navigation",
  "sharing",
  "promotion",
  "related",
  "overlay",
  "tags",
  "byline",
  "comments",
  "form",
  "control",
  "footer",
  "footerTag",
  "contents",
);

/**
 * Inside an article's body, losing a short line such as a price or a warning is worse than keeping a stray one.
 * A body is a box whose own paragraphs were kept.
 */
export function fillBodies({ layout, scores, kept }: Draft): void {
  const { blocks, owners } = layout;
  const { within, isPlain } = findBodies(layout, kept);
  const left = indexesWhere(0, kept.length, (index) => !kept[index] && within[(owners[index] as Box).index]);
  left.forEach((index) => {
    const block = blocks[index] as Block;
    const owner = owners[index] as Box;
    const body = within[owner.index] as Body;
    if (block.kind === "image" || block.kind === "heading") return;
    const isBetween = index > body.first && index < body.last;
    const isStructured =
      block.kind === "code" || block.kind === "math" || (block.kind === "table" && layout.linkShare(index) < 0.5);
    const isOwnText = isPlain[owner.index] === 1 && layout.linkShare(index) < 0.6;
    const isCaption = block.owner.tag === "figcaption" || block.owner.parent?.tag === "figcaption";
    if (!isStructured && (!isOwnText || isCaption)) return;
    const follows = index > body.last && (kept[index - 1] || blocks[index - 1]?.kind === "heading");
    const least = isBetween ? LEAST_IN_BODY.between : follows ? LEAST_IN_BODY.after : LEAST_IN_BODY.elsewhere;
    kept[index] = (scores[index] as number) >= least;
  });
}

interface Body {
  prose: number;
  /** Its first and last kept paragraphs. */
  first: number;
  last: number;
}

/** By box: the body that it stands in, unless a box between is named as something else, and whether all between are plain. */
function findBodies(
  { blocks, owners, prose, boxes }: Layout,
  kept: readonly boolean[],
): { within: (Body | undefined)[]; isPlain: Uint8Array } {
  const within = new Array<Body | undefined>(boxes.length).fill(undefined);
  blocks.forEach(({ kind }, index) => {
    const owner = owners[index] as Box;
    if (!kept[index] || kind !== "text" || prose.at(index) === 0) return;
    const box = owner.end - owner.first > 1 ? owner : owner.wider;
    const body = within[box.index] ?? { prose: 0, first: index, last: index };
    body.prose += prose.at(index);
    body.last = index;
    within[box.index] = body;
  });
  const isPlain = new Uint8Array(boxes.length);
  boxes.forEach(({ index, parent, naming, element }) => {
    const isBody = (within[index]?.prose ?? 0) > LEAST_BODY_PROSE;
    const around = parent && within[parent.index];
    if (isBody) isPlain[index] = 1;
    else if (!around || isAside(naming)) within[index] = undefined;
    else {
      within[index] = around;
      if (isPlain[parent.index] && (element.className === "" || CALLOUT.test(element.className))) isPlain[index] = 1;
    }
  });
  return { within, isPlain };
}

const CALLOUT =
  /warn|caution|danger|note|notice|alert|tip|callout|admonition|important|price|wp-block-(?:para|list|table|quote)/i;
