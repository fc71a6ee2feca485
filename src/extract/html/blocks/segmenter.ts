// One walk over a page, which gathers its blocks.

import { apart } from "../../../core/optimiser.js";
import { STRUCK } from "../../../document/spans.js";
import { type Element, HAS_LABEL, HAS_LANGUAGE, HAS_ROLE, HAS_STYLE } from "../../markup/element.js";
import { BLOCK, HEADING, MEANINGFUL, STRUCTURAL, TABLE_PART, UNREAD, VOID } from "../../markup/tags.js";
import { isGutter } from "./code.js";
import { CODE_CLASS, isCodeContainer } from "./code-container.js";
import type { Flow } from "./flow.js";
import { needsNoMarker } from "./frames.js";
import {
  FORMER_PRICE_CLASS,
  FURNITURE_CLASS,
  isFormerPrice,
  isFurniture,
  isSideNote,
  KEEPS_LINES_CLASS,
  keepsLines,
  labelsCallout,
  marksOf,
  SIDE_NOTE_CLASS,
} from "./inline.js";
import {
  addCheckbox,
  addCode,
  addEmbed,
  addFootnoteMark,
  addFormula,
  addIcon,
  addImage,
  labelPanel,
  opensUnread,
} from "./leaves.js";
import { isBlank } from "./line.js";
import { formulaInImage, formulaOf, MATH_CLASS } from "./math/formula.js";
import { type SourceTable, TABLE_ROLES } from "./table.js";
import { blockOfTable } from "./table-blocks.js";

const SPECIAL_CLASS = new RegExp(
  [MATH_CLASS, CODE_CLASS, FURNITURE_CLASS, SIDE_NOTE_CLASS, KEEPS_LINES_CLASS, FORMER_PRICE_CLASS]
    .map(({ source }) => source)
    .join("|"),
);
const SPECIAL_STYLE = /white-space\s*:\s*(?:pre|break)|monospace|ymbol|dings/;
const SYMBOL_FONT = /(?:^|font-family: ?)["']?(?:symbol|wingdings|webdings)\b/i;

/** For the commonest of the special tags, which need few of the special checks. */
const SHORT_WAYS = new Map<string, (flow: Flow, element: Element) => void>([
  ["a", (flow, link) => (link.attribute("href")?.includes("#") ? visitSpecial : enter)(flow, link)],
  ["br", (flow) => flow.breakLine()],
  ["img", (flow, image) => addFormula(flow, formulaInImage(image), image) || addImage(flow, image)],
  ["input", addCheckbox],
]);

export const visitChildren = apart((flow: Flow, parent: Element): void => {
  const { children } = parent;
  let previous: Element | undefined;
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    if (typeof child === "string") {
      if (!flow.keepsLines && isBlank(child)) flow.line.space(flow.marks);
      else flow.addText(child, parent);
    } else if (!(child.has & HAS_LABEL && isSecondPrice(flow, child, previous, index))) {
      flow.line.enter(child);
      visit(flow, child, previous);
      flow.line.leave(child);
      previous = child;
    }
  }
});

function isSecondPrice(flow: Flow, element: Element, previous: Element | undefined, index: number): boolean {
  if (element.children.length === 0 || element.attribute("aria-hidden") !== "true") return false;
  const next = element.parent?.children.slice(index + 1, index + 3).find((node) => typeof node !== "string");
  return flow.unseen.repeatsPrice(element, previous) || flow.unseen.repeatsPrice(element, next);
}

function visit(flow: Flow, element: Element, previous: Element | undefined): void {
  const { tag, flags, children } = element;
  if ((flags & UNREAD && !opensUnread(flow, element)) || !flow.isRead(element, previous)) return;
  if (flags & BLOCK) flow.endBlock();
  if (element.id !== "" || tag === "a") flow.addAnchor(element);
  if (children.length === 0 && addIcon(flow, element)) return;
  // Most elements are plain boxes, spans and links, which need none of the special checks.
  const isStyled =
    hasSpecialClass(flow, element) ||
    tag === "font" ||
    element.has & HAS_LANGUAGE ||
    (element.has & HAS_STYLE && SPECIAL_STYLE.test(element.style ?? ""));
  const usual = isStyled || flags & MEANINGFUL ? visitSpecial : enter;
  const read = flags & MEANINGFUL && !isStyled ? (SHORT_WAYS.get(tag) ?? usual) : usual;
  read(flow, element);
}

function hasSpecialClass(flow: Flow, { className, classNumber }: Element): boolean {
  while (flow.isSpecialClass.length <= classNumber) flow.isSpecialClass.push(undefined);
  flow.isSpecialClass[classNumber] ??= SPECIAL_CLASS.test(className);
  return flow.isSpecialClass[classNumber];
}

function visitSpecial(flow: Flow, element: Element): void {
  const { tag } = element;
  if (tag === "font" || tag === "span")
    flow.hasSymbolFont ||= SYMBOL_FONT.test(element.attribute("face") ?? element.style ?? "");
  if (isFurniture(element) || addFormula(flow, formulaOf(element), element)) return;
  if (tag === "pre" || tag === "xmp" || isCodeContainer(element, flow.table !== undefined)) addCode(flow, element);
  else if (tag === "frame" || tag === "embed") addEmbed(flow, element);
  else if (element.flags & VOID) (SHORT_WAYS.get(tag) ?? enter)(flow, element);
  else if (!flow.line.isEmpty && isSideNote(element)) {
    flow.line.space();
    enclose(flow, element, "(", ")");
  } else if (!((tag === "sup" || tag === "a") && addFootnoteMark(flow, element))) {
    const around = flow.keepsLines;
    flow.keepsLines ||= tag !== "code" && keepsLines(element);
    const marks = flow.marks;
    if (isFormerPrice(element)) flow.marks |= STRUCK;
    enter(flow, element);
    flow.marks = marks;
    flow.keepsLines = around;
  }
}

function enclose(flow: Flow, element: Element, opening: string, closing: string): void {
  flow.line.add(opening, flow.marks, flow.href, element);
  flow.line.skipSpace();
  visitChildren(flow, element);
  flow.line.closeUp();
  flow.line.add(closing, flow.marks, flow.href, element);
}

function enter(flow: Flow, element: Element): void {
  const { tag, flags } = element;
  const marks = flow.marks;
  const href = flow.href;
  flow.marks |= marksOf(element);
  if (tag === "a") flow.href = element.attribute("href") ?? href;
  if (element.has & HAS_ROLE || flags & STRUCTURAL) enterStructure(flow, element);
  else if (!(flags & BLOCK)) visitChildren(flow, element);
  else if (flow.level > 0 || flow.frames.opens(element)) enterBlock(flow, element, tag);
  else fillBox(flow, element);
  flow.marks = marks;
  flow.href = href;
}

function fillBox(flow: Flow, element: Element): void {
  visitChildren(flow, element);
  flow.endBlock();
}

function enterStructure(flow: Flow, element: Element): void {
  const { tag, flags, role = "" } = element;
  if (role === "tab" && flow.tabs.remember(element)) return;
  if (role === "tabpanel") labelPanel(flow, element);
  const tablePart = flags & TABLE_PART ? undefined : TABLE_ROLES.get(role);
  if (tablePart) flow.endBlock();
  if (flags & BLOCK || tablePart) enterBlock(flow, element, tablePart ?? tag);
  else if (tag === "q") enclose(flow, element, "“", "”");
  else if (tag === "rt") enclose(flow, element, "(", ")");
  else visitChildren(flow, element);
}

function enterBlock(flow: Flow, element: Element, tag: string): void {
  const frame = flow.frame;
  const level = flow.level;
  const inTerm = flow.inTerm;
  const list = flow.list;
  const start = flow.blocks.length;

  const ownFrame = flow.frames.opens(element)
    ? flow.frames.open(element, frame, list, flow.blocks.at(-1)?.frame)
    : undefined;
  flow.frame = ownFrame ?? frame;
  if (element.flags & HEADING || element.has & HAS_ROLE || level > 0) setLevel(flow, element, tag);
  flow.inTerm ||= tag === "dt" || tag === "summary";
  if (tag === "ul" || tag === "ol" || tag === "menu") flow.list = element;

  if (tag !== element.tag || element.flags & TABLE_PART) enterTablePart(flow, element, tag);
  else fillBox(flow, element);
  if (ownFrame && needsNoMarker(ownFrame, flow.blocks, start)) ownFrame.marker = "";
  flow.frame = frame;
  flow.level = level;
  flow.inTerm = inTerm;
  flow.list = list;
}

function setLevel(flow: Flow, element: Element, tag: string): void {
  if (element.flags & HEADING && labelsCallout(element)) flow.inTerm = true;
  else if (element.flags & HEADING) flow.level = Number(tag[1]);
  else if (element.role === "heading") flow.level = Math.min(6, Number(element.attribute("aria-level")) || 2);
  else if (tag === "p" && flow.blocks.at(-1)?.kind === "heading") flow.level = 0;
}

function enterTablePart(flow: Flow, element: Element, tag: string): void {
  const table = flow.table;
  const start = flow.blocks.length;
  if (tag === "table") flow.table = { element, caption: [], rows: [] };
  else if (tag === "tr") table?.rows.push([]);

  if (!(tag === "td" && isGutter(element))) visitChildren(flow, element);
  flow.endBlock();

  if (tag === "table" && flow.table) finishTable(flow, flow.table, start);
  else if (table && tag === "caption") table.caption = flow.blocks.slice(start);
  else if (table && (tag === "td" || tag === "th")) {
    if (table.rows.length === 0) table.rows.push([]);
    table.rows.at(-1)?.push({ element, isHeader: tag === "th", blocks: flow.blocks.slice(start, start + 100) });
  }
  flow.table = table;
}

function finishTable(flow: Flow, source: SourceTable, start: number): void {
  const block = blockOfTable(source, flow.frame, flow.allTables);
  if (!block) return;
  const inCells = new Set([...source.caption, ...source.rows.flatMap((row) => row.flatMap((cell) => cell.blocks))]);
  // Browsers move text that stands in no cell to just before the table.
  for (const part of flow.blocks.splice(start)) if (!inCells.has(part)) flow.blocks.push(part);
  flow.blocks.push(block);
}
