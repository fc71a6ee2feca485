// Whether a page has a quote.
import type { CallContext } from "../context.js";
import { withoutFragment } from "../core/url.js";
import type { CheckedQuote } from "../passages/quote-check.js";
import type { Artifact } from "../store/artifacts.js";
import type { Finding } from "../store/findings.js";
import { runTask } from "../work/run.js";

export interface Check {
  artifact: Artifact;
  match: CheckedQuote;
  /** An earlier copy of the page, which had the quote that this one lacks. */
  lostFrom?: Artifact;
}

export async function checkCopy(quote: string, artifact: Artifact, context: CallContext): Promise<Check> {
  const { text, title, offer, outside, finalUrl: url, contentType, anchors } = artifact;
  const page = { text, header: [title ?? "", offer ?? ""], outside, url, contentType, anchors };
  return { artifact, match: await runTask("quote", { page, quote }, context) };
}

/** Half a document, a sign-in form or a teaser does not show that a quote has gone. */
export function isWhole({ isPartial, notes }: Artifact): boolean {
  return !isPartial && !notes.some(({ kind }) => kind === "warning");
}

/** Whether a later copy would have had all that an earlier one did, were the page the same. */
function supersedes(later: Artifact, earlier: Artifact): boolean {
  return isWhole(later) && (earlier.backend !== "browser" || later.backend === "browser");
}

async function storedCopies(url: URL, context: CallContext): Promise<Artifact[]> {
  return (await context.artifacts.ofPage(url, context)).filter((copy) => context.http.guard.allowsStored(copy));
}

/** Checks the stored copies of a page, where the newest has the last word. Undefined if there is none. */
export async function checkStored(quote: string, url: URL, context: CallContext): Promise<Check | undefined> {
  const misses: Check[] = [];
  for (const copy of await storedCopies(url, context)) {
    const check = await checkCopy(quote, copy, context);
    if (!check.match.verified) misses.push(check);
    else {
      const later = misses.find(({ artifact }) => supersedes(artifact, copy));
      return later ? { ...later, lostFrom: copy } : check;
    }
  }
  return misses[0];
}

/** A finding with the verdict of a check of its page. */
export function withVerdict<Checked extends Pick<Finding, "url" | "verified" | "goneAt">>(
  finding: Checked,
  { artifact, match, lostFrom }: Check,
): Checked & Pick<Finding, "link"> {
  const isLost = !match.verified && (finding.verified || lostFrom !== undefined);
  const goneAt = match.verified ? undefined : isLost ? artifact.fetchedAt : finding.goneAt;
  return { ...finding, verified: match.verified, link: match.link ?? finding.url, goneAt };
}

/** Findings as the copies that were fetched since they were recorded leave them. It uses no network. */
export async function upToDate(findings: readonly Finding[], context: CallContext): Promise<Finding[]> {
  const current: Finding[] = [];
  for (const finding of findings) {
    const url = finding.verified ? URL.parse(finding.url) : null;
    const [newest] = url ? await storedCopies(url, context) : [];
    const isNewer = url && newest && isWhole(newest) && newest.fetchedAt >= finding.recordedAt;
    const check = isNewer ? await checkStored(finding.quote, url, context) : undefined;
    current.push(check && !check.match.verified ? withVerdict(finding, check) : finding);
  }
  return current;
}

/** The address that a finding's page is fetched by: a route or a PDF's page stays, and a quote's own link goes. */
export function pageOfQuote(address: URL): { url: URL; fragment: string | undefined } {
  const [fragment = ""] = address.hash.slice(1).split(":~:");
  return { url: withoutFragment(address), fragment: /^[!/]|^page=\d/.test(fragment) ? fragment : undefined };
}
