import { VERSION } from "../core/settings.generated.js";
import type { Settings } from "../core/settings.js";

export const PRODUCT_TOKEN = "web-research-kit";

export function userAgent({ AGENT_WEB_CONTACT }: Settings): string {
  const contact = AGENT_WEB_CONTACT?.replace(/[^\x20-\x7e]|[()]/g, "");
  return `${PRODUCT_TOKEN}/${VERSION}${contact ? ` (${contact})` : ""}`;
}

/** One value for a header that may have been sent several times. */
export function headerValue(name: string, value: string | string[] = ""): string {
  const values = [value].flat();
  if (name === "content-type") return lastContentType(values.join(","));
  // These are not lists, so a repeat joined on would make another URL.
  return (name === "location" || name === "refresh" ? values.slice(0, 1) : values).join(", ");
}

/** As the Fetch standard has it: the last real type counts, and keeps a charset that was given for it before. */
function lastContentType(list: string): string {
  const types = (list.match(/(?:"[^"]*"|[^,"])+/g) ?? []).map((type) => type.trim());
  const real = types.filter((type) => /^[\w.+-]+\/[\w.+-]+\s*(;|$)/.test(type));
  const essence = (type = ""): string | undefined => type.split(";")[0]?.trim().toLowerCase();
  const last = real.at(-1);
  const lastEssence = essence(last);
  return real.findLast((type) => essence(type) === lastEssence && /charset=/i.test(type)) ?? last ?? list;
}

/** The wait that a Retry-After header asks for, given as seconds or as a date. */
export function retryAfterMs(headers: Record<string, string>): number | undefined {
  const value = headers["retry-after"]?.trim();
  if (!value) return undefined;
  // Date.parse would find a day in "-1".
  const date = /\d:\d\d/.test(value) ? Date.parse(value) : Number.NaN;
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : date - Date.now();
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}

/** The headers that may follow a redirect to another origin. Any other could be a credential. */
const PORTABLE =
  /^(accept(-language|-encoding)?|user-agent|content-type|range|if-(none-match|modified-since|range)|cache-control|referer|upgrade-insecure-requests|sec-(fetch|ch)-.*)$/;

export function portableHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => PORTABLE.test(name)));
}
