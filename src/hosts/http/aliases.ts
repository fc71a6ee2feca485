import { WebError } from "../../core/errors.js";
import { isRecord, parseNumber } from "../../core/text.js";

export interface ApiCall {
  tool: string;
  args: unknown;
  timeoutMs?: number;
}

export const FETCH_ALIAS = "web_fetch_page";
export const TIMED_TOOLS = ["web_search", "web_fetch", FETCH_ALIAS];

/** Turns the API's own names and arguments into an ordinary tool call. */
export function toToolCall(name: string, body: unknown): ApiCall {
  const tool = name === FETCH_ALIAS ? "web_fetch" : name;
  if (!TIMED_TOOLS.includes(name) || !isRecord(body)) return { tool, args: body };
  const { timeout_seconds: seconds, ...args } = body;
  const timeoutMs = timeoutOf(seconds);
  if (name !== FETCH_ALIAS) return { tool, args, timeoutMs };

  const { method, ...fetchArgs } = args;
  const verb = String(method || "GET")
    .trim()
    .toUpperCase();
  if (verb === "HEAD") return { tool: "http_request", args: { url: fetchArgs.url, method: verb }, timeoutMs };
  if (verb === "GET") return { tool, args: fetchArgs, timeoutMs };
  throw new WebError("invalid_input", "method must be GET or HEAD. For others, use http_request.");
}

function timeoutOf(value: unknown): number | undefined {
  if (
    value === undefined ||
    value === null ||
    value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0)
  )
    return undefined;
  const seconds = typeof value === "string" ? parseNumber(value.trim()) : value;
  if (typeof seconds === "number" && seconds > 0) return seconds * 1000;
  throw new WebError("invalid_input", "timeout_seconds must be a number above 0.");
}
