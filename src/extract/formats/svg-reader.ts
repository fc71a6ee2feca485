import { noteOf } from "../../core/notes.js";
import { count, oneLine } from "../../core/text.js";
import { type Block, heading, paragraph } from "../../document/model.js";
import { blocksAsData } from "../../document/plain.js";
import { type Span, STRUCK, SUBSCRIPT, SUPERSCRIPT, span, wordsOf } from "../../document/spans.js";
import { readFragment, xhtmlOf } from "../html/fragment.js";
import { childElements, type Element, textOf } from "../markup/element.js";
import { attributeNamed, childrenNamed, elementsNamed, localName, parseXml } from "../markup/xml-tree.js";
import { headerText } from "../metadata.js";
import type { Document, Records } from "../reading.js";

const NEVER_DRAWN = /^(?:style|script|metadata|clippath|mask|font)$/;

/** A drawing's words, in the order in which they are drawn. */
export function readSvg(source: string, base: string | undefined): Document {
  const [root] = elementsNamed(parseXml(source), "svg");
  const [titleElement] = childrenNamed(root, "title");
  const title = titleElement ? oneLine(textOf(titleElement)) : "";
  const blocks: Block[] = [];
  let hidden = 0;
  const visit = (element: Element, href: string | undefined): void => {
    const name = localName(element);
    if (NEVER_DRAWN.test(name) || element === titleElement) return;
    if (isHidden(element)) hidden += elementsNamed(element, "text").length + Number(name === "text");
    else if (name === "foreignobject") blocks.push(...readFragment(xhtmlOf(element), { base, under: 1 }).blocks);
    else if (/^(?:text|title|desc|flowpara)$/.test(name)) {
      blocks.push(paragraph(spansIn(element, 0, href)));
      for (const tip of elementsNamed(element, "title", "desc")) visit(tip, undefined);
    } else {
      const link = name === "a" ? attributeNamed(element, "href") : href;
      for (const child of name === "switch" ? chosenIn(element) : childElements(element)) visit(child, link);
    }
  };
  if (root) visit(root, undefined);
  const gist = blocksAsData(blocks)
    ? "These are a drawing's words, without its shapes or their places."
    : "The drawing has no text.";
  const notes = [
    noteOf("omission", `${gist} Letters drawn as shapes are not read. http_request gives the file itself.`),
  ];
  if (hidden > 0) notes.push(noteOf("omission", `Left out ${count(hidden, "hidden label")}.`));
  const records = (): Records => {
    const rows = blocks
      .flatMap((block) => (block.kind === "table" ? [] : blocksAsData([block]) || []))
      .map((text) => [text]);
    return { tables: [{ kind: "table", caption: title, header: ["text"], rows }] };
  };
  return { blocks: [heading(1, title), ...blocks], base, title: headerText(title), notes, records };
}

/** A property, from the element's own style or attribute. */
function propertyOf(element: Element, name: string): string {
  const declaration = element.style?.split(";").findLast((part) => part.split(":")[0].trim() === name);
  return (declaration?.split(":")[1] ?? element.attribute(name) ?? "").trim();
}

function isHidden(element: Element): boolean {
  const opacity = Number.parseFloat(propertyOf(element, "opacity"));
  return propertyOf(element, "display") === "none" || propertyOf(element, "visibility") === "hidden" || opacity === 0;
}

/** One child is drawn: the first that needs no other program's extension and no particular language. */
function chosenIn(choice: Element): Element[] {
  const children = childElements(choice);
  const isPlain = (child: Element): boolean =>
    !child.attribute("systemlanguage") && !/^(?!.*xhtml)./.test(child.attribute("requiredextensions") ?? "");
  // draw.io ends with a warning for viewers that lack HTML, behind an empty group that the others draw.
  return children.filter(isPlain).concat(children).slice(0, 1);
}

function spansIn(parent: Element, inherited: number, href: string | undefined): Span[] {
  const shift = propertyOf(parent, "baseline-shift");
  const isRaised = shift === "super" || Number.parseFloat(shift) > 0;
  const isLowered = shift === "sub" || Number.parseFloat(shift) < 0;
  const isStruck = propertyOf(parent, "text-decoration").includes("line-through");
  const marks = inherited | (isRaised ? SUPERSCRIPT : 0) | (isLowered ? SUBSCRIPT : 0) | (isStruck ? STRUCK : 0);
  const letters = placedLetters(parent);
  if (letters) return letters.map(({ text, shift }) => span(text, marks | shift, href));
  const spans: Span[] = [];
  let previous: Element | undefined;
  for (const child of parent.children) {
    if (typeof child === "string") spans.push(span(child.replace(/\s+/g, " "), marks, href));
    else if (!/^(?:title|desc)$/.test(localName(child)) && !isHidden(child)) {
      const own = spansIn(child, marks, attributeNamed(child, "href") ?? href);
      if (spans.length > 0) spans.push(...gapBefore(child, previous, wordsOf(own)));
      // A small step up with no new x is how most editors raise an exponent.
      const isStepUp = Number.parseFloat(child.attribute("dy") ?? "") < 0 && !child.attribute("x") && spans.length > 0;
      for (const one of own) spans.push(isStepUp ? { ...one, marks: one.marks | SUPERSCRIPT } : one);
      previous = child;
    }
  }
  return spans;
}

/** One line whose every letter is placed by itself, in any order, as Matplotlib sets a formula or a power of ten. */
function placedLetters(parent: Element): { text: string; shift: number }[] | undefined {
  const pieces = childElements(parent);
  if (pieces.length < 2 || parent.children.some((child) => typeof child === "string" && child.trim())) return undefined;
  const letters = pieces.map((piece) => ({
    text: isHidden(piece) ? "" : textOf(piece),
    x: Number(piece.attribute("x")),
    y: Number(piece.attribute("y")),
    size: Number.parseFloat(propertyOf(piece, "font-size") || (/[\d.]+px/.exec(propertyOf(piece, "font"))?.[0] ?? "")),
  }));
  const main = letters.reduce((largest, letter) => (letter.size > largest.size ? letter : largest));
  if (!letters.every(({ text, x, y }) => [...text].length === 1 && x >= 0 && Math.abs(y - main.y) < main.size))
    return undefined;
  return letters
    .sort((a, b) => a.x - b.x)
    .map(({ text, y, size }) => ({
      text,
      shift: size === main.size || y === main.y ? 0 : y < main.y ? SUPERSCRIPT : SUBSCRIPT,
    }));
}

/** A piece that is placed anew is another word, unless each letter is placed by itself. */
function gapBefore(piece: Element, previous: Element | undefined, words: string): Span[] {
  if (piece.attribute("x") === undefined && piece.attribute("y") === undefined) return [];
  const isSameLine = previous && piece.attribute("y") === previous.attribute("y") && !piece.attribute("dy");
  if (!isSameLine) return [span(" ")];
  return words.length === 1 && textOf(previous).length === 1 ? [] : [span(" ")];
}
