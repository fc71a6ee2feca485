import { parseCredentials, secretsOf } from "./credentials.js";
import { DECLARATIONS, SETTING_NAMES, type Settings } from "./settings.js";
import { isRecord } from "./text.js";
import { percentDecode } from "./url.js";

export type Redact = (text: string) => string;

/** Shorter values would match ordinary words, and protect nothing. */
const SHORTEST_SECRET = 6;

/** Replaces every key, token and URL password of these settings, in the spellings that an echo gives them. */
export function createRedactor(settings: Settings): Redact {
  const secrets = SETTING_NAMES.flatMap((name): string[] => {
    const value = settings[name];
    if (typeof value !== "string") return [];
    if (name === "AGENT_WEB_CREDENTIALS") return parseCredentials(settings).flatMap(secretsOf);
    const url = URL.parse(value);
    if (!url?.password) return DECLARATIONS[name].secret ? [value] : [];
    const basic = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString("base64");
    return [url.password, percentDecode(url.password), basic];
  });
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      secret.replace(/[_*]/g, "\\$&"),
    ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  // As long as what it replaces, so that offsets into the text stay valid.
  const mask = (secret: string): string => (secret.length >= 10 ? "[redacted]" : "").padEnd(secret.length, "*");
  return (text) => longestFirst.reduce((clean, secret) => clean.replaceAll(secret, mask(secret)), text);
}

/** A copy of JSON-like data with `change` applied to every string in it, keys included. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}
