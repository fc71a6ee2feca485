// Why a block that the model did not keep may stay out.
import type { Block } from "../../blocks/block.js";
import type { Box, Layout, Totals } from "../layout.js";
import { anyOf, type Naming } from "../regions.js";
import { isButton } from "./companions.js";
import type { Draft, Reason } from "./draft.js";

const NAMED: [Reason, (naming: Naming) => boolean][] = [
  ["comment", anyOf("comments")],
  ["review", anyOf("reviews")],
  ["teaser", anyOf("related")],
  ["share bar", anyOf("sharing")],
  ["promotion", anyOf("promotion")],
  ["pop-up", anyOf("overlay")],
  ["contents list", anyOf("contents")],
  ["navigation bar", anyOf("navTag", "navigation")],
  ["control", anyOf("form", "filters", "control")],
  ["tag list", anyOf("tags")],
  ["byline", anyOf("byline")],
  ["caption", anyOf("figure")],
  ["sidebar", anyOf("asideTag", "sidebar", "footerTag", "footer")],
];

/** A name is a reason only under this score. A reference page has words such as `signature` in its own classes. */
const BELIEVED_UNDER = { reference: 0.08, other: 0.42 };
const SURE_OF_LINK = { reference: 0.03, other: 0.25 };
const LONGEST_LABEL = 40;

export function giveReasons(draft: Draft, taken: Totals): void {
  const { layout, kept, reasons } = draft;
  const { blocks, owners } = layout;
  const named = namedReasons(layout, taken);
  const lastKept = kept.lastIndexOf(true);
  blocks.forEach((block, index) => {
    if (kept[index] || reasons[index] || block.kind === "image") return;
    const name = named[(owners[index] as Box).index];
    const isFoot = index > lastKept && (name === "navigation bar" || name === "sidebar");
    reasons[index] = name && (isFoot || believes(draft, index, name)) ? name : ownReason(draft, index);
  });
  // A label such as "Share:" goes with what it labels, where their box has nothing else.
  for (let index = blocks.length - 2; index >= 0; index--) {
    const { first, end } = (owners[index] as Box).wider;
    const isLabel = first === index && (blocks[index] as Block).text.length < LONGEST_LABEL && !draft.genre.isReference;
    if (isLabel && !kept[index] && taken.between(first, end) === 0 && reasons[end - 1] === reasons[index + 1])
      reasons[index] ??= reasons[index + 1];
  }
}

function believes({ layout, scores, genre }: Draft, index: number, name: Reason): boolean {
  const { kind, linkCount, frame } = layout.blocks[index] as Block;
  const isDoubted = (scores[index] as number) > (genre.isReference ? BELIEVED_UNDER.reference : BELIEVED_UNDER.other);
  // A figure may hold code, a table or a quotation, and a badge such as "Deprecated" is named as a tag is.
  if (name === "caption") return kind === "text" && frame?.kind !== "quote" && !(isDoubted && genre.isReference);
  return !isDoubted && (name !== "tag list" || linkCount > 0);
}

/** By box: what it or a box around it is named as. A name is not believed of a box that the model mostly kept. */
function namedReasons({ boxes, size }: Layout, taken: Totals): (Reason | undefined)[] {
  const reasons: (Reason | undefined)[] = [];
  for (const box of boxes) {
    const { naming, parent } = box;
    const isDoubted = naming.kinds.length === 0 || taken.in(box) > size.in(box) / 2 || taken.in(box) > taken.all / 2;
    reasons.push(
      (parent && reasons[parent.index]) ?? (isDoubted ? undefined : NAMED.find(([, matches]) => matches(naming))?.[0]),
    );
  }
  return reasons;
}

function ownReason({ layout, scores, genre }: Draft, index: number): Reason | undefined {
  const block = layout.blocks[index] as Block;
  if (isButton(block)) return "control";
  if (layout.linkShare(index) < 0.8 || block.kind === "heading") return undefined;
  // A link by itself is a reason only where the model is sure, or else a list of names would lose its linked ones.
  if ((scores[index] as number) > (genre.isReference ? SURE_OF_LINK.reference : SURE_OF_LINK.other)) return undefined;
  return block.spans.find(({ href }) => href !== undefined)?.href?.startsWith("#") ? "contents list" : "link";
}
