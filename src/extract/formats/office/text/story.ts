import { type Block, type Frame, heading, itemFrame, paragraph, quoteFrame } from "../../../../document/model.js";
import {
  BOLD,
  CODE,
  formulaSpan,
  ITALIC,
  joinInlines,
  NOTATION,
  type Span,
  span,
  spansOf,
  wordsOf,
} from "../../../../document/spans.js";
import { withFiguresApart } from "../../../../document/tables/cells.js";
import { inSeenOrder, type Shape } from "../drawings/order.js";
import { linkOfField, maySpanParagraphs, textOfField, type WordField } from "./fields.js";
import type { Look, Manuscript } from "./manuscript.js";
import { partedAtTabs, withTabbedTables } from "./tabbed.js";
import { blocksOfTable, type CellLayout, type LaidRow, ONLY_A_PICTURE } from "./tables.js";

/** What a paragraph is for. */
export interface Role {
  /** A heading's. */
  level?: number;
  /** How deep in a list it is, from 0. */
  indent?: number;
  /** The least `indent` that it is shown at. Word's "List Bullet 2" is the first level of a list of its own. */
  leastIndent?: number;
  /** Its number as it is shown, or empty for a bullet. With none, it goes on with the item before it. */
  label?: string;
  isQuote?: boolean;
  isCode?: boolean;
}

/** The story itself, or a table in it. */
interface Container {
  /** The story's, or the open cell's. */
  blocks: Block[];
  /** The list items that are open, by indent. */
  items: (Frame | undefined)[];
  cells: Block[][];
  rows: LaidRow[];
}

/** Smaller moves only line up fonts. */
const LEAST_NUDGE_POINTS = 2;
/** Or a part of one, since its sign is often a run of its own. */
const POWER = /^[-−+]?(?:\d{1,3}(?:[.,]\d\d?)?)?$/;
const DEEPEST_TABLE = 32;
const DEEPEST_INDENT = 9;
const DEEPEST_FIELD = 64;

const emptyContainer = (): Container => ({ blocks: [], items: [], cells: [], rows: [] });

/** The role that a paragraph style has by its name, in Word, LibreOffice or pandoc. */
export function roleOfStyle(name: string): Role {
  const level = /^title$/i.test(name) ? 1 : Number(/^heading ?([1-9])\b/i.exec(name)?.[1]);
  if (level) return { level };
  const depth = /^list (?:bullet|number) ([2-5])$/i.exec(name)?.[1];
  if (depth) return { leastIndent: Number(depth) - 1 };
  if (/^(?:(?:intense )?quote|quotations|block ?(?:text|quote))$/i.test(name)) return { isQuote: true };
  return /^(?:(?:source |html )?code|html preformatted|preformatted text|verbatim char|source text)$/i.test(name)
    ? { isCode: true }
    : {};
}

/** Word counts outline levels from 0, and gives 9 to what is no heading. */
export const levelOfOutline = (outline: number): number => (outline < 9 ? outline + 1 : 0);

/** Builds the blocks of one flow of text: a document's body, a footnote, a text box. Every reader writes to one. */
export class Story {
  /** Nothing is painted behind it, so white text outside its tables is not seen. */
  isOnPaper = false;
  readonly #manuscript: Manuscript;
  readonly #isBody: boolean;
  readonly #containers = [emptyContainer()];
  readonly #fields: WordField[] = [];
  readonly #tabbed = new Map<Block, Span[][]>();
  #open = this.#containers[0];
  #spans: Span[] = [];
  #floats: Shape[] = [];
  #nudge = 0;
  /** In the open cell. RTF only says that it is in one when it ends. */
  #hasPicture = false;
  /** The line's last formula. */
  #tex = "";

  constructor(manuscript: Manuscript, isBody = false) {
    this.#manuscript = manuscript;
    this.#isBody = isBody;
  }

  get isLineEmpty(): boolean {
    return this.#spans.every(({ text }) => text.trim() === "");
  }

  /** The innermost field that is open. */
  get field(): WordField | undefined {
    return this.#fields.at(-1);
  }

  /** `\n` is a line break. */
  text(text: string, look: Look): void {
    const instructed = this.#fields.findLast(({ isShowing }) => !isShowing);
    if (instructed && !look.isDeleted) instructed.instruction += text;
    const isUnseen = look.isWhite && !look.isShaded && this.isOnPaper && this.#containers.length === 1;
    if (instructed || text === "" || this.#manuscript.omits(isUnseen ? { ...look, isHidden: true } : look, text)) {
      // White text still takes up room.
      if (isUnseen && !instructed && !look.isHidden && !look.isDeleted) this.#spans.push(span(" "));
      return;
    }
    const href = look.href ?? this.#fields.findLast((field) => field.href)?.href;
    // Figures that are moved off the line of their neighbours are a power or an index.
    const rise = (look.nudge ?? 0) - this.#nudge;
    const isShifted = Math.abs(rise) >= LEAST_NUDGE_POINTS && POWER.test(text) && !this.isLineEmpty;
    if (!isShifted) this.#nudge = look.nudge ?? 0;
    this.#spans.push(this.#manuscript.spanOf(text, { ...look, href, height: look.height || (isShifted ? rise : 0) }));
    if (this.field) this.field.hasResult = true;
  }

  /** A footnote's or a comment's mark. */
  mark(mark: Span): void {
    this.#spans.push(mark);
  }

  formula(tex: string, look: Look): void {
    if (!tex.trim() || this.#manuscript.omits(look, tex)) return;
    const { text, marks } = this.#manuscript.spanOf(tex.trim(), { isStruck: look.isStruck });
    this.#tex = text;
    this.#spans.push({ ...formulaSpan(text), marks: marks | NOTATION });
  }

  picture(description: string | undefined, look: Look): void {
    if (this.#manuscript.omits(look)) return;
    this.text(this.#manuscript.picture(description), { href: look.href });
    this.#hasPicture = true;
  }

  object(look: Look): void {
    if (!this.#manuscript.omits(look)) this.text(this.#manuscript.object(), {});
  }

  /** A text box or a chart, which follows the paragraph that it is anchored in. */
  float(shape: Shape): void {
    if (shape.blocks.length > 0) this.#floats.push(shape);
  }

  /** Text is now the field's instruction, until `showField`. */
  openField(instruction = ""): void {
    if (this.#fields.length < DEEPEST_FIELD) this.#fields.push({ instruction });
  }

  showField(): void {
    if (this.field) Object.assign(this.field, { isShowing: true, href: linkOfField(this.field) });
  }

  closeField(look: Look): void {
    const field = this.#fields.pop();
    if (field && !field.hasResult) for (const [text, own] of textOfField(field)) this.text(text, { ...look, ...own });
  }

  endParagraph({ level, indent, leastIndent = 0, label, isQuote, isCode }: Role = {}): void {
    if (this.field && !this.field.isShowing && !maySpanParagraphs(this.field)) this.#abandonFields();
    const spans = this.#spans;
    const { blocks, items } = this.#open;
    const last = blocks.at(-1);
    const content = tidied(spansOf(withFiguresApart(spans, /\t/)));
    this.#spans = [];
    this.#nudge = 0;
    this.#hasPicture &&= this.#containers.length > 1;
    if (isCode && !label && spans.every(({ marks, href }) => !href && !(marks & ~(BOLD | ITALIC | CODE)))) {
      if (last?.kind === "code") last.text += `\n${wordsOf(spans)}`;
      else if (content.length > 0) blocks.push({ kind: "code", text: wordsOf(spans) });
    } else if (content.length === 0) {
      // A column of numbered paragraphs with no words numbers a table's rows.
      if (label && this.#containers.length > 1) blocks.push(paragraph(label));
    } else if (
      !level &&
      indent === undefined &&
      content[0].marks === NOTATION &&
      wordsOf(content) === formulaSpan(this.#tex).text
    )
      blocks.push({ kind: "formula", tex: this.#tex });
    else if (level || indent === undefined) {
      items.length = 0;
      // It is only how the heading's style looks.
      if (level && content.every(({ marks }) => marks & ITALIC)) for (const part of content) part.marks &= ~ITALIC;
      const quote = isQuote ? (last?.frame?.kind === "quote" ? last.frame : quoteFrame()) : undefined;
      blocks.push(level ? heading(level, joinInlines([label ?? "", content], " ")) : paragraph(content, quote));
      const cells = !level && !quote && partedAtTabs(spans);
      if (cells) this.#tabbed.set(blocks[blocks.length - 1], cells.map(tidied));
    } else blocks.push(this.#item(content, Math.max(leastIndent, Math.min(indent, DEEPEST_INDENT)), label));
    this.append(inSeenOrder(this.#floats.splice(0)));
  }

  append(blocks: readonly Block[]): void {
    for (const block of blocks) this.#open.blocks.push(block);
    if (!this.#isBody || this.#containers.length > 1 || this.#spans.length > 0) return;
    for (const comment of this.#manuscript.comments.splice(0)) this.#open.blocks.push(comment);
  }

  /** Opens or ends tables, until what comes next is inside this many. */
  nest(tables: number): void {
    const wanted = 1 + Math.max(0, Math.min(tables, DEEPEST_TABLE));
    while (this.#containers.length < wanted) {
      this.#open = emptyContainer();
      this.#containers.push(this.#open);
    }
    while (this.#containers.length > wanted) {
      this.endRow([]);
      const { rows } = this.#open;
      this.#containers.pop();
      this.#open = this.#containers[this.#containers.length - 1];
      this.#open.items = [];
      this.append(blocksOfTable(rows));
    }
  }

  endCell(): void {
    if (this.#containers.length === 1) return;
    const { blocks, cells } = this.#open;
    cells.push(blocks.length === 0 && this.#hasPicture ? ONLY_A_PICTURE : blocks);
    this.#hasPicture = false;
    Object.assign(this.#open, { blocks: [], items: [] });
  }

  endRow(layouts: readonly CellLayout[], isHeader = false): void {
    if (this.#open.blocks.length > 0) this.endCell();
    if (this.#open.cells.length > 0) this.#open.rows.push({ cells: this.#open.cells.splice(0), layouts, isHeader });
  }

  finish(): Block[] {
    this.#abandonFields();
    this.endParagraph();
    this.nest(0);
    for (const block of this.#open.blocks) if (block.kind === "code") block.text = block.text.trimEnd();
    return this.#tabbed.size > 0 ? withTabbedTables(this.#open.blocks, this.#tabbed) : this.#open.blocks;
  }

  /** A field that never ends must not take the rest of the text with it. */
  #abandonFields(): void {
    for (const { instruction, isShowing } of this.#fields.splice(0)) if (!isShowing) this.text(instruction, {});
  }

  /** An item's own label is kept, since a text refers to "2.3(a)". */
  #item(content: Span[], indent: number, label: string | undefined): Block {
    const { items } = this.#open;
    if (label === undefined) return paragraph(content, items.slice(0, indent + 1).findLast(Boolean));
    const number = /^(\d{1,9})[.)]?$/.exec(label)?.[1];
    const parent = items.slice(0, indent).findLast(Boolean);
    const frame = itemFrame(items[indent]?.list ?? {}, number ? Number(number) : undefined, parent);
    items.length = indent;
    items.push(frame);
    return paragraph(number ? content : joinInlines([label, content], " "), frame);
  }
}

/** With white space collapsed, and neighbours that look alike joined. */
export function tidied(spans: readonly Span[]): Span[] {
  const tidy: Span[] = [];
  const trimEnd = (): void => {
    for (let last = tidy.pop(); last; last = tidy.pop()) {
      last.text = last.text.trimEnd();
      if (last.text && tidy.push(last)) return;
    }
  };
  let isAfterSpace = true;
  for (const { text: raw, marks, href } of spans) {
    let text = raw.replace(/[ \t\r\n]+/g, (space) => (space.includes("\n") ? "\n" : " "));
    if (text.startsWith("\n")) trimEnd();
    if (tidy.length === 0) text = text.trimStart();
    else if (isAfterSpace && text.startsWith(" ")) text = text.slice(1);
    if (text === "") continue;
    isAfterSpace = text.endsWith(" ") || text.endsWith("\n");
    const last = tidy.at(-1);
    if (last?.marks === marks && last.href === href && !(marks & NOTATION)) last.text += text;
    else tidy.push(span(text, marks, href));
  }
  trimEnd();
  return tidy;
}
