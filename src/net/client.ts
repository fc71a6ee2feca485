import { setImmediate } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { type Deadline, untilAborted, withDeadline } from "../core/deadline.js";
import { systemCode, WebError } from "../core/errors.js";
import { Limiter } from "../core/limiter.js";
import type { Settings } from "../core/settings.js";
import { duration } from "../core/text.js";
import type { Network } from "../core/types.js";
import { withoutFragment } from "../core/url.js";
import { type Body, readBody, type SizeLimit } from "./body.js";
import { Connections, HEADER_LIMIT } from "./connections.js";
import { Connector, destinationOf, type Route } from "./connector.js";
import { Cookies } from "./cookies.js";
import { Guard } from "./guard.js";
import { portableHeaders, userAgent } from "./headers.js";
import { basicCredentials, proxyRefusal } from "./proxy.js";

export const MOST_REDIRECTS = 10;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

export interface HttpRequest {
  url: URL;
  method?: string;
  /** With lower-case names. */
  headers?: Record<string, string>;
  body?: string;
  /** The operator chose this address, so it may be private. */
  trusted?: boolean;
  timeoutMs?: number;
  /** Wants only the status and headers. */
  skipBody?: boolean;
  cookies?: Cookies;
  /** Headers for one URL alone, whichever hop that turns out to be. */
  conditions?: { url: string; headers: Record<string, string> };
  sizeLimit?: SizeLimit;
}

export interface HttpResponse extends Body {
  url: URL;
  status: number;
  headers: Record<string, string>;
}

export interface FollowedResponse extends HttpResponse {
  /** Every URL that was requested, the last included. */
  hops: URL[];
}

/** The one way out. */
export class HttpClient {
  readonly guard: Guard;
  readonly #settings: Settings;
  readonly #connector: Connector;
  readonly #connections: Record<Route, Connections>;
  readonly #limiter = new Limiter();

  constructor(settings: Settings, network?: Network) {
    this.#settings = settings;
    this.guard = new Guard(settings);
    this.#connector = new Connector(settings, this.guard, network);
    const kept = (route: Route): Connections => new Connections(this.#connector, route);
    this.#connections = { guarded: kept("guarded"), trusted: kept("trusted"), direct: kept("direct") };
  }

  /** Runs the whole guard without connecting. Returns whether the URL is a private one that the operator allows. */
  async vet(url: URL, { signal }: Deadline): Promise<boolean> {
    this.guard.checkUrl(url);
    return (await untilAborted(this.#connector.vet(destinationOf(url)), signal)).isPrivate;
  }

  /** Bounds work on pages. The site's turn comes first, so that one slow site cannot fill every place. */
  inTurn<T>(site: string, atOnce: number, { signal }: Deadline, task: () => Promise<T>): Promise<T> {
    const overall = this.#settings.AGENT_WEB_MAX_CONCURRENCY;
    return this.#limiter.run(site, atOnce, signal, () => this.#limiter.run("", overall, signal, task));
  }

  /** A request and the redirects that it leads to. `beforeHop` may refuse any of them. */
  async follow(
    first: HttpRequest,
    deadline: Deadline,
    beforeHop?: (url: URL) => Promise<void>,
  ): Promise<FollowedResponse> {
    let request: HttpRequest = { cookies: new Cookies(), ...first };
    const hops: URL[] = [];
    for (;;) {
      hops.push(request.url);
      await beforeHop?.(request.url);
      const response = await this.send(request, deadline);
      const target = redirectTarget(response);
      if (!target) return { ...response, hops };
      if (hops.length > MOST_REDIRECTS) throw tooManyRedirects(first.url);
      request = redirected(request, response.status, target);
      // undici frees a connection one turn of the event loop later; any sooner and the hop would open another.
      await setImmediate();
    }
  }

  /** One request, with its body, within the request time limit. */
  async send(request: HttpRequest, deadline: Deadline): Promise<HttpResponse> {
    const { url, trusted, timeoutMs = this.#settings.AGENT_WEB_FETCH_TIMEOUT_MS } = request;
    if (!trusted) this.guard.checkUrl(url);
    const timedOut = (): WebError =>
      new WebError(
        "timeout",
        `${url.host} did not finish answering in ${duration(timeoutMs)}. Try another source, or raise AGENT_WEB_FETCH_TIMEOUT_MS.`,
      );
    return withDeadline(deadline, timeoutMs, timedOut, async ({ signal }) => {
      const reply = await this.#dispatch(request, signal).catch((error: unknown) =>
        Promise.reject(explain(error, url)),
      );
      const headers = Object.fromEntries(
        Object.entries(reply.headers).map(([name, value]) => [name, headerValue(name, value)]),
      );
      const head = { url, status: reply.statusCode, headers };
      request.cookies?.remember(url, reply.headers["set-cookie"]);
      reply.body.on("error", () => {});
      if (!request.skipBody && request.method !== "HEAD" && !isRedirect(head))
        return { ...head, ...(await readBody(reply.body, headers, url.host, request.sizeLimit)) };
      // Draining a short body keeps the connection for the next hop; any other could go on for ever.
      if (reply.body.readableLength >= Number(headers["content-length"]) || request.method === "HEAD")
        reply.body.resume();
      else reply.body.destroy();
      return { ...head, bytes: Buffer.alloc(0), complete: true };
    });
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#connections).map((kept) => kept.close()));
  }

  async #dispatch(request: HttpRequest, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const { url, method = "GET", body, trusted } = request;
    const headers: Record<string, string | undefined> = {
      "user-agent": userAgent(this.#settings),
      "accept-encoding": "gzip, deflate, br",
      authorization: basicCredentials(url),
      ...request.headers,
      ...(request.conditions?.url === url.href && request.conditions.headers),
    };
    headers.cookie = [headers.cookie, await request.cookies?.headerFor(url)].filter(Boolean).join("; ") || undefined;
    const options = { method, body, signal, headers, origin: url.origin, path: url.pathname + url.search };

    const destination = destinationOf(url);
    const proxy = destination.secure ? undefined : this.#connector.proxyFor(destination);
    if (!proxy) return this.#connections[trusted ? "trusted" : "guarded"].request(options);

    // Plain http is forwarded, not tunnelled: most proxies refuse CONNECT to port 80.
    if (!trusted) await this.#connector.vet(destination);
    Object.assign(headers, { host: url.host, "proxy-authorization": basicCredentials(proxy) });
    const reply = await this.#connections.direct.request({
      ...options,
      origin: proxy.origin,
      path: url.origin + options.path,
    });
    if (reply.statusCode !== 407) return reply;
    reply.body.on("error", () => {}).destroy();
    throw proxyRefusal(407, url.host);
  }
}

export function tooManyRedirects(url: URL): WebError {
  return new WebError(
    "too_many_redirects",
    `${url.host} redirected more than ${MOST_REDIRECTS} times. It may need a login; try another source.`,
  );
}

function headerValue(name: string, value: string | string[] = ""): string {
  const values = [value].flat();
  // Location is not a list, so a repeat joined on would make another URL.
  return (name === "location" ? values.slice(0, 1) : values).join(", ");
}

function isRedirect({ status, headers }: Pick<HttpResponse, "status" | "headers">): boolean {
  return REDIRECT_STATUSES.has(status) && Boolean(headers.location);
}

export function redirectTarget(response: HttpResponse): URL | undefined {
  if (!isRedirect(response)) return undefined;
  // Headers arrive as Latin-1, but servers put raw UTF-8 in this one.
  const location = (response.headers.location ?? "").replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const target = URL.parse(location, response.url.href);
  if (target) return withoutFragment(target);
  throw new WebError(
    "http_status",
    `${response.url.host} redirected to something that is not a URL. Try another source.`,
  );
}

function redirected(request: HttpRequest, status: number, url: URL): HttpRequest {
  const { method = "GET", headers = {} } = request;
  const { "content-type": _, ...bodiless } = headers;
  const becomesGet = status === 303 ? method !== "HEAD" : status < 303 && method === "POST";
  const next = becomesGet ? { ...request, method: "GET", body: undefined, headers: bodiless } : { ...request, headers };
  if (url.origin === request.url.origin) return { ...next, url };
  return { ...next, url, trusted: false, headers: portableHeaders(next.headers) };
}

function explain(error: unknown, url: URL): WebError {
  if (error instanceof WebError) return error;
  const code = systemCode(error) ?? (error instanceof Error ? error.name : "unknown");
  if (code === "UND_ERR_HEADERS_OVERFLOW") {
    return new WebError(
      "too_large",
      `${url.host} sent more than ${HEADER_LIMIT / 1024} KB of headers. Try another source.`,
    );
  }
  return new WebError(
    "connect",
    `The connection to ${url.host} failed (${code}). Try again later, or use another source.`,
    { cause: error },
  );
}
