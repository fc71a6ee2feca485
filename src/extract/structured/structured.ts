import { WebError } from "../../core/errors.js";
import { mapStrings } from "../../core/redact.js";
import { count } from "../../core/text.js";
import { type Cell, SUPERSCRIPT, type Table } from "../blocks/block.js";
import { segment } from "../blocks/segment.js";
import { columnHeaders } from "../blocks/table.js";
import { decodeText } from "../decode.js";
import { type HtmlDocument, parseHtml } from "../html/parse.js";
import { applyStreamedContent } from "../html/streaming.js";
import { cleanText, stripInvisible } from "../invisible.js";
import { jsonLdSources, thingsIn } from "../metadata/json-ld.js";
import { readMetaTags } from "../metadata/meta-tags.js";
import { baseUrlOf } from "../page.js";
import { htmlToPlainText } from "../plain-text.js";
import { type ReadRequest, readContent } from "../read.js";
import { levelNumbers } from "../render/inline.js";
import { wallInPage } from "../walls.js";
import { embeddedData } from "./embedded.js";
import { type Field, pickItems } from "./fields.js";
import { readTextData } from "./from-text.js";
import { looseParser } from "./loose-json.js";
import { readMicrodata } from "./microdata.js";
import { type DataTable, keyedRows } from "./records.js";

export interface StructuredRequest extends Pick<ReadRequest, "source" | "format" | "contentType" | "url"> {
  each?: string;
  fields: Field[];
}

export interface StructuredResult {
  data: Record<string, unknown>;
  notes: string[];
  wall?: string;
}

export async function extractStructured(request: StructuredRequest): Promise<StructuredResult> {
  const { source, format, contentType, url, each, fields } = request;
  const decode = (): string =>
    typeof source === "string" ? source : decodeText(source, contentType, format === "html");
  if (format !== "html" && !(format === "xml" && fields.length > 0)) {
    if (fields.length > 0)
      throw new WebError("invalid_input", `each and fields need HTML or XML, and this is ${format}. Leave them out.`);
    const text = format === "pdf" ? (await readContent(request)).reading.text : cleanText(decode());
    const data = { jsonLd: [], microdata: [], ...readTextData(text, contentType) };
    return { data: mapStrings(data, stripInvisible), notes: [] };
  }

  const html = decode();
  const document = parseHtml(html, { xml: format === "xml" });
  applyStreamedContent(document);
  const base = baseUrlOf(document, url);
  const notes: string[] = [];
  const data = fields.length > 0 ? { items: pickItems(document, each, fields, base) } : pageData(document, base, notes);
  const { reading, visibleChars } = htmlToPlainText(html);
  return { data: mapStrings(data, stripInvisible), notes, wall: wallInPage({ ...reading, visibleChars, html }) };
}

function pageData(document: HtmlDocument, base: string | undefined, notes: string[]): Record<string, unknown> {
  const parseLooseJson = looseParser();
  const scripts = jsonLdSources(document)
    .filter((script) => script.trim() !== "")
    .map(parseLooseJson);
  const broken = scripts.filter((value) => value === undefined).length;
  if (broken > 0) notes.push(`Skipped ${count(broken, "JSON-LD script")} that could not be repaired.`);
  const [title] = document.indexed("title");
  return {
    jsonLd: thingsIn(scripts),
    microdata: readMicrodata(document.root, base),
    meta: { ...(title && { title: title.children.join("").trim() }), ...Object.fromEntries(readMetaTags(document)) },
    tables: segment(document, { allTables: true }).blocks.flatMap(({ table }) => (table ? toDataTable(table) : [])),
    embedded: embeddedData(document, parseLooseJson),
  };
}

function toDataTable(table: Table): DataTable {
  const textOf = (cell: Cell | undefined): string =>
    levelNumbers(cell?.spans ?? [])
      .map(({ text, marks }) =>
        text.startsWith("[^") ? "" : marks & SUPERSCRIPT && /^[\d+−-]+$/.test(text) ? `^${text}` : text,
      )
      .join("")
      .replaceAll("\n", " ")
      .trim();
  const headers = columnHeaders(table).map((cells) => cells.map(textOf).join(" / "));
  return {
    caption: table.caption || null,
    rows: keyedRows(
      headers,
      table.rows.slice(table.headerRows).map((row) => Array.from(row, textOf)),
    ),
  };
}
