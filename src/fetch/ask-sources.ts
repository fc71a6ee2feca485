import type { CallContext } from "../context.js";
import { withDeadline } from "../core/deadline.js";
import { hasCode, WebError } from "../core/errors.js";
import { duration } from "../core/text.js";
import { isWebUrl, withoutFragment } from "../core/url.js";
import type { Verdict } from "../extract/formats/format.js";
import { formatOfExtension } from "../extract/formats/list.js";
import { extensionOf } from "../extract/formats/sample.js";
import { MOST_REDIRECTS, tooManyRedirects } from "../net/client.js";
import { Cookies } from "../net/cookies.js";
import { checkVerdict, explainFailures, noteFailures } from "./failures.js";
import { sitesFor } from "./sites/as-source.js";
import { policyFor } from "./sites/list.js";
import { SiteRefusal } from "./sites/site.js";
import { sourceOrder } from "./sources/list.js";
import type { Attempt, Delivery, Failure, PageRequest, Source } from "./sources/source.js";
import { inTurn } from "./turns.js";

/** Turns a delivery into what the tool wants of it. It throws if the delivery is of no use. */
export type Interpret<Outcome> = (delivery: Delivery, source: Source, context: CallContext) => Promise<Outcome>;

export interface Answer<Outcome> {
  source: Source;
  delivery: Delivery;
  outcome: Outcome;
}

/** The one loop that gets a page: a matching site, then each configured source, until one gives the real thing. */
export async function askSources<Outcome extends Verdict>(
  request: PageRequest,
  interpret: Interpret<Outcome>,
  context: CallContext,
): Promise<Answer<Outcome> | "unchanged"> {
  context.http.guard.checkUrl(request.url);
  const sources = [...sitesFor(request), ...(await allowedSources(request, context))];
  const cookies = new Cookies();
  const failures: Failure[] = [];

  for (const [index, source] of sources.entries()) {
    if (!source.accepts(request, failures)) continue;
    const hasFallback = sources.slice(index + 1).some((later) => later.accepts(request, failures));
    const attempt = { ...context, cookies, hasFallback, earlierFailures: failures };
    let delivery: Delivery | undefined;
    context.progress(`Fetching ${request.url.host}${source.isThirdParty ? ` through ${source.label}` : ""}`);
    try {
      const answer = await inOwnTime(source, request.url, attempt, (own) => follow(source, request, interpret, own));
      if (!answer) continue;
      if (answer !== "unchanged") {
        delivery = answer.delivery;
        checkVerdict(answer);
      }
      noteFailures(failures, source, context);
      return answer;
    } catch (error) {
      context.signal.throwIfAborted();
      if (isFinal(error, source)) throw error;
      context.diagnose(`${source.label} failed`, error);
      failures.push({ source, error, delivery });
    }
  }
  throw explainFailures(failures);
}

async function allowedSources({ url, needsHtml }: PageRequest, context: CallContext): Promise<Source[]> {
  const order = sourceOrder(context.settings);
  const own = order.filter(({ isThirdParty }) => !isThirdParty);
  const extension = extensionOf(url.pathname);
  const isFile = (formatOfExtension(extension)?.kind ?? "text") !== "text" || /^(svg|avif)$/.test(extension);
  if (own.length === order.length || needsHtml || isFile || policyFor(url)?.barsHostedReaders) return own;
  // The guard comes first, so that no vendor hears of a private address.
  if (await context.http.vet(url, context)) return own;
  await context.robots?.check(url, context);
  return order;
}

/** Whether no other source should be asked. A refusal of a site's API is none of the page. */
function isFinal(error: unknown, { isSite }: Source): boolean {
  if (isSite) return error instanceof SiteRefusal || hasCode(error, "too_large");
  return hasCode(error, "blocked_address", "not_allowed", "invalid_input");
}

/** Vendors have queues and time limits of their own. Our work waits for the site's turn, and leaves time for theirs. */
function inOwnTime<T>(source: Source, url: URL, attempt: Attempt, task: (attempt: Attempt) => Promise<T>): Promise<T> {
  if (source.isThirdParty) return task(attempt);
  const run = (own: Attempt): Promise<T> => inTurn(url, own, () => task(own));
  if (!attempt.hasFallback || source.isSite) return run(attempt);
  const share = attempt.remainingMs() / 2;
  const timedOut = (): WebError =>
    new WebError("timeout", `${url.host} could not be read in ${duration(share)}. Try another source.`);
  return withDeadline(attempt, share, timedOut, (deadline) => run({ ...attempt, ...deadline }));
}

/** Asks one source, and asks it again for each stub that only points elsewhere. */
async function follow<Outcome extends Verdict>(
  source: Source,
  request: PageRequest,
  interpret: Interpret<Outcome>,
  attempt: Attempt,
): Promise<Answer<Outcome> | "unchanged" | undefined> {
  const hops: string[] = [];
  for (let { url } = request; ; ) {
    const delivery = await source.get({ ...request, url }, attempt);
    if (delivery === undefined || delivery === "unchanged") return delivery;
    hops.push(...delivery.hops);
    const outcome = await interpret(delivery, source, attempt);
    const { movesTo, wall } = outcome;
    const target = movesTo && !wall && !source.isSite ? URL.parse(movesTo, delivery.finalUrl) : null;
    // A page that only reloads itself has nothing further to give.
    if (!target || !isWebUrl(target) || withoutFragment(target).href === delivery.finalUrl)
      return { source, delivery: { ...delivery, hops }, outcome };
    if (hops.length > MOST_REDIRECTS) throw tooManyRedirects(request.url);
    url = withoutFragment(target);
  }
}
