import type { CallContext } from "../context.js";
import { withDeadline } from "../core/deadline.js";
import { hasCode, WebError } from "../core/errors.js";
import { duration } from "../core/text.js";
import { isWebUrl, LONGEST_URL, percentDecode, withoutFragment } from "../core/url.js";
import type { Verdict } from "../extract/formats/format.js";
import { formatOfExtension } from "../extract/formats/list.js";
import { extensionOf } from "../extract/formats/sample.js";
import { MOST_REDIRECTS, refreshIn, tooManyRedirects } from "../net/redirects.js";
import { Handover, leavesOrigin } from "./download.js";
import { checkVerdict, explainFailures, noteFailures, unrenderedNote } from "./failures.js";
import { handsOverFrom, lastResortsFor, sitesFor } from "./sites/as-source.js";
import { policyFor } from "./sites/list.js";
import { SiteRefusal } from "./sites/site.js";
import { browser } from "./sources/browser/source.js";
import { direct } from "./sources/direct.js";
import { OWN, sourceOrder } from "./sources/list.js";
import { type Attempt, type Delivery, type Failure, isHtml, type PageRequest, type Source } from "./sources/source.js";
import { type Visit, withVisit } from "./visit.js";

/** A page that moves on later than this is meant to be read first, unless there is next to nothing on it. */
const PROMPT_REFRESH_S = 1;
const LONGEST_REFRESH_S = 30;
const STUB_BYTES = 2000;

/** Turns a delivery into what the tool wants of it. It throws if the delivery is of no use. */
export type Interpret<Outcome> = (delivery: Delivery, source: Source, context: CallContext) => Promise<Outcome>;

export interface Answer<Outcome> {
  source: Source;
  delivery: Delivery;
  outcome: Outcome;
}

/** The one loop that gets a page: a matching site, then each configured source, until one gives the real thing. */
export function askSources<Outcome extends Verdict>(
  request: PageRequest,
  interpret: Interpret<Outcome>,
  context: CallContext,
): Promise<Answer<Outcome> | "unchanged"> {
  const obeysRobots = context.obeysRobots || Boolean(request.isUnnamed);
  return withVisit(request.url, (visit) => askEach(request, interpret, { ...context, obeysRobots, visit }));
}

async function askEach<Outcome extends Verdict>(
  request: PageRequest,
  interpret: Interpret<Outcome>,
  context: CallContext & { visit: Visit },
): Promise<Answer<Outcome> | "unchanged"> {
  context.http.guard.checkUrl(request.url);
  const asked = request.via ?? request;
  const sources = request.isUnnamed
    ? [...sitesFor(request), ...OWN]
    : [...sitesFor(request), ...(await allowedSources(request, context)), ...lastResortsFor(asked)];
  const failures: Failure[] = [];
  /** A page with something to show, while its scripts are tried for more. */
  let standby: Answer<Outcome> | undefined;

  for (const [index, source] of sources.entries()) {
    if (!source.accepts(request, failures) || (standby && (source.isThirdParty || source.isSite))) continue;
    const hasFallback = sources.slice(index + 1).some((later) => later.accepts(request, failures));
    const handsOver = source === direct ? handsOverFrom(request) : undefined;
    const attempt = { ...context, hasFallback, handsOver, earlierFailures: failures };
    let delivery: Delivery | undefined;
    let shellVerdict: Verdict | undefined;
    context.progress(`Fetching ${request.url.host}${source.isThirdParty ? ` through ${source.label}` : ""}`);
    try {
      const answer = await inOwnTime(source, request.url, attempt, (own) => follow(source, request, interpret, own));
      if (!answer) continue;
      if (answer !== "unchanged") {
        delivery = answer.delivery;
        shellVerdict = source === direct && awaitsScripts(answer, request) ? answer.outcome : undefined;
        checkVerdict(answer);
        if (shellVerdict) {
          standby = answer;
          failures.push({ source, error: undefined, delivery, shellVerdict });
          continue;
        }
      }
      noteFailures(failures, source, context);
      return answer;
    } catch (error) {
      context.signal.throwIfAborted();
      if (error instanceof Handover) return await askAt(error.target, request, interpret, context);
      if (isFinal(error, source)) throw error;
      context.diagnose(`${source.label} failed`, error);
      failures.push({ source, error, delivery, shellVerdict });
    } finally {
      context.visit.turn.leave();
    }
  }
  if (!standby) throw await explainFailures(failures, asked.url, context);
  noteFailures(failures, standby.source, context);
  const unrendered = failures.find(({ source }) => source === browser);
  if (!unrendered) return standby;
  const notes = [...(standby.delivery.notes ?? []), unrenderedNote(unrendered)];
  const delivery = { ...standby.delivery, notes, isMakeshift: true };
  return { source: direct, delivery, outcome: await interpret(delivery, direct, context) };
}

/** Starts again from the address that a redirect has led to. */
async function askAt<Outcome extends Verdict>(
  target: URL,
  via: PageRequest,
  interpret: Interpret<Outcome>,
  context: CallContext & { visit: Visit },
): Promise<Answer<Outcome> | "unchanged"> {
  const { visit } = context;
  visit.turn.leave();
  visit.hosts.add(target.hostname);
  const hops = [...visit.requested];
  const landsOn = percentDecode(target.hash.slice(1)) || undefined;
  const request = { ...via, via, url: withoutFragment(target), fragment: via.fragment ?? landsOn, previous: undefined };
  const withRoute = (delivery: Delivery): Delivery =>
    Object.assign(delivery, { hops: [...hops, ...delivery.hops], fragment: delivery.fragment ?? landsOn });
  try {
    return await askEach(request, (delivery, source, own) => interpret(withRoute(delivery), source, own), context);
  } catch (error) {
    if (!(error instanceof SiteRefusal)) throw error;
    const message = `${via.url.host} leads to the address that is quoted here. ${error.message}`;
    throw new WebError(error.code, message, { cause: error, quoted: target.href });
  }
}

/** Whether a downloaded page is worth more with its scripts run, or from the files that they would load. */
function awaitsScripts({ delivery, outcome }: Answer<Verdict>, { render }: PageRequest): boolean {
  if (outcome.wall || !delivery.complete) return false;
  return Boolean(outcome.isShell || outcome.mayNeedScripts || outcome.namedFiles || (render && isHtml(delivery)));
}

async function allowedSources({ url, needsHtml }: PageRequest, context: CallContext): Promise<Source[]> {
  const order = sourceOrder(context.settings);
  const own = order.filter(({ isThirdParty }) => !isThirdParty);
  const extension = extensionOf(url.pathname);
  const isFile = (formatOfExtension(extension)?.kind ?? "text") !== "text" || /^(svg|avif)$/.test(extension);
  const isBarred = policyFor(url)?.barsHostedReaders || context.http.credentials.has(url);
  if (own.length === order.length || needsHtml || isFile || isBarred) return own;
  // The guard comes first, so that no vendor hears of a private address.
  if (await context.http.vet(url, context)) return own;
  if (context.obeysRobots) await context.robots.check(url, context);
  return order;
}

/** Whether no other source should be asked. A refusal of a site's API is none of the page. */
function isFinal(error: unknown, { isSite }: Source): boolean {
  if (isSite) return error instanceof SiteRefusal || hasCode(error, "too_large");
  return hasCode(error, "blocked_address", "not_allowed", "invalid_input");
}

/** Vendors have queues and time limits of their own. Our work leaves time for theirs. */
function inOwnTime<T>(source: Source, url: URL, attempt: Attempt, task: (attempt: Attempt) => Promise<T>): Promise<T> {
  if (source.isThirdParty || source.isSite || !attempt.hasFallback) return task(attempt);
  const share = attempt.remainingMs() / 2;
  const timedOut = (): WebError =>
    new WebError("timeout", `${url.host} could not be read in ${duration(share)}. Try another source.`);
  return withDeadline(attempt, share, timedOut, (deadline) => task({ ...attempt, ...deadline }));
}

/** Asks one source, and asks it again for each stub that only points elsewhere. */
async function follow<Outcome extends Verdict>(
  source: Source,
  request: PageRequest,
  interpret: Interpret<Outcome>,
  attempt: Attempt,
): Promise<Answer<Outcome> | "unchanged" | undefined> {
  const hops: string[] = [];
  let fragment: string | undefined;
  for (let { url } = request; ; ) {
    const got = await source.get({ ...request, url }, attempt);
    if (got === undefined || got === "unchanged") return got;
    hops.push(...got.hops);
    fragment = got.fragment ?? fragment;
    const delivery = { ...got, hops: [...hops], fragment, isSignedIn: attempt.visit.isSignedIn };
    const outcome = await interpret(delivery, source, attempt);
    const target = source === direct ? nextStop(delivery, outcome) : undefined;
    if (!target) return { source, delivery, outcome };
    if (hops.length > MOST_REDIRECTS) throw tooManyRedirects(request.url);
    if (request.isUnnamed && target.origin !== request.url.origin) throw leavesOrigin(request.url);
    if (attempt.handsOver?.(target)) throw new Handover(target);
    fragment = percentDecode(target.hash.slice(1)) || fragment;
    url = withoutFragment(target);
  }
}

/** Where a page sends its reader next, by a Refresh header or by its own markup. */
function nextStop({ headers = {}, body, finalUrl }: Delivery, { movesTo, wall }: Verdict): URL | undefined {
  const refresh = refreshIn(headers);
  const patience = body.length < STUB_BYTES ? LONGEST_REFRESH_S : PROMPT_REFRESH_S;
  const address = refresh && refresh.seconds <= patience ? refresh.target : movesTo;
  const target = address && !wall ? URL.parse(address, finalUrl) : null;
  if (!target || !isWebUrl(target) || target.href.length > LONGEST_URL) return undefined;
  // A page that only reloads itself has nothing further to give.
  return withoutFragment(target).href === finalUrl ? undefined : target;
}
