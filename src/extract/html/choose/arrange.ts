// The kept blocks as they are written: each post under its byline, and each of a listing's items on one line.

import { BOLD, CONTROL, IMAGE, type Span } from "../../../document/spans.js";
import type { Element } from "../../markup/element.js";
import { bylineLevel, bylineText } from "../../thread.js";
import { PageBlock, PageFrame } from "../blocks/block.js";
import type { Choice } from "./choose.js";
import type { Item } from "./listing.js";
import type { Post } from "./thread/posts.js";

export function arrange(blocks: readonly PageBlock[], { kept, posts, items, titleIndex }: Choice): PageBlock[] {
  const arranged: PageBlock[] = [];
  let at = 0;
  const keptUpTo = (end: number): number[] => {
    const first = at;
    at = Math.max(at, end);
    return keptIndexes(kept, first, end);
  };
  const add = (indexes: number[]): void => append(arranged, blocks, indexes);
  for (const post of posts) {
    add(keptUpTo(post.first));
    const own = keptUpTo(post.end).filter((index) => index === titleIndex || !post.bylineBlocks.includes(index));
    const opening = own.filter((index) => index <= titleIndex && index < post.body.first);
    add(opening);
    arranged.push(headingOf(blocks, post));
    const underByline = nesterFor(post);
    for (const index of own.slice(opening.length)) arranged.push(underByline(blocks[index]));
  }
  for (const item of items) {
    add(keptUpTo(item.box.first));
    arranged.push(...linesOf(blocks, item, keptUpTo(item.box.end)));
  }
  add(keptUpTo(blocks.length));
  return arranged;
}

function keptIndexes(kept: readonly boolean[], first: number, end: number): number[] {
  const indexes: number[] = [];
  for (let index = first; index < end; index++) if (kept[index]) indexes.push(index);
  return indexes;
}

function append(arranged: PageBlock[], blocks: readonly PageBlock[], indexes: readonly number[]): void {
  for (let at = 0; at < indexes.length; at++) arranged.push(blocks[indexes[at]]);
}

function plain(text: string): Span {
  return { text, marks: 0, href: undefined };
}

function headingOf(blocks: readonly PageBlock[], { first, body, byline }: Post): PageBlock {
  const heading = new PageBlock("heading", body.element, undefined, bylineText(byline));
  heading.spans = [plain(heading.text)];
  heading.level = bylineLevel(byline);
  heading.anchors = blocks.slice(first, body.first + 1).flatMap(({ anchors }) => anchors ?? []);
  return heading;
}

/** A post's own headings go below its byline, and a list or quote that only laid the post out goes. */
function nesterFor({ body, byline }: Post): (block: PageBlock) => PageBlock {
  const around = new Set<Element>();
  for (let element: Element | undefined = body.element; element; element = element.parent) around.add(element);
  const copies = new Map<PageFrame, PageFrame>();
  const inner = (frame: PageFrame | undefined): PageFrame | undefined => {
    if (!frame || around.has(frame.element)) return undefined;
    const { parent, element, kind, marker, list } = frame;
    if (!copies.has(frame)) copies.set(frame, new PageFrame(inner(parent), element, kind, marker, list));
    return copies.get(frame);
  };
  return (block) => {
    const copy = block.inFrame(inner(block.frame));
    if (block.kind !== "heading") return copy;
    // Some sites make each whole post a heading, for screen readers to jump to.
    if (body.element.role === "heading") copy.kind = "text";
    copy.level = copy.kind === "text" ? 0 : Math.min(6, bylineLevel(byline) + block.level);
    return copy;
  };
}

/** An item's longer text is a paragraph of its own. */
const LONGEST_DETAIL = 160;

/** A button may share a line with the price, or be all that shows it. */
function withoutExtras(spans: Span[]): Span[] {
  const words = spans.filter(({ marks }) => !(marks & IMAGE));
  const own = words.filter(({ marks, text }) => !(marks & CONTROL) || /\d/.test(text));
  const shown = own.some(({ text }) => text.trim() !== "") ? own : words;
  return shown.map((span, at) => (at === shown.length - 1 ? { ...span, text: span.text.trimEnd() } : span));
}

/** The name first, with the link, wherever the card has them. */
function linesOf(blocks: readonly PageBlock[], { box, name, href }: Item, own: number[]): PageBlock[] {
  const frame = new PageFrame(undefined, box.element, "item", "- ", box.element.parent);
  const named = blocks[name];
  const line = new PageBlock("text", box.element, frame, named.text);
  const inline = (spans: Span[], href: string | undefined): Span[] =>
    withoutExtras(spans).map(({ text, marks }) => ({ text: text.replaceAll("\n", " "), marks: marks & ~BOLD, href }));
  line.spans = inline(named.spans, href);
  line.anchors = blocks.slice(box.first, box.end).flatMap(({ anchors }) => anchors ?? []);
  const rest: PageBlock[] = [];
  for (const index of own) {
    const block = blocks[index];
    if (index === name || block.kind === "image") continue;
    if (block.spans.length === 0 || block.text.length > LONGEST_DETAIL) rest.push(block.inFrame(frame));
    else {
      line.spans.push(plain(" · "), ...inline(block.spans, undefined));
      line.text += ` · ${block.text}`;
    }
  }
  // It is an entry and not prose, so its address is never spared.
  line.linkChars = line.text.length;
  line.linkCount = 1;
  return [line, ...rest];
}
