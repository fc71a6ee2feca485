import { WebError } from "../core/errors.js";
import { BODY_LIMIT, PDF_LIMIT, tooLarge } from "../net/body.js";
import { sniffFormat } from "./formats/sniff.js";
import type { Metadata } from "./metadata/metadata.js";
import type { Mode } from "./page.js";
import { readContent } from "./read.js";

export interface ExtractOptions {
  /** The page's address, which links are made absolute against. */
  url?: string;
  /** A Content-Type header, for the format and the charset. */
  contentType?: string;
  mode?: Mode;
}

export interface ExtractedPage extends Metadata {
  /** The whole Markdown. */
  content: string;
  /** What was left out or changed. */
  notes: string[];
}

/** Reads HTML, or any other format that web_fetch reads, with no network. */
export async function extractPage(
  input: string | Uint8Array | ArrayBuffer,
  options: ExtractOptions = {},
): Promise<ExtractedPage> {
  const { contentType, mode = "main" } = options;
  const source = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof source !== "string" && !ArrayBuffer.isView(source))
    throw new WebError("invalid_input", "extractPage takes a string or bytes.");
  if (mode !== "main" && mode !== "full") throw new WebError("invalid_input", 'mode must be "main" or "full".');
  const url = options.url ? URL.parse(options.url)?.href : undefined;
  if (options.url && !url)
    throw new WebError("invalid_input", "url must be an absolute address, like https://example.com/page.");

  const bytes =
    typeof source === "string"
      ? Buffer.from(source.slice(0, 1024) + source.slice(1024).slice(-16))
      : Buffer.from(source.buffer, source.byteOffset, source.length);
  const format = sniffFormat(bytes, contentType || "text/html");
  if (format === "image" || format === "binary") {
    throw new WebError(
      "unsupported_content",
      "The input is not text. Give HTML, Markdown, text, JSON, a feed or a PDF.",
    );
  }
  const limit = format === "pdf" ? PDF_LIMIT : BODY_LIMIT;
  if (source.length > limit) throw tooLarge("The input", limit);
  const { text, title, author, published, language, notes } = (
    await readContent({ source, format, contentType, url, mode })
  ).reading;
  return { content: text, title, author, published, language, notes };
}
