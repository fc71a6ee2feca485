import type { Socket } from "node:net";
import { WebError } from "../core/errors.js";
import type { Settings } from "../core/settings.js";
import { isWebUrl, percentDecode } from "../core/url.js";
import { specialKind } from "./addresses.js";
import { matchesHost, parseHostPattern } from "./host-patterns.js";

export interface Destination {
  secure: boolean;
  host: string;
  port: number;
}

export type ProxyChooser = (destination: Destination) => URL | undefined;

export function createProxyChooser({ HTTP_PROXY, HTTPS_PROXY, NO_PROXY }: Settings): ProxyChooser {
  // Other programs share NO_PROXY, so an entry that we can't read is skipped, not an error.
  const exceptions = NO_PROXY.flatMap((entry) => parseHostPattern(entry) ?? []).map((pattern) => ({
    ...pattern,
    withSubdomains: true,
  }));
  return ({ secure, host, port }) => {
    const proxy = secure ? (HTTPS_PROXY ?? HTTP_PROXY) : HTTP_PROXY;
    if (!proxy || NO_PROXY.includes("*") || host === "localhost" || specialKind(host) === "loopback") return undefined;
    if (exceptions.some((pattern) => matchesHost(pattern, host, port))) return undefined;
    const url = new URL(proxy);
    // Going round it would send traffic where the operator did not mean it to go.
    if (!isWebUrl(url))
      throw new WebError("invalid_config", unusableProxy(proxy === HTTP_PROXY ? "HTTP_PROXY" : "HTTPS_PROXY"));
    return url;
  };
}

export function unusableProxy(setting: string): string {
  return `${setting} is not an http:// or https:// proxy, and no other kind (such as SOCKS) can be used. The operator can correct it, unset it, or list the host in NO_PROXY.`;
}

/** The value of an Authorization or Proxy-Authorization header for a URL's credentials. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64")}`;
}

export function proxyRefusal(status: number, host: string): WebError {
  const remedy =
    status === 407
      ? "Put its user name and password in the HTTP_PROXY or HTTPS_PROXY URL"
      : "Use another source, or check HTTPS_PROXY and NO_PROXY";
  return new WebError("connect", `The proxy answered ${status} when asked for ${host}. ${remedy}.`);
}

/** Asks the proxy at the other end of `socket` for a tunnel, and returns its status. */
export async function requestTunnel(socket: Socket, proxy: URL, host: string, port: number): Promise<number> {
  const { request } = await import("node:http");
  const authority = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  const credentials = basicCredentials(proxy);
  const headers = {
    host: authority,
    connection: "keep-alive",
    ...(credentials && { "proxy-authorization": credentials }),
  };
  return new Promise((resolve, reject) => {
    request({ method: "CONNECT", path: authority, headers, createConnection: () => socket })
      .once("connect", (response) => resolve(response.statusCode ?? 0))
      .on("error", reject)
      .end();
  });
}
