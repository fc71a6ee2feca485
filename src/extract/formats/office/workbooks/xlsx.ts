import { paragraph } from "../../../../document/model.js";
import type { Inline } from "../../../../document/spans.js";
import { type Element, textOf } from "../../../markup/element.js";
import {
  attributeNamed,
  childrenNamed,
  detached,
  eachElement,
  elementsNamed,
  isOn,
  localName,
} from "../../../markup/xml-tree.js";
import type { Zip } from "../../archives/zip.js";
import { malformed } from "../../failures.js";
import {
  authorsById,
  childAt,
  lineNamed,
  numberNamed,
  Relations,
  switchAt,
  valueAt,
  xmlOf,
} from "../containers/parts.js";
import { blocksOfGraphic, blocksOfTextBody } from "../drawings/drawingml.js";
import type { Look, Manuscript } from "../text/manuscript.js";
import { CellStyles, lookOfFont, type RichText } from "./cells.js";
import { cellPlaceOf, Sheet } from "./grid.js";

/** What all of a workbook's sheets share. */
interface Book {
  zip: Zip;
  manuscript: Manuscript;
  strings: RichText[];
  styles: CellStyles;
  /** For each format that a rule can give, whether it strikes through. */
  ruleStrikes: boolean[];
  authors: Map<string | undefined, string | undefined>;
  /** It asks to be calculated when it is opened. */
  isUncalculated: boolean;
}

const DAYS_TO_1970 = 25_569;
const DAY_MS = 86_400_000;

export function* xlsxSheets(zip: Zip, main: string, manuscript: Manuscript): Generator<Sheet> {
  const workbook = xmlOf(zip, main);
  const relations = new Relations(zip, main);
  const styleSheet = xmlOf(zip, relations.ofType("styles")[0]);
  const book: Book = {
    zip,
    manuscript,
    strings: Array.from(eachElement(zip.bytes(relations.ofType("sharedStrings")[0] ?? ""), "si"), stringOf),
    styles: stylesOf(styleSheet, manuscript),
    ruleStrikes: elementsNamed(styleSheet, "dxf").map((format) => switchAt(childAt(format, "font"), "strike") ?? false),
    authors: authorsById(xmlOf(zip, relations.ofType("person")[0])),
    isUncalculated: isOn(elementsNamed(workbook, "calcpr")[0], "fullcalconload"),
  };
  book.styles.countsFrom1904 = isOn(elementsNamed(workbook, "workbookpr")[0], "date1904");
  const entries = elementsNamed(workbook, "sheet");
  if (entries.length === 0) throw malformed();
  for (const entry of entries) {
    const sheet = new Sheet(attributeNamed(entry, "name") ?? "", /hidden/i.test(attributeNamed(entry, "state") ?? ""));
    const part = relations.targetOf(entry);
    // A sheet of macros has no part.
    if (part && !zip.has(part)) throw malformed();
    const own = new Relations(zip, part);
    readCells(zip.bytes(part), sheet, own, book);
    readComments(sheet, own, book);
    readSheetDrawings(sheet, own, zip, manuscript);
    yield sheet;
  }
}

/** Less any phonetic guide. */
function stringOf(item: Element | undefined): RichText {
  const textIn = (parent: Element | undefined): string =>
    detached(
      childrenNamed(parent, "t")
        .map(textOf)
        .join("")
        .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16))),
    );
  const runs = childrenNamed(item, "r").map((run) => ({
    text: textIn(run),
    look: childAt(run, "rpr") && lookOf(childAt(run, "rpr")),
  }));
  return runs.length > 0 ? [{ text: textIn(item), look: undefined }, ...runs] : textIn(item);
}

function lookOf(font: Element | undefined): Look {
  return lookOfFont(
    detached(valueAt(font, "name") ?? valueAt(font, "rfont") ?? ""),
    switchAt(font, "strike"),
    valueAt(font, "vertalign"),
  );
}

function stylesOf(styleSheet: Element, manuscript: Manuscript): CellStyles {
  const styles = new CellStyles(manuscript);
  const listed = (list: string, name: string): Element[] => elementsNamed(elementsNamed(styleSheet, list)[0], name);
  for (const format of listed("numfmts", "numfmt"))
    styles.patterns.set(numberNamed(format, "numfmtid"), attributeNamed(format, "formatcode") ?? "");
  for (const font of listed("fonts", "font")) styles.fonts.push(lookOf(font));
  for (const style of listed("cellxfs", "xf"))
    styles.styles.push({ font: numberNamed(style, "fontid"), pattern: numberNamed(style, "numfmtid") });
  return styles;
}

function readCells(xml: Buffer, sheet: Sheet, relations: Relations, book: Book): void {
  if (xml.length > 0 && !/(?:sheet|\/)>\s*$/i.test(xml.subarray(-200).toString().replaceAll("\0", "")))
    throw malformed();
  let row = -1;
  // Libraries that cannot calculate save 0 for every formula. One other figure shows that the results are real.
  let standIns: [row: number, column: number, formula: string][] | undefined = book.isUncalculated ? [] : undefined;
  for (const element of eachElement(xml, "row", "col", "mergecell", "hyperlink", "cfrule", "oddheader", "oddfooter")) {
    const name = localName(element);
    const [first = "", last = first] = element.attribute("ref")?.split(":") ?? [];
    if (name === "mergecell") sheet.merges.push([cellPlaceOf(first), cellPlaceOf(last)]);
    else if (name === "hyperlink") sheet.link(cellPlaceOf(first), relations.targetOf(element));
    else if (name === "cfrule") sheet.hasStrikingRules ||= book.ruleStrikes[numberNamed(element, "dxfid")] ?? false;
    else if (name.startsWith("odd")) sheet.addMargin(detached(textOf(element)));
    else if (name === "col") {
      if (isOn(element, "hidden"))
        sheet.hideColumns(Number(element.attribute("min")) - 1, Number(element.attribute("max")) - 1);
    } else {
      row = (Number(element.attribute("r")) || row + 2) - 1;
      if (isOn(element, "hidden")) sheet.hiddenRows.add(row);
      let column = -1;
      for (const cell of childrenNamed(element, "c")) {
        const reference = cell.attribute("r");
        column = reference ? cellPlaceOf(reference).column : column + 1;
        sheet.set(row, column, shownValue(cell, sheet, book));
        const formula = childAt(cell, "f");
        if (!formula) continue;
        const result = textOf(childAt(cell, "v") ?? "");
        if (result) sheet.linkByFormula({ row, column }, textOf(formula));
        if (result === "0") standIns?.push([row, column, detached(asFormula(formula))]);
        else if (Number(result)) standIns = undefined;
      }
    }
  }
  for (const standIn of standIns ?? []) sheet.set(...standIn);
  sheet.formulasWithoutValue += standIns?.length ?? 0;
}

/** A formula that is shared has its text in its first cell only. */
const asFormula = (formula: Element): string => `=${textOf(formula) || "…"}`;

function shownValue(cell: Element, sheet: Sheet, { strings, styles, manuscript }: Book): Inline {
  const style = Number(cell.attribute("s") ?? 0);
  const type = cell.attribute("t");
  if (type === "inlineStr") return styles.text(stringOf(childAt(cell, "is")), style);
  const value = textOf(childrenNamed(cell, "v")[0] ?? "");
  // The error is only for programs that cannot show the picture or the linked record that the cell holds.
  if (value === "#VALUE!" && cell.attribute("vm")) return manuscript.object();
  if (value === "") {
    // A formula's result may also be the empty string.
    const [formula] = type === "str" ? [] : childrenNamed(cell, "f");
    if (formula) sheet.formulasWithoutValue += 1;
    return formula ? asFormula(formula) : "";
  }
  if (type === "s") return styles.text(strings[Number(value)] ?? "", style);
  if (type === "b") return styles.text(/^(?:1|true)$/.test(value) ? "TRUE" : "FALSE", style);
  const number = type === "d" ? Date.parse(value.replace(/(T[\d:.]+)$/, "$1Z")) / DAY_MS + DAYS_TO_1970 : Number(value);
  const isText = type === "str" || type === "e" || Number.isNaN(number) || (type === "d" && !styles.patternOf(style));
  return isText
    ? styles.text(detached(value), style)
    : styles.number(number, style, styles.countsFrom1904 && type !== "d");
}

function readComments(sheet: Sheet, relations: Relations, { zip, authors, styles }: Book): void {
  const threaded = new Set<string>();
  for (const comment of elementsNamed(xmlOf(zip, relations.ofType("threadedComment")[0]), "threadedcomment")) {
    const cell = attributeNamed(comment, "ref") ?? "";
    const author = authors.get(attributeNamed(comment, "personid"));
    threaded.add(cell);
    sheet.comments.push({
      ...cellPlaceOf(cell),
      text: lineNamed(comment, "text"),
      author,
      date: attributeNamed(comment, "dt"),
    });
  }
  const notes = xmlOf(zip, relations.ofType("comments")[0]);
  const names = elementsNamed(notes, "author").map(textOf);
  for (const note of elementsNamed(notes, "comment")) {
    const cell = attributeNamed(note, "ref") ?? "";
    const text = styles.text(stringOf(childAt(note, "text")), -1);
    // Each thread has a copy here for older programs.
    if (!threaded.has(cell))
      sheet.comments.push({
        ...cellPlaceOf(cell),
        text,
        author: names[Number(attributeNamed(note, "authorid"))]?.trim(),
      });
  }
}

/** Its charts, text boxes and pictures. */
export function readSheetDrawings(sheet: Sheet, relations: Relations, zip: Zip, manuscript: Manuscript): void {
  if (sheet.isHidden && !manuscript.showsHidden) return;
  for (const name of relations.ofType("drawing")) {
    const part = { zip, manuscript, relations: new Relations(zip, name) };
    for (const drawn of elementsNamed(xmlOf(zip, name), "pic", "txbody", "graphicdata", "fallback")) {
      const kind = localName(drawn);
      if (kind === "pic") {
        const words = manuscript.picture(elementsNamed(drawn, "cnvpr")[0]?.attribute("descr"));
        if (words) sheet.drawings.push([paragraph(words)]);
      } else if (kind === "txbody") sheet.drawings.push(blocksOfTextBody(drawn, part));
      // A chart beside cells nearly always draws those cells.
      else if (kind === "graphicdata")
        sheet.drawings.push(blocksOfGraphic(drawn, part, {}, sheet.rows.size === 0) ?? []);
    }
  }
}
