import { VERSION } from "../core/settings.generated.js";
import type { Settings } from "../core/settings.js";

export const PRODUCT_TOKEN = "web-research-kit";

export function userAgent({ AGENT_WEB_CONTACT }: Settings): string {
  const contact = AGENT_WEB_CONTACT?.replace(/[^\x20-\x7e]|[()]/g, "");
  return `${PRODUCT_TOKEN}/${VERSION}${contact ? ` (${contact})` : ""}`;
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
  /^(accept(-language|-encoding)?|user-agent|content-type|range|referer|upgrade-insecure-requests|sec-(fetch|ch)-.*)$/;

export function portableHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => PORTABLE.test(name)));
}
