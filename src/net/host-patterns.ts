import { bareHost } from "../core/url.js";
import { type Address, inRange, parseAddress, parseRange } from "./addresses.js";

/** One entry of a host list: a name, an address or a CIDR range, on any port or on one. */
export interface HostPattern {
  name?: string;
  /** Written as `*.name` or `.name`. */
  withSubdomains?: boolean;
  range?: [Address, number];
  port?: number;
}

export function parseHostPattern(entry: string): HostPattern | undefined {
  const range = parseRange(entry);
  if (range) return { range };
  const text = entry.replace(/^https?:\/\//, "").replace(/\/$/, "");
  const [, host = text, portText] = /^(\[.*\]|[^:]*):(\d+)$/.exec(text) ?? [];
  const port = portText === undefined ? undefined : Number(portText);
  if (port !== undefined && (port < 1 || port > 65_535)) return undefined;
  const address = parseAddress(host);
  if (address) return { range: [address, address.kind() === "ipv4" ? 32 : 128], port };
  const domain = host.replace(/^\*?\./, "");
  const name = /[/:@?#*]/.test(domain) ? undefined : URL.parse(`http://${domain}`)?.hostname;
  return name ? { name: bareHost(name), withSubdomains: domain !== host, port } : undefined;
}

/** `host` is a name or an address. */
export function matchesHost(pattern: HostPattern, host: string, port: number): boolean {
  if (pattern.port !== undefined && pattern.port !== port) return false;
  if (!pattern.range)
    return host === pattern.name || (pattern.withSubdomains === true && host.endsWith(`.${pattern.name}`));
  const address = parseAddress(host);
  return address !== undefined && inRange(address, pattern.range);
}
