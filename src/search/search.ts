import type { CallContext } from "../context.js";
import type { SearchResult } from "../core/contract.js";
import { messageOf, WebError } from "../core/errors.js";
import type { Settings } from "../core/settings.js";
import { clip, count } from "../core/text.js";
import { cleanText } from "../extract/invisible.js";
import { askProvider, type FailedAttempt, fallbackNote } from "../providers/ask.js";
import type { SearchProvider, SearchRequest } from "../providers/provider.js";
import { CONFIGURABLE, searchOrder } from "./order.js";
import { toResults } from "./results.js";

export interface SearchOutcome {
  provider: SearchProvider;
  answer: string | null;
  results: SearchResult[];
}

const LONGEST_ANSWER = 4000;

/** Asks each provider in turn until one answers. No hits is an answer. */
export async function search(request: SearchRequest, context: CallContext): Promise<SearchOutcome> {
  const { guard } = context.http;
  const order = searchOrder(context.settings);
  // Unless the provider knows the operator's list, nearly all its results would be filtered out.
  const asked = request.domains.length > 0 ? request : { ...request, domains: guard.onlyDomains };
  const failures: FailedAttempt[] = [];

  for (const provider of order) {
    context.progress(`Searching with ${provider.label}`);
    try {
      const { hits, answer } = await askProvider(provider, context, provider !== order.at(-1), (call) =>
        provider.search(asked, call),
      );
      const { results, filtered } = toResults(hits, request, guard);
      for (const failure of failures) context.note("fallback", fallbackNote(failure, provider.label));
      if (filtered > 0)
        context.note(
          "omission",
          `Left out ${count(filtered, "result")} from domains that the filters or the operator exclude.`,
        );
      return { provider, results, answer: clip(cleanText(answer ?? "").trim(), LONGEST_ANSWER) || null };
    } catch (error) {
      context.signal.throwIfAborted();
      context.diagnose(`${provider.label} failed`, error);
      failures.push({ label: provider.label, reason: messageOf(error) });
    }
  }
  const reasons = failures.map(({ label, reason }) => `${label} (${reason})`).join("; ");
  throw new WebError(
    "providers_failed",
    `Every search provider failed: ${reasons}. ${remedy(order, context.settings)}`,
  );
}

function remedy(order: SearchProvider[], settings: Settings): string {
  if (!settings.AGENT_WEB_SEARCH_FALLBACK) return "The operator can switch AGENT_WEB_SEARCH_FALLBACK on to try others.";
  const unused = CONFIGURABLE.filter((provider) => !order.includes(provider));
  if (unused.length === 0) return "Try again later.";
  if (!settings.AGENT_WEB_SEARCH_PROVIDER.includes("auto"))
    return "Try again later, or the operator can add providers to AGENT_WEB_SEARCH_PROVIDER.";
  const unset = unused.map(({ keySetting, urlSetting }) => keySetting ?? urlSetting);
  return `Try again later, or the operator can set one of ${unset.join(", ")}.`;
}
