// Elements that are taken whole, without a walk through what they hold.

import { CODE, IMAGE, NOTATION, STRUCK, span } from "../../../document/spans.js";
import type { Element } from "../../markup/element.js";
import { PageBlock } from "./block.js";
import { codeText, countsUp, isGutter, STRIKE_EDGE } from "./code.js";
import { codeLanguage, languageLabel } from "./code-language.js";
import type { Flow } from "./flow.js";
import { describeImage, footnoteReference, iconLabel, iconSign, marksOf } from "./inline.js";
import { formulaOf, type PageFormula } from "./math/formula.js";

/** Takes what little such an element says. Only a script that holds a formula is read further. */
export function opensUnread(flow: Flow, element: Element): boolean {
  if (element.tag === "script") return formulaOf(element) !== undefined;
  if (element.tag === "iframe" || element.tag === "object") addEmbed(flow, element);
  else if (element.tag === "svg" && flow.table) addLabel(flow, iconLabel(element), element);
  return false;
}

export function addEmbed(flow: Flow, element: Element): void {
  if (flow.unseen.isShown(element)) flow.embeds.push({ element, at: flow.blocks.length });
}

/** In a table, an empty element may draw a tick or a cross. */
export function addIcon(flow: Flow, element: Element): boolean {
  if ((element.tag !== "i" && element.tag !== "span") || !flow.table) return false;
  const label = element.attribute("aria-label")?.slice(0, 25) ?? iconSign(element);
  if (label) addLabel(flow, label, element);
  return true;
}

function addLabel(flow: Flow, label: string, element: Element): void {
  if (flow.href === undefined) flow.line.addText(` ${flow.unseen.clean(label)} `, 0, undefined, element);
}

export function labelPanel(flow: Flow, element: Element): void {
  const label = flow.unseen.clean(flow.tabs.labelOf(element) ?? "");
  if (!label) return;
  flow.endBlock();
  const block = new PageBlock("term", element, flow.frame, label);
  block.spans = [{ text: label, marks: 0, href: undefined }];
  flow.push(block);
}

/** A fence can show no marks, so such code is written as lines of inline code. Every second part is struck out. */
function addStruckCode(flow: Flow, element: Element, parts: readonly string[], isAllStruck: boolean): void {
  const block = new PageBlock("text", element, flow.frame, parts.join(""));
  block.spans = parts.map((part, at) => span(part, isAllStruck || at % 2 === 1 ? CODE | STRUCK : CODE));
  flow.push(block);
}

export function addCode(flow: Flow, element: Element): void {
  flow.endBlock();
  const text = flow.unseen.clean(codeText(element, (inner) => !flow.isRead(inner, undefined)));
  if (text === "" || isGutter(element) || (flow.table?.rows.at(-1)?.length === 0 && countsUp(text))) return;
  const isStruck = ((flow.marks | marksOf(element)) & STRUCK) !== 0;
  if (isStruck || text.includes(STRIKE_EDGE)) {
    addStruckCode(flow, element, text.split(STRIKE_EDGE), isStruck);
    return;
  }
  const block = new PageBlock("code", element, flow.frame, text);
  block.language = codeLanguage(element);
  const above = flow.blocks.at(-1);
  // A heading, a tab or a sentence's own word may say the same, so only a label in the code's own box goes.
  const isAttached = above?.kind === "text" && above.owner.tag !== "p" && above.frame === flow.frame && !flow.table;
  const label =
    isAttached && (block.language === "" || block.language.charAt(0) === above.text.charAt(0).toLowerCase())
      ? languageLabel(above.text, block.language)
      : undefined;
  if (label) {
    block.language ||= label;
    flow.blocks.pop();
  }
  flow.push(block);
}

export function addFormula(flow: Flow, formula: PageFormula | undefined, element: Element): boolean {
  if (!formula) return false;
  const tex = flow.unseen.clean(formula.tex);
  if (tex !== "" && formula.isDisplay) {
    flow.endBlock();
    flow.push(new PageBlock("math", element, flow.frame, tex));
  } else if (tex !== "") flow.line.add(`$${tex}$`, NOTATION, undefined, element);
  return true;
}

export function addImage(flow: Flow, element: Element): void {
  const image = describeImage(element, flow.table !== undefined && flow.href === undefined);
  if (!image) return;
  // A linked picture is a thumbnail, unless the link only opens it larger.
  if (image.source && flow.href !== undefined && !/\.(jpe?g|png|gif|webp|svg)(\?|$)/i.test(flow.href)) return;
  const alt = flow.unseen.clean(image.alt);
  if (image.source) flow.line.add(alt, IMAGE, image.source, element);
  else flow.line.addText(` ${alt} `, flow.marks, flow.href, element);
}

export function addCheckbox(flow: Flow, element: Element): void {
  if (
    element.attribute("type") !== "checkbox" ||
    element.attribute("disabled") === undefined ||
    flow.frame?.kind !== "item"
  )
    return;
  flow.line.add(element.attribute("checked") === undefined ? "[ ]" : "[x]", NOTATION, undefined, element);
  flow.line.space();
}

export function addFootnoteMark(flow: Flow, element: Element): boolean {
  const mark = footnoteReference(element);
  if (!mark) return false;
  flow.frames.footnotes.set(mark.target, mark.label);
  flow.line.add(`[^${mark.label}]`, NOTATION, undefined, element);
  return true;
}
