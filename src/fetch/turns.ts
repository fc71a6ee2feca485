import type { CallContext } from "../context.js";
import { policyFor } from "./sites/list.js";

/** Runs work on a page within its site's limit, which is the lower of the operator's and the site's own. */
export function inTurn<T>(url: URL, context: CallContext, task: () => Promise<T>): Promise<T> {
  const { domain = url.hostname, atOnce = Infinity } = policyFor(url) ?? {};
  return context.http.inTurn(domain, Math.min(atOnce, context.settings.AGENT_WEB_MAX_PER_SITE), context, task);
}
