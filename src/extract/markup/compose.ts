// Brings in what a browser draws from elsewhere than its place in the markup.
import { Element, HAS_HIDDEN, type Node, shortText, walk } from "./element.js";
import { graft } from "./graft.js";
import { type HtmlDocument, parseHtml } from "./parse.js";
import { tagNamed } from "./tags.js";
import { VisibilityJudge } from "./visibility.js";

/** An inline document with less text than this only stands in for a player that has yet to load. */
const LEAST_FRAME_CHARS = 20;

/** Puts slotted content in its slots, and each `srcdoc` in its frame's place. A second call changes nothing. */
export function composeTree(document: HtmlDocument): void {
  if (document.isComposed) return;
  document.isComposed = true;
  const replacements = new Map<Element, Element>();
  for (const template of document.indexed("template")) {
    if (template.attribute("shadowrootmode") !== undefined) assignSlots(document, template, replacements);
  }
  for (const frame of document.indexed("iframe")) {
    const content = inlineDocument(document, frame);
    if (content) replacements.set(frame, content);
  }
  if (replacements.size > 0) graft(document.body, replacements);
}

function wrap(document: HtmlDocument, tag: string, children: readonly Node[]): Element {
  const wrapper = new Element(tagNamed(tag), document.elementCount++);
  wrapper.children = children;
  return wrapper;
}

/** Gathers the host's children by the slot that they ask for. A browser shows none that finds no slot. */
function assignSlots(document: HtmlDocument, shadow: Element, replacements: Map<Element, Element>): void {
  const host = shadow.parent;
  if (!host?.children.includes(shadow)) return;
  const slots = new Map<string, Element>();
  walk(shadow, (element) => {
    const name = element.tag === "slot" ? (element.attribute("name") ?? "") : undefined;
    if (name !== undefined && !slots.has(name)) slots.set(name, element);
    return element.tag !== "template";
  });
  const groups = new Map<Element | undefined, Node[]>();
  for (const child of host.children) {
    if (child === shadow) continue;
    const slot = slots.get(typeof child === "string" ? "" : (child.attribute("slot") ?? ""));
    if (!groups.get(slot)?.push(child)) groups.set(slot, [child]);
  }
  const wrappers = [...groups].map(([slot, nodes]) => {
    const wrapper = wrap(document, "span", nodes);
    wrapper.parent = host;
    if (slot) replacements.set(slot, wrapper);
    else wrapper.has = HAS_HIDDEN;
    return wrapper;
  });
  host.children = [shadow, ...wrappers];
}

/** A frame's `srcdoc` as elements of the page around it. Its own styles are applied here, since they reach no further. */
function inlineDocument(document: HtmlDocument, frame: Element): Element | undefined {
  const source = frame.attribute("srcdoc");
  const inner = source ? parseHtml(source) : undefined;
  if (!inner || shortText(inner.body, LEAST_FRAME_CHARS) !== undefined) return undefined;
  const judge = new VisibilityJudge(inner);
  walk(inner.body, (element) => {
    if (judge.judge(element, undefined) === "hidden") element.has |= HAS_HIDDEN;
    element.index += document.elementCount;
    if (element.classNumber > 0) element.classNumber += document.classes.length;
    return true;
  });
  document.elementCount += inner.elementCount;
  for (const name of inner.classes) document.classes.push(name);
  const box = wrap(document, "div", inner.body.children);
  box.takeAttributes(frame);
  return wrap(document, "span", [box]);
}
