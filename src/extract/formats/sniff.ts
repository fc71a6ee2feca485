import { looksLikePdf } from "../../net/body.js";

export type Format = "html" | "markdown" | "text" | "json" | "xml" | "pdf" | "image" | "binary";

const IMAGE_SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a/, "image/gif"],
  [/^RIFF[\s\S]{4}WEBP/, "image/webp"],
];

/** The media type of an image that models accept, by its first bytes. */
export function imageType(bytes: Buffer): string | undefined {
  const head = bytes.toString("latin1", 0, 12);
  return IMAGE_SIGNATURES.find(([signature]) => signature.test(head))?.[1];
}

export function mediaType(contentType: string | undefined): string {
  return /^\s*([\w.+-]{1,40}\/[\w.+-]{1,80})/.exec(contentType ?? "")?.[1]?.toLowerCase() ?? "";
}

/** What some bytes are. Servers mislabel often, so the bytes outrank the header where they are clear. */
export function sniffFormat(bytes: Buffer, contentType: string | undefined): Format {
  const type = mediaType(contentType);
  if (
    /^(?:\xef\xbb\xbf)?\s*%PDF-/.test(bytes.toString("latin1", 0, 64)) ||
    (!type.startsWith("text/") && !type.includes("json") && looksLikePdf(bytes))
  )
    return "pdf";
  if (imageType(bytes)) return "image";
  const start = bytes.toString("latin1", 0, 1024);
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff|<\0|\0<)/.test(start) || /utf-16/i.test(contentType ?? "");
  const head = (isUtf16 ? start.replaceAll("\0", "") : start).replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, "");
  const root = head.replace(/^(?:<\?[^>]*>\s*|<!--[\s\S]*?-->\s*)*/, "");
  const isHtmlDocument = /^<(?:!doctype\s+html|html|head|body)[\s>]/i.test(root);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: text has next to none of these
  const controls = head.match(/[\0-\x08\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  if (!isUtf16 && !isHtmlDocument && (controls > head.length / 50 || head.startsWith("PK\x03\x04"))) return "binary";

  if (/^<(?:rss|feed|rdf:RDF)[\s>]/.test(root)) return "xml";
  if (/markdown/.test(type)) return isHtmlDocument ? "html" : "markdown";
  // HTML served as plain text is source that someone wants to read as it is, as on a raw file host.
  if (type === "text/plain") return "text";
  if (isHtmlDocument) return "html";
  if (
    /^[[{]\s*(?:["[{\]}\d]|$)/.test(head) &&
    (type === "" || /json|html|octet-stream/.test(type)) &&
    /[\]}]\s*$/.test(bytes.toString("latin1", Math.max(0, bytes.length - 16)))
  )
    return "json";
  if (/html/.test(type)) return "html";
  if (/json/.test(type)) return "json";
  if (/xml/.test(type) || head.startsWith("<?xml")) return "xml";
  return !type.startsWith("text/") &&
    /<(?:p|div|h[1-6]|title|table|a|br|meta|script|article|main|span|pre|ul)[\s>/]/i.test(head)
    ? "html"
    : "text";
}
