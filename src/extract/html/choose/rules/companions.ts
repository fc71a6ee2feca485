// Blocks that score badly on their own, but that the kept text would be wrong or incomplete without.
import { type Block, CONTROL } from "../../blocks/block.js";
import { HAS_LABEL } from "../../parse/element.js";
import { type Box, commonAncestors, type Layout } from "../layout.js";
import { anyOf } from "../regions.js";
import type { Draft } from "./draft.js";

const isChrome = anyOf(
  "navTag",
  "navigation",
  "sharing",
  "promotion",
  "related",
  "overlay",
  "tags",
  "comments",
  "contents",
  "filters",
  "sidebar",
);
const isPageEdge = anyOf("headerTag", "footerTag", "asideTag", "header", "footer");
export const isContentTag = anyOf("mainTag", "articleTag");
const CALLOUT =
  /(?:^|[\s_-])(?:warning|caution|danger|note|tip|callout|admonition|important|correction|ingredients)(?:$|[\s_-])/i;
/** Real sites have hundreds of blocks. The model has seen few pages this simple, and they have little to lose. */
const SIMPLE_PAGE_BLOCKS = 35;

/** The `main` or `article` that holds the kept text, or else the smallest box that does. */
export function contentRoot({ boxes, owners }: Layout, kept: readonly boolean[]): Box | undefined {
  const [first, last] = [owners[kept.indexOf(true)], owners[kept.lastIndexOf(true)]];
  const smallest = first && last && commonAncestors(boxes, first)[last.index];
  for (let box = smallest; box; box = box.parent) if (isContentTag(box.naming)) return box;
  return smallest;
}

/** On a simple page, keeps all the content's own text. On any page, keeps the callouts within it. */
export function keepWithinContent({ layout, kept }: Draft): void {
  const { blocks, boxes, owners } = layout;
  const isSimple = blocks.length <= SIMPLE_PAGE_BLOCKS;
  const found = contentRoot(layout, kept);
  const root = found && isSimple && !isContentTag(found.naming) ? boxes[0] : found;
  if (!root) return;
  const isMarked = isContentTag(root.naming);
  const places = new Array<"outside" | "chrome" | "content" | "callout">(boxes.length).fill("outside");
  places[root.index] = "content";
  for (const { index, parent, naming, element } of boxes) {
    const above = parent && index !== root.index ? places[parent.index] : undefined;
    if (above === "chrome" || above === "callout") places[index] = above;
    else if (above !== "content") continue;
    else if (isChrome(naming) || (!isMarked && isPageEdge(naming))) places[index] = "chrome";
    else
      places[index] =
        element.role === "alert" ||
        element.role === "note" ||
        (element.className !== "" && CALLOUT.test(element.className))
          ? "callout"
          : "content";
  }
  const [firstKept, lastKept] = [kept.indexOf(true), kept.lastIndexOf(true)];
  for (let index = root.first; index < root.end; index++) {
    const block = blocks[index] as Block;
    const place = places[(owners[index] as Box).index];
    if (block.kind === "image" || kept[index] || (!isSimple && place !== "callout")) continue;
    const isAmongKept = index > firstKept && index < lastKept;
    const isContact = /^(?:tel|mailto):/.test(block.spans[0]?.href ?? "");
    const isOwnText =
      (layout.linkShare(index) < 0.6 || isContact || (isMarked && block.frame !== undefined)) && !isButton(block);
    if (
      isOwnText &&
      (isSimple
        ? place === "content" || place === "callout"
        : place === "callout" && isAmongKept && (kept[index - 1] || kept[index + 1]))
    )
      kept[index] = true;
  }
}

/** A list's checkboxes have labels too, and those are its text. */
export function isButton({ spans, frame }: Block): boolean {
  return frame === undefined && spans.length > 0 && spans.every(({ marks, text }) => marks & CONTROL || text === " ");
}

/** A term stays with its definition, and a question with the answer that it opens. */
export function keepPairs({ layout: { blocks }, kept }: Draft): void {
  for (let index = 0; index + 1 < blocks.length; index++) {
    if (kept[index] === kept[index + 1]) continue;
    const block = blocks[index] as Block;
    const next = blocks[index + 1] as Block;
    const isQuestion =
      ((block.spans[0]?.marks ?? 0) & CONTROL) !== 0 && block.text.length < 200 && /[?？؟]$/.test(block.text);
    if (kept[index + 1] && (block.kind === "term" || isQuestion) && next.kind !== "term" && next.kind !== "heading")
      kept[index] = true;
    if (kept[index] && block.kind === "term" && next.frame?.kind === "definition") kept[index + 1] = true;
  }
}

const SUMMARY_REACH = 3;
const LEAST_SUMMARY_CHARS = 80;
const LEAST_SUMMARY_SCORE = 0.15;

/** The sentence that sums a page up stands under its title, often in a header apart from the body. */
export function keepSummary({ layout, scores, kept, titleIndex }: Draft): void {
  if (titleIndex < 0) return;
  for (let index = titleIndex + 1; index <= titleIndex + SUMMARY_REACH; index++) {
    const block = layout.blocks[index];
    const isSentence =
      block?.kind === "text" && block.text.length > LEAST_SUMMARY_CHARS && layout.shapes[index]?.ending;
    if (!isSentence || layout.linkShare(index) >= 0.3 || (scores[index] as number) <= LEAST_SUMMARY_SCORE) continue;
    kept[index] = true;
    return;
  }
}

const INGREDIENTS = /ingredient|zutat/i;
const INGREDIENT_LEVELS = 4;

/** A recipe's ingredients are short lines in a side column, which is just how a widget looks. */
export function keepIngredients({ layout, kept }: Draft): void {
  layout.blocks.forEach(({ frame, kind }, index) => {
    if (kept[index] || frame?.kind !== "item" || kind !== "text" || layout.linkShare(index) > 0.9) return;
    let box = layout.owners[index];
    for (let level = 0; box && level < INGREDIENT_LEVELS && !isChrome(box.naming); level++, box = box.parent) {
      const { className, has } = box.element;
      const property = has & HAS_LABEL ? box.element.attribute("itemprop") : undefined;
      if (INGREDIENTS.test(property ?? className)) kept[index] = true;
    }
  });
}

const LONGEST_SHORT_SECTION = 6;

/** A kept heading over nothing says that its section is empty, so a short section's own text stays with it. */
export function keepShortSections({ layout, kept, reasons, titleIndex }: Draft): void {
  const { blocks, owners, nextHeadings } = layout;
  blocks.forEach(({ kind, linkChars }, heading) => {
    if (kind !== "heading" || !kept[heading] || linkChars > 0 || heading === titleIndex) return;
    const end = Math.min(nextHeadings[heading] as number, (owners[heading] as Box).wider.end);
    if (end - heading - 1 > LONGEST_SHORT_SECTION || kept.slice(heading + 1, end).includes(true)) return;
    for (let index = heading + 1; index < end; index++) {
      const block = blocks[index] as Block;
      kept[index] = !reasons[index] && block.kind !== "image" && layout.linkShare(index) < 0.5 && !isButton(block);
    }
  });
}
