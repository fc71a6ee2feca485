import { isDeepStrictEqual } from "node:util";
import type { CallContext } from "../context.js";
import type { RecheckDetails, RecheckedFinding } from "../core/contract.js";
import { withDeadline } from "../core/deadline.js";
import { WebError } from "../core/errors.js";
import { untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { clip, count, oneLine } from "../core/text.js";
import { SECRET_MASK } from "../core/url-secrets.js";
import { fetchPage, storedCopies, textRequest } from "../fetch/page.js";
import { wordingsOf } from "../present/wordings.js";
import type { Artifact } from "../store/artifacts.js";
import type { Finding } from "../store/findings.js";
import { type Check, caveatsOfFindings, checkCopy, isWhole, pageOfQuote, withVerdict } from "./check.js";
import { findingWithId, firstAllowed, matchingFindings } from "./matching.js";

const MOST_RECHECKED = 100;
const MOST_DESCRIBED = 20;
/** The rest of the call's time is for the checks. */
const SHARE_FOR_FETCHING = 0.7;

interface Choice {
  id?: string;
  query?: string;
  also?: string[];
}

/** The session's findings, or by `id` or `query` those of any session. The latest or the best are last. */
async function chosenBy(args: Choice, context: CallContext): Promise<Finding[]> {
  const asked = wordingsOf(args, context.note);
  if (args.id && asked) context.note("argument", "query was ignored, since id names the finding.");
  if (args.id) return [await findingWithId(args.id, context)];
  if (!asked) return context.findings.ofSession(context);
  return firstAllowed(await matchingFindings([asked.query, ...asked.also], context), Infinity, context).reverse();
}

/** Fetches the sources of some findings again, and says which quotes are gone and what stands there now. */
export async function recheck(args: Choice, context: CallContext): Promise<ToolOutput<RecheckDetails>> {
  const all = await chosenBy(args, context);
  const isSearch = Boolean(args.query || args.also?.length);
  if (all.length === 0) {
    const none = isSearch
      ? "No finding matches the query."
      : "This session has no findings to check. Give id or query for those of earlier sessions.";
    return { parts: [none], caveats: [], details: { findings: [] } };
  }
  if (all.length > MOST_RECHECKED)
    context.note(
      "omission",
      `Checked only the ${isSearch ? "best" : "latest"} ${MOST_RECHECKED} of ${all.length} findings.`,
    );
  const copies = new Map<string, Promise<Artifact | string>>();
  const judged = await Promise.all(
    all.slice(-MOST_RECHECKED).map(async (finding) => {
      const copy = copies.get(finding.url) ?? fetchAgain(new URL(finding.url), context);
      copies.set(finding.url, copy);
      return judge(finding, await copy, context);
    }),
  );
  const findings = judged.map(({ finding }) => finding);
  const caveats = caveatsOfFindings(judged.map(({ finding, caveats }) => ({ id: finding.id, caveats })));

  const having = (state: RecheckedFinding["state"]): RecheckedFinding[] =>
    findings.filter((one) => one.state === state);
  const recast = having("present").filter(({ nearest }) => nearest);
  const changed = [...having("gone"), ...recast, ...having("unreadable"), ...having("absent")];
  if (changed.length > MOST_DESCRIBED)
    context.note("omission", `Described ${MOST_DESCRIBED} of ${changed.length}; action "report" marks them all.`);
  const summary = `Checked ${count(findings.length, "finding")} against ${count(copies.size, "page")} fetched again: ${having("present").length} on the page${recast.length > 0 ? ` (${recast.length} among other words than before)` : ""}, ${having("gone").length} gone, ${having("absent").length} never found, ${having("unreadable").length} not checked.`;
  const entries = changed.slice(0, MOST_DESCRIBED).map(describe);
  return { parts: [summary, untrusted(entries.join("\n\n"))], caveats, details: { findings } };
}

/** The page as it is now, or why it could not be had. */
async function fetchAgain(address: URL, context: CallContext): Promise<Artifact | string> {
  // Without its secret the address may show another page, which would pass for the quote having gone.
  if (address.href.includes(SECRET_MASK)) return "its address held a secret, which was not kept";
  const tooSlow = (): WebError => new WebError("timeout", "The page was too slow.");
  try {
    const [earlier] = await context.artifacts.ofPage(address, context);
    const render = earlier?.backend === "browser" || undefined;
    const { url, fragment } = pageOfQuote(address);
    const { artifact } = await withDeadline(context, context.remainingMs() * SHARE_FOR_FETCHING, tooSlow, (deadline) =>
      fetchPage({ ...textRequest(url), fragment, render }, true, { ...context, ...deadline, note() {} }),
    );
    return artifact;
  } catch (error) {
    context.signal.throwIfAborted();
    if (!(error instanceof WebError)) throw error;
    context.diagnose("A source could not be fetched again", error);
    return error.code;
  }
}

interface Judged {
  finding: RecheckedFinding;
  caveats: string[] | undefined;
}

async function judge(finding: Finding, copy: Artifact | string, context: CallContext): Promise<Judged> {
  const { id, claim, url, quote } = finding;
  const asked = { id, claim, url, quote };
  if (typeof copy === "string")
    return { finding: { ...asked, state: "unreadable", reason: copy }, caveats: finding.caveats };
  const check = await checkCopy(quote, copy, context);
  const current = withVerdict(finding, check);
  const { verified, goneAt, caveats } = current;
  if (!verified && !isWhole(copy, finding.caveats))
    return { finding: { ...asked, state: "unreadable", reason: "not the whole page" }, caveats };
  if (verified !== finding.verified || !isDeepStrictEqual(caveats, finding.caveats))
    await context.findings.amend(current, context);
  if (verified)
    return { finding: { ...asked, state: "present", ...(await newSetting(finding, check, context)) }, caveats };
  return { finding: { ...asked, state: goneAt ? "gone" : "absent", nearest: check.match.context || null }, caveats };
}

/** "It costs $5" may now stand under another plan, or go on "for the first month". */
async function newSetting(
  { url, quote, recordedAt }: Finding,
  now: Check,
  context: CallContext,
): Promise<{ nearest?: string }> {
  const copies = await storedCopies(new URL(url), context);
  const recorded = copies.find(({ fetchedAt }) => fetchedAt <= recordedAt) ?? copies.at(-1);
  if (!recorded || recorded.text === now.artifact.text) return {};
  const then = await checkCopy(quote, recorded, context);
  const settingOf = ({ match: { owners, context } }: Check): string =>
    [owners?.at(-1), context].filter(Boolean).join(" > ");
  const wordsOf = (check: Check): string => settingOf(check).replace(/\]\([^)]*\)|^\W*\d+[.)] |[^\p{L}\p{N}]/gu, "");
  return then.match.verified && wordsOf(then) !== wordsOf(now) ? { nearest: settingOf(now) } : {};
}

const HEADINGS = {
  present: "STILL THERE, BUT ITS SENTENCE OR HEADING HAS CHANGED",
  gone: "GONE",
  absent: "NEVER FOUND",
};

function describe({ id, claim, url, quote, state, reason, nearest }: RecheckedFinding): string {
  const heading = state === "unreadable" ? `NOT CHECKED (${reason})` : HEADINGS[state];
  const lines = [`${heading}, id ${id}: ${clip(claim, 300)}`, clip(url, 300), `Quote: "${clip(oneLine(quote), 300)}"`];
  if (state !== "unreadable") lines.push(nearest ? `Now: ${clip(nearest, 600)}` : "Nothing like it is on the page.");
  return lines.join("\n");
}
