import { setMaxListeners } from "node:events";
import type { Agent, Dispatcher } from "undici";
import { untilAborted } from "../core/deadline.js";
import { systemCode, WebError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import { postponeOptimising } from "../core/wasm-tiering.js";
import { type Connector, destinationOf, proxyUnreachable, type Route } from "./connector.js";
import { HEADER_LIMIT } from "./explain.js";

const undiciModule = lazy(() => import("./undici.js"));

const DROPPED = new Set(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"]);
const UNWANTED = new WebError("aborted", "No request is waiting for this connection.");

let hasParser = false;

export type WireRequest = Dispatcher.RequestOptions & { origin: string; signal: AbortSignal };

/** One route's kept connections. A guarded request must never reuse a trusted one, so routes share none. */
export class Connections {
  readonly #connector: Connector;
  readonly #route: Route;
  #agent: Promise<Agent> | undefined;
  /** By origin. undici would go on connecting for a request that was cancelled, and even reconnect for it. */
  readonly #waiting = new Map<string, { requests: number; noneLeft: AbortController }>();
  /** Errors from connections that had already been answered on. */
  readonly #fromUsedSockets = new WeakSet<object>();

  constructor(connector: Connector, route: Route) {
    this.#connector = connector;
    this.#route = route;
  }

  async request(options: WireRequest): Promise<Dispatcher.ResponseData> {
    try {
      return await this.#attempt(options);
    } catch (error) {
      const isRead = options.method === "GET" || options.method === "HEAD";
      if (isRead && this.#mayRetry(error)) return this.#attempt(options);
      throw error;
    }
  }

  async close(): Promise<void> {
    await (await this.#agent)?.destroy();
  }

  /** Any server may close an idle connection just as we reuse it (RFC 9112, 9.3.1). Providers have other fallbacks. */
  #mayRetry(error: unknown): boolean {
    if (!(error instanceof Error) || ![error, error.cause].some((one) => DROPPED.has(systemCode(one) ?? "")))
      return false;
    return this.#route !== "trusted" || this.#fromUsedSockets.has(error);
  }

  async #attempt(options: WireRequest): Promise<Dispatcher.ResponseData> {
    const { origin, signal } = options;
    this.#agent ??= this.#createAgent();
    const [agent, { request }] = await Promise.all([this.#agent, undiciModule()]);
    signal.throwIfAborted();
    const waiting = this.#waiting.get(origin) ?? { requests: 0, noneLeft: new AbortController() };
    setMaxListeners(0, waiting.noneLeft.signal);
    this.#waiting.set(origin, waiting);
    waiting.requests += 1;
    try {
      return await untilAborted(request.call(agent, options), signal);
    } finally {
      if (--waiting.requests === 0) {
        this.#waiting.delete(origin);
        waiting.noneLeft.abort(UNWANTED);
      }
    }
  }

  async #createAgent(): Promise<Agent> {
    const undici = await undiciModule();
    return new undici.Agent({
      maxHeaderSize: HEADER_LIMIT,
      // Our own deadline covers both.
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: ({ protocol, host, hostname }, callback) => {
        const url = new URL(`${protocol}//${host ?? hostname}`);
        const signal = this.#waiting.get(url.origin)?.noneLeft.signal ?? AbortSignal.abort(UNWANTED);
        this.#connector.open(destinationOf(url), this.#route, signal).then(
          (socket) => {
            socket.on("error", (error) => socket.bytesRead > 0 && this.#fromUsedSockets.add(error));
            // The first connection starts undici's parser, which costs 180 ms and 30 MB to optimise.
            const restore = hasParser ? undefined : postponeOptimising(1000);
            hasParser = true;
            try {
              callback(null, socket);
            } finally {
              restore?.();
            }
          },
          (error: Error) => callback(this.#route === "direct" ? proxyUnreachable(url, error) : error, null),
        );
      },
    });
  }
}
