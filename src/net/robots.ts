import type { Deadline } from "../core/deadline.js";
import { hasCode, WebError } from "../core/errors.js";
import type { HttpClient } from "./client.js";
import { PRODUCT_TOKEN } from "./headers.js";

type Rules = (url: URL) => boolean;
type RobotsParser = (url: string, text: string) => { isDisallowed(url: string, agent: string): boolean | undefined };

const KEEP_MS = 3_600_000;
const MOST_SITES = 200;
/** The least that RFC 9309 asks a reader to parse. */
const PARSED_BYTES = 500 * 1024;

/** Obeys robots.txt as RFC 9309 describes it. */
export class Robots {
  readonly #http: HttpClient;
  readonly #sites = new Map<string, { allows: Rules; expires: number }>();

  constructor(http: HttpClient) {
    this.#http = http;
  }

  async check(url: URL, deadline: Deadline): Promise<void> {
    this.#http.guard.checkUrl(url);
    if (url.pathname === "/robots.txt") return;
    let site = this.#sites.get(url.origin);
    if (!site || site.expires < Date.now()) {
      site = { allows: await this.#load(new URL("/robots.txt", url), deadline), expires: Date.now() + KEEP_MS };
      if (this.#sites.size >= MOST_SITES) this.#sites.clear();
      this.#sites.set(url.origin, site);
    }
    if (!site.allows(url)) throw refusal(url, "forbids this page");
  }

  async #load(url: URL, deadline: Deadline): Promise<Rules> {
    const response = await this.#http.follow({ url }, deadline).catch((error: unknown) => {
      if (hasCode(error, "too_many_redirects", "too_large")) return undefined;
      throw error;
    });
    if (response && (response.status >= 500 || response.status === 429)) {
      throw refusal(url, `could not be read (status ${response.status}), which counts as forbidding every page`);
    }
    if (!response || response.status >= 300) return () => true;
    const parse = (await import("robots-parser")).default as unknown as RobotsParser;
    const rules = parse(url.href, response.bytes.toString("utf8", 0, PARSED_BYTES));
    return (page) => !rules.isDisallowed(page.href, PRODUCT_TOKEN);
  }
}

function refusal(url: URL, reason: string): WebError {
  return new WebError(
    "not_allowed",
    `The robots.txt of ${url.host} ${reason}, and AGENT_WEB_ROBOTS is on. Use another source.`,
  );
}
