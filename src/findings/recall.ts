import { setImmediate as nextTurn } from "node:timers/promises";
import type { CallContext } from "../context.js";
import type { RecallDetails, RecalledPage } from "../core/contract.js";
import { untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { clip, count, oneLine } from "../core/text.js";
import { Query } from "../passages/query.js";
import { Ranker } from "../passages/ranker.js";
import { TermList } from "../passages/terms.js";
import type { Artifact } from "../store/artifacts.js";
import type { Finding } from "../store/ledger.js";
import { runTask } from "../work/run.js";

const MOST_FINDINGS = 8;
const MOST_PAGES = 4;
const PASSAGE_CHARS = 500;
const PAGES_SEARCHED = 1000;
const CHARS_SEARCHED_PER_PAGE = 1_000_000;

/** The numbers of the texts that match, best first. */
function ranking(ranker: Ranker): number[] {
  const scores = ranker.scores();
  return [...scores.keys()]
    .filter((index) => ranker.matches(index))
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
}

/** Searches the scope's findings and stored pages, with no network. With no query, lists the latest findings. */
export async function recall(words: string | undefined, context: CallContext): Promise<ToolOutput<RecallDetails>> {
  const all = (await context.ledger.scopeFindings(context))
    .filter(({ url }) => context.http.guard.allowsStored({ url }))
    .reverse();
  const matching = words ? rankFindings(all, new Query(words)) : all;
  const findings = matching.slice(0, MOST_FINDINGS).map(({ session: _, ...finding }) => finding);
  const pages = words ? await recallPages(words, context) : [];
  if (matching.length > findings.length)
    context.note(
      "omission",
      `Showing ${findings.length} of ${matching.length} findings; a narrower query reaches the others.`,
    );

  const entries = [
    ...findings.map(
      ({ claim, verified, quote, url, recordedAt }) =>
        `Finding (${verified ? "verified" : "UNVERIFIED"}, ${recordedAt.slice(0, 10)}): ${clip(claim, 500)}\n"${clip(oneLine(quote), 400)}"\n${url}`,
    ),
    ...pages.map(
      ({ title, url, fetchedAt, artifact, passage }) =>
        `Page (fetched ${fetchedAt.slice(0, 10)}, artifact ${artifact}): ${title ?? ""}\n${url}\n${passage}`,
    ),
  ];
  const summary =
    entries.length > 0
      ? `Recalled ${count(findings.length, "finding")} and ${count(pages.length, "page")}. They may be out of date.`
      : "Nothing stored matches. Use web_search.";
  return { parts: [summary, untrusted(entries.join("\n\n"))], details: { findings, pages } };
}

function rankFindings(findings: Finding[], query: Query): Finding[] {
  const ranker = new Ranker(query);
  for (const { claim, quote, title, url } of findings)
    ranker.add(new TermList().add([claim, quote, title, url].join("\n")));
  return ranking(ranker).flatMap((index) => findings[index] ?? []);
}

/** Data, error replies and raw HTML would each hide the readable text of the same URL. */
function isPage({ backend, status, contentType, text }: Artifact): boolean {
  if (backend === "http_request") return status < 300 && text !== "" && !contentType.includes("html");
  return backend !== "extract_structured";
}

async function recallPages(query: string, context: CallContext): Promise<RecalledPage[]> {
  const ids = await context.store.documentKeys(context);
  const ranker = new Ranker(new Query(query));
  const searched: string[] = [];
  const seen = new Set<string>();
  const stopAt = context.remainingMs() / 2;
  for (const [position, id] of ids.entries()) {
    if (position === PAGES_SEARCHED || context.remainingMs() < stopAt) {
      context.note("omission", `Searched the newest ${position} of ${ids.length} stored pages.`);
      break;
    }
    context.signal.throwIfAborted();
    const artifact = await context.artifacts.get(id, context);
    if (!artifact || !isPage(artifact) || seen.has(artifact.finalUrl) || !context.http.guard.allowsStored(artifact))
      continue;
    seen.add(artifact.finalUrl);
    searched.push(id);
    ranker.add(new TermList().add(`${artifact.title ?? ""}\n${artifact.text.slice(0, CHARS_SEARCHED_PER_PAGE)}`));
    await nextTurn();
  }

  const pages: RecalledPage[] = [];
  for (const index of ranking(ranker).slice(0, MOST_PAGES * 3)) {
    const artifact =
      pages.length < MOST_PAGES ? await context.artifacts.get(searched[index] ?? "", context) : undefined;
    if (!artifact) continue;
    const { id, finalUrl, title, fetchedAt, text } = artifact;
    const { body } = await runTask("passages", { text, outside: title ?? "", query, budget: PASSAGE_CHARS }, context);
    if (body) pages.push({ url: finalUrl, title, fetchedAt, artifact: id, passage: body });
  }
  return pages;
}
