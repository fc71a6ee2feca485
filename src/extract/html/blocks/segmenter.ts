import { type Element, HAS_LABEL, HAS_ROLE, HAS_STYLE, type Node } from "../parse/element.js";
import { apart, objectList } from "../parse/lists.js";
import { BLOCK, HEADING, MEANINGFUL, STRUCTURAL, TABLE_PART, UNREAD, VOID } from "../parse/tags.js";
import { type Block, createBlock, type Frame, IMAGE, MOST_ANCHORS_PER_BLOCK, STRUCK, VERBATIM } from "./block.js";
import { codeText, countsUp, isGutter } from "./code.js";
import { CODE_CLASS, isCodeContainer } from "./code-container.js";
import { codeLanguage, languageLabel } from "./code-language.js";
import type { Embed } from "./embeds.js";
import { Frames, needsNoMarker } from "./frames.js";
import {
  describeImage,
  FORMER_PRICE_CLASS,
  FURNITURE_CLASS,
  footnoteMark,
  iconLabel,
  iconSign,
  isFormerPrice,
  isFurniture,
  isSideNote,
  KEEPS_LINES_CLASS,
  keepsLines,
  labelsCallout,
  marksOf,
  SIDE_NOTE_CLASS,
} from "./inline.js";
import { isBlank, Line } from "./line.js";
import { type Formula, formulaInImage, formulaOf, MATH_CLASS } from "./math/formula.js";
import { type SourceTable, TABLE_ROLES } from "./table.js";
import { blockOfTable } from "./table-blocks.js";
import { Tabs } from "./tabs.js";
import type { Unseen } from "./unseen.js";

const SPECIAL_CLASS = new RegExp(
  [MATH_CLASS, CODE_CLASS, FURNITURE_CLASS, SIDE_NOTE_CLASS, KEEPS_LINES_CLASS, FORMER_PRICE_CLASS]
    .map(({ source }) => source)
    .join("|"),
);
const SPECIAL_STYLE = /white-space\s*:\s*(?:pre|break)|monospace/;

type Reader = (segmenter: Segmenter, element: Element) => void;

/** One walk over a page, which gathers its blocks. */
export class Segmenter {
  readonly blocks = objectList<Block>();
  readonly embeds = objectList<Embed>();
  readonly unseen: Unseen;
  readonly #allTables: boolean;
  readonly #line = new Line();
  readonly #frames = new Frames();
  readonly #tabs = new Tabs();
  /** By class number. */
  readonly #isSpecialClass = objectList<boolean | undefined>();
  #anchors: string[] | undefined;
  #marks = 0;
  #href: string | undefined;
  #frame: Frame | undefined;
  #level = 0;
  #inTerm = false;
  #keepsLines = false;
  #list: Element | undefined;
  #table: SourceTable | undefined;

  // Called as values, these are optimised one by one. As methods they would be compiled into each other, and all
  // over again whenever a page has an element that none has had before.
  static readonly #eachChild: Reader = apart((segmenter, parent) => segmenter.#visitEach(parent));
  static readonly #plain: Reader = (segmenter, element) => segmenter.#enter(element);
  static readonly #special: Reader = (segmenter, element) => segmenter.#visitSpecial(element);
  /** Shorter ways through the commonest of the special tags. */
  static readonly #readers = new Map<string, Reader>([
    [
      "a",
      (segmenter, link) =>
        (link.attribute("href")?.includes("#") ? Segmenter.#special : Segmenter.#plain)(segmenter, link),
    ],
    ["br", (segmenter) => segmenter.#breakLine()],
    ["img", (segmenter, image) => segmenter.#addFormula(formulaInImage(image), image) || segmenter.#addImage(image)],
    ["input", (segmenter, input) => segmenter.#addCheckbox(input)],
  ]);

  constructor(unseen: Unseen, allTables: boolean) {
    this.unseen = unseen;
    this.#allTables = allTables;
  }

  visitChildren(parent: Element): void {
    Segmenter.#eachChild(this, parent);
  }

  #visitEach(parent: Element): void {
    const { children } = parent;
    let previous: Element | undefined;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Node;
      if (typeof child === "string") {
        if (!this.#keepsLines && isBlank(child)) this.#line.space(this.#marks);
        else this.#addText(child, parent);
      } else if (!(child.has & HAS_LABEL && this.#isSecondPrice(child, previous, index))) {
        this.#line.enter(child);
        this.#visit(child, previous);
        this.#line.leave(child);
        previous = child;
      }
    }
  }

  endBlock(): void {
    const block = this.#line.take(this.#frame);
    if (!block) return;
    if (block.kind === "text" && this.#level > 0) {
      block.kind = "heading";
      block.level = this.#level;
    } else if (block.kind === "text" && this.#inTerm) block.kind = "term";
    this.#push(block);
  }

  #push(block: Block): void {
    block.anchors = this.#anchors;
    this.#anchors = undefined;
    this.blocks.push(block);
  }

  #addText(text: string, parent: Element): void {
    if (this.#keepsLines) this.#addLines(text, parent);
    else this.#line.addText(this.unseen.clean(text), this.#marks, this.#href, parent);
  }

  #addLines(text: string, parent: Element): void {
    for (const [index, line] of this.unseen.clean(text).split("\n").entries()) {
      if (index > 0) this.#breakLine();
      this.#line.addText(line, this.#marks, this.#href, parent);
    }
  }

  #breakLine(): void {
    if (this.#line.endsInBreak && this.#level === 0) this.endBlock();
    else this.#line.lineBreak();
  }

  #isSecondPrice(element: Element, previous: Element | undefined, index: number): boolean {
    if (element.children.length === 0 || element.attribute("aria-hidden") !== "true") return false;
    const next = element.parent?.children.slice(index + 1, index + 3).find((node) => typeof node !== "string");
    return this.unseen.repeatsPrice(element, previous) || this.unseen.repeatsPrice(element, next);
  }

  #visit(element: Element, previous: Element | undefined): void {
    const { tag, flags, children } = element;
    if ((flags & UNREAD && !this.#opensUnread(element)) || !this.#isRead(element, previous)) return;
    if (flags & BLOCK) this.endBlock();
    if (element.id !== "" || tag === "a") this.#addAnchor(element);
    if (children.length === 0 && this.#addIcon(element)) return;
    // Most elements are plain boxes, spans and links, which need none of the special checks.
    const isStyled =
      this.#hasSpecialClass(element) || (element.has & HAS_STYLE && SPECIAL_STYLE.test(element.style ?? ""));
    const usual = isStyled || flags & MEANINGFUL ? Segmenter.#special : Segmenter.#plain;
    const read = flags & MEANINGFUL && !isStyled ? (Segmenter.#readers.get(tag) ?? usual) : usual;
    read(this, element);
  }

  /** Takes what little such an element says. Only a script that holds a formula is read further. */
  #opensUnread(element: Element): boolean {
    if (element.tag === "script") return formulaOf(element) !== undefined;
    if (element.tag === "iframe") this.#addEmbed(element);
    else if (element.tag === "svg" && this.#table) this.#addLabel(iconLabel(element), element);
    return false;
  }

  #addAnchor(element: Element): void {
    const anchor = element.id || element.attribute("name");
    if (!anchor) return;
    this.#anchors ??= objectList();
    this.#anchors.push(anchor);
    this.#anchors.splice(0, this.#anchors.length - MOST_ANCHORS_PER_BLOCK);
  }

  /** In a table, an empty element may draw a tick or a cross. */
  #addIcon(element: Element): boolean {
    if ((element.tag !== "i" && element.tag !== "span") || !this.#table) return false;
    const label = element.attribute("aria-label")?.slice(0, 25) ?? iconSign(element);
    if (label) this.#addLabel(label, element);
    return true;
  }

  #addLabel(label: string, element: Element): void {
    if (this.#href === undefined) this.#line.addText(` ${this.unseen.clean(label)} `, 0, undefined, element);
  }

  #hasSpecialClass({ className, classNumber }: Element): boolean {
    while (this.#isSpecialClass.length <= classNumber) this.#isSpecialClass.push(undefined);
    this.#isSpecialClass[classNumber] ??= SPECIAL_CLASS.test(className);
    return this.#isSpecialClass[classNumber];
  }

  #visitSpecial(element: Element): void {
    const { tag } = element;
    if (isFurniture(element) || this.#addFormula(formulaOf(element), element)) return;
    if (tag === "pre" || tag === "xmp" || isCodeContainer(element, this.#table !== undefined)) this.#addCode(element);
    else if (tag === "frame") this.#addEmbed(element);
    else if (element.flags & VOID) (Segmenter.#readers.get(tag) ?? Segmenter.#plain)(this, element);
    else if (!this.#line.isEmpty && isSideNote(element)) {
      this.#line.space();
      this.#enclose(element, "(", ")");
    } else if (!((tag === "sup" || tag === "a") && this.#addFootnoteMark(element))) {
      const around = this.#keepsLines;
      this.#keepsLines ||= tag !== "code" && keepsLines(element);
      const marks = this.#marks;
      if (isFormerPrice(element)) this.#marks |= STRUCK;
      this.#enter(element);
      this.#marks = marks;
      this.#keepsLines = around;
    }
  }

  #enclose(element: Element, opening: string, closing: string): void {
    this.#line.add(opening, this.#marks, this.#href, element);
    this.#line.skipSpace();
    this.visitChildren(element);
    this.#line.closeUp();
    this.#line.add(closing, this.#marks, this.#href, element);
  }

  #addEmbed(element: Element): void {
    if (this.unseen.isShown(element)) this.embeds.push({ element, at: this.blocks.length });
  }

  #isRead(element: Element, previous: Element | undefined): boolean {
    const isRead = this.unseen.isRead(element, previous, this.#table !== undefined);
    if (!isRead && element.flags & BLOCK) this.#line.space();
    return isRead;
  }

  #enter(element: Element): void {
    const { tag, flags } = element;
    const marks = this.#marks;
    const href = this.#href;
    this.#marks |= marksOf(element);
    if (tag === "a") this.#href = element.attribute("href") ?? href;
    if (element.has & HAS_ROLE || flags & STRUCTURAL) this.#enterStructure(element);
    else if (!(flags & BLOCK)) this.visitChildren(element);
    else if (this.#level > 0 || this.#frames.opens(element)) this.#enterBlock(element, tag);
    else this.#fillBox(element);
    this.#marks = marks;
    this.#href = href;
  }

  #fillBox(element: Element): void {
    this.visitChildren(element);
    this.endBlock();
  }

  #enterStructure(element: Element): void {
    const { tag, flags, role = "" } = element;
    if (role === "tab" && this.#tabs.remember(element)) return;
    if (role === "tabpanel") this.#labelPanel(element);
    const tablePart = flags & TABLE_PART ? undefined : TABLE_ROLES.get(role);
    if (tablePart) this.endBlock();
    if (flags & BLOCK || tablePart) this.#enterBlock(element, tablePart ?? tag);
    else if (tag === "q") this.#enclose(element, "“", "”");
    else if (tag === "rt") this.#enclose(element, "(", ")");
    else this.visitChildren(element);
  }

  #enterBlock(element: Element, tag: string): void {
    const frame = this.#frame;
    const level = this.#level;
    const inTerm = this.#inTerm;
    const list = this.#list;
    const start = this.blocks.length;

    const ownFrame = this.#frames.opens(element)
      ? this.#frames.open(element, frame, list, this.blocks.at(-1)?.frame)
      : undefined;
    this.#frame = ownFrame ?? frame;
    if (element.flags & HEADING || element.has & HAS_ROLE || level > 0) this.#setLevel(element, tag);
    this.#inTerm ||= tag === "dt" || tag === "summary";
    if (tag === "ul" || tag === "ol" || tag === "menu") this.#list = element;

    if (tag !== element.tag || element.flags & TABLE_PART) this.#enterTablePart(element, tag);
    else this.#fillBox(element);
    if (ownFrame && needsNoMarker(ownFrame, this.blocks, start)) ownFrame.marker = "";
    this.#frame = frame;
    this.#level = level;
    this.#inTerm = inTerm;
    this.#list = list;
  }

  #setLevel(element: Element, tag: string): void {
    if (element.flags & HEADING && labelsCallout(element)) this.#inTerm = true;
    else if (element.flags & HEADING) this.#level = Number(tag[1]);
    else if (element.role === "heading") this.#level = Math.min(6, Number(element.attribute("aria-level")) || 2);
    else if (tag === "p" && this.blocks.at(-1)?.kind === "heading") this.#level = 0;
  }

  #enterTablePart(element: Element, tag: string): void {
    const table = this.#table;
    const start = this.blocks.length;
    if (tag === "table") this.#table = { element, caption: [], rows: [] };
    else if (tag === "tr") table?.rows.push([]);

    if (!(tag === "td" && isGutter(element))) this.visitChildren(element);
    this.endBlock();

    if (tag === "table" && this.#table) this.#finishTable(this.#table, start);
    else if (table && tag === "caption") table.caption = this.blocks.slice(start);
    else if (table && (tag === "td" || tag === "th")) {
      if (table.rows.length === 0) table.rows.push([]);
      table.rows.at(-1)?.push({ element, isHeader: tag === "th", blocks: this.blocks.slice(start, start + 100) });
    }
    this.#table = table;
  }

  #labelPanel(element: Element): void {
    const label = this.unseen.clean(this.#tabs.labelOf(element) ?? "");
    if (!label) return;
    this.endBlock();
    const block = createBlock("term", element, this.#frame, label);
    block.spans = [{ text: label, marks: 0, href: undefined }];
    this.#push(block);
  }

  #finishTable(source: SourceTable, start: number): void {
    const block = blockOfTable(source, this.#frame, this.#allTables);
    if (!block) return;
    const inCells = new Set([...source.caption, ...source.rows.flatMap((row) => row.flatMap((cell) => cell.blocks))]);
    // Browsers move text that stands in no cell to just before the table.
    for (const part of this.blocks.splice(start)) if (!inCells.has(part)) this.blocks.push(part);
    this.blocks.push(block);
  }

  #addCode(element: Element): void {
    this.endBlock();
    const text = this.unseen.clean(codeText(element, (inner) => !this.#isRead(inner, undefined)));
    if (text === "" || isGutter(element) || (this.#table?.rows.at(-1)?.length === 0 && countsUp(text))) return;
    const block = createBlock("code", element, this.#frame, text);
    block.language = codeLanguage(element);
    const above = this.blocks.at(-1);
    // A heading, a tab or a sentence's own word may say the same, so only a label in the code's own box goes.
    const isAttached = above?.kind === "text" && above.owner.tag !== "p" && above.frame === this.#frame && !this.#table;
    const label =
      isAttached && (block.language === "" || block.language.charAt(0) === above.text.charAt(0).toLowerCase())
        ? languageLabel(above.text, block.language)
        : undefined;
    if (label) {
      block.language ||= label;
      this.blocks.pop();
    }
    this.#push(block);
  }

  #addFormula(formula: Formula | undefined, element: Element): boolean {
    if (!formula) return false;
    const tex = this.unseen.clean(formula.tex);
    if (tex !== "" && formula.isDisplay) {
      this.endBlock();
      this.#push(createBlock("math", element, this.#frame, tex));
    } else if (tex !== "") this.#line.add(`$${tex}$`, VERBATIM, undefined, element);
    return true;
  }

  #addImage(element: Element): void {
    const image = describeImage(element, this.#table !== undefined && this.#href === undefined);
    if (!image) return;
    // A linked picture is a thumbnail, unless the link only opens it larger.
    if (image.source && this.#href !== undefined && !/\.(jpe?g|png|gif|webp|svg)(\?|$)/i.test(this.#href)) return;
    const alt = this.unseen.clean(image.alt);
    if (image.source) this.#line.add(alt, IMAGE, image.source, element);
    else this.#line.addText(` ${alt} `, this.#marks, this.#href, element);
  }

  #addCheckbox(element: Element): void {
    if (
      element.attribute("type") !== "checkbox" ||
      element.attribute("disabled") === undefined ||
      this.#frame?.kind !== "item"
    )
      return;
    this.#line.add(element.attribute("checked") === undefined ? "[ ]" : "[x]", VERBATIM, undefined, element);
    this.#line.space();
  }

  #addFootnoteMark(element: Element): boolean {
    const mark = footnoteMark(element);
    if (!mark) return false;
    this.#frames.footnotes.set(mark.target, mark.label);
    this.#line.add(`[^${mark.label}]`, VERBATIM, undefined, element);
    return true;
  }
}
