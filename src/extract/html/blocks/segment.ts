import { oneLine } from "../../../core/text.js";
import { stripInvisible } from "../../invisible.js";
import { type Element, textOf } from "../parse/element.js";
import type { HtmlDocument } from "../parse/parse.js";
import { BLOCK, HEADING, MEANINGFUL, TABLE_PART, UNREAD } from "../parse/tags.js";
import { VisibilityJudge } from "../parse/visibility.js";
import { type Block, createBlock, type Frame, IMAGE, VERBATIM } from "./block.js";
import { CODE_CONTAINER, codeLanguage, codeText, countsUp, isCodeContainer, isGutter, languageLabel } from "./code.js";
import { Frames, isLayoutItem } from "./frames.js";
import { describeImage, FURNITURE_CLASS, footnoteMark, iconLabel, iconSign, isFurniture, marksOf } from "./inline.js";
import { isBlank, Line } from "./line.js";
import { type Formula, formulaOf, MATH_CLASS } from "./math.js";
import { buildTable, holdsData, type SourceTable, TABLE_ROLES } from "./table.js";

export interface Segmented {
  blocks: Block[];
  /** Elements that a reader must open to see. */
  revealed: Set<Element>;
  hiddenChars: number;
  invisibleChars: number;
  /** The whole page was hidden until its scripts ran. */
  isUncloaked: boolean;
}

export interface SegmentOptions {
  /** Takes every innermost table as data, even one that looks like layout. */
  allTables?: boolean;
}

const MOST_ANCHORS_PER_BLOCK = 16;
const SPECIAL_CLASS = new RegExp([MATH_CLASS, CODE_CONTAINER, FURNITURE_CLASS].map(({ source }) => source).join("|"));

/** Splits everything that a reader can see into blocks, in page order. */
export function segment(document: HtmlDocument, { allTables = false }: SegmentOptions = {}): Segmented {
  const judge = new VisibilityJudge(document);
  const run = (): Segmenter => {
    const segmenter = new Segmenter(judge, allTables);
    segmenter.visitChildren(document.body);
    segmenter.endBlock();
    return segmenter;
  };
  let segmenter = run();
  // A page that shows nothing at all is waiting for a script to show it.
  if (segmenter.blocks.length === 0 && segmenter.largestHidden && judge.uncloak(segmenter.largestHidden.element))
    segmenter = run();
  const { blocks, revealed, hiddenChars, invisibleChars } = segmenter;
  return { blocks, revealed, hiddenChars, invisibleChars, isUncloaked: judge.cloaks.size > 0 };
}

class Segmenter {
  readonly blocks: Block[] = [];
  readonly revealed = new Set<Element>();
  hiddenChars = 0;
  invisibleChars = 0;
  largestHidden: { element: Element; chars: number } | undefined;
  readonly #judge: VisibilityJudge;
  readonly #allTables: boolean;
  readonly #line = new Line();
  readonly #frames = new Frames();
  /** By the id of the tab, and of its panel. */
  readonly #tabLabels = new Map<string, string>();
  /** By class number. */
  readonly #isSpecialClass: (boolean | undefined)[] = [];
  #anchors: string[] | undefined;
  #marks = 0;
  #href: string | undefined;
  #frame: Frame | undefined;
  #level = 0;
  #inTerm = false;
  #list: Element | undefined;
  #table: SourceTable | undefined;

  constructor(judge: VisibilityJudge, allTables: boolean) {
    this.#allTables = allTables;
    this.#judge = judge;
  }

  visitChildren(parent: Element): void {
    let previous: Element | undefined;
    let adjoins = false;
    for (const child of parent.children) {
      if (typeof child === "string") {
        if (isBlank(child)) this.#line.space();
        else this.#line.addText(this.#clean(child), this.#marks, this.#href, parent);
        adjoins = false;
      } else {
        if (adjoins) this.#line.seam = true;
        this.#visit(child, previous);
        this.#line.leave(child);
        previous = child;
        adjoins = true;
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

  #clean(text: string): string {
    const clean = stripInvisible(text);
    if (clean !== text) this.invisibleChars += [...text.replace(/[\xad\u200b\ufeff]/g, "")].length - [...clean].length;
    return clean;
  }

  #visit(element: Element, previous: Element | undefined): void {
    const { tag, flags } = element;
    if (flags & UNREAD && tag !== "script") {
      if (tag === "svg" && this.#table && this.#href === undefined)
        this.#line.addText(` ${this.#clean(iconLabel(element))} `, 0, undefined, element);
      return;
    }
    // Most elements are plain boxes and spans, which need none of the checks below.
    const isSpecial = (flags & MEANINGFUL) !== 0 || this.#hasSpecialClass(element) || tag === "mjx-container";
    const formula = isSpecial ? formulaOf(element) : undefined;
    if ((tag === "script" && !formula) || !this.#isRead(element, previous)) return;
    if (flags & BLOCK) this.endBlock();
    const anchor = element.id || (tag === "a" ? element.attribute("name") : undefined);
    if (anchor) {
      this.#anchors ??= [];
      if (this.#anchors.push(anchor) > MOST_ANCHORS_PER_BLOCK) this.#anchors.shift();
    }

    if (this.#table && (tag === "i" || tag === "span") && element.children.length === 0) {
      const label = element.attribute("aria-label")?.slice(0, 25) ?? iconSign(element);
      if (label && this.#href === undefined) this.#line.addText(` ${this.#clean(label)} `, 0, undefined, element);
    } else if (!isSpecial) this.#enter(element);
    else if (!isFurniture(element)) this.#visitSpecial(element, formula);
  }

  #hasSpecialClass({ className, classNumber }: Element): boolean {
    while (this.#isSpecialClass.length <= classNumber) this.#isSpecialClass.push(undefined);
    this.#isSpecialClass[classNumber] ??= SPECIAL_CLASS.test(className);
    return this.#isSpecialClass[classNumber];
  }

  #visitSpecial(element: Element, formula: Formula | undefined): void {
    const { tag } = element;
    if (formula) this.#addFormula(formula, element);
    else if (tag === "pre" || tag === "xmp" || isCodeContainer(element)) this.#addCode(element);
    else if (tag === "br") {
      if (this.#line.endsInBreak && this.#level === 0) this.endBlock();
      else this.#line.lineBreak();
    } else if (tag === "img") this.#addImage(element);
    else if (tag === "input") this.#addCheckbox(element);
    else if (!((tag === "sup" || tag === "a") && this.#addFootnoteMark(element))) this.#enter(element);
  }

  #isRead(element: Element, previous: Element | undefined): boolean {
    const { tag } = element;
    if (tag === "template") return element.attribute("shadowrootmode") !== undefined;
    if (tag === "noscript") return !isScriptPlea(element);
    if (element.children.length === 0 && tag !== "img") return true;
    const visibility = this.#judge.judge(element, previous);
    if (visibility === "revealed") this.revealed.add(element);
    if (visibility === "visible" || visibility === "revealed") return true;
    const text = oneLine(textOf(element));
    // A tick in a table, or a price drawn in pieces, often has its only plain text here.
    if (visibility === "spoken" && text.length < 30 && (this.#table !== undefined || /\d/.test(text))) return true;
    if (visibility === "hidden" || text.length >= 30) this.hiddenChars += text.length;
    if (text.length > (this.largestHidden?.chars ?? 0)) this.largestHidden = { element, chars: text.length };
    if (element.flags & BLOCK) this.#line.space();
    return false;
  }

  #enter(element: Element): void {
    if (element.role === "tab" && this.#rememberTab(element)) return;
    const marks = this.#marks;
    const href = this.#href;
    this.#marks |= marksOf(element);
    if (element.tag === "a") this.#href = element.attribute("href") ?? href;
    const role = element.role;
    if (role === "tabpanel") this.#labelPanel(element);
    const tablePart = role === undefined || element.flags & TABLE_PART ? undefined : TABLE_ROLES.get(role);
    if (tablePart) this.endBlock();
    if (element.flags & BLOCK || tablePart) this.#enterBlock(element, tablePart ?? element.tag, role);
    else if (element.tag === "q" || element.tag === "rt") {
      const [opening, closing] = element.tag === "q" ? ["“", "”"] : ["(", ")"];
      this.#line.add(opening, marks, href, element);
      this.visitChildren(element);
      this.#line.add(closing, marks, href, element);
    } else this.visitChildren(element);
    this.#marks = marks;
    this.#href = href;
  }

  #enterBlock(element: Element, tag: string, role: string | undefined): void {
    const frame = this.#frame;
    const level = this.#level;
    const inTerm = this.#inTerm;
    const list = this.#list;
    const table = this.#table;
    const start = this.blocks.length;

    const ownFrame = this.#frames.open(element, frame, list, this.blocks.at(-1)?.frame);
    this.#frame = ownFrame ?? frame;
    if (element.flags & HEADING) this.#level = Number(tag[1]);
    else if (role === "heading") this.#level = Math.min(6, Number(element.attribute("aria-level")) || 2);
    else if (tag === "p" && this.blocks.at(-1)?.kind === "heading") this.#level = 0;
    if (tag === "dt" || tag === "summary") this.#inTerm = true;
    else if (tag === "ul" || tag === "ol" || tag === "menu") this.#list = element;
    else if (tag === "table") this.#table = { element, caption: [], rows: [] };
    else if (tag === "tr") table?.rows.push([]);

    if (!(tag === "td" && isGutter(element))) this.visitChildren(element);
    this.endBlock();

    if (tag === "table" && this.#table) this.#finishTable(this.#table, start);
    else if (table && tag === "caption") table.caption = this.blocks.slice(start);
    else if (table && (tag === "td" || tag === "th")) {
      if (table.rows.length === 0) table.rows.push([]);
      table.rows.at(-1)?.push({ element, isHeader: tag === "th", blocks: this.blocks.slice(start, start + 100) });
    } else if (ownFrame?.kind === "item" && isLayoutItem(ownFrame, this.blocks, start)) ownFrame.marker = "";
    this.#frame = frame;
    this.#level = level;
    this.#inTerm = inTerm;
    this.#list = list;
    this.#table = table;
  }

  /** Tabs name their panels from a distance. As text, each name goes above its panel instead. */
  #rememberTab(tab: Element): boolean {
    const label = this.#clean(oneLine(textOf(tab)));
    const ids = [tab.id, tab.attribute("aria-controls") ?? ""].filter(Boolean);
    if (label.length > 30 || ids.length === 0 || /[?？]/.test(label)) return false;
    for (const id of ids) this.#tabLabels.set(id, label);
    return true;
  }

  #labelPanel(element: Element): void {
    const label = this.#tabLabels.get(element.attribute("aria-labelledby") ?? "") ?? this.#tabLabels.get(element.id);
    if (!label || element.children.length === 0) return;
    this.endBlock();
    const block = createBlock("term", element, this.#frame, label);
    block.spans = [{ text: label, marks: 0, href: undefined }];
    this.#push(block);
  }

  #finishTable(source: SourceTable, start: number): void {
    if (!holdsData(source, this.#allTables)) return;
    const inCells = new Set([...source.caption, ...source.rows.flatMap((row) => row.flatMap((cell) => cell.blocks))]);
    const inside = this.blocks.splice(start);
    const block = createBlock("table", source.element, this.#frame, "");
    block.table = buildTable(source);
    for (const part of inside) {
      // Browsers move text that stands in no cell to just before the table.
      if (!inCells.has(part)) this.blocks.push(part);
      else {
        block.text += `${part.text} `;
        block.linkChars += part.linkChars;
        block.linkCount += part.linkCount;
        block.anchors ??= [];
        if (part.anchors) block.anchors.push(...part.anchors.slice(-MOST_ANCHORS_PER_BLOCK));
      }
    }
    this.blocks.push(block);
  }

  #addCode(element: Element): void {
    this.endBlock();
    const text = this.#clean(codeText(element, (inner) => !this.#isRead(inner, undefined)));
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

  #addFormula({ tex: source, isDisplay }: Formula, element: Element): void {
    const tex = this.#clean(source);
    if (tex === "") return;
    if (isDisplay) {
      this.endBlock();
      this.#push(createBlock("math", element, this.#frame, tex));
    } else this.#line.add(`$${tex}$`, VERBATIM, undefined, element);
  }

  #addImage(element: Element): void {
    const image = describeImage(element, this.#table !== undefined && this.#href === undefined);
    if (!image) return;
    // A linked picture is a thumbnail, unless the link only opens it larger.
    if (image.source && this.#href !== undefined && !/\.(jpe?g|png|gif|webp|svg)(\?|$)/i.test(this.#href)) return;
    const alt = this.#clean(image.alt);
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

/** A `noscript` that only asks for JavaScript. Others hold what a reader without it gets, such as a forum's posts. */
function isScriptPlea(noscript: Element): boolean {
  const text = oneLine(textOf(noscript));
  return text === "" || (text.length < 400 && /javascript|\bjs\b|browser/i.test(text));
}
