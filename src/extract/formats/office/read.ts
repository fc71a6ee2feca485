import { systemCode } from "../../../core/errors.js";
import { sourceText } from "../../decode.js";
import type { Document } from "../../reading.js";
import { Zip } from "../archives/zip.js";
import { locked, malformed, unreadable } from "../failures.js";
import type { ReadRequest } from "../format.js";
import { CompoundFile } from "./containers/compound-file.js";
import { partsOfFlatFile } from "./containers/flat.js";
import { mainPart, metadataOf } from "./containers/parts.js";
import { readDoc } from "./documents/doc.js";
import { readDocx } from "./documents/docx.js";
import { readEpub } from "./documents/epub.js";
import { readOdt } from "./documents/odf.js";
import { readRtf } from "./documents/rtf.js";
import { readOdp } from "./slides/odp.js";
import { readPpt } from "./slides/ppt.js";
import { readPptx } from "./slides/pptx.js";
import { Manuscript } from "./text/manuscript.js";
import { odsSheets } from "./workbooks/ods.js";
import { readWorkbook } from "./workbooks/workbook.js";
import { xlsSheets } from "./workbooks/xls.js";
import { xlsbSheets } from "./workbooks/xlsb.js";
import { xlsxSheets } from "./workbooks/xlsx.js";

export async function readOffice(request: ReadRequest): Promise<Document> {
  const { source, mode, forSql } = request;
  const bytes =
    typeof source === "string" ? Buffer.from(source) : Buffer.from(source.buffer, source.byteOffset, source.length);
  const manuscript = new Manuscript(mode, forSql);
  try {
    if (bytes[0] === 0x50) return await readZip(await Zip.open(bytes), manuscript, request);
    return bytes[0] === 0xd0 ? readCompoundFile(new CompoundFile(bytes), manuscript) : readRtf(bytes, manuscript);
  } catch (error) {
    // A binary file's own offsets and lengths led outside it.
    throw /^ERR_(?:OUT_OF_RANGE|BUFFER_OUT_OF_BOUNDS)$/.test(systemCode(error) ?? "") ? malformed(error) : error;
  }
}

export function readFlatOdf(request: ReadRequest): Document | Promise<Document> {
  return readZip(partsOfFlatFile(sourceText(request)), new Manuscript(request.mode, request.forSql), request);
}

function readZip(zip: Zip, manuscript: Manuscript, request: ReadRequest): Document | Promise<Document> {
  if (zip.has("META-INF/container.xml")) return readEpub(zip, manuscript);
  if (zip.has("content.xml")) {
    if (zip.text("META-INF/manifest.xml").includes("encryption-data")) throw locked();
    const type = zip.text("mimetype") || (/opendocument\.\w+/.exec(zip.text("META-INF/manifest.xml"))?.[0] ?? "");
    if (type.includes("spreadsheet")) return readWorkbook(odsSheets(zip, manuscript), manuscript, metadataOf(zip));
    return /presentation|graphics/.test(type) ? readOdp(zip, manuscript) : readOdt(zip, manuscript);
  }
  if (zip.has("encrypted-package")) throw locked();
  const main = mainPart(zip);
  if (!main) throw unreadable("This zip file");
  if (!zip.has(main)) throw malformed();
  if (main.endsWith(".bin")) return readWorkbook(xlsbSheets(zip, main, manuscript), manuscript, metadataOf(zip));
  const root = /<(?:\w+:)?(document|workbook|presentation)[\s>]/.exec(zip.bytes(main).toString("latin1", 0, 2000))?.[1];
  if (root === "workbook" || main.startsWith("xl/"))
    return readWorkbook(xlsxSheets(zip, main, manuscript), manuscript, metadataOf(zip));
  if (root === "presentation" || main.startsWith("ppt/")) return readPptx(zip, main, manuscript);
  if (root === "document" || main.startsWith("word/")) return readDocx(zip, main, manuscript, request);
  throw unreadable("This zip file");
}

function readCompoundFile(file: CompoundFile, manuscript: Manuscript): Document {
  if (file.has("EncryptedPackage") || file.has("EncryptedSummary")) throw locked();
  if (file.has("WordDocument")) return readDoc(file, manuscript);
  if (file.has("PowerPoint Document")) return readPpt(file, manuscript);
  const workbook = ["Workbook", "Book"].find((name) => file.has(name));
  if (workbook) return readWorkbook(xlsSheets(file.stream(workbook), manuscript), manuscript);
  throw unreadable("This file");
}
