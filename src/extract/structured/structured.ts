import type { Diagnose } from "../../core/diagnostics.js";
import { WebError } from "../../core/errors.js";
import { type Note, noteOf } from "../../core/notes.js";
import { mapStrings } from "../../core/redact.js";
import { count } from "../../core/text.js";
import { decodeText } from "../decode.js";
import type { ReadRequest, Verdict } from "../formats/format.js";
import { formatNamed } from "../formats/list.js";
import { type Cell, SUPERSCRIPT, type Table } from "../html/blocks/block.js";
import { segment } from "../html/blocks/segment.js";
import { columnHeaders } from "../html/blocks/table.js";
import { jsonLdSources, thingsIn } from "../html/metadata/json-ld.js";
import { readMetaTags } from "../html/metadata/meta-tags.js";
import { baseUrlOf } from "../html/page.js";
import { type HtmlDocument, parseHtml } from "../html/parse/parse.js";
import { applyStreamedContent } from "../html/parse/streaming.js";
import { htmlToPlainText } from "../html/plain-text.js";
import { levelNumbers } from "../html/render/inline.js";
import { cleanText, stripInvisible } from "../invisible.js";
import { wallInPage } from "../walls.js";
import { itemsOf } from "./auto-items.js";
import { embeddedData } from "./embedded.js";
import type { Field } from "./fields.js";
import { readTextData } from "./from-text.js";
import { looseParser } from "./loose-json.js";
import { readMicrodata } from "./microdata.js";
import { type DataTable, keyedRows } from "./records.js";

export interface StructuredRequest extends ReadRequest {
  each?: string;
  fields: Field[];
}

export interface StructuredResult extends Verdict {
  data: Record<string, unknown>;
  notes: Note[];
}

export async function extractStructured(request: StructuredRequest, diagnose: Diagnose): Promise<StructuredResult> {
  const { source, contentType, url, each, fields } = request;
  const format = formatNamed(request.format);
  const decode = (): string =>
    typeof source === "string" ? source : decodeText(source, contentType, format.markup === "html");
  if (format.markup !== "html" && !(format.markup === "xml" && fields.length > 0)) {
    if (fields.length > 0)
      throw new WebError(
        "invalid_input",
        `each and fields need HTML or XML, and this is ${format.name}. Leave them out.`,
      );
    const text = format.kind === "document" ? (await format.read(request, diagnose)).reading.text : cleanText(decode());
    const data = { jsonLd: [], microdata: [], ...readTextData(text, contentType) };
    return { data: mapStrings(data, stripInvisible), notes: [] };
  }

  const html = decode();
  const document = parseHtml(html, { xml: format.markup === "xml" });
  applyStreamedContent(document);
  const base = baseUrlOf(document, url);
  const notes: Note[] = [];
  const data = fields.length > 0 ? { items: itemsOf(document, each, fields, base) } : pageData(document, base, notes);
  const { reading, visibleChars } = htmlToPlainText(html);
  return { data: mapStrings(data, stripInvisible), notes, wall: wallInPage({ ...reading, visibleChars, html }) };
}

function pageData(document: HtmlDocument, base: string | undefined, notes: Note[]): Record<string, unknown> {
  const parseLooseJson = looseParser();
  const scripts = jsonLdSources(document)
    .filter((script) => script.trim() !== "")
    .map(parseLooseJson);
  const broken = scripts.filter((value) => value === undefined).length;
  if (broken > 0)
    notes.push(noteOf("omission", `Skipped ${count(broken, "JSON-LD script")} that could not be repaired.`));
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
