import type { CallContext } from "../context.js";
import type { RecordDetails } from "../core/contract.js";
import { hasCode, WebError } from "../core/errors.js";
import { untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { oneLine } from "../core/text.js";
import { parseWebUrl, withoutFragment } from "../core/url.js";
import { stripInvisible } from "../extract/invisible.js";
import { fetchPage, textRequest } from "../fetch/page.js";
import { hasWords, linkToQuote, type QuoteMatch } from "../passages/quote.js";
import type { Artifact } from "../store/artifacts.js";
import { runTask } from "../work/run.js";

const LONGEST_TEXT = 4000;
/** The place of `outside` among the texts that `check` searches. It is last, since it may repeat the title or the price. */
const OUTSIDE_TEXT = 3;

function required(name: string, value: string | undefined): string {
  if (!value)
    throw new WebError("invalid_input", `record needs ${name}. Pass claim, url and a quote copied from the page.`);
  if (value.length > LONGEST_TEXT && name !== "url")
    throw new WebError(
      "invalid_input",
      `${name} is longer than ${LONGEST_TEXT} characters. Keep the sentence or two that matter.`,
    );
  return stripInvisible(value).trim();
}

/** Checks a quote against its page, and keeps the finding either way. */
export async function recordFinding(
  args: { claim?: string; url?: string; quote?: string },
  context: CallContext,
): Promise<ToolOutput<RecordDetails>> {
  const [claim, url, quote] = [
    oneLine(required("claim", args.claim)),
    withoutFragment(parseWebUrl(required("url", args.url))),
    required("quote", args.quote),
  ];
  if (!hasWords(quote)) throw new WebError("invalid_input", "quote has no words. Copy a sentence from the page.");
  const { artifact, match } = await checkPage(quote, url, context);
  if (match?.followsNegation)
    context.note(
      "caveat",
      "A negation stands just before the quote. Read the context, and check that it supports the claim.",
    );
  if (match?.splitsNumber)
    context.note("caveat", "The quote has only part of a number with a fraction. Read the context.");
  if (match?.verified && match.textIndex === OUTSIDE_TEXT)
    context.note(
      "caveat",
      "The quote is outside the page's main content, as in a reader's comment or a sidebar. Do not credit it to the page's author.",
    );
  if (match && !match.verified && /…|\.\.\./.test(quote))
    context.note("caveat", "A quote may not skip words. Record each unbroken part by itself.");

  const source = artifact?.finalUrl ?? url.href;
  const verified = match?.verified ?? false;
  const link = match?.verified ? linkToQuote(source, match.found) : source;
  await context.ledger.saveFinding(
    { claim, url: source, title: artifact?.title ?? null, quote, verified, link },
    context,
  );

  let verdict = "Recorded as UNVERIFIED: the page could not be read.";
  if (verified)
    verdict = `Recorded and verified: these words are on the page, which does not show that the claim is true.\nLink: ${link}\nIn context:`;
  else if (match) {
    const next = match.context
      ? "The nearest passage follows; record again with its words, or drop the claim."
      : "Nothing close to it is there either.";
    verdict = `Recorded as UNVERIFIED: the quote is not on the page as fetched ${artifact?.fetchedAt.slice(0, 10)}. ${next}`;
  }
  return {
    parts: [verdict, untrusted(match?.context ?? "")],
    details: { verified, link, passage: match?.context || null },
  };
}

interface Checked {
  artifact?: Artifact;
  match?: QuoteMatch;
}

/** Stored text settles it, unless the quote is missing from a copy so old that the page may have gained it since. */
async function checkPage(quote: string, url: URL, context: CallContext): Promise<Checked> {
  context.http.guard.checkUrl(url);
  const stored = (await context.artifacts.ofPage(url, context)).filter((artifact) =>
    context.http.guard.allowsStored(artifact),
  );
  const checked = await check(quote, stored, context);
  const age = Date.now() - Date.parse(checked.artifact?.fetchedAt ?? "");
  if (checked.match?.verified || age < context.settings.AGENT_WEB_CACHE_TTL_S * 1000) return checked;
  try {
    const { artifact } = await fetchPage(textRequest(url), false, context);
    return await check(quote, [artifact], context);
  } catch (error) {
    context.signal.throwIfAborted();
    if (!(error instanceof WebError) || hasCode(error, "blocked_address", "not_allowed", "invalid_input")) throw error;
    context.note("caveat", `${error.code}: ${error.message}`);
    return checked;
  }
}

/** The first rendering that has the quote, or else the newest with its nearest passage. */
async function check(quote: string, artifacts: Artifact[], context: CallContext): Promise<Checked> {
  let newest: Checked = {};
  for (const artifact of artifacts) {
    const match = await runTask(
      "quote",
      { texts: [artifact.text, artifact.title ?? "", artifact.offer ?? "", artifact.outside], quote },
      context,
    );
    if (match.verified && newest.artifact)
      context.note(
        "caveat",
        `The quote is in the copy fetched ${artifact.fetchedAt.slice(0, 16)} UTC, but not in the latest one.`,
      );
    if (match.verified) return { artifact, match };
    if (!newest.artifact) newest = { artifact, match };
  }
  return newest;
}
