import type { CallContext } from "../core/context.js";
import { withDeadline } from "../core/deadline.js";
import { hasCode, messageOf, WebError } from "../core/errors.js";
import type { Settings } from "../core/settings.js";
import { duration } from "../core/text.js";
import { type FailedAttempt, fallbackNote, isConfigured } from "../providers/ask.js";
import { firecrawl } from "../providers/firecrawl.js";
import type { PageReader } from "../providers/provider.js";
import { serperReader } from "../providers/serper.js";
import { tavily } from "../providers/tavily.js";
import { loadThrough } from "./hosted.js";
import type { LoadOutcome, PageRequest } from "./loaded.js";
import { loadLocally } from "./local.js";
import { isWikipediaPage } from "./shortcuts.js";

export type Backend = PageReader | "local";

const READERS: readonly PageReader[] = [tavily, firecrawl, serperReader];
const LOCAL_LABEL = "local reading";
const PDF_OR_IMAGE = /\.(?:pdf|png|jpe?g|gif|webp|svg|avif)$/i;

export function fetchOrder(settings: Settings): Backend[] {
  const named = settings.AGENT_WEB_FETCH_PROVIDER.flatMap((name): Backend[] =>
    name === "local"
      ? [name]
      : READERS.filter((reader) => (name === "auto" ? isConfigured(reader, settings) : reader.name === name)),
  );
  return [...new Set<Backend>([...named, "local"])].filter(
    (backend) => backend !== serperReader || settings.AGENT_WEB_FETCH_SERPER,
  );
}

async function backendsFor({ url, needsHtml }: PageRequest, context: CallContext): Promise<Backend[]> {
  const order = fetchOrder(context.settings);
  if (order.length === 1 || needsHtml || isWikipediaPage(url) || PDF_OR_IMAGE.test(url.pathname)) return ["local"];
  // The guard comes first, so that no vendor hears of a private address.
  if (await context.http.vet(url, context)) return ["local"];
  await context.robots?.check(url, context);
  return order;
}

/** Tries each backend in turn. If all fail, the local error stands, since it knows most about the page. */
export async function loadPage(request: PageRequest, context: CallContext): Promise<LoadOutcome> {
  context.http.guard.checkUrl(request.url);
  const backends = await backendsFor(request, context);
  const failures: FailedAttempt[] = [];
  let localError: WebError | undefined;

  for (const backend of backends) {
    const label = backend === "local" ? LOCAL_LABEL : backend.label;
    const hasFallback = backend !== backends.at(-1);
    context.progress(`Fetching ${request.url.host}${backend === "local" ? "" : ` through ${label}`}`);
    try {
      const page = await (backend === "local"
        ? loadInTime(request, hasFallback, context)
        : loadThrough(backend, request.url, hasFallback, context));
      for (const failure of failures) context.note(fallbackNote(failure, label));
      return page;
    } catch (error) {
      context.signal.throwIfAborted();
      if (backends.length === 1 || hasCode(error, "blocked_address", "not_allowed", "invalid_input")) throw error;
      if (backend === "local" && error instanceof WebError) localError = error;
      failures.push(
        backend === "local"
          ? { label: "Local reading", reason: localError?.code ?? "error" }
          : { label, reason: messageOf(error) },
      );
    }
  }
  const others = failures
    .filter((_, index) => backends[index] !== "local")
    .map(({ label, reason }) => `${label} (${reason})`);
  throw new WebError(
    localError?.code ?? "providers_failed",
    `${localError?.message ?? "The page could not be read."} Also failed: ${others.join("; ")}.`,
  );
}

function loadInTime(request: PageRequest, hasFallback: boolean, context: CallContext): Promise<LoadOutcome> {
  if (!hasFallback) return loadLocally(request, context);
  const share = context.remainingMs() / 2;
  const timedOut = (): WebError =>
    new WebError("timeout", `${request.url.host} could not be read in ${duration(share)}. Try another source.`);
  return withDeadline(context, share, timedOut, (deadline) => loadLocally(request, { ...context, ...deadline }));
}
