import { textBudget } from "../../../../document/size.js";
import { type Inline, type Span, span, wordsOf } from "../../../../document/spans.js";
import { simplest } from "../../../../document/tables/cells.js";
import { childElements, type Element, textOf } from "../../../markup/element.js";
import {
  attributeNamed,
  childrenNamed,
  detached,
  eachElement,
  elementsNamed,
  localName,
  parseXml,
} from "../../../markup/xml-tree.js";
import type { Zip } from "../../archives/zip.js";
import { malformed } from "../../failures.js";
import { xmlOf } from "../containers/parts.js";
import { OdfReader, repeatsOf } from "../documents/odf.js";
import { OdfStyles } from "../documents/odf-styles.js";
import { blocksOfOdfChart } from "../drawings/chart.js";
import type { Look, Manuscript } from "../text/manuscript.js";
import { tidied } from "../text/story.js";
import { exactFigure } from "./exact-values.js";
import { MOST_COLUMNS, MOST_ROWS, Sheet } from "./grid.js";
import { withSign } from "./number-format.js";

interface Book {
  reader: OdfReader;
  manuscript: Manuscript;
  spend(chars: number): void;
}

const SHEET_END = "</table:table>";

/** What tells a negative number, other than its colour. */
const SIGNED = /[-−–(<▲△▼▽↓]|\b[CD]R\b/i;

const isHidden = (element: Element): boolean =>
  /^(?:collapse|filter)$/.test(element.attribute("table:visibility") ?? "");

/** Each cell holds its value as it is shown, so no number is formatted here. */
export function* odsSheets(zip: Zip, manuscript: Manuscript): Generator<Sheet> {
  const xml = zip.bytes("content.xml");
  const body = xml.indexOf("<office:spreadsheet");
  if (body < 0 || xml.lastIndexOf("</office:body>") < body) throw malformed();
  const [shared, own] = [xmlOf(zip, "styles.xml"), parseXml(xml.toString("utf8", 0, body))];
  const styles = new OdfStyles(shared, own);
  const book = { reader: new OdfReader(zip, manuscript, styles), manuscript, spend: textBudget() };
  for (let start = xml.indexOf("<table:table ", body), end = 0; start >= 0; start = xml.indexOf("<table:table ", end)) {
    end = xml.indexOf(SHEET_END, start) + SHEET_END.length;
    if (end < start) return;
    const [table] = childElements(parseXml(xml.toString("utf8", start, Math.min(end, start + 2000))));
    const sheet = new Sheet(
      attributeNamed(table, "name") ?? "",
      styles.style("table", attributeNamed(table, "style-name")).look.isHidden ?? false,
    );
    const page = named(own, "style", attributeNamed(table, "style-name"));
    const master = named(shared, "master-page", attributeNamed(page, "master-page-name"));
    for (const margin of elementsNamed(master, "header", "footer"))
      if (attributeNamed(margin, "display") !== "false") sheet.margins.push(...elementsNamed(margin, "p").map(typedIn));
    /** A cell with no style has its column's. */
    const columnStyles = new Array<string | undefined>(MOST_COLUMNS);
    const shapes: Element[] = [];
    let [row, column] = [0, 0];
    for (const element of eachElement(xml.subarray(start, end), "table-row", "table-column", "shapes", "condition")) {
      shapes.push(...elementsNamed(element, "frame", "custom-shape"));
      if (localName(element) === "table-row") row += readRow(element, row, sheet, columnStyles, book);
      else if (localName(element) === "condition")
        sheet.hasStrikingRules ||=
          styles.style(
            "table-cell",
            attributeNamed(element, "apply-style-name")?.replace(
              /[ _]/g,
              (sign) => `_${sign.charCodeAt(0).toString(16)}_`,
            ),
          ).look.isStruck ?? false;
      else if (localName(element) === "table-column") {
        const first = column;
        column += repeatsOf(element, "columns-repeated");
        columnStyles.fill(element.attribute("table:default-cell-style-name"), first, column);
        if (isHidden(element)) sheet.hideColumns(first, column - 1);
      }
    }
    for (const shape of sheet.isHidden && !manuscript.showsHidden ? [] : shapes) {
      // A chart beside cells nearly always draws those cells.
      const chart = blocksOfOdfChart(zip, childrenNamed(shape, "object")[0], sheet.rows.size === 0);
      sheet.drawings.push(chart.length > 0 ? chart : book.reader.blocksOfShape(shape, {}));
    }
    yield sheet;
  }
}

const named = (part: Element, kind: string, name: string | undefined): Element | undefined =>
  elementsNamed(part, kind).find((element) => attributeNamed(element, "name") === name);

/** Less the fields, such as a sheet's name, which are saved with a dummy value. */
function typedIn(node: Element | string): string {
  if (typeof node === "string") return node;
  return /^(?:p|span|a)$/.test(localName(node)) ? node.children.map(typedIn).join("") : " ";
}

/** Gives how many rows the element stands for. */
function readRow(
  element: Element,
  first: number,
  sheet: Sheet,
  columnStyles: (string | undefined)[],
  book: Book,
): number {
  const { reader, spend } = book;
  const rows = repeatsOf(element, "rows-repeated");
  let column = 0;
  for (const cell of childElements(element)) {
    const place = { row: first, column };
    column += repeatsOf(cell, "columns-repeated");
    for (const annotation of childrenNamed(cell, "annotation"))
      sheet.comments.push({ ...place, ...reader.commentOf(annotation) });
    const { look } = reader.styles.style(
      "table-cell",
      cell.attribute("table:style-name") ?? columnStyles[place.column],
    );
    const text = localName(cell) === "table-cell" ? shownValue(cell, look, book) : "";
    if (text === "") continue;
    for (let row = first; row < Math.min(first + rows, MOST_ROWS); row++) {
      if (isHidden(element)) sheet.hiddenRows.add(row);
      for (let at = place.column; at < Math.min(column, MOST_COLUMNS); at++) {
        spend(wordsOf(text).length + 3);
        sheet.set(row, at, text);
      }
    }
    sheet.link(place, attributeNamed(elementsNamed(cell, "a")[0], "href") ?? "");
    sheet.linkByFormula(place, cell.attribute("table:formula") ?? "");
    const last = {
      row: first + repeatsOf(cell, "rows-spanned") - 1,
      column: place.column + repeatsOf(cell, "columns-spanned") - 1,
    };
    if (last.row > first || last.column > place.column) sheet.merges.push([place, last]);
  }
  return rows;
}

function shownValue(cell: Element, look: Look, { reader, manuscript }: Book): Inline {
  const spansIn = (node: Element | string, around: Look): Span[] => {
    if (typeof node === "string")
      return [manuscript.spanOf(detached(node), { ...around, isBold: false, isItalic: false })];
    if (/^(?:s|tab|line-break)$/.test(localName(node))) return [span(" ")];
    const own = { ...around, ...reader.styles.style("text", node.attribute("text:style-name")).look };
    return node.children.flatMap((child) => spansIn(child, own));
  };
  const lines = childrenNamed(cell, "p");
  const stored = (name: string): string | undefined => cell.attribute(`office:${name}`);
  // Libraries that write workbooks may give the value alone.
  const value =
    lines.length === 0
      ? ["value", "date-value", "boolean-value", "string-value"].map(stored).find(Boolean)
      : manuscript.givesValues && !/^0\d+$/.test(textOf(lines[0]))
        ? (stored("date-value") ?? (stored("value") && exactFigure(Number(stored("value")))))
        : undefined;
  manuscript.hasPercentages ||= manuscript.givesValues && stored("value-type") === "percentage";
  const spans = tidied(value ? spansIn(value, look) : lines.flatMap((line) => [span("\n"), ...spansIn(line, look)]));
  if (spans.length > 0 && Number(stored("value")) < 0 && !SIGNED.test(wordsOf(spans)))
    spans[0].text = withSign(spans[0].text);
  return simplest(spans);
}
