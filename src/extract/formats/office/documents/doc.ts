import { noteOf } from "../../../../core/notes.js";
import type { Block } from "../../../../document/model.js";
import type { Document } from "../../../reading.js";
import { bytesAt, inCodePage, int16, int32, NO_BYTES, uint16, uint32 } from "../containers/binary.js";
import type { CompoundFile } from "../containers/compound-file.js";
import { bodyOfType, descriptionOfShape, SHAPE_RECORD } from "../drawings/office-art.js";
import { type Bounds, boundsAt } from "../drawings/order.js";
import { UNCHANGED_CHOICE, type WordField } from "../text/fields.js";
import type { Manuscript } from "../text/manuscript.js";
import { Story } from "../text/story.js";
import { type CellLayout, lineOfBlocks } from "../text/tables.js";
import { DocFile, type DocPart, type DocRange, SPRM } from "./doc-file.js";
import { type DocProperties, type DocRun, DocStyles, SHADINGS } from "./doc-styles.js";

/** The characters that stand for something other than text. */
const SIGN = {
  picture: "\x01",
  cell: "\x07",
  shape: "\x08",
  line: "\x0b",
  page: "\x0c",
  paragraph: "\r",
  column: "\x0e",
  fieldOpens: "\x13",
  fieldShows: "\x14",
  fieldCloses: "\x15",
  hyphen: "\x1e",
} as const;
const CONTROL_OR_TEXT = /[^ -\uffff]|[ -\uffff]+/g;
const [CHECK_BOX, DROP_DOWN] = [1, 2];

export function readDoc(container: CompoundFile, manuscript: Manuscript): Document {
  return manuscript.document(new DocReader(new DocFile(container), manuscript).body());
}

class DocReader {
  readonly #file: DocFile;
  readonly #styles: DocStyles;
  readonly #manuscript: Manuscript;
  /** What to do at each place in the body where a note, a comment or a shape is anchored. */
  readonly #anchors = new Map<number, (story: Story) => void>();
  /** Ranges may overlap, so a small file could stand for any amount of reading. */
  #unread: number;
  #hasOldLists = false;

  constructor(file: DocFile, manuscript: Manuscript) {
    this.#file = file;
    this.#styles = new DocStyles(file);
    this.#manuscript = manuscript;
    this.#unread = 2 * file.text.length;
  }

  body(): Block[] {
    const [file, manuscript] = [this.#file, this.#manuscript];
    this.#anchorNotes("footnoteMarks", "footnotes");
    this.#anchorNotes("endnoteMarks", "endnotes");
    this.#anchorComments();
    const boxes = this.#anchorShapes();
    const blocks = this.#story("body", { start: 0, end: Infinity });
    // The boxes in a group have no anchors of their own.
    const grouped = [...boxes].flatMap((box) => this.#story("textBoxes", box));
    for (const range of file.ranges("margins")) manuscript.margin(this.#story("margins", range));
    for (const range of file.ranges("marginTextBoxes", 22)) manuscript.margin(this.#story("marginTextBoxes", range));
    if (this.#hasOldLists)
      manuscript.notes.push(
        noteOf("omission", "In this Word 6 or 95 file, numbered lists are given without their numbers."),
      );
    return blocks.concat(grouped);
  }

  #anchorNotes(marks: "footnoteMarks" | "endnoteMarks", part: "footnotes" | "endnotes"): void {
    const texts = this.#file.ranges(part);
    this.#file.ranges(marks, 2).forEach(({ start, data }, index) => {
      const kind = { isEndnote: part === "endnotes", hasOwnMark: uint16(data) === 0 };
      this.#anchors.set(start, (story) =>
        story.mark(this.#manuscript.footnote(start, () => this.#story(part, texts[index]), kind)),
      );
    });
  }

  #anchorComments(): void {
    const { isOld } = this.#file;
    const names = this.#file.structure("authors");
    const authors: string[] = [];
    for (let at = 0; at < names.length && !isOld; at += 2 + 2 * uint16(names, at)) authors.push(countedText(names, at));
    const texts = this.#file.ranges("comments");
    this.#file.ranges("commentMarks", isOld ? 20 : 30).forEach(({ start, data }, index) => {
      this.#anchors.set(start, (story) => {
        const text = lineOfBlocks(this.#story("comments", texts[index]));
        story.mark(this.#manuscript.comment({ text, author: authors[uint16(data, 20)] }));
      });
    });
  }

  /** Gives the text boxes, from which each is taken as its anchor is met. */
  #anchorShapes(): Set<DocRange> {
    const listed = this.#file.ranges("textBoxes", 22).slice(0, -1);
    const boxes = new Set(this.#file.isOld ? [{ start: 0, end: Infinity, data: NO_BYTES }] : listed);
    const byShape = new Map(listed.map((box) => [uint32(box.data, 14), box]));
    for (const { start, data } of this.#file.ranges("shapes", 26)) {
      const box = byShape.get(uint32(data));
      if (!box) continue;
      this.#anchors.set(start, (story) => {
        if (boxes.delete(box)) story.float({ blocks: this.#story("textBoxes", box), bounds: boundsOfAnchor(data) });
      });
    }
    return boxes;
  }

  #story(name: DocPart, range: { start: number; end: number } | undefined): Block[] {
    const { text } = this.#file;
    const part = this.#file.part(name);
    const story = new Story(this.#manuscript, name === "body");
    story.isOnPaper =
      name === "body" && this.#file.structure("shapes").length + this.#file.structure("marginShapes").length === 0;
    const last = Math.min(part.start + (range?.end ?? 0), part.end, text.length);
    for (let start = part.start + (range?.start ?? 0), mark = start; start < last && this.#unread > 0; start = ++mark) {
      while (mark < last && !this.#endsParagraph(mark)) mark += 1;
      this.#unread -= mark + 1 - start;
      this.#paragraph(start, mark, story, name === "body");
    }
    return story.finish();
  }

  /** The same sign ends a section, and breaks a page inside a paragraph. */
  #endsParagraph(place: number): boolean {
    const sign = this.#file.text[place];
    return (
      sign === SIGN.paragraph || sign === SIGN.cell || (sign === SIGN.page && this.#file.paragraphAt(place).endsHere)
    );
  }

  #paragraph(start: number, mark: number, story: Story, hasAnchors: boolean): void {
    const { text } = this.#file;
    const { style, lists } = this.#file.paragraphAt(mark);
    const properties = this.#styles.ofParagraph(style, lists);
    const isOn = (code: number): boolean => (properties.get(code)?.[0] ?? 0) > 0;
    const endsCell = text[mark] === SIGN.cell || isOn(SPRM.endsInnerCell);
    story.nest(properties.get(SPRM.tables)?.[0] || Number(isOn(SPRM.inTable) || endsCell));
    for (let at = start; at < mark; ) {
      const { end, lists: own } = this.#file.runAt(at);
      const run = this.#styles.ofRun(style, own);
      run.isShaded ||= SHADINGS.some((code) => properties.has(code));
      if (run.isInserted) this.#manuscript.hasTrackedChanges = true;
      for (const [piece] of text.slice(at, Math.min(end, mark)).matchAll(CONTROL_OR_TEXT)) {
        const anchor = hasAnchors ? this.#anchors.get(at) : undefined;
        if (!anchor || piece >= " ") this.#write(piece, run, story);
        // A comment's own mark is hidden text.
        if (anchor && !run.isDeleted) anchor(story);
        at += piece.length;
      }
    }
    if (isOn(SPRM.endsRow) || isOn(SPRM.endsInnerRow)) {
      story.endRow(this.#layoutsOf(properties), isOn(SPRM.headerRow));
      return;
    }
    const { isDeleted, isHidden } = this.#styles.ofRun(style, this.#file.runAt(mark).lists);
    const isJoined =
      isOn(SPRM.dropCap) || this.#manuscript.omits({ isDeleted, isHidden: isHidden && story.isLineEmpty });
    if (!isJoined) story.endParagraph(this.#styles.roleOf(style, properties));
    else if (endsCell) story.endParagraph();
    if (endsCell) story.endCell();
    this.#hasOldLists ||= this.#file.isOld && isOn(SPRM.oldList);
  }

  #write(piece: string, run: DocRun, story: Story): void {
    const { isOld, codePage, data } = this.#file;
    const plain = { ...run, font: undefined };
    const { field } = story;
    if (run.symbol && /^\(+$/.test(piece))
      story.text(run.symbol.text.repeat(piece.length), { ...run, font: run.symbol.font });
    else if (piece >= " ")
      story.text(isOld ? inCodePage(Buffer.from(piece, "latin1"), run.codePage ?? codePage) : piece, run);
    else if (piece === "\t") story.text(piece, plain);
    else if (piece === SIGN.line || piece === SIGN.page || piece === SIGN.column) story.text("\n", plain);
    else if (piece === SIGN.hyphen) story.text("-", plain);
    else if (piece === SIGN.fieldOpens) story.openField();
    else if (piece === SIGN.fieldShows) story.showField();
    else if (piece === SIGN.fieldCloses) story.closeField(run);
    else if (piece === SIGN.picture || piece === SIGN.shape) {
      const place = piece === SIGN.picture ? (run.dataPlace ?? data.length) : data.length;
      const content = data.subarray(place + uint16(data, place + 4), place + uint32(data, place));
      if (field && !field.isShowing) Object.assign(field, formOf(content));
      else if (/^\s*(?:EMBED|LINK|CONTROL)\b/.test(field?.instruction ?? "")) story.object(run);
      else story.picture(descriptionOfShape(bodyOfType(content, SHAPE_RECORD)), run);
    }
  }

  #layoutsOf(properties: DocProperties): CellLayout[] {
    const cells = properties.get(SPRM.cells) ?? NO_BYTES;
    const count = cells[0] ?? 0;
    return Array.from({ length: count }, (_, index): CellLayout => {
      const flags = uint16(cells, 3 + 2 * count + index * (this.#file.isOld ? 10 : 20));
      const continues = ((flags >> 5) & 3) === 1 ? "above" : (flags & 3) === 2 ? "before" : undefined;
      return { left: int16(cells, 1 + 2 * index), right: int16(cells, 3 + 2 * index), continues };
    });
  }
}

const countedText = (bytes: Buffer, at: number): string =>
  bytesAt(bytes, at + 2, 2 * uint16(bytes, at)).toString("utf16le");

function boundsOfAnchor(anchor: Buffer): Bounds | undefined {
  const [left, top, right, bottom] = [4, 8, 12, 16].map((at) => int32(anchor, at));
  return boundsAt(left, top, right - left, bottom - top);
}

/** From an FFData. */
function formOf(form: Buffer): Partial<WordField> {
  const [type, result] = [uint16(form, 4) & 3, (uint16(form, 4) >> 2) & 31];
  if (uint32(form) !== 0xffffffff || (type !== CHECK_BOX && type !== DROP_DOWN)) return {};
  const after = (text: number): number => text + 4 + 2 * uint16(form, text);
  let at = after(10);
  const chosen = result === UNCHANGED_CHOICE ? uint16(form, at) : result;
  // Its format, two texts of help and two macros come before the choices.
  at = after(after(after(after(after(at + 2))))) + 6;
  const choices: string[] = [];
  for (; type === DROP_DOWN && at < form.length && choices.length <= chosen; at += 2 + 2 * uint16(form, at))
    choices.push(countedText(form, at));
  return { chosen, choices };
}
