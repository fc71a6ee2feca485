import { badSetting, type Settings } from "./settings.js";
import { isWebUrl } from "./url.js";

/** A header that the operator has us send to one origin. */
export interface Credential {
  origin: string;
  /** In lower case. */
  name: string;
  value: string;
}

/** These frame or route a request, and belong to the client. */
export const RESERVED_HEADER =
  /^(?:host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*)$/;
/** With one of these, some servers take a GET for a write. */
export const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?$/;

/** A cookie's shorter values are settings such as `enabled`, not secrets. */
const SHORTEST_COOKIE_SECRET = 12;

export function parseCredentials({ AGENT_WEB_CREDENTIALS: text = "" }: Settings): Credential[] {
  // Where a setting must fit one line, its line breaks are written as \n.
  const lines = text.split(/\r?\n|\\n(?=\s*(?:https?:|$))/i).map((line) => line.trim());
  return lines.flatMap((line, index) => (line === "" || line.startsWith("#") ? [] : parseLine(line, index + 1)));
}

// No part of a line is quoted back, since any might be the secret.
function parseLine(line: string, number: number): Credential {
  const wrong = (problem: string): Error => badSetting("AGENT_WEB_CREDENTIALS", `${problem} on line ${number}`);
  const [, address = "", name = "", value = ""] = /^(\S+)\s+([\w!#$%&'*+.^`|~-]+)\s*:\s*(\S.*)$/.exec(line) ?? [];
  const url = URL.parse(address);
  if (!url || !isWebUrl(url)) throw wrong('needs the form "https://origin Header-Name: value"');
  if (url.href !== `${url.origin}/` || url.host.includes("*"))
    throw wrong("takes one exact origin, with no path, wildcard or user name,");
  if (RESERVED_HEADER.test(name.toLowerCase())) throw wrong("names a header that the client sets itself");
  return { origin: url.origin, name: name.toLowerCase(), value };
}

/** The value, and the parts of it that a page might echo by themselves. */
export function secretsOf({ name, value }: Credential): string[] {
  if (name === "cookie") {
    const values = value.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1).trim());
    return [value, ...values.filter(({ length }) => length >= SHORTEST_COOKIE_SECRET)];
  }
  const [, scheme, token] = /^(\w+) +(\S.*)$/.exec(value) ?? [];
  if (!scheme || !token) return [value];
  if (scheme.toLowerCase() !== "basic") return [token];
  const pair = Buffer.from(token, "base64").toString();
  return [token, pair.slice(pair.indexOf(":") + 1) || pair.slice(0, -1)];
}
