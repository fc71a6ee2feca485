// Checks a draft's sentences against the pages that they cite.
import type { CitedPart } from "../claims/citations.js";
import type { CitingDraft } from "../claims/draft.js";
import type { Located } from "../claims/locate.js";
import type { CallContext } from "../context.js";
import type { CheckDetails } from "../core/contract.js";
import { WebError } from "../core/errors.js";
import { stripInvisible } from "../core/invisible.js";
import type { Note } from "../core/notes.js";
import type { ToolOutput } from "../core/output.js";
import { parseWebUrl } from "../core/url.js";
import { fetchPage, textRequest } from "../fetch/page.js";
import { fetchEach } from "../fetch/several.js";
import type { Artifact } from "../store/artifacts.js";
import { runTask } from "../work/run.js";
import { pageOfQuote } from "./check.js";
import { type JudgedClaim, presentCheck } from "./check-result.js";

const LONGEST_DRAFT = 100_000;
const MOST_CITED_PAGES = 50;
/** A longer page would need more memory than a worker has. */
const LONGEST_CITED_PAGE = 4_000_000;

/** What became of one cited page. */
interface Source {
  /** By the words of each claim. */
  located?: Map<string, Located>;
  /** Why a miss there shows nothing. */
  fault?: string;
  /** It is a sign-in form, an error page or the like. */
  isOtherPage?: boolean;
  notes: readonly Note[];
}

export async function checkDraft(text: string | undefined, context: CallContext): Promise<ToolOutput<CheckDetails>> {
  if (!text) throw new WebError("invalid_input", "check needs text: the draft, in Markdown, with its links.");
  if (text.length > LONGEST_DRAFT)
    throw new WebError("too_large", `text has ${text.length} characters. Check at most ${LONGEST_DRAFT} in a call.`);
  const draft = await runTask("draft", stripInvisible(text), context);
  const claimsOf = new Map<string, Set<string>>();
  for (const { words, urls } of draft.sentences.flatMap(({ parts }) => parts))
    for (const page of urls.map(pageCited)) claimsOf.set(page, (claimsOf.get(page) ?? new Set()).add(words));
  const pages = [...claimsOf.keys()];
  if (pages.length > MOST_CITED_PAGES)
    throw new WebError(
      "too_large",
      `text cites ${pages.length} pages. Check it in parts that cite at most ${MOST_CITED_PAGES}.`,
    );

  const { fetched, failed } = await fetchEach(
    pages,
    (page, own) => readSource(page, [...(claimsOf.get(page) ?? [])], draft, own),
    context,
  );
  const sources = new Map<string, Source>([
    ...fetched.map(({ url, value, notes }) => {
      // A copy's age would be said once for each page.
      const own = notes.filter(({ kind }) => kind !== "cache");
      return [url, { ...value, notes: [...own, ...value.notes] }] as const;
    }),
    ...failed.map(
      ({ url, error }) => [url, { fault: `${error.code}: ${error.message}`, notes: [] }] as [string, Source],
    ),
  ]);
  const claims = draft.sentences.flatMap(({ text, parts }) => {
    const judged = parts.flatMap((part) => judgePart(part, sources));
    return [...new Set(judged.map(({ url }) => url))].map((url) => ({
      ...worstOf(judged.filter((claim) => claim.url === url)),
      text,
      source: pages.indexOf(pageCited(url)) + 1,
    }));
  });
  const labelled = pages.map((url, at) => ({ url, label: at + 1, notes: sources.get(url)?.notes ?? [] }));
  const cached = fetched.filter(({ value }) => value.cached).length;
  return presentCheck({ ...draft, claims, sources: labelled, cached }, context);
}

/** The same for every link to one page, whatever place in it they point to. */
function pageCited(address: string): string {
  const parsed = URL.parse(address);
  if (!parsed) return address;
  const { url, fragment } = pageOfQuote(parsed);
  return fragment ? `${url.href}#${fragment}` : url.href;
}

async function readSource(
  address: string,
  claims: string[],
  { decimalSign }: CitingDraft,
  context: CallContext,
): Promise<Source & { cached: boolean }> {
  const { url, fragment } = pageOfQuote(parseWebUrl(address));
  const { artifact, cached } = await fetchPage({ ...textRequest(url), fragment }, false, context);
  const { text, index, outside, title, offer, author, published, notes } = artifact;
  if (text.length > LONGEST_CITED_PAGE)
    throw new WebError("too_large", `It has over ${LONGEST_CITED_PAGE} characters. Use web_fetch with find.`);
  const facts = [title, offer, author, published].flatMap((fact) => fact || []);
  const isCut = notes.some(({ kind }) => kind === "cut");
  const page = { text, index, outside, facts, address: url.hostname + url.pathname, isCut };
  const found = await runTask("claims", { page, claims, decimalSign }, context);
  const isOtherPage = notes.some(({ kind }) => kind === "warning");
  const located = new Map(claims.map((claim, at) => [claim, found[at]]));
  return { located, fault: faultOf(artifact, isOtherPage, isCut), isOtherPage, notes, cached };
}

function faultOf({ isPartial, text }: Artifact, isOtherPage: boolean, isCut: boolean): string | undefined {
  if (isOtherPage) return "It may not be the page that was cited, or all of it.";
  if (text.trim() === "") return "It has no text.";
  return isCut || isPartial ? "Only part of it was read. For a long PDF, cite #page=N." : undefined;
}

type Judgement = Omit<JudgedClaim, "text" | "source">;

/** Pages that are cited together share the work: each fact need be on only one of them. */
function judgePart({ words, urls, eachMustHold }: CitedPart, sources: ReadonlyMap<string, Source>): Judgement[] {
  const cited = urls.map((url) => {
    const source = sources.get(pageCited(url));
    return { url, source, located: source?.located?.get(words) };
  });
  const isThere = ({ standing }: Located["facts"][number]): boolean => standing === "there";
  const held = new Set(cited.flatMap(({ located }) => located?.facts.filter(isThere).map(({ text }) => text) ?? []));
  return cited.map(({ url, source, located }): Judgement => {
    const unreadable = { url, state: "unreadable", reason: source?.fault, lacking: [] } satisfies Judgement;
    if (!located) return unreadable;
    const { facts } = located;
    const own = facts.filter(({ isName }) => !isName || facts.every((fact) => fact.isName));
    const holdsNone = !own.some(isThere);
    const lacking = facts.filter((fact) => !isThere(fact) && (!held.has(fact.text) || (holdsNone && eachMustHold)));
    if (lacking.length > 0) return { ...(source?.fault ? unreadable : { url, state: "differs" }), lacking, located };
    if (holdsNone) return source?.isOtherPage ? unreadable : { url, state: "unchecked", lacking };
    return { url, state: "found", lacking, located };
  });
}

const WORST_FIRST = ["unreadable", "differs", "found", "unchecked"];

/** A sentence may cite one page for several of its parts. */
function worstOf(judged: readonly Judgement[]): Judgement {
  const [worst] = judged.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  return { ...worst, lacking: judged.flatMap(({ lacking }) => lacking) };
}
