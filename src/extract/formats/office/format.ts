import { lazy } from "../../../core/lazy.js";
import { MEGABYTE, TEXT_LIMIT } from "../../../core/limits.js";
import type { Format } from "../format.js";

const reader = lazy(() => import("./read.js"));

const OOXML = "application/vnd.openxmlformats-officedocument";
const ODF = "application/vnd.oasis.opendocument";
const COMPOUND_FILE = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
/** A zip file names its first parts at its start, and all of them at its end. */
const PART_NAME = /\[Content_Types\]\.xml|mimetype|_rels\/|docProps\/|(?:word|xl|ppt)\/\w|content\.xml|container\.xml/i;
const NAMES_BYTES = 65_536;

/** The one kind here that is also plain text. */
export const isRtf = (bytes: Buffer): boolean => /^(?:\xef\xbb\xbf)?\s*\{\\rtf/.test(bytes.toString("latin1", 0, 64));

export const office: Format = {
  name: "Office file",
  title: "Word, Excel, PowerPoint, OpenDocument, RTF, EPUB",
  kind: "document",
  extensions: {
    docx: `${OOXML}.wordprocessingml.document`,
    xlsx: `${OOXML}.spreadsheetml.sheet`,
    pptx: `${OOXML}.presentationml.presentation`,
    doc: "application/msword",
    xls: "application/vnd.ms-excel",
    ppt: "application/vnd.ms-powerpoint",
    odt: `${ODF}.text`,
    ods: `${ODF}.spreadsheet`,
    odp: `${ODF}.presentation`,
    rtf: "application/rtf",
    epub: "application/epub+zip",
  },
  maxBytes: 50 * MEGABYTE,
  needsWorker: true,
  detect({ bytes, head }) {
    if (head.startsWith(COMPOUND_FILE) || isRtf(bytes)) return true;
    const ends = [bytes.subarray(0, NAMES_BYTES), bytes.subarray(-NAMES_BYTES)];
    return head.startsWith("PK\x03\x04") && ends.some((end) => PART_NAME.test(end.toString("latin1")));
  },
  read: async (request) => ({ document: await (await reader()).readOffice(request) }),
};

export const flatOdf: Format = {
  name: "flat OpenDocument",
  kind: "text",
  markup: "xml",
  maxBytes: TEXT_LIMIT,
  needsWorker: true,
  detect: ({ root }) => /^<office:document\s/.test(root),
  read: async (request) => ({ document: await (await reader()).readFlatOdf(request) }),
};
