// Why a block that the model did not keep may stay out.
import { type Block, firstLink } from "../../blocks/block.js";
import type { Box, Layout } from "../layout.js";
import { firstOf } from "../regions.js";
import { inherit, sweepBack, type Totals } from "../sweeps.js";
import { isButton } from "./companions.js";
import type { Draft, Reason } from "./draft.js";

const reasonNamed = firstOf<Reason>([
  ["comment", "comments"],
  ["review", "reviews"],
  ["teaser", "related"],
  ["share bar", "sharing"],
  ["promotion", "promotion"],
  ["pop-up", "overlay"],
  ["contents list", "contents"],
  ["navigation bar", "navTag", "navigation"],
  ["control", "form", "filters", "control"],
  ["tag list", "tags"],
  ["byline", "byline"],
  ["caption", "figure"],
  ["sidebar", "asideTag", "sidebar", "footerTag", "footer"],
]);

/** A name is a reason only under this score. A reference page has words such as `signature` in its own classes. */
const BELIEVED_UNDER = { reference: 0.08, other: 0.42 };
const SURE_OF_LINK = { reference: 0.03, other: 0.25 };
const LONGEST_LABEL = 40;

export function giveReasons(draft: Draft, taken: Totals): void {
  const { layout, kept, reasons, scores, genre } = draft;
  const { blocks, owners } = layout;
  const named = namedReasons(layout, taken);
  const lastKept = kept.lastIndexOf(true);
  const tier = genre.isReference ? "reference" : "other";
  const [believedUnder, sureOfLink] = [BELIEVED_UNDER[tier], SURE_OF_LINK[tier]];
  blocks.forEach((block, index) => {
    if (kept[index] || reasons[index] || block.kind === "image") return;
    const score = scores[index] as number;
    const name = named[(owners[index] as Box).index];
    const isFoot = index > lastKept && (name === "navigation bar" || name === "sidebar");
    if (name && (isFoot || believes(block, name, score > believedUnder, genre.isReference))) reasons[index] = name;
    else if (isButton(block)) reasons[index] = "control";
    // A link by itself is a reason only where the model is sure, or else a list of names would lose its linked ones.
    else if (layout.linkShare(index) >= 0.8 && block.kind !== "heading" && score <= sureOfLink)
      reasons[index] = firstLink(block)?.startsWith("#") ? "contents list" : "link";
  });
  if (genre.isReference) return;
  // A label such as "Share:" goes with what it labels, where their box has nothing else.
  sweepBack(0, blocks.length - 1, (index) => {
    const box = (owners[index] as Box).wider;
    const isLabel = box.first === index && (blocks[index] as Block).text.length < LONGEST_LABEL;
    if (isLabel && !kept[index] && taken.in(box) === 0 && reasons[box.end - 1] === reasons[index + 1])
      reasons[index] ??= reasons[index + 1];
  });
}

function believes({ kind, linkCount, frame }: Block, name: Reason, isDoubted: boolean, isReference: boolean): boolean {
  // A figure may hold code, a table or a quotation, and a badge such as "Deprecated" is named as a tag is.
  if (name === "caption") return kind === "text" && frame?.kind !== "quote" && !(isDoubted && isReference);
  return !isDoubted && (linkCount > 0 || name !== "tag list");
}

/** By box: what it or a box around it is named as. A name is not believed of a box that the model mostly kept. */
function namedReasons({ boxes, size }: Layout, taken: Totals): (Reason | undefined)[] {
  return inherit<Box, Reason>(boxes, (box, above) => {
    if (above || box.naming.kinds.length === 0) return above;
    return taken.in(box) > Math.min(size.in(box), taken.all) / 2 ? undefined : reasonNamed(box.naming);
  });
}
