// Whether a page has a quote.
import { amountsLacking } from "../claims/amounts.js";
import type { CallContext } from "../context.js";
import { caveatsAmong, caveatsOf, isAboutLoss, type Note, noteOf } from "../core/notes.js";
import { clip } from "../core/text.js";
import { percentDecode, withoutFragment } from "../core/url.js";
import { storedCopies } from "../fetch/page.js";
import type { CheckedQuote } from "../passages/quote-check.js";
import type { Artifact } from "../store/artifacts.js";
import type { Finding } from "../store/findings.js";
import { runTask } from "../work/run.js";

export interface Check {
  artifact: Artifact;
  match: CheckedQuote;
  /** An earlier copy of the page, which had the quote that this one lacks. */
  lostFrom?: Artifact;
  /** The words are the last of a text that was cut, so they may have gone on: "4" may have been "40". */
  endsAtCut?: boolean;
}

export async function checkCopy(quote: string, artifact: Artifact, context: CallContext): Promise<Check> {
  const { text, index, title, offer, outside, finalUrl: url, contentType, anchors } = artifact;
  const page = { text, index, header: [title ?? "", offer ?? ""], outside, url, contentType, anchors };
  const match = await runTask("quote", { page, quote }, context);
  const endsAtCut = match.isOpenEnded && artifact.notes.some(({ kind }) => kind === "cut");
  // A quote that keeps the marks says itself that the words are struck out.
  return endsAtCut || (match.isStruck && !quote.includes("~~"))
    ? { artifact, match: { ...match, verified: false, link: undefined }, endsAtCut }
    : { artifact, match };
}

/**
 * Whether a copy that lacks a quote shows that it has gone. Half a document, a sign-in form or a page that was still
 * loading does not. A gap does no harm if it is among the caveats of the copy that had the quote.
 */
export function isWhole({ isPartial, notes }: Artifact, earlierCaveats: readonly string[] = []): boolean {
  const isNewGap = (note: Note): boolean =>
    isAboutLoss(note) && !(note.kind === "omission" && earlierCaveats.includes(note.text));
  return !isPartial && !notes.some(isNewGap);
}

/** Whether a later copy would have had all that an earlier one did, were the page the same. */
function supersedes(later: Artifact, earlier: Artifact): boolean {
  const earlierCaveats = earlier.notes.map(({ text }) => text);
  return isWhole(later, earlierCaveats) && (earlier.backend !== "browser" || later.backend === "browser");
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

type Claimed = Pick<Finding, "claim" | "quote">;

/** What to know of a checked quote: its source's caveats, and what stands around it. */
export function caveatsOfQuote({ artifact, match, endsAtCut }: Check, { claim, quote }: Claimed): Note[] {
  const lacking = amountsLacking(
    claim,
    quote,
    [artifact.title?.replaceAll("|", ""), URL.parse(artifact.finalUrl)?.pathname, ...(match.owners ?? [])].join("\n"),
  );
  const doubts = [
    lacking.length > 0 &&
      `The claim has ${clip(lacking.join(", "), 200)}, which the quote does not. Correct the claim, or quote the words that give it.`,
    endsAtCut && "The quote ends where the text was cut, so its last word or number may be incomplete.",
    match.isStruck && "The page has struck out words of the quote, so they are not what it says now.",
    match.followsNegation &&
      "A negation stands just before the quote. Read the context, and check that it supports the claim.",
    match.splitsNumber && "The quote has only part of a number with a fraction. Read the context.",
    match.isOutside &&
      "The quote is outside the page's main content, as in a reader's comment or a sidebar. Do not credit it to the page's author.",
  ];
  return [...doubts.flatMap((doubt) => (doubt ? noteOf("caveat", doubt) : [])), ...caveatsOf(artifact)];
}

/** The caveats that findings keep, as notes under their ids. */
export function caveatsOfFindings(findings: readonly Pick<Finding, "id" | "caveats">[]): Note[] {
  return caveatsAmong(
    "Finding",
    findings.map(({ id, caveats = [] }) => ({ label: id, notes: caveats.map((text) => noteOf("caveat", text)) })),
  );
}

/** A finding with the verdict and the caveats of a check of its page. */
export function withVerdict<Checked extends Claimed & Pick<Finding, "url" | "verified" | "goneAt">>(
  finding: Checked,
  check: Check,
): Checked & Pick<Finding, "link" | "caveats"> {
  const { artifact, match, lostFrom } = check;
  const isLost = !match.verified && (finding.verified || lostFrom !== undefined);
  const goneAt = match.verified ? undefined : isLost ? artifact.fetchedAt : finding.goneAt;
  const texts = caveatsOfQuote(check, finding).map(({ text }) => text);
  const caveats = texts.length > 0 ? texts : undefined;
  return { ...finding, verified: match.verified, link: match.link ?? finding.url, goneAt, caveats };
}

/** Findings as the copies that were fetched since they were recorded leave them. It uses no network. */
export async function upToDate(findings: readonly Finding[], context: CallContext): Promise<Finding[]> {
  const current: Finding[] = [];
  for (const finding of findings) {
    const url = finding.verified ? URL.parse(finding.url) : null;
    const [newest] = url ? await storedCopies(url, context) : [];
    const isNewer = url && newest && newest.fetchedAt >= finding.recordedAt;
    const check = isNewer ? await checkStored(finding.quote, url, context) : undefined;
    const settles = check && (check.match.verified || check.lostFrom || isWhole(check.artifact, finding.caveats));
    const judged = settles ? withVerdict(finding, check) : finding;
    // The link may have been cited already, so it stays while the quote does.
    current.push(judged.verified ? { ...judged, link: finding.link } : judged);
  }
  return current;
}

/** Whether a fragment may choose a file inside an archive, a mail or a PDF, or a sheet or tab of an online document. */
function mayChooseText({ pathname }: URL, fragment: string): boolean {
  if (/^(?:gid|tab)=/.test(fragment) || /\.(?:zip|tar|t?gz|eml|mbox)$/i.test(pathname)) return true;
  // A manual's anchors, such as `os.path`, look like files' names too.
  return /\.[a-z\d]{2,7}(?:#|$)/i.test(fragment) && !/(?:\/|\.html?)$/i.test(pathname);
}

/** The address that a finding's page is fetched by: a route, a PDF's page or an inner file stays, and a quote's own link goes. */
export function pageOfQuote(address: URL): { url: URL; fragment: string | undefined } {
  const [fragment = ""] = address.hash.slice(1).split(":~:");
  const url = withoutFragment(address);
  if (/^[!/]|^page=\d/.test(fragment)) return { url, fragment };
  return { url, fragment: fragment && mayChooseText(url, fragment) ? percentDecode(fragment) : undefined };
}
