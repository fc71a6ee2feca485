import type { CallContext } from "../context.js";
import { sleep } from "../core/deadline.js";
import { WebError } from "../core/errors.js";
import { duration } from "../core/text.js";
import { decodeText } from "../extract/decode.js";
import { sizeLimit } from "../extract/formats/list.js";
import { htmlToPlainText } from "../extract/html/plain-text.js";
import { wallInHeaders, wallInPage } from "../extract/walls.js";
import type { FollowedResponse, HttpRequest } from "../net/client.js";
import { Cookies } from "../net/cookies.js";
import { retryAfterMs } from "../net/headers.js";
import type { Delivery } from "./sources/source.js";

export const ACCEPT_HTML = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
export const ACCEPT_MARKDOWN = "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,*/*;q=0.8";

const NAVIGATION = {
  accept: ACCEPT_HTML,
  "accept-language": "en-US,en;q=0.9",
  "upgrade-insecure-requests": "1",
  "sec-fetch-dest": "document",
  "sec-fetch-mode": "navigate",
  "sec-fetch-user": "?1",
};
const BROWSERS = [
  {
    name: "Firefox",
    headers: {
      ...NAVIGATION,
      "sec-fetch-site": "none",
      "user-agent": "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0",
    },
  },
  {
    name: "Chrome",
    headers: {
      ...NAVIGATION,
      "sec-fetch-site": "cross-site",
      referer: "https://www.google.com/",
      "user-agent":
        "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    },
  },
];

/** What a retry is left with after the wait, at the least. */
const RETRY_MARGIN_MS = 300;
const WALL_PAGE_BYTES = 300_000;

/** A request to a site, with its redirects, under robots.txt where the operator asks for that. */
export function requestSite(request: HttpRequest, context: CallContext): Promise<FollowedResponse> {
  return context.http.follow({ ...request, sizeLimit }, context, async (url) => context.robots?.check(url, context));
}

export interface DownloadOptions {
  headers: Record<string, string>;
  cookies?: Cookies;
  conditions?: HttpRequest["conditions"];
  /** False where there is a better way round a refusal, and for APIs that require an honest user agent. */
  retries?: boolean;
}

/** A successful response (or a 304), after one Retry-After and the 403 retries. Anything else is an error. */
export async function download(url: URL, options: DownloadOptions, context: CallContext): Promise<FollowedResponse> {
  const { cookies = new Cookies(), conditions, retries = true } = options;
  const browsers = retries && context.settings.AGENT_WEB_FETCH_403_RETRY ? [...BROWSERS] : [];
  let browser: (typeof BROWSERS)[number] | undefined;
  let hasWaited = false;
  for (;;) {
    const response = await requestSite(
      { url, cookies, conditions, headers: { ...options.headers, ...browser?.headers } },
      context,
    );
    const { status, headers } = response;
    const wait = status === 429 || status === 503 ? retryAfterMs(headers) : undefined;
    if (wait !== undefined && !hasWaited && wait + RETRY_MARGIN_MS < context.remainingMs()) {
      hasWaited = true;
      context.progress(`Waiting ${duration(wait)}, as ${response.url.host} asks`);
      await sleep(wait, context.signal);
    } else if ((status === 401 || status === 403) && browsers.length > 0) browser = browsers.shift();
    else {
      const wall = wallInHeaders(headers);
      if (wall) throw botWall(response.url, wall);
      if (status >= 300 && !(status === 304 && conditions?.url === response.url.href))
        throw statusError(response, wait);
      if (browser) context.note("fallback", `The site refused our own user agent, so it was read as ${browser.name}.`);
      return response;
    }
  }
}

export function deliveryOf({ bytes, url, status, hops, complete, headers }: FollowedResponse): Delivery {
  const contentType = headers["content-type"];
  return {
    body: bytes,
    contentType,
    finalUrl: url.href,
    status,
    hops: hops.map(({ href }) => href),
    complete,
    headers,
  };
}

export function botWall(url: URL, kind: string): WebError {
  return new WebError(
    "bot_wall",
    `${url.host} answered with a bot check (${kind}) instead of the page. Use another source, or a browser if you have one.`,
  );
}

function statusError({ url, status, headers, bytes }: FollowedResponse, wait: number | undefined): WebError {
  // Cloudflare reports a missing page or a dead origin (52x) in the markup of its block page.
  const mayBeWall = status !== 404 && status !== 410 && (status < 500 || status === 503);
  if (mayBeWall && bytes.length < WALL_PAGE_BYTES) {
    const html = decodeText(bytes, headers["content-type"], true);
    const { reading, visibleChars } = htmlToPlainText(html);
    const wall = wallInPage({ ...reading, visibleChars, html });
    if (wall) return botWall(url, wall);
  }
  const retry = wait === undefined ? "retry later" : `retry in ${duration(wait)}`;
  if (status === 429) return new WebError("rate_limited", `${url.host} answered 429. Use another source, or ${retry}.`);
  let advice = "Check the URL, or see the reply with http_request.";
  if (status === 404 || status === 410)
    advice = "There is no such page; find the right URL with web_search rather than guessing.";
  else if (status === 401 || status === 403)
    advice = "The page needs a login or refuses automated readers; use another source.";
  else if (status >= 500) advice = `The site is failing; use another source, or ${retry}.`;
  return new WebError("http_status", `${url.host} answered ${status}. ${advice}`);
}
