import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { type Note, noteOf } from "../core/notes.js";

const UNDECLARED = "undeclared";
const PRESCAN_BYTES = 1024;
const LATE_META_BYTES = 100_000;

/** Text from bytes, in the encoding that a browser would settle on. */
export function decodeText(bytes: Uint8Array, contentType = "", isHtml = false): string {
  return decodeUnlessUtf8(bytes, contentType, isHtml).toString();
}

/** The text of what a format was given to read. */
export function sourceText({ source, contentType }: { source: Uint8Array | string; contentType?: string }): string {
  return typeof source === "string" ? source.replace(/^\ufeff/, "") : decodeText(source, contentType);
}

/** As `decodeText`, but UTF-8 stays as bytes, less any BOM, for a reader that decodes only what it needs. */
export function decodeUnlessUtf8(bytes: Uint8Array, contentType: string | undefined, isHtml: boolean): string | Buffer {
  const { encoding } = encodingOf(bytes, contentType, isHtml);
  if (encoding !== "utf-8") return legacyHookDecode(bytes, encoding);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).subarray(getBOMEncoding(bytes) ? 3 : 0);
}

/** A warning for bytes that declare no encoding and are not UTF-8. */
export function encodingNote(bytes: Uint8Array, contentType: string | undefined, isHtml: boolean): Note | undefined {
  if (isUtf8(bytes)) return undefined;
  const { encoding, isAssumed } = encodingOf(bytes, contentType, isHtml);
  const text = `No character encoding is declared and the bytes are not valid UTF-8, so ${encoding} was assumed. Letters outside ASCII may be wrong.`;
  return isAssumed ? noteOf("caveat", text) : undefined;
}

function encodingOf(bytes: Uint8Array, contentType = "", isHtml = false): { encoding: string; isAssumed?: boolean } {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const fromHeader = normalizeEncoding(/charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1] ?? "");
  const certain = getBOMEncoding(bytes) ?? fromHeader ?? unmarkedUtf16(bytes);
  if (certain) return { encoding: certain };
  const declared = (isHtml ? fromMetaTag(buffer) : undefined) ?? fromXmlDeclaration(buffer);
  if (declared && declared !== "utf-8" && !(declared === "windows-1252" && hasUtf8Sequences(buffer)))
    return { encoding: declared };
  if (isUtf8(bytes)) return { encoding: "utf-8" };
  // A page saved again in a Western code page still declares UTF-8, and one bad byte does not make UTF-8 legacy text.
  const text = buffer.toString("utf8");
  const broken = text.split("\ufffd").length - 1;
  const sound = text.replace(/[\0-\x7f\ufffd]+/g, "").length;
  return { encoding: sound >= broken || (declared && sound > 0) ? "utf-8" : "windows-1252", isAssumed: !declared };
}

function hasUtf8Sequences(buffer: Buffer): boolean {
  return isUtf8(buffer) && !isAscii(buffer);
}

function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0x3c && bytes[1] === 0 && bytes[3] === 0) return "utf-16le";
  return bytes[0] === 0 && bytes[1] === 0x3c && bytes[2] === 0 ? "utf-16be" : undefined;
}

function fromMetaTag(buffer: Buffer): string | undefined {
  const prescan = (bytes: Uint8Array): string | undefined =>
    normalizeEncoding(sniffEncoding(bytes, { defaultEncoding: UNDECLARED })) ?? undefined;
  const early = prescan(buffer);
  if (early || buffer.length <= PRESCAN_BYTES) return early;
  // Browsers also obey a meta tag that comes after the first kilobyte, by parsing again.
  const head = buffer.toString("latin1", 0, LATE_META_BYTES);
  for (const match of head.matchAll(
    /<!--[\s\S]*?(?:-->|$)|<script\b[\s\S]*?(?:<\/script|$)|<meta\s[^<>]{0,300}charset[^<>]*>/gi,
  )) {
    const late = /^<meta/i.test(match[0]) ? prescan(Buffer.from(match[0], "latin1")) : undefined;
    if (late) return late;
  }
  return undefined;
}

function fromXmlDeclaration(buffer: Buffer): string | undefined {
  const label = /^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)/.exec(buffer.toString("latin1", 0, 200))?.[1];
  const encoding = label ? normalizeEncoding(label) : undefined;
  // Bytes that were readable as ASCII are not UTF-16, whatever they say.
  return encoding?.startsWith("utf-16") ? "utf-8" : (encoding ?? undefined);
}
