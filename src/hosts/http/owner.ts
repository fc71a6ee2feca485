import type { CallOptions } from "../../core/types.js";
import { percentDecode } from "../../core/url.js";

/** The scope and session that a request's headers name. */
export function ownerOf(header: (name: string) => unknown): Pick<CallOptions, "scope" | "session"> {
  const [scope, session] = ["x-web-scope", "x-web-session"].map(
    (name) => percentDecode(String(header(name) ?? "")) || undefined,
  );
  return { scope, session };
}

/** The limit that a client's own host puts on a result, as its bytes and then its lines. */
export function outputLimitOf(header: unknown): CallOptions["outputLimit"] {
  const [, bytes, lines] = /^([1-9]\d{2,9}) ([1-9]\d{1,9})$/.exec(String(header)) ?? [];
  return bytes && lines ? { bytes: Number(bytes), lines: Number(lines) } : undefined;
}
