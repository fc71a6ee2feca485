import { WebError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { decodeUnlessUtf8 } from "./decode.js";
import { readXml } from "./formats/feed.js";
import { readJson } from "./formats/json.js";
import { readMarkdown } from "./formats/markdown.js";
import { readPdf } from "./formats/pdf.js";
import type { Format } from "./formats/sniff.js";
import { Source } from "./html/source.js";
import { cleanText } from "./invisible.js";
import { type PageOptions, type PageReading, readHtml } from "./page.js";
import { htmlToPlainText } from "./plain-text.js";
import { type Reading, readingOf } from "./reading.js";
import { isShellText, wallInPage } from "./walls.js";

export interface ReadRequest extends PageOptions {
  source: Uint8Array | string;
  format: Exclude<Format, "image" | "binary">;
  contentType?: string;
  /** Use the regex path for HTML. */
  plainText?: boolean;
}

/** A reading, and whatever shows that it is not the content that was asked for. */
export interface ReadResult {
  reading: Reading;
  wall?: string;
  isShell?: boolean;
  /** Where a near-empty page sends the browser next. */
  refreshTo?: string;
}

const NEAR_EMPTY_CHARS = 400;
/** A page that shows less than this may keep its content in its scripts' data. */
const SPARSE_CHARS = 150;
/** A later refresh is a session timeout, not a move. */
const LONGEST_REFRESH_S = 30;

export async function readContent(request: ReadRequest): Promise<ReadResult> {
  const { source, format, contentType, url } = request;
  if (format === "pdf") {
    if (typeof source === "string") throw new WebError("invalid_input", "A PDF must be given as bytes.");
    return { reading: await readPdf(source) };
  }
  const decoded =
    typeof source === "string"
      ? source.replace(/^\ufeff/, "")
      : decodeUnlessUtf8(source, contentType, format === "html");
  if (format === "html") return readPage(new Source(decoded), request);
  const text = decoded.toString();
  switch (format) {
    case "markdown":
      return { reading: readMarkdown(text, url) };
    case "json":
      return { reading: readJson(text) };
    case "xml":
      return { reading: readXml(text, url) };
    default:
      return { reading: readingOf(cleanText(text)) };
  }
}

async function readPage(html: Source, request: ReadRequest): Promise<ReadResult> {
  const page = request.plainText ? htmlToPlainText(html.toString()) : readWithFallback(html, request);
  const { reading, visibleChars, hasScripts } = page;
  const wall = wallInPage({ title: reading.title, text: reading.text, visibleChars, html: html.markup });
  const isShell = hasScripts && isShellText(reading.text);
  const refreshTo = refreshTarget(page);
  const isSparse = isShell || reading.text.length < SPARSE_CHARS;
  if (!isSparse || wall || refreshTo || request.plainText) return { reading, wall, isShell, refreshTo };

  const data = /<script/i.test(html.markup)
    ? (await import("./shell-data.js")).textInData(html.toString(), request.url)
    : "";
  if (data !== "" && (isShell || data.length > 3 * reading.text.length)) {
    const shown = isShell || data.includes(reading.text.replace(/^#+ /, "")) ? "" : `${reading.text}\n\n`;
    reading.notes.push(
      "The page is built by JavaScript. This text comes from the data that it ships, and may be incomplete, out of order or not shown to readers.",
    );
    return { reading: { ...reading, text: shown + data, anchors: [] } };
  }
  if (hasScripts && !isShell && html.markup.length > 20_000)
    reading.notes.push("The page has very little text; JavaScript may add more in a browser.");
  return { reading, isShell };
}

function refreshTarget({ refresh, visibleChars }: PageReading): string | undefined {
  const [, delay, target] =
    /^([\d.]*) ?[;, ] ?(?:url ?= ?)?["']?(.*?)["']?$/i.exec(oneLine(refresh ?? "").slice(0, 4000)) ?? [];
  return visibleChars < NEAR_EMPTY_CHARS && Number(delay) <= LONGEST_REFRESH_S ? target : undefined;
}

function readWithFallback(html: Source, options: PageOptions): PageReading {
  try {
    return readHtml(html, options);
  } catch {
    const page = htmlToPlainText(html.toString());
    page.reading.notes.push(
      "Extraction failed on this page, so this is its plain text, with menus and any hidden text left in.",
    );
    return page;
  }
}
