import { noteOf } from "../../../../core/notes.js";
import { type Block, paragraph } from "../../../../document/model.js";
import { type Element, textOf } from "../../../markup/element.js";
import { attributeNamed, childrenNamed, elementsNamed, localName } from "../../../markup/xml-tree.js";
import type { Document } from "../../../reading.js";
import type { Zip } from "../../archives/zip.js";
import { malformed } from "../../failures.js";
import type { ReadRequest } from "../../format.js";
import {
  alternativeIn,
  childAt,
  metadataOf,
  numberNamed,
  Relations,
  switchAt,
  valueAt,
  xmlOf,
  xmlStretchesOf,
} from "../containers/parts.js";
import { blocksOfGraphic, type OpenPart } from "../drawings/drawingml.js";
import { type Bounds, boundsAt } from "../drawings/order.js";
import { texOfEquation } from "../text/equations.js";
import { checkBox, type WordField, withReading } from "../text/fields.js";
import type { Look, Manuscript } from "../text/manuscript.js";
import { Story } from "../text/story.js";
import { type CellLayout, COLUMN_WIDTH, lineOfBlocks } from "../text/tables.js";
import { readChunks } from "./docx-chunks.js";
import { DocxStyles } from "./docx-styles.js";

/** Where an element stands, and what it takes from those around it. */
interface Context extends OpenPart {
  story: Story;
  /** How many tables it is in. */
  tables: number;
  format: Look;
  /** What holds whatever its own format says: its link, and whether it is deleted or in a hidden shape. */
  forced: Look;
  bounds?: Bounds;
}

const SIGNS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", nobreakhyphen: "-" }));
/** Settings, and the places and sizes of drawings, which some elements give as their text. */
const NOT_TEXT = /(?:pr|prex|grid)$|^(?:position[hv]|sizerel[hv]|flddata|bindata|background|del(?:instr)?text)$/;
const FIRST_FOOTNOTE = /:footnotePr>(?:<[^<>]*\/>){0,2}<\w+:numStart \w+:val="(\d{1,5})"/;
const BACKDROP = /behindDoc="(?:1|true)"|z-index:\s*-|<\w+:background\s(?![^<>]*"FFFFFF"\/)/;

export async function readDocx(
  zip: Zip,
  main: string,
  manuscript: Manuscript,
  request: ReadRequest,
): Promise<Document> {
  const relations = new Relations(zip, main);
  const chunks = await readChunks(zip, relations.ofType("aFChunk"), manuscript, request);
  return manuscript.document(
    new DocxReader(zip.text(main), { zip, relations, manuscript }, chunks).body(),
    metadataOf(zip),
  );
}

/** An element that it has no rule for gives the text inside it. */
class DocxReader {
  readonly #main: OpenPart;
  readonly #xml: string;
  readonly #chunks: Map<string, Block[]>;
  readonly #styles: DocxStyles;
  /** Footnotes, endnotes and comments, by their kind and id. */
  readonly #referred = new Map<string, { element: Element; relations: Relations }>();
  readonly #margins = new Set<string>();
  readonly #hasEvenMargins: boolean;
  /** For the open table at each depth, since a long one is read in stretches. */
  readonly #tables: { edges: number[]; format: Look }[] = [];

  constructor(xml: string, main: OpenPart, chunks: Map<string, Block[]>) {
    const { zip, relations } = main;
    const partOf = (type: string): Element => xmlOf(zip, relations.ofType(type)[0]);
    this.#main = main;
    this.#xml = xml;
    this.#chunks = chunks;
    this.#styles = new DocxStyles(partOf("styles"), partOf("numbering"));
    this.#hasEvenMargins = switchAt(childAt(partOf("settings"), "settings"), "evenandoddheaders") ?? false;
    for (const kind of ["footnote", "endnote", "comment"]) {
      const own = new Relations(zip, relations.ofType(`${kind}s`)[0] ?? "none");
      for (const element of elementsNamed(partOf(`${kind}s`), kind))
        this.#referred.set(`${kind}reference ${attributeNamed(element, "id")}`, { element, relations: own });
    }
  }

  body(): Block[] {
    const { zip, relations, manuscript } = this.#main;
    if (!/<(?:\w+:)?document[\s>]/.test(this.#xml)) throw malformed();
    if (!/(?:document|\/)>\W*$/.test(this.#xml.slice(-200).replace(/<!--.*-->/s, "")))
      manuscript.notes.push(noteOf("cut", "The file's text stops before its end, so it is damaged."));
    manuscript.firstFootnote = Number(FIRST_FOOTNOTE.exec(this.#xml)?.[1] ?? 1);
    const painted = [this.#xml, ...relations.ofType("header", "footer").map((part) => zip.text(part))];
    const context = { ...this.#main, story: new Story(manuscript, true), tables: 0, format: {}, forced: {} };
    context.story.isOnPaper = !painted.some((xml) => BACKDROP.test(xml));
    for (const stretch of xmlStretchesOf(this.#xml, ["p", "tr"])) this.#children(stretch, context);
    const blocks = context.story.finish();
    for (const part of this.#margins) manuscript.margin(this.#story(xmlOf(zip, part), new Relations(zip, part)));
    return blocks;
  }

  #story(parent: Element, relations: Relations, forced: Look = {}): Block[] {
    const story = new Story(this.#main.manuscript);
    this.#children(parent, { ...this.#main, relations, story, tables: 0, format: {}, forced });
    return story.finish();
  }

  #children(parent: Element, context: Context): void {
    for (const child of parent.children) {
      if (typeof child !== "string") this.#element(child, context);
      else if (child.trim()) context.story.text(child, lookIn(context));
    }
  }

  #element(element: Element, context: Context): void {
    const { story, manuscript, forced } = context;
    const name = localName(element);
    const sign = SIGNS.get(name);
    if (sign) story.text(sign, { ...lookIn(context), font: undefined });
    else if (name === "t") story.text(textOf(element).replaceAll("\n", " "), lookIn(context));
    else if (name === "r")
      this.#children(element, { ...context, format: this.#styles.ofRun(childAt(element, "rpr"), context.format) });
    else if (name === "p") this.#paragraph(element, context);
    else if (name === "tbl") this.#table(element, context);
    else if (name === "tr") this.#row(element, context);
    else if (name === "sectpr") this.#section(element);
    else if (name === "alternatecontent") this.#children(alternativeIn(element), context);
    else if (/^(?:ins|del|moveto|movefrom)$/.test(name)) {
      manuscript.hasTrackedChanges = true;
      this.#children(
        element,
        name === "ins" || name === "moveto" ? context : { ...context, forced: { ...forced, isDeleted: true } },
      );
    } else if (!NOT_TEXT.test(name) && !this.#inline(name, element, context) && !this.#drawn(name, element, context))
      this.#children(element, context);
  }

  #paragraph(element: Element, context: Context): void {
    const { story, manuscript, tables } = context;
    const properties = childAt(element, "ppr");
    const { run, paragraph: own } = this.#styles.ofParagraph(properties);
    const format = { ...context.format, ...run, isCode: false, ...(own.isShaded && { isShaded: true }) };
    story.nest(tables);
    this.#children(element, { ...context, format });
    this.#section(childAt(properties, "sectpr"));
    const mark = childAt(properties, "rpr");
    const isDeleted = context.forced.isDeleted || Boolean(childAt(mark, "del") ?? childAt(mark, "movefrom"));
    const isHidden = this.#styles.ofRun(mark, format).isHidden && story.isLineEmpty;
    // With no mark of its own it is the start of the next paragraph, as a dropped capital is.
    if (!own.isDropCap && !manuscript.omits({ isDeleted, isHidden })) story.endParagraph(this.#styles.roleOf(own));
  }

  #table(table: Element, context: Context): void {
    const edges = [0];
    for (const column of childrenNamed(childAt(table, "tblgrid"), "gridcol"))
      edges.push(edges[edges.length - 1] + Math.max(numberNamed(column, "w") || COLUMN_WIDTH, 1));
    const { isHidden, isStruck } = this.#styles.style(valueAt(table, "tblpr", "tblstyle")).run;
    this.#tables[context.tables] = { edges, format: { isHidden, isStruck } };
    context.story.nest(context.tables);
    this.#children(table, context);
  }

  #row(row: Element, context: Context): void {
    const { story, manuscript } = context;
    const properties = childAt(row, "trpr");
    if (childAt(properties, "ins")) manuscript.hasTrackedChanges = true;
    if (manuscript.omits({ isDeleted: Boolean(childAt(properties, "del")) })) return;
    const table = this.#tables[context.tables] ?? { edges: [0], format: {} };
    const { edges, format } = table;
    const edgeAt = (column: number): number =>
      edges[column] ?? edges[edges.length - 1] + (column + 1 - edges.length) * COLUMN_WIDTH;
    const tables = context.tables + 1;
    let column = Number(valueAt(properties, "gridbefore")) || 0;
    const layouts = elementsNamed(row, "tc").map((cell): CellLayout => {
      const own = childAt(cell, "tcpr");
      this.#children(cell, { ...context, tables, format });
      story.nest(tables);
      story.endParagraph();
      story.endCell();
      const left = edgeAt(column);
      column += Number(valueAt(own, "gridspan")) || 1;
      const goesOn = (merge: string): boolean => Boolean(childAt(own, merge)) && valueAt(own, merge) !== "restart";
      return {
        left,
        right: edgeAt(column),
        continues: goesOn("vmerge") ? "above" : goesOn("hmerge") ? "before" : undefined,
      };
    });
    story.nest(tables);
    story.endRow(layouts, switchAt(properties, "tblheader"));
    // A table in one of its text boxes has taken its place.
    this.#tables[context.tables] = table;
  }

  /** A file keeps the headers of first and even pages when they are turned off. */
  #section(section: Element | undefined): void {
    for (const reference of elementsNamed(section, "headerreference", "footerreference")) {
      const type = attributeNamed(reference, "type");
      if (type === "first" ? switchAt(section, "titlepg") : type !== "even" || this.#hasEvenMargins)
        this.#margins.add(this.#main.relations.targetOf(reference));
    }
  }

  /** Whether it was one of the things that stand in a line. */
  #inline(name: string, element: Element, context: Context): boolean {
    const { story, relations } = context;
    const look = lookIn(context);
    const attribute = (wanted: string): string | undefined => attributeNamed(element, wanted);
    if (name === "sym") {
      const code = Number.parseInt(attribute("char") ?? "", 16) || 0xfffd;
      story.text(String.fromCharCode(code), {
        ...look,
        font: attribute("font"),
        privateFont: undefined,
      });
    } else if (name === "hyperlink") {
      const href = relations.addressOf(element)?.concat(attribute("anchor") ? `#${attribute("anchor")}` : "");
      this.#children(element, { ...context, forced: { ...context.forced, href } });
    } else if (name === "instrtext") {
      if (story.field && !look.isDeleted) story.field.instruction += textOf(element);
    } else if (name === "fldchar") {
      const type = attribute("fldchartype");
      if (type === "begin") story.openField();
      else if (type === "separate") story.showField();
      else story.closeField(look);
      if (type === "begin" && story.field) Object.assign(story.field, formOf(childAt(element, "ffdata")));
    } else if (name === "fldsimple") {
      story.openField(attribute("instr"));
      story.showField();
      this.#children(element, context);
      story.closeField(look);
    } else if (name === "sdt" && childAt(element, "sdtpr", "checkbox") && elementsNamed(element, "p").length === 0) {
      // What it shows may be any character, in any font.
      story.text(checkBox(switchAt(childAt(element, "sdtpr", "checkbox"), "checked") ?? false), {
        ...look,
        font: undefined,
      });
    } else if (name === "ruby") {
      this.#children(childAt(element, "rubybase") ?? element, context);
      story.text(withReading("", elementsNamed(childAt(element, "rt"), "t").map(textOf).join("")), look);
    } else if (name === "omath") story.formula(texOfEquation(element), look);
    else if (/^(?:footnote|endnote|comment)reference$/.test(name))
      this.#reference(
        `${name} ${attribute("id")}`,
        /^(?:1|true|on)$/.test(attribute("custommarkfollows") ?? ""),
        context,
      );
    else return false;
    return true;
  }

  #reference(key: string, hasOwnMark: boolean, context: Context): void {
    const { story, manuscript } = context;
    const { element, relations } = this.#referred.get(key) ?? {};
    const { isDeleted, isHidden } = lookIn(context);
    const isComment = key.startsWith("comment");
    // A comment's own mark is often hidden text.
    if (!element || !relations || manuscript.omits({ isDeleted, isHidden: isHidden && !isComment }, textOf(element)))
      return;
    const kind = { hasOwnMark, isEndnote: key.startsWith("endnote") };
    if (!isComment) story.mark(manuscript.footnote(key, () => this.#story(element, relations), kind));
    else {
      this.#referred.delete(key);
      const text = lineOfBlocks(this.#story(element, relations));
      story.mark(
        manuscript.comment({ text, author: attributeNamed(element, "author"), date: attributeNamed(element, "date") }),
      );
    }
  }

  /** Whether it was a drawing, or something else that was put into the text. */
  #drawn(name: string, element: Element, context: Context): boolean {
    const { story, relations, bounds } = context;
    const look = lookIn(context);
    const { isHidden, isDeleted } = look;
    if (name === "anchor" || name === "inline") {
      const about = childAt(element, "docpr");
      const forced = { ...context.forced, ...(/1|true/.test(about?.attribute("hidden") ?? "") && { isHidden: true }) };
      const inner = { ...context, forced, bounds: boundsOfAnchor(element) };
      const data = childAt(element, "graphic", "graphicdata");
      if (childAt(data, "pic")) story.picture(about?.attribute("descr"), lookIn(inner));
      else this.#children(element, inner);
    } else if (name === "chart" || name === "relids") {
      story.float({ blocks: blocksOfGraphic(element.parent, context, look) ?? [], bounds });
    } else if (name === "txbxcontent")
      story.float({ blocks: this.#story(element, relations, { ...(isHidden && { isHidden }), isDeleted }), bounds });
    else if (name === "pic") story.picture(elementsNamed(element, "cnvpr")[0]?.attribute("descr"), look);
    else if (name === "imagedata") story.picture(element.parent?.attribute("alt"), look);
    else if (name === "textpath") story.text(` ${element.attribute("string") ?? ""} `, look);
    else if (name === "object") story.object(look);
    else if (name === "altchunk") {
      story.nest(context.tables);
      story.append(this.#chunks.get(relations.targetOf(element)) ?? [paragraph(context.manuscript.object())]);
    } else return false;
    return true;
  }
}

const lookIn = ({ format, forced }: Context): Look => ({ ...format, ...forced });

function formOf(data: Element | undefined): Partial<WordField> {
  const [box, list] = [childAt(data, "checkbox"), childAt(data, "ddlist")];
  if (box) return { chosen: Number(switchAt(box, "checked") ?? switchAt(box, "default") ?? false) };
  const choices = childrenNamed(list, "listentry").map((entry) => attributeNamed(entry, "val") ?? "");
  return { choices, chosen: Number(valueAt(list, "result") ?? valueAt(list, "default") ?? 0) };
}

function boundsOfAnchor(anchor: Element): Bounds | undefined {
  const [x, y] = ["positionh", "positionv"].map((axis) => Number(textOf(childAt(anchor, axis, "posoffset") ?? "none")));
  return boundsAt(x, y, numberNamed(childAt(anchor, "extent"), "cx"), numberNamed(childAt(anchor, "extent"), "cy"));
}
