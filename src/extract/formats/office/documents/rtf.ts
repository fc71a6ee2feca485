import { noteOf } from "../../../../core/notes.js";
import { parseXml } from "../../../markup/xml-tree.js";
import { headerText, type Metadata } from "../../../metadata.js";
import type { Document } from "../../../reading.js";
import { CHARSET_PAGES } from "../containers/binary.js";
import { texOfEquation } from "../text/equations.js";
import { UNCHANGED_CHOICE } from "../text/fields.js";
import { type FootnoteKind, inFont, type Look, type Manuscript } from "../text/manuscript.js";
import { labelOfBullet } from "../text/numbering.js";
import { levelOfOutline, type Role, roleOfStyle, Story } from "../text/story.js";
import { type CellLayout, lineOfBlocks } from "../text/tables.js";
import { type RtfListener, scanRtf } from "./rtf-tokens.js";

interface ParagraphState extends Role {
  tables: number;
  isDropCap?: boolean;
  isShaded?: boolean;
}

/** A story, and what has been said of its next paragraph and row. */
interface Flow extends FootnoteKind {
  story: Story;
  label?: string;
  row: { layouts: CellLayout[]; left: number; continues?: CellLayout["continues"]; isHeader?: boolean };
}

/** What holds inside a pair of braces. */
interface Group {
  flow: Flow;
  look: Look;
  paragraph: ParagraphState;
  fontNumber: number | undefined;
  /** What its text is. Only `shown` goes to the story, and the rest is gathered in `held`. */
  kind: "shown" | "held" | "fonts" | "styles" | "colours" | "math" | "skipped";
  held: { text: string };
  onClose?: () => void;
}

const SKIPPED =
  /^(?:listtable|listoverridetable|revtbl|nonshppict|shprslt|nonesttables|xe|tc|txe|ftnsepc?|aftnsepc?|filetbl|pn|mmathPict)$/;
/** Of the groups that a reader may pass over, those that hold something to read. */
const ENTERED = /^(?:fldinst|shpinst|shppict|picprop|do|ud|cs)$/;
const HELD = /^(?:info|title|author|listtext|pntext|atnauthor|atndate|formfield|ffl|sp|sn|sv|pict|object|upr|mmath)$/;
const OWN_STORY = /^(?:footnote|annotation|shptxt|dptxbxtext|(?:header|footer)[lrf]?)$/;
const SWITCHES = new Map<string, keyof Look>(
  Object.entries({
    b: "isBold",
    i: "isItalic",
    strike: "isStruck",
    striked: "isStruck",
    v: "isHidden",
    deleted: "isDeleted",
  } as const),
);
const HEIGHTS = new Map(Object.entries({ super: 1, sub: -1, nosupersub: 0 }));

export function readRtf(bytes: Buffer, manuscript: Manuscript): Document {
  const story = new Story(manuscript, true);
  story.isOnPaper = !bytes.includes("\\shpinst");
  const reader = new RtfReader(story, manuscript);
  if (!scanRtf(bytes.toString("latin1", bytes.indexOf("{")), reader))
    manuscript.notes.push(noteOf("cut", "The file ends before its last group closes, so it may be cut short."));
  return manuscript.document(story.finish(), reader.metadata);
}

const flowOf = (story: Story): Flow => ({ story, row: { layouts: [], left: 0 } });

class RtfReader implements RtfListener {
  readonly metadata: Partial<Metadata> = {};
  readonly #manuscript: Manuscript;
  readonly #outer: Group[] = [];
  readonly #fonts = new Map<number | undefined, { name: string; codePage?: number }>();
  readonly #styles = new Map<string, { role: Role; look: Look }>();
  /** The last text of each of the `HELD` groups, and the properties of the last shape. */
  readonly #said = new Map<string, string>();
  /** Which of its colours are white. */
  readonly #whites: boolean[] = [];
  #brightness = 0;
  #group: Group;
  #usualFont: number | undefined;
  #usualPage = 1252;
  #styleKey = "s0";

  constructor(story: Story, manuscript: Manuscript) {
    this.#manuscript = manuscript;
    this.#group = {
      flow: flowOf(story),
      look: {},
      paragraph: { tables: 0 },
      fontNumber: undefined,
      kind: "shown",
      held: { text: "" },
    };
  }

  get #font(): { name: string; codePage?: number } | undefined {
    return this.#fonts.get(this.#group.fontNumber ?? this.#usualFont);
  }

  get codePage(): number {
    return this.#font?.codePage ?? this.#usualPage;
  }

  get #look(): Look {
    return { ...this.#group.look, font: this.#font?.name };
  }

  open(word: string, isOptional: boolean): void {
    const outer = this.#group;
    const group: Group = { ...outer, look: { ...outer.look }, paragraph: { ...outer.paragraph }, onClose: undefined };
    const { story } = group.flow;
    this.#outer.push(outer);
    this.#group = group;
    if (group.kind === "skipped") return;
    if (SKIPPED.test(word) || word === "result") group.kind = "skipped";
    else if (group.kind === "math") {
      // Its groups are the elements of an equation in DOCX.
      if (!word.startsWith("m")) return;
      group.held.text += `<${word.slice(1)}>`;
      group.onClose = () => (group.held.text += `</${word.slice(1)}>`);
    } else if (word === "fonttbl") group.kind = "fonts";
    else if (word === "colortbl") group.kind = "colours";
    else if (word === "stylesheet") group.kind = "styles";
    else if (OWN_STORY.test(word)) this.#openStory(word, group);
    else if (HELD.test(word)) {
      Object.assign(group, { kind: word === "mmath" ? "math" : "held", held: { text: "" } });
      group.onClose = () => this.#take(word, group.held.text);
    } else if (word === "field" && group.kind === "shown") {
      story.openField();
      group.onClose = () => story.closeField(this.#look);
    } else if (word === "nesttableprops") {
      const { row } = group.flow;
      group.onClose = () => (group.flow.row = row);
    } else if (word === "fldrslt") story.showField();
    // The same again in Unicode, in place of what came before it.
    else if (word === "ud") Object.assign(group, { kind: this.#outer.at(-2)?.kind, held: this.#outer.at(-2)?.held });
    else if (isOptional && !ENTERED.test(word)) group.kind = "skipped";
  }

  close(): void {
    const { onClose } = this.#group;
    if (this.#outer.length === 1) this.#endParagraph();
    onClose?.();
    this.#group = this.#outer.pop() ?? this.#group;
  }

  text(text: string): void {
    const { kind, held, flow, paragraph, look } = this.#group;
    if (kind === "shown") {
      // Its table is only known to be one once a cell ends.
      flow.story.text(text, { ...this.#look, isShaded: look.isShaded || paragraph.isShaded || paragraph.tables > 0 });
    } else if (kind === "colours") {
      for (const _ of text.matchAll(/;/g)) this.#whites.push(this.#brightness === 3 * 255);
      this.#brightness = 0;
    } else if (kind === "fonts" && this.#font) this.#font.name += text.replace(/;.*/, "");
    else if (kind === "styles" && /\w/.test(text)) {
      const { isHidden, isStruck } = look;
      const role = { level: paragraph.level, ...roleOfStyle(text.replace(/[;,].*/, "").trim()) };
      this.#styles.set(this.#styleKey, {
        role,
        look: { ...(isHidden && { isHidden }), ...(isStruck && { isStruck }) },
      });
    } else if (kind === "math") held.text += `<t>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</t>`;
    else if (kind === "held" && held.text.length < 10_000) held.text += inFont(text, this.#font?.name);
  }

  word(name: string, number: number | undefined): void {
    const group = this.#group;
    if (group.kind === "skipped") return;
    const { look } = group;
    const { field } = group.flow.story;
    const key = SWITCHES.get(name);
    if (key) Object.assign(look, { [key]: number !== 0 });
    else if (HEIGHTS.has(name)) look.height = number === 0 ? 0 : HEIGHTS.get(name);
    else if (name === "up" || name === "dn") look.nudge = (number ?? 6) / (name === "up" ? 2 : -2);
    else if (name === "red" || name === "green" || name === "blue") this.#brightness += number ?? 0;
    else if (name === "cf") look.isWhite = this.#whites[number ?? 0];
    else if (/^(?:highlight|cb|chcbpat)$/.test(name)) look.isShaded = Boolean(number && !this.#whites[number]);
    else if (name === "cbpat" || name === "shading") group.paragraph.isShaded = Boolean(number);
    else if (name === "plain") Object.assign(group, { look: {}, fontNumber: undefined });
    else if (name === "f") {
      group.fontNumber = number;
      if (group.kind === "fonts") this.#fonts.set(number, { name: "" });
    } else if (name === "fcharset" && this.#font) this.#font.codePage = CHARSET_PAGES[number ?? 0];
    else if (name === "deff") this.#usualFont = number;
    else if (name === "ansicpg" || name === "mac") this.#usualPage = number ?? 10000;
    else if (name === "revised") this.#manuscript.hasTrackedChanges = true;
    else if (name === "s" || name === "cs") this.#useStyle(name + number);
    else if (name === "outlinelevel") group.paragraph.level = levelOfOutline(number ?? 0);
    else if (field && name === "ffres" && number !== UNCHANGED_CHOICE) field.chosen = number;
    else if (field && name === "ffdefres") field.chosen ??= number;
    else if (group.kind === "shown") this.#layOut(name, number ?? 0);
  }

  #useStyle(key: string): void {
    const { kind, look, paragraph } = this.#group;
    const style = this.#styles.get(key);
    if (kind === "styles") this.#styleKey = key;
    else if (key.startsWith("c")) Object.assign(look, style?.look, { isCode: style?.role.isCode });
    else {
      Object.assign(look, style?.look);
      Object.assign(paragraph, style?.role);
    }
  }

  /** The words for paragraphs and tables. */
  #layOut(name: string, number: number): void {
    const group = this.#group;
    const { flow, paragraph } = group;
    const { story, row } = flow;
    if (name === "par" || name === "sect") this.#endParagraph();
    else if (name === "page" || name === "column") story.text("\n", {});
    else if (name === "pard") group.paragraph = { tables: 0 };
    else if (name === "ftnalt") flow.isEndnote = true;
    else if (name === "chftn") flow.hasOwnMark = false;
    else if (name === "ftnstart") this.#manuscript.firstFootnote ??= Math.max(1, number);
    else if (name === "intbl") paragraph.tables ||= 1;
    else if (name === "itap") paragraph.tables = number;
    else if (name === "ilvl") paragraph.indent = number;
    else if (name === "ls" && number > 0) paragraph.label = "";
    else if (name === "dropcapli") paragraph.isDropCap = number > 0;
    else if (name === "trowd") flow.row = flowOf(story).row;
    else if (name === "trleft") row.left = number;
    else if (name === "trhdr") row.isHeader = true;
    else if (name === "clvmrg" || name === "clmrg") row.continues = name === "clmrg" ? "before" : "above";
    else if (name === "cellx") {
      row.layouts.push({ left: row.left, right: number, continues: row.continues });
      Object.assign(row, { left: number, continues: undefined });
    } else if (name === "cell" || name === "nestcell") {
      this.#endParagraph(name === "cell" ? 1 : Math.max(2, paragraph.tables));
      story.endCell();
    } else if (name === "row" || name === "nestrow") {
      if (name === "row") story.nest(1);
      story.endRow(row.layouts, row.isHeader);
    }
  }

  /** `cellDepth` is given for the last paragraph of a cell. */
  #endParagraph(cellDepth?: number): void {
    const { flow, paragraph, look } = this.#group;
    const { story, label = paragraph.label } = flow;
    flow.label = undefined;
    story.nest(cellDepth ?? paragraph.tables);
    const isGone = this.#manuscript.omits({ isDeleted: look.isDeleted, isHidden: look.isHidden && story.isLineEmpty });
    if (cellDepth || !(isGone || paragraph.isDropCap))
      story.endParagraph({ ...paragraph, label, indent: label === undefined ? undefined : (paragraph.indent ?? 0) });
  }

  #openStory(word: string, group: Group): void {
    const manuscript = this.#manuscript;
    const [{ story }, around] = [group.flow, group.look];
    const own = new Story(manuscript);
    Object.assign(group, {
      kind: "shown",
      flow: { ...flowOf(own), hasOwnMark: true },
      look: {},
      paragraph: { tables: 0 },
    });
    group.onClose = () => {
      if (!own.isLineEmpty) this.#endParagraph();
      const blocks = own.finish();
      if (around.isDeleted) return;
      if (word === "footnote") story.mark(manuscript.footnote(blocks, () => blocks, group.flow));
      else if (word === "annotation")
        story.mark(
          manuscript.comment({
            text: lineOfBlocks(blocks),
            author: this.#said.get("atnauthor"),
            date: dayOf(Number(this.#said.get("atndate"))),
          }),
        );
      else if (/^(?:header|footer)/.test(word)) manuscript.margin(blocks);
      else story.float({ blocks });
    };
  }

  /** Acts on the text of a group that is not shown as it stands. */
  #take(word: string, text: string): void {
    const { flow } = this.#group;
    const { story } = flow;
    const said = this.#said;
    if (word === "title" || word === "author") this.metadata[word] = headerText(text);
    else if (word === "listtext" || word === "pntext")
      flow.label =
        /[\p{L}\p{N}]/u.test(text) && text.trim() !== "o"
          ? text.trim()
          : labelOfBullet(text.trim().replace(/[\uf0fb-\uf0fe]/, (sign) => inFont(sign, "Wingdings")));
    else if (word === "formfield" && story.field) story.field.chosen ??= 0;
    else if (word === "ffl" && story.field) story.field.choices = [...(story.field.choices ?? []), text];
    else if (word === "mmath") story.formula(texOfEquation(parseXml(text)), this.#look);
    else if (word === "object") story.object(this.#look);
    else if (word === "pict") {
      story.picture(said.get("wzDescription"), this.#look);
      said.delete("wzDescription");
    } else if (word === "sv" && said.get("sn") === "gtextUNICODE") story.text(` ${text} `, this.#look);
    else said.set(word === "sv" ? (said.get("sn") ?? "") : word, text.trim());
  }
}

/** Word packs a date into four bytes. */
function dayOf(packed: number): string {
  const [year, month, day] = [1900 + ((packed >> 20) & 511), (packed >> 16) & 15, (packed >> 11) & 31];
  return [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");
}
