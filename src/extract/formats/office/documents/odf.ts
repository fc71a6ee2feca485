// OpenDocument's text, which its documents, slides and sheets share.

import { posix } from "node:path";
import type { Block } from "../../../../document/model.js";
import { textBudget } from "../../../../document/size.js";
import type { Span } from "../../../../document/spans.js";
import { childElements, type Element, textOf } from "../../../markup/element.js";
import { attributeNamed, childrenNamed, elementsNamed, localName, parseXml } from "../../../markup/xml-tree.js";
import { mathmlToTex } from "../../../math/mathml.js";
import { finished } from "../../../math/tex.js";
import type { Document } from "../../../reading.js";
import type { Zip } from "../../archives/zip.js";
import { malformed } from "../../failures.js";
import {
  childAt,
  lineNamed,
  metadataOf,
  numberNamed,
  outsideAddress,
  xmlOf,
  xmlStretchesOf,
} from "../containers/parts.js";
import { blocksOfOdfChart } from "../drawings/chart.js";
import { type Bounds, boundsAt } from "../drawings/order.js";
import { checkBox, withReading } from "../text/fields.js";
import type { Look, Manuscript, OfficeComment } from "../text/manuscript.js";
import { ListCounter, type ListLevel } from "../text/numbering.js";
import { type Role, Story } from "../text/story.js";
import { type CellLayout, layoutAt, lineOfBlocks } from "../text/tables.js";
import { isPainted, ODF_LIST_LEVELS, OdfStyles } from "./odf-styles.js";

interface OpenList {
  style: string | undefined;
  counter: ListCounter;
  indent: number;
  /** Its item's first paragraph is still to come. */
  isLabelDue: boolean;
}

interface Context {
  story: Story;
  tables: number;
  look: Look;
  list?: OpenList;
  isInParagraph?: boolean;
  isHeaderRow?: boolean;
}

const SIGNS = new Map(Object.entries({ tab: "\t", "line-break": "\n" }));
/** Definitions, the patterns of indexes, and what stands in for a number or a picture. */
const NOT_TEXT =
  /-(?:decls|source|styles|listeners)$|^(?:scripts|number|title|desc|binary-data|enhanced-geometry|ruby-text)$/;
const SHAPE = /^draw:(?:frame|custom-shape|rect|ellipse|circle|polygon|path|caption|line|connector)$/;
const POINTS = new Map(Object.entries({ cm: 28.35, mm: 2.835, in: 72, pt: 1, pc: 12, px: 0.75 }));
/** A repeated row or cell is most often empty, and there only to fill a sheet. */
const MOST_REPEATS = 100;

export function readOdt(zip: Zip, manuscript: Manuscript): Document {
  const { reader, body } = openOdf(zip, manuscript);
  const story = new Story(manuscript, true);
  const shared = xmlOf(zip, "styles.xml");
  const hasBackdrop = [body, zip.text("styles.xml")].some((xml) =>
    /anchor-type="(?!as-char)|<text:section\s/.test(xml),
  );
  story.isOnPaper = !hasBackdrop && !elementsNamed(shared, "page-layout").some(isPainted);
  for (const stretch of xmlStretchesOf(body, [
    "p",
    "h",
    "list",
    "table-row",
    "table-header-rows",
    "section",
    "frame",
    "tracked-changes",
  ]))
    reader.write(stretch, { story, tables: 0, look: {} });
  const blocks = story.finish();
  const margins = new OdfReader(zip, manuscript, new OdfStyles(shared));
  for (const margin of elementsNamed(shared, "master-page").flatMap(childElements))
    if (/^(?:header|footer)/.test(localName(margin)) && attributeNamed(margin, "display") !== "false")
      manuscript.margin(margins.blocksIn(margin));
  return manuscript.document(blocks, metadataOf(zip));
}

export function openOdf(zip: Zip, manuscript: Manuscript): { reader: OdfReader; body: string } {
  const xml = zip.text("content.xml");
  const start = xml.search(/<\w+:body[\s>]/);
  if (start < 0 || !/:body>/.test(xml.slice(-500))) throw malformed();
  const styles = new OdfStyles(xmlOf(zip, "styles.xml"), parseXml(xml.slice(0, start)));
  return { reader: new OdfReader(zip, manuscript, styles), body: xml.slice(start) };
}

export function lengthInPoints(length: string | undefined): number {
  return Number.parseFloat(length ?? "") * (POINTS.get(length?.slice(-2) ?? "") ?? 1);
}

export function boundsOfOdfShape(shape: Element): Bounds | undefined {
  const [, movedX, movedY] = /translate ?\((\S+) ([^)]+)\)/.exec(attributeNamed(shape, "transform") ?? "") ?? [];
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => attributeNamed(shape, name));
  return boundsAt(
    lengthInPoints(x ?? movedX),
    lengthInPoints(y ?? movedY),
    lengthInPoints(width) || 0,
    lengthInPoints(height) || 0,
  );
}

export const repeatsOf = (element: Element, name: string): number =>
  Math.max(1, Number(element.attribute(`table:number-${name}`)) || 1);

/** An element that it has no rule for gives the text inside it. */
export class OdfReader {
  readonly styles: OdfStyles;
  readonly #zip: Zip;
  readonly #manuscript: Manuscript;
  readonly #spend = textBudget();
  readonly #outline = new ListCounter();
  /** By a list's id, and by its style for the last list that had that. */
  readonly #counters = new Map<string | undefined, ListCounter>();
  readonly #controls = new Map<string | undefined, Element>();

  constructor(zip: Zip, manuscript: Manuscript, styles: OdfStyles) {
    this.#zip = zip;
    this.#manuscript = manuscript;
    this.styles = styles;
  }

  blocksIn(parent: Element | undefined, look: Look = {}): Block[] {
    const story = new Story(this.#manuscript);
    if (parent) this.write(parent, { story, tables: 0, look });
    return story.finish();
  }

  /** A frame holds one thing, then pictures of it for programs that can't show it. */
  blocksOfShape(shape: Element, around: Look): Block[] {
    const story = new Story(this.#manuscript);
    this.#shape(shape, { story, tables: 0, look: around });
    return story.finish();
  }

  commentOf(annotation: Element): OfficeComment {
    const story = new Story(this.#manuscript);
    for (const line of elementsNamed(annotation, "p")) this.#element(line, { story, tables: 0, look: {} });
    return {
      text: lineOfBlocks(story.finish()),
      author: lineNamed(annotation, "creator"),
      date: lineNamed(annotation, "date"),
    };
  }

  write(parent: Element, context: Context): void {
    for (const child of parent.children) {
      if (typeof child !== "string") this.#element(child, context);
      else if (context.isInParagraph || child.trim())
        context.story.text(child.replace(/[ \t\r\n]+/g, " "), context.look);
    }
  }

  #element(element: Element, context: Context): void {
    const { story, look, tables } = context;
    const name = localName(element);
    const attribute = (wanted: string): string | undefined => attributeNamed(element, wanted);
    const within = (own: Look): void => this.write(element, { ...context, look: { ...look, ...own } });
    const sign =
      name === "s" ? " ".repeat(Math.max(1, Math.min(Number(attribute("c")) || 1, MOST_REPEATS))) : SIGNS.get(name);
    if (sign) story.text(sign, look);
    else if (name === "span") within(this.styles.style("text", attribute("style-name")).look);
    else if (name === "p" || name === "h") this.#paragraph(element, context);
    else if (name === "a") within({ href: outsideAddress(attribute("href")) });
    else if (name === "list" || name === "numbered-paragraph") this.#list(element, context);
    else if (name === "table-row") this.#row(element, context);
    else if (name === "table" || name === "table-header-rows") {
      if (name === "table") story.nest(tables);
      this.write(element, { ...context, list: undefined, isHeaderRow: name !== "table" });
    } else if (name === "section")
      within(attribute("display") === "none" || attribute("is-hidden") === "true" ? { isHidden: true } : {});
    else if (name === "hidden-text") within(attribute("is-hidden") === "true" ? { isHidden: true } : {});
    else if (name === "tracked-changes") this.#manuscript.hasTrackedChanges ||= childElements(element).length > 0;
    else if (name === "annotation") story.mark(this.#manuscript.comment(this.commentOf(element)));
    else if (name === "note") {
      if (!this.#manuscript.omits(look, textOf(element))) story.mark(this.#footnote(element));
    } else if (name === "ruby") {
      this.write(element, context);
      story.text(withReading("", lineNamed(element, "ruby-text")), look);
    } else if (name === "forms")
      for (const control of elementsNamed(element, "form").flatMap(childElements))
        this.#controls.set(attributeNamed(control, "id"), control);
    else if (name === "control")
      story.text(textOfControl(this.#controls.get(attribute("control"))), { ...look, font: undefined });
    else if (name === "fieldmark") story.text(textOfFieldMark(element), { ...look, font: undefined });
    else if (SHAPE.test(element.tag)) {
      this.#shape(element, context);
      if (!context.isInParagraph) story.endParagraph();
    } else if (!NOT_TEXT.test(name) || element.tag === "text:title") this.write(element, context);
  }

  #footnote(note: Element): Span {
    const mark = childAt(note, "note-citation");
    const isEndnote = attributeNamed(note, "note-class") === "endnote";
    const hasOwnMark = attributeNamed(mark, "label") !== undefined;
    if (!isEndnote && !hasOwnMark) this.#manuscript.firstFootnote ??= Number(/^\d{1,5}$/.exec(textOf(mark ?? "")) ?? 1);
    return this.#manuscript.footnote(note, () => this.blocksIn(childAt(note, "note-body")), { isEndnote, hasOwnMark });
  }

  #paragraph(element: Element, context: Context): void {
    const { story, tables, list } = context;
    const { look: own, role, listStyle } = this.styles.style("paragraph", attributeNamed(element, "style-name"));
    const isHidden =
      context.look.isHidden ||
      elementsNamed(element, "hidden-paragraph").some((field) => attributeNamed(field, "is-hidden") === "true");
    const look = { ...context.look, ...own, ...(isHidden && { isHidden }) };
    story.nest(tables);
    this.write(element, { story, tables, look, isInParagraph: true });
    if (story.isLineEmpty && this.#manuscript.omits(look)) return;
    const level =
      localName(element) === "h"
        ? Math.max(1, Math.min(numberNamed(element, "outline-level") || 1, ODF_LIST_LEVELS))
        : role.level;
    let place: Role = {};
    if (list) {
      const levels: ListLevel[] = this.styles.list(list.style ?? listStyle);
      place = { indent: list.indent, label: list.isLabelDue ? list.counter.next(levels, list.indent) : undefined };
      list.isLabelDue = false;
    } else if (
      level &&
      localName(element) === "h" &&
      listStyle !== "" &&
      attributeNamed(element, "is-list-header") !== "true"
    ) {
      if (attributeNamed(element, "restart-numbering") === "true")
        this.#outline.restart(level - 1, numberNamed(element, "start-value") || 1);
      place = { label: this.#outline.next(this.styles.outline, level - 1) };
    }
    story.endParagraph({ ...role, level, ...place });
  }

  #list(element: Element, context: Context): void {
    const attribute = (name: string): string | undefined => attributeNamed(element, name);
    const outer = context.list;
    const style = attribute("style-name") ?? outer?.style;
    const isLone = localName(element) === "numbered-paragraph";
    const continued =
      attribute("continue-list") ??
      attribute("list-id") ??
      (attribute("continue-numbering") === "true" ? `style ${style}` : "");
    const counter = outer?.counter ?? this.#counters.get(continued) ?? new ListCounter();
    if (!outer) this.#counters.set(attribute("id") ?? attribute("list-id"), counter).set(`style ${style}`, counter);
    const indent = Math.min(
      isLone ? Math.max(0, numberNamed(element, "level") - 1 || 0) : outer ? outer.indent + 1 : 0,
      ODF_LIST_LEVELS - 1,
    );
    for (const item of isLone ? [element] : childElements(element)) {
      if (numberNamed(item, "start-value") >= 0) counter.restart(indent, numberNamed(item, "start-value"));
      const own = attributeNamed(item, "style-override") ?? style;
      this.write(item, {
        ...context,
        list: { style: own, counter, indent, isLabelDue: localName(item) !== "list-header" },
      });
    }
  }

  #row(row: Element, { story, look, tables: outer, isHeaderRow }: Context): void {
    const tables = outer + 1;
    const timesOf = (element: Element, name: string): number => Math.min(repeatsOf(element, name), MOST_REPEATS);
    for (let copies = timesOf(row, "rows-repeated"); copies > 0; copies--) {
      const layouts: CellLayout[] = [];
      let spannedTo = 0;
      for (const cell of childElements(row).filter((child) => localName(child).endsWith("table-cell")))
        for (let left = timesOf(cell, "columns-repeated"); left > 0; left--) {
          const column = layouts.length;
          const isCovered = localName(cell).startsWith("covered");
          this.#spend(10 + (copies > 1 || left > 1 ? textOf(cell).length : 0));
          story.nest(tables);
          if (!isCovered) this.write(cell, { story, tables, look });
          story.nest(tables);
          story.endParagraph();
          story.endCell();
          layouts.push(layoutAt(column, 1, !isCovered ? undefined : column < spannedTo ? "before" : "above"));
          if (!isCovered) spannedTo = column + repeatsOf(cell, "columns-spanned");
        }
      story.endRow(layouts, isHeaderRow);
    }
  }

  #shape(shape: Element, { story, look }: Context): void {
    const bounds = boundsOfOdfShape(shape);
    const [content] =
      shape.tag === "draw:frame" ? childElements(shape).filter((child) => !NOT_TEXT.test(localName(child))) : [];
    const kind = content && localName(content);
    const styled = ["graphic", "presentation"].map(
      (family) => this.styles.style(family, attributeNamed(shape, "style-name")).look.isStruck,
    );
    const inner = { isHidden: look.isHidden, href: look.href, isStruck: styled.some(Boolean) };
    if (kind === "image") story.picture(lineNamed(shape, "desc") || lineNamed(shape, "title"), look);
    else if (kind === "object") {
      const part = posix.join(attributeNamed(content, "href") ?? "none", "content.xml");
      const math = childAt(content, "math") ?? childAt(xmlOf(this.#zip, part), "math");
      const blocks = math || this.#manuscript.omits(look, "a chart") ? [] : blocksOfOdfChart(this.#zip, content);
      if (math) story.formula(finished(mathmlToTex(math)), look);
      else if (blocks.length === 0) story.object(look);
      story.float({ blocks, bounds });
    } else if (kind && /^(?:object-ole|plugin|applet|floating-frame)$/.test(kind)) story.object(look);
    else story.float({ blocks: this.blocksIn(content ?? shape, inner), bounds });
  }
}

function textOfControl(control: Element | undefined): string {
  const attribute = (name: string): string | undefined => attributeNamed(control, name);
  const isSelected = (element: Element | undefined): boolean =>
    (attributeNamed(element, "current-selected") ?? attributeNamed(element, "selected")) === "true";
  if (!control) return "";
  if (/^(?:checkbox|radio)$/.test(localName(control)))
    return `${checkBox((attribute("current-state") ?? attribute("state")) === "checked" || isSelected(control))} ${attribute("label") ?? ""} `;
  const chosen = childrenNamed(control, "option")
    .filter(isSelected)
    .map((option) => attributeNamed(option, "label"));
  return attribute("current-value") ?? attribute("value") ?? attribute("label") ?? chosen.join(", ");
}

/** One of Word's form fields, as LibreOffice keeps it. */
function textOfFieldMark(mark: Element): string {
  const valuesOf = (name: string): string[] =>
    childElements(mark).flatMap((setting) =>
      attributeNamed(setting, "name") === name ? (attributeNamed(setting, "value") ?? "") : [],
    );
  if (attributeNamed(mark, "type")?.endsWith("CHECKBOX")) return checkBox(valuesOf("Checkbox_Checked")[0] === "true");
  return valuesOf("Dropdown_ListEntry")[Number(valuesOf("Dropdown_Selected")[0] ?? 0)] ?? "";
}
