import type { CallOptions } from "../../core/types.js";
import { percentDecode } from "../../core/url.js";

/** The scope and session that a request's headers name. */
export function ownerOf(header: (name: string) => unknown): Pick<CallOptions, "scope" | "session"> {
  const [scope, session] = ["x-web-scope", "x-web-session"].map(
    (name) => percentDecode(String(header(name) ?? "")) || undefined,
  );
  return { scope, session };
}
