import type { CallContext } from "../core/context.js";
import { hasCode, WebError } from "../core/errors.js";
import { isWebUrl, withoutFragment } from "../core/url.js";
import { imageType, mediaType, sniffFormat } from "../extract/formats/sniff.js";
import type { ReadResult } from "../extract/read.js";
import { readingOf } from "../extract/reading.js";
import { tooLarge } from "../net/body.js";
import { type FollowedResponse, MOST_REDIRECTS, tooManyRedirects } from "../net/client.js";
import { Cookies } from "../net/cookies.js";
import { runTask } from "../work/run.js";
import { ACCEPT_HTML, ACCEPT_MARKDOWN, botWall, download } from "./download.js";
import type { LoadedPage, LoadOutcome, PageRequest } from "./loaded.js";
import { type Shortcut, shortcutFor } from "./shortcuts.js";

const IMAGE_LIMIT = 4 * 1024 * 1024;

/** Downloads and reads a page on this machine. */
export function loadLocally(request: PageRequest, context: CallContext): Promise<LoadOutcome> {
  return context.http.inTurn(request.url, context, async () => {
    const shortcut = shortcutFor(request.url);
    return (shortcut && (await tryShortcut(shortcut, request, context))) ?? loadFromSite(request, context);
  });
}

async function tryShortcut(
  shortcut: Shortcut,
  request: PageRequest,
  context: CallContext,
): Promise<LoadedPage | undefined> {
  await context.robots?.check(request.url, context);
  try {
    const response = await download(shortcut.url, { headers: { accept: ACCEPT_HTML }, retries: false }, context);
    const finalUrl = shortcut.pageUrl(response.url);
    const page = toPage(response, await read(response, request, finalUrl, context));
    if (page.reading.text === "") throw new WebError("unsupported_content", "empty");
    return { ...page, finalUrl, validators: undefined };
  } catch (error) {
    context.signal.throwIfAborted();
    if (hasCode(error, "too_large")) throw error;
    context.note(`${shortcut.label} could not be read, so this is the page itself.`);
    return undefined;
  }
}

async function loadFromSite(request: PageRequest, context: CallContext): Promise<LoadOutcome> {
  const wantsHtml = request.needsHtml || !context.settings.AGENT_WEB_READABILITY;
  const { etag, lastModified, finalUrl } = request.previous ?? {};
  const conditions = {
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  const options = {
    headers: { accept: wantsHtml ? ACCEPT_HTML : ACCEPT_MARKDOWN, ...conditions },
    cookies: new Cookies(),
  };
  const hops: URL[] = [];
  for (let url = request.url; ; ) {
    const response = await download(url, options, context);
    // A 304 from some other page, after a changed redirect, says nothing about our copy.
    if (response.status === 304)
      return response.url.href === finalUrl ? "unchanged" : loadFromSite({ ...request, previous: undefined }, context);
    hops.push(...response.hops);
    const result = await read(response, request, undefined, context);
    const target = result?.refreshTo && !result.wall ? URL.parse(result.refreshTo, response.url.href) : null;
    // A page that only reloads itself has nothing further to give.
    if (!target || !isWebUrl(target) || withoutFragment(target).href === response.url.href)
      return toPage({ ...response, hops }, result);
    if (hops.length > MOST_REDIRECTS) throw tooManyRedirects(request.url);
    url = withoutFragment(target);
  }
}

/** Undefined for an image. `shortcutOf` is the page that a shortcut's reply stands for. */
async function read(
  response: FollowedResponse,
  request: PageRequest,
  shortcutOf: string | undefined,
  context: CallContext,
): Promise<ReadResult | undefined> {
  const { bytes, url, complete } = response;
  const contentType = response.headers["content-type"];
  const format = sniffFormat(bytes, contentType);
  if (!complete && (bytes.length === 0 || format === "image" || format === "pdf")) throw brokeOff(url);
  if (format === "image") return undefined;
  if (format === "binary") {
    throw new WebError(
      "unsupported_content",
      `${url.host} sent a binary file (${mediaType(contentType) || "no type given"}). web_fetch reads HTML, text, JSON, feeds, PDF and common images; look for the content in one of those.`,
    );
  }
  context.progress(`Reading ${Math.ceil(bytes.length / 1024)} KB from ${url.host}`);
  const { mode, withAssets } = request;
  const plainText = !context.settings.AGENT_WEB_READABILITY;
  const base = shortcutOf ?? url.href;
  const task = {
    source: bytes,
    format,
    contentType,
    url: base,
    mode,
    withAssets,
    plainText,
    withOutside: true,
    isBare: shortcutOf !== undefined,
  };
  return runTask("read", task, context.signal).catch(async (error: unknown) => {
    if (!hasCode(error, "too_large") || format !== "html" || plainText) throw error;
    const result = await runTask("read", { ...task, plainText: true }, context.signal);
    result.reading.notes.push(
      "The page has too many elements to extract, so this is its plain text, with menus and any hidden text left in.",
    );
    return result;
  });
}

function brokeOff(url: URL): WebError {
  return new WebError(
    "connect",
    `The reply from ${url.host} broke off before it could be read. Try again, or use another source.`,
  );
}

function toPage(response: FollowedResponse, result: ReadResult | undefined): LoadedPage {
  const { url, status, bytes, complete, headers } = response;
  const caching = /no-store/i.test(headers["cache-control"] ?? "") ? "no-store" : complete && result ? "allowed" : "no";
  const page: Omit<LoadedPage, "reading"> = {
    caching,
    validators: { etag: headers.etag, lastModified: headers["last-modified"] },
    finalUrl: url.href,
    status,
    contentType: mediaType(response.headers["content-type"]),
    backend: "local",
    hops: response.hops.map(({ href }) => href),
  };
  if (!result) {
    if (bytes.length > IMAGE_LIMIT) throw tooLarge("The image", IMAGE_LIMIT);
    const mimeType = imageType(bytes) ?? "";
    const reading = readingOf(`An image (${mimeType}, ${Math.ceil(bytes.length / 1024)} KB).`);
    return {
      ...page,
      contentType: mimeType,
      reading,
      image: { type: "image", data: bytes.toString("base64"), mimeType },
    };
  }
  const { reading, wall, isShell } = result;
  if (wall) throw botWall(url, wall);
  if (!complete && (isShell || reading.text === "")) throw brokeOff(url);
  if (isShell) {
    throw new WebError(
      "needs_javascript",
      `${url.host} builds this page with JavaScript and sent no text. Use a browser if you have one, the site's API, or another source.`,
    );
  }
  if (!complete) reading.notes.push("The download broke off, so this text is incomplete. Fetch it again for the rest.");
  else if (reading.text === "") reading.notes.push("The page is empty.");
  return { ...page, reading };
}
