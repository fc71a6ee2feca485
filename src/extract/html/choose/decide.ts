// From scores to decisions. The model judges blocks one by one; these rules keep what belongs together whole.
import type { Block } from "../blocks/block.js";
import type { Element } from "../parse/element.js";
import { keepIngredients, keepPairs, keepShortSections, keepSummary, keepWithinContent } from "./companions.js";
import type { Box, Layout } from "./layout.js";
import { anyOf } from "./regions.js";
import { keepThreads } from "./threads.js";

/** The most that a block's score need be. It leans toward keeping: a stray line costs less than a lost one. */
const HIGHEST_THRESHOLD = 0.37;
/** The least score that keeps a block in an article's body, by where it stands and whether it is the body's own text. */
const LEAST_IN_BODY = { ownBetween: 0, ownAfter: 0.05, ownElsewhere: 0.2, otherBetween: 0.15 };
const LEAST_BODY_PROSE = 150;
const LONG_TEXT_CHARS = 1500;
const SURE = 0.8;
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

export function decide(
  layout: Layout,
  rawScores: Float32Array,
  titleIndex: number,
  isThread: () => boolean,
): boolean[] {
  const { blocks } = layout;
  const scores = poolLists(layout, rawScores);
  const threshold = thresholdFor(layout, scores);
  const kept = Array.from(scores, (score, index) => score > threshold && blocks[index]?.kind !== "image");
  dropCopies(layout, scores, kept);
  const authors = keepThreads(layout, scores, kept, isThread);
  fillBodies(layout, scores, kept);
  keepWithinContent(layout, kept);
  keepPairs(layout, kept);
  keepSummary(layout, scores, kept, titleIndex);
  keepIngredients(layout, kept);
  matchHeadings(layout, scores, kept, titleIndex);
  // A name set as a heading stays even with a profile between it and its post, which would else seem another's.
  for (const author of authors) kept[author] = true;
  keepShortSections(layout, kept, titleIndex);
  keepFootnotes(layout, kept);
  keepFigures(layout, kept);
  return kept;
}

/**
 * A block is worth keeping when its chance of being content is over half the F1 in prospect. So the less sure
 * the model is of a page, the more it keeps.
 */
function thresholdFor({ size }: Layout, scores: Float32Array): number {
  let expected = 0;
  for (let index = 0; index < scores.length; index++)
    expected += (scores[index] as number) * size.between(index, index + 1);
  let threshold = 0;
  for (let round = 0; round < 4; round++) {
    let [right, taken] = [0, 0];
    for (let index = 0; index < scores.length; index++) {
      if ((scores[index] as number) < threshold) continue;
      right += (scores[index] as number) * size.between(index, index + 1);
      taken += size.between(index, index + 1);
    }
    threshold = (0.95 * right) / (taken + expected + 1e-9);
  }
  return Math.min(threshold, HIGHEST_THRESHOLD);
}

/**
 * Carousels and layouts for several screen widths repeat whole cards. Reference pages repeat themselves with
 * reason, so a copy stays where the model is sure of it, or where it stands beside its original.
 */
function dropCopies({ blocks, shapes, owners }: Layout, scores: Float32Array, kept: boolean[]): void {
  const originals = new Map<number, number>();
  const isSame = (a: number, b: number): boolean => a >= 0 && b < blocks.length && blocks[a]?.text === blocks[b]?.text;
  blocks.forEach(({ text, kind }, index) => {
    if (!kept[index] || kind === "code") return;
    const fingerprint = shapes[index]?.fingerprint ?? 0;
    const original = originals.get(fingerprint);
    if (original === undefined) originals.set(fingerprint, index);
    else if (
      isSame(original, index) &&
      (scores[index] as number) < SURE &&
      owners[original]?.parent !== owners[index]?.parent
    ) {
      const isCopied = (step: number): boolean =>
        isSame(original + step, index + step) && (blocks[index + step]?.text.length ?? 0) >= LEAST_COPY_CHARS;
      if (text.length >= LEAST_COPY_CHARS || isCopied(-1) || isCopied(1)) kept[index] = false;
    }
  });
}

const LEAST_COPY_CHARS = 25;

/** The items of a plain list stand or fall together. */
function poolLists({ blocks, size }: Layout, scores: Float32Array): Float32Array {
  const lists = new Map<Element, { indexes: number[]; items: Set<unknown> }>();
  blocks.forEach(({ frame, kind }, index) => {
    const list = frame?.marker && frame.kind !== "quote" && kind !== "image" ? frame.element.parent : undefined;
    if (!list) return;
    const members = lists.get(list) ?? { indexes: [], items: new Set() };
    lists.set(list, members);
    members.indexes.push(index);
    members.items.add(frame);
  });
  const pooled = scores.slice();
  for (const { indexes, items } of lists.values()) {
    if (indexes.length > items.size * 2) continue;
    let [sum, total] = [0, 0];
    for (const index of indexes) {
      sum += (scores[index] as number) * size.between(index, index + 1);
      total += size.between(index, index + 1);
    }
    for (const index of indexes) pooled[index] = sum / (total || 1);
  }
  return pooled;
}

/**
 * Inside an article's body, losing a short line such as a price or a warning is worse than keeping a stray one.
 * A body is a box whose own paragraphs were kept.
 */
function fillBodies(layout: Layout, scores: Float32Array, kept: boolean[]): void {
  const { blocks, owners } = layout;
  const { within, isPlain } = findBodies(layout, kept);
  blocks.forEach((block, index) => {
    const owner = owners[index] as Box;
    const body = within[owner.index];
    if (kept[index] || !body || block.kind === "image" || block.kind === "heading") return;
    const isBetween = index > body.first && index < body.last;
    const isStructured =
      block.kind === "code" || block.kind === "math" || (block.kind === "table" && layout.linkShare(index) < 0.5);
    const isOwnText = isPlain[owner.index] === 1 && layout.linkShare(index) < 0.6;
    let least = isBetween ? LEAST_IN_BODY.otherBetween : 1;
    if (isStructured || isOwnText)
      least = isBetween
        ? LEAST_IN_BODY.ownBetween
        : index > body.last && (kept[index - 1] || blocks[index - 1]?.kind === "heading")
          ? LEAST_IN_BODY.ownAfter
          : LEAST_IN_BODY.ownElsewhere;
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
    if (!kept[index] || kind !== "text" || prose.between(index, index + 1) === 0) return;
    const box = owner.end - owner.first > 1 ? owner : owner.wider;
    const body = within[box.index] ?? { prose: 0, first: index, last: index };
    body.prose += prose.between(index, index + 1);
    body.last = index;
    within[box.index] = body;
  });
  const isPlain = new Uint8Array(boxes.length);
  for (const { index, parent, naming, element } of boxes) {
    const isBody = (within[index]?.prose ?? 0) > LEAST_BODY_PROSE;
    const around = parent && within[parent.index];
    if (isBody) isPlain[index] = 1;
    else if (!around || isAside(naming)) within[index] = undefined;
    else {
      within[index] = around;
      if (isPlain[parent.index] && (element.className === "" || CALLOUT.test(element.className))) isPlain[index] = 1;
    }
  }
  return { within, isPlain };
}

const CALLOUT =
  /warn|caution|danger|note|notice|alert|tip|callout|admonition|important|price|wp-block-(?:para|list|table|quote)/i;

/** A heading goes with its section: kept when the text under it is, and dropped when none is. */
function matchHeadings({ blocks }: Layout, scores: Float32Array, kept: boolean[], titleIndex: number): void {
  // A long text's title is given beside it, so its heading stays only if the model keeps it.
  const keptChars = blocks.reduce((chars, { text }, index) => chars + (kept[index] ? text.length : 0), 0);
  /** Walking backwards: how far it is to the next kept block, and the level of the headings in between. */
  let distance = Infinity;
  let levelBelow = 7;
  let sectionKept = false;
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { kind, level, linkChars } = blocks[index] as Block;
    const score = scores[index] as number;
    if (kind === "image") continue;
    if (kind !== "heading") {
      distance = kept[index] ? 0 : distance + 1;
      if (levelBelow < 7) sectionKept = false;
      sectionKept ||= kept[index] === true;
      levelBelow = 7;
      continue;
    }
    const leadsOn: boolean = distance === 0 && (level < levelBelow || kept[index] === true);
    const isTitle = index === titleIndex && distance < 12;
    if (index === titleIndex && keptChars > LONG_TEXT_CHARS) continue;
    // In a list of articles or products, a linked heading is the entry itself.
    const standsAlone = sectionKept || linkChars > 0 || score > 0.5;
    kept[index] = isTitle || (leadsOn ? score > 0.02 || kept[index] === true : kept[index] === true && standsAlone);
    distance = kept[index] && leadsOn ? 0 : distance + 1;
    levelBelow = level;
  }
}

/** Footnotes that the kept text refers to come with it, unless they would crowd it, as a bibliography does. */
function keepFootnotes({ blocks }: Layout, kept: boolean[]): void {
  const notes = blocks.flatMap(({ frame }, index) => (frame?.kind === "footnote" ? index : []));
  if (notes.length === 0) return;
  const text = blocks.flatMap((block, index) => (kept[index] ? block.text : [])).join(" ");
  const marks = new Set(text.match(/\[\^[^\s\]]{1,20}\]/g));
  const cited = notes.filter((index) => !kept[index] && marks.has(blocks[index]?.frame?.marker.slice(0, -2) ?? ""));
  if (cited.reduce((chars, index) => chars + (blocks[index] as Block).text.length, 0) > 500 + text.length / 5) return;
  for (const index of cited) kept[index] = true;
}

const CHARS_PER_FIGURE = 1500;

/** An image's address costs as much as a sentence, so only those set among kept prose stay, and only a few. */
function keepFigures({ blocks, prose, size }: Layout, kept: boolean[]): void {
  let room =
    2 +
    kept.reduce((chars, isKept, index) => chars + (isKept ? size.between(index, index + 1) : 0), 0) / CHARS_PER_FIGURE;
  const described = new Set<string>();
  blocks.forEach(({ kind, spans }, index) => {
    const description = spans[0]?.text ?? "";
    if (kind !== "image" || room < 1 || described.has(description) || spans.length > 3) return;
    const isAmongProse =
      kept[index - 1] && (kept[index + 1] || kept[index + 2]) && prose.between(index - 2, index + 3) > 150;
    if (!isAmongProse || (blocks[index + 1]?.kind === "heading" && blocks[index - 1]?.kind !== "text")) return;
    kept[index] = true;
    described.add(description);
    room -= 1;
  });
}
