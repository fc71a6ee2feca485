// One page, from an empty tab to its markup.
import { setMaxListeners } from "node:events";
import { sleep, untilAborted, withDeadline } from "../../../core/deadline.js";
import { WebError } from "../../../core/errors.js";
import { type Note, noteOf } from "../../../core/notes.js";
import { duration } from "../../../core/text.js";
import type { Attempt } from "../source.js";
import { type Chromium, crashed } from "./chromium.js";
import { ProtocolError, type Session } from "./devtools.js";
import { GLANCE, type Glance, PREPARE, type Prepared, STAY_ON_THE_WEB } from "./page-scripts.js";
import { Settling } from "./settle.js";
import { type Reply, Traffic } from "./traffic.js";

/** Tall, so that what loads as it scrolls into view does. */
const WINDOW = { width: 1280, height: 3000 };
const WORLD = "reader";
const GLANCE_EVERY_MS = 100;
/** Kept from the time limit, to take what a page that is still loading has so far. */
const LAST_LOOK_MS = 2000;
/** A browser that takes longer to close a tab has hung. */
const CLOSING_MS = 10_000;

export interface Drawn extends Prepared {
  html: string;
  /** The other pages that it loaded on the way. */
  hops: string[];
  isNoStore: boolean;
  notes: Note[];
}

/** Gives a URL in place of the page if it moved to something that must be downloaded afresh. */
export async function draw(chromium: Chromium, page: URL, reply: Reply, attempt: Attempt): Promise<Drawn | URL> {
  const { session: browser } = chromium;
  // A context of its own shares no cookies, storage or cache, and keeps them off the disk.
  const opening = browser.send("Target.createBrowserContext", {});
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  let tab: Session | undefined;
  // A little of the call's time is left for reading the result.
  const limit = Math.min(attempt.settings.AGENT_WEB_FETCH_TIMEOUT_MS, attempt.remainingMs() * 0.9);
  const timedOut = (): WebError =>
    new WebError("timeout", `The scripts of ${page.host} did not finish in ${duration(limit)}. Try another source.`);
  try {
    return await withDeadline(attempt, limit, timedOut, async (deadline) => {
      const { browserContextId } = await opening;
      await browser.send("Browser.setDownloadBehavior", { behavior: "deny", browserContextId });
      const { targetId } = await browser.send("Target.createTarget", {
        url: "about:blank",
        browserContextId,
        ...WINDOW,
      });
      const { sessionId } = await browser.send("Target.attachToTarget", { targetId, flatten: true });
      over.signal.throwIfAborted();
      tab = chromium.devTools.session(sessionId);
      const own = { ...attempt, ...deadline, signal: over.signal };
      const traffic = new Traffic(page, reply, tab, targetId, own);
      await open(tab, page, traffic, own);
      return read(tab, targetId, traffic, own);
    });
  } finally {
    over.abort(new WebError("aborted", "The tab has closed."));
    tab?.end(over.signal.reason);
    const closing = opening.then((context) => browser.send("Target.disposeBrowserContext", context));
    untilAborted(closing, AbortSignal.timeout(CLOSING_MS)).catch((error: unknown) => {
      attempt.diagnose("A tab did not close", error);
      return chromium.stop();
    });
  }
}

async function open(tab: Session, page: URL, traffic: Traffic, { diagnose }: Attempt): Promise<void> {
  tab.listen({
    "Fetch.requestPaused": (paused) => traffic.answer(paused),
    "Inspector.targetCrashed": () => tab.end(crashed()),
    "Inspector.detached": () => tab.end(crashed()),
    "Page.javascriptDialogOpening": () =>
      tab
        .send("Page.handleJavaScriptDialog", { accept: false })
        .catch((error: unknown) => diagnose("A dialog had already closed", error)),
  });
  await Promise.all([
    tab.send("Fetch.enable", {}),
    tab.send("Page.enable", {}),
    tab.send("Inspector.enable"),
    tab.send("Page.addScriptToEvaluateOnNewDocument", { source: STAY_ON_THE_WEB, worldName: WORLD }),
  ]);
  const { errorText } = await tab.send("Page.navigate", { url: page.href });
  if (errorText)
    throw new WebError("needs_javascript", `The browser would not open this page (${errorText}). Use another source.`);
}

async function read(tab: Session, frameId: string, traffic: Traffic, attempt: Attempt): Promise<Drawn | URL> {
  const evaluate = async <Value>(expression: string): Promise<Value> => {
    const world = await tab.send("Page.createIsolatedWorld", { frameId, worldName: WORLD });
    const contextId = world.executionContextId;
    const { result, exceptionDetails } = await tab.send("Runtime.evaluate", {
      expression,
      contextId,
      returnByValue: true,
    });
    if (exceptionDetails) throw new ProtocolError(exceptionDetails.text);
    return result.value;
  };
  const settling = new Settling();
  const lastLookMs = Math.min(LAST_LOOK_MS, attempt.remainingMs() / 4);
  for (; !traffic.leftFor; await sleep(GLANCE_EVERY_MS, attempt.signal)) {
    try {
      const isSettled = settling.isDone(await evaluate<Glance>(GLANCE), traffic, performance.now());
      if (traffic.leftFor || (!isSettled && attempt.remainingMs() > lastLookMs)) continue;
      const prepared = await evaluate<Prepared>(PREPARE);
      const { root } = await tab.send("DOM.getDocument", { depth: 0 });
      const { outerHTML: html } = await tab.send("DOM.getOuterHTML", { nodeId: root.nodeId, includeShadowDOM: true });
      const late = noteOf("omission", "The page was still loading when time ran out, so part of it may be missing.");
      const { documents: hops, isNoStore } = traffic;
      return { ...prepared, html, hops, isNoStore, notes: isSettled ? traffic.notes() : [late] };
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      attempt.diagnose("The page moved while it was looked at", error);
    }
  }
  return traffic.leftFor;
}
