import type { Diagnose } from "../../core/diagnostics.js";
import { lazy } from "../../core/lazy.js";
import { noteOf } from "../../core/notes.js";
import { isRoute } from "../../core/url.js";
import { joinTexts, NO_TEXT } from "../../document/text-index.js";
import { markLinks } from "../actions/marks.js";
import { decodeUnlessUtf8 } from "../decode.js";
import type { ReadOutcome, ReadRequest } from "../formats/format.js";
import { PageText } from "../markup/page-text.js";
import type { Reading } from "../reading.js";
import { isShellText, wallInPage } from "../walls.js";
import { gateNote } from "./gates.js";
import { findNextPage } from "./next-page.js";
import { baseUrlOf, type ChosenPage, type PageOptions, type PageReading, readHtml } from "./page.js";
import { htmlToPlainText } from "./plain-text.js";
import { hasUndrawnPart, mayNeedScripts } from "./shells.js";
import { findSiteIndexes } from "./site-indexes.js";
import { stubTarget } from "./stubs.js";

const shellFiles = lazy(() => import("./named-files.js"));
const painted = lazy(() => import("../markup/painted.js"));
const shellData = lazy(() => import("./shell-data.js"));

/** A page that shows less than this may keep its content in its scripts' data. */
const SPARSE_CHARS = 150;

/** A page's reading, and whatever shows that it is not the content that was asked for. */
export async function readWebPage(request: ReadRequest, diagnose: Diagnose): Promise<ReadOutcome> {
  const { source, contentType } = request;
  const html = new PageText(
    typeof source === "string" ? source.replace(/^\ufeff/, "") : decodeUnlessUtf8(source, contentType, true),
  );
  let page = request.plainText ? htmlToPlainText(html.toString()) : readWithFallback(html, request, diagnose);
  // The tables of such fonts are large, and few pages need them.
  if (page.analysed?.hasSymbolFont)
    page = readWithFallback(new PageText((await painted()).withPaintAsTags(html.toString())), request, diagnose);
  const { reading, visibleChars, hasScripts } = page;
  const wall = wallInPage({ title: reading.title, text: reading.text, visibleChars, html: html.markup });
  const isShell = hasScripts && isShellText(reading.text);
  const movesTo = stubTarget(page);
  if (page.analysed && !wall && (!request.isBare || request.isRendered))
    describeSurroundings(page.analysed, reading, request);
  const isSparse = isShell || reading.text.length < SPARSE_CHARS;
  if (wall || movesTo || (request.isRendered && !isSparse)) return { reading, wall, isShell, movesTo };

  const isApp = hasScripts && mayNeedScripts(reading.text, html.markup, request.fragment);
  const document = page.analysed?.document;
  const namedFiles =
    isApp && document && request.url
      ? (await shellFiles()).namedFiles(document, request.url, request.fragment)
      : undefined;
  const hasData = isSparse && !request.plainText && /<script/i.test(html.markup);
  const data = hasData ? (await shellData()).textInData(html.toString(), request.url) : NO_TEXT;
  if (data.text !== "" && (isShell || data.text.length > 3 * reading.text.length)) {
    const shown = isShell || data.text.includes(reading.text.replace(/^#+ /, "")) ? NO_TEXT : reading;
    reading.notes.push(
      noteOf(
        "caveat",
        "The page is built by JavaScript. This text comes from the data that it ships, and may be incomplete, out of order or not shown to readers.",
      ),
    );
    return {
      reading: { ...reading, ...joinTexts([shown, data]), anchors: [] },
      namedFiles,
      mayNeedScripts: isRoute(request.fragment),
      isBetterDrawn: hasScripts,
    };
  }
  const isBetterDrawn = hasData && hasScripts && !isApp && !request.isRendered && html.markup.length > 20_000;
  if (isBetterDrawn && !request.render)
    reading.notes.push(
      noteOf("caveat", "The page has very little text; JavaScript may add more with render: true.", { render: true }),
    );
  const isPartial = hasScripts && page.analysed !== undefined && hasUndrawnPart(page.analysed, reading.text);
  return { reading, isShell, namedFiles, mayNeedScripts: isApp || isPartial, isBetterDrawn };
}

/** What stands in front of the page, and where a reader could go on from it. */
function describeSurroundings(page: ChosenPage, reading: Reading, request: ReadRequest): void {
  const { url, withOutside: isStored, withAssets } = request;
  const gate = gateNote(page, reading, url, request.askedUrl);
  if (gate) reading.notes.unshift(gate);
  if (!url || !isStored) return;
  const base = baseUrlOf(page.document, url) ?? url;
  reading.nextPage = findNextPage(page.document, base, url);
  if (!withAssets) return;
  reading.siteIndexes = findSiteIndexes(page.document, base);
  reading.linkMarks = markLinks(page.document.body, base);
}

function readWithFallback(html: PageText, options: PageOptions, diagnose: Diagnose): PageReading {
  try {
    return readHtml(html, options);
  } catch (error) {
    diagnose("Extraction failed", error);
    const page = htmlToPlainText(html.toString());
    page.reading.notes.push(
      noteOf(
        "fallback",
        "Extraction failed on this page, so this is its plain text, with menus and any hidden text left in.",
      ),
    );
    return page;
  }
}
