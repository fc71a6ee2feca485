import type { CallContext } from "../context.js";
import type { ExcerptDetails, PageDetails } from "../core/contract.js";
import { untrusted } from "../core/fence.js";
import { caveatsAmong, type Note, noteOf } from "../core/notes.js";
import type { ToolOutput } from "../core/output.js";
import { clip, count, duration } from "../core/text.js";
import { NO_TEXT } from "../document/text-index.js";
import { accountOf, isAllRead } from "../fetch/explore/account.js";
import { SiteSearch } from "../fetch/explore/search.js";
import type { SiteStart } from "../fetch/explore/start.js";
import type { PageRequest } from "../fetch/sources/source.js";
import { LINK_END } from "../passages/exact.js";
import type { Artifact } from "../store/artifacts.js";
import { runTask } from "../work/run.js";
import { checkFind } from "./find-excerpt.js";
import { withMeaning } from "./meaning.js";
import { matchDetails, verdictNotes } from "./verdict.js";

/** `find` overrides `query`. */
interface SiteQuestion {
  query: string;
  also: string[];
  find?: string;
  maxChars: number;
}

interface SiteAnswer {
  groups: { artifact: Artifact; body: string }[];
  warnings: Note[];
  details: Partial<ExcerptDetails>;
  /** What is said of the part that is shown. */
  note?: string;
}

const MOST_SOURCES = 6;
/** Each may take a request to confirm, and robots.txt takes one. Looking for newer pages takes two more. */
const MOST_INDEXED_SOURCES = { alone: 5, withNewer: 3 };
/** A page that has changed may give its place to another, which is confirmed in its turn. */
const MOST_CONFIRMATIONS = 3;
const LEAST_CHARS_PER_SOURCE = 700;
const LEAST_CHARS_PER_FOUND = 300;
const CODE_OR_LINK = new RegExp(
  String.raw`\x60{3}[^]*?\x60{3}|\x60[^\x60\n]*\x60|(?<![!\\])\[([^[\]\n]{1,500})(${LINK_END})`,
  "g",
);

/** A page could otherwise pass its words off as another page's. */
const LIKE_A_HEADING = /^(?=Source: https?:\S+ \(artifact )/gim;

function headingOf({ finalUrl, id, title }: Artifact, body = ""): string {
  const isRepeated = body.split("\n", 1)[0] === `# ${title}`;
  return `Source: ${clip(finalUrl, 500)} (artifact ${id})\n${title && !isRepeated ? `Title: ${clip(title, 100)}\n` : ""}\n`;
}

/** The search has followed the links to the site's own pages already, so their addresses would only cost tokens. */
function withoutOwnLinks(body: string, { finalUrl }: Artifact): string {
  const { origin } = new URL(finalUrl);
  const isOwnPage = (end: string): boolean =>
    end.startsWith(`](${origin}/`) && !/^[^#]*\.(?!html?\b|md\b|php\b)\w{2,5}\)$/.test(end);
  return body.replace(CODE_OR_LINK, (found, label?: string, end = "") => (label && isOwnPage(end) ? label : found));
}

/** What several pages say to a query, or their places with some text, under one budget and each under its address. */
export async function presentSite(
  start: SiteStart,
  page: PageRequest,
  request: SiteQuestion & { pages: number; fresh: boolean },
  context: CallContext,
): Promise<ToolOutput<PageDetails>> {
  const { query, also, find } = request;
  if (find) checkFind(find);
  const site = new SiteSearch(start, page, { ...request, wordings: [query, ...also] }, context);
  await site.gather();
  let answer = await answerFrom(site, request, context);
  if (site.mayHaveMore && !isAnswered(answer)) {
    await site.gather(true);
    answer = await answerFrom(site, request, context);
  }
  const shown = (): Artifact[] => answer.groups.map(({ artifact }) => artifact);
  for (let round = 0; round < MOST_CONFIRMATIONS && (await site.confirm(shown())); round++)
    answer = await answerFrom(site, request, context);
  await site.finish(shown());
  context.note("omission", accountOf(site));
  return outputOf(site, answer, request, context);
}

function isAnswered({ details: { match, matchCount } }: SiteAnswer): boolean {
  return Boolean(matchCount) || match === "strong";
}

function answerFrom(site: SiteSearch, request: SiteQuestion, context: CallContext): Promise<SiteAnswer> {
  return request.find ? placesIn(site, request.find, request.maxChars, context) : passagesIn(site, request, context);
}

/** Of a stored page that the site has not confirmed. */
function ageNotes(site: SiteSearch, artifact: Artifact): Note[] {
  const ageMs = site.unconfirmedAgeMs(artifact);
  return ageMs
    ? [noteOf("cache", `This is a stored copy, ${duration(ageMs)} old, which the site has not confirmed.`)]
    : [];
}

function outputOf(
  site: SiteSearch,
  answer: SiteAnswer,
  request: SiteQuestion,
  context: CallContext,
): ToolOutput<PageDetails> {
  const { groups, warnings, note } = answer;
  const { artifact: start, cached } = site.first;
  const elsewhere = site.explored?.elsewhere ?? [];
  if (note) context.note("excerpt", note);
  const labelled = groups.map(({ artifact }, place) => ({
    label: place + 1,
    notes: [...artifact.notes, ...ageNotes(site, artifact)],
  }));
  // If the page to search from is a sign-in form, that explains the result even where it gives no passage.
  const unshown = groups.some(({ artifact }) => artifact.id === start.id)
    ? []
    : start.notes.filter(({ kind }) => kind === "warning");
  const caveats = [...caveatsAmong("Page", [{ label: "at url", notes: unshown }]), ...caveatsAmong("Source", labelled)];

  const body = groups
    .map(
      ({ artifact, body }) => headingOf(artifact, body) + withoutOwnLinks(body, artifact).replace(LIKE_A_HEADING, "> "),
    )
    .join("\n\n");
  const { id, url, finalUrl, status, contentType, title, author, published, fetchedAt, backend, text } = start;
  const [oldest = fetchedAt] = groups.map(({ artifact }) => artifact.fetchedAt).sort();
  const fetched = `fetched ${oldest.slice(0, 16).replace("T", " ")} UTC`;
  return {
    parts: [
      `Passages from this site, best page first (${fetched}). read_artifact has the rest of each.`,
      untrusted(body),
    ],
    caveats: [...caveats, ...warnings],
    appendix:
      elsewhere.length > 0 && answer.details.match !== "strong"
        ? [
            "Not read, on other hosts; each can be searched as url:",
            untrusted(elsewhere.map((address) => clip(address, 200)).join("\n")),
          ]
        : [],
    async recut(shorter) {
      const within = { ...request, maxChars: Math.min(shorter, request.maxChars) };
      return outputOf(site, await answerFrom(site, within, context), within, context);
    },
    details: {
      ...{ url, finalUrl, status, contentType, title, author, published, fetchedAt, cached, backend },
      ...answer.details,
      body,
      truncated: true,
      nextOffset: null,
      totalChars: text.length,
      artifact: id,
      sources: groups.map(({ artifact }) => ({ url: artifact.finalUrl, title: artifact.title, artifact: artifact.id })),
    },
  };
}

async function passagesIn(
  site: SiteSearch,
  { query, also, maxChars }: SiteQuestion,
  context: CallContext,
): Promise<SiteAnswer> {
  const { artifacts } = site;
  const mostDocuments = Math.max(1, Math.min(mostSources(site), Math.floor(maxChars / LEAST_CHARS_PER_SOURCE)));
  const longestHeadings = artifacts.map((artifact) => headingOf(artifact).length + 2).sort((a, b) => b - a);
  const reserved = longestHeadings.slice(0, mostDocuments).reduce((sum, chars) => sum + chars, 0);
  // Every page's menus name every other page, so only content counts.
  const documents = artifacts.map(({ id, title, text, index, isPrivate }) => ({
    id,
    title,
    text,
    index,
    isPrivate,
    outside: NO_TEXT,
  }));
  const request = { documents, query, also, budget: Math.max(100, maxChars - reserved), reserved, mostDocuments };
  const { found, verdict } = await runTask("passagesAcross", await withMeaning(request, documents, context), context);
  const lacked = [...verdict.missing, ...verdict.absentWords];
  return {
    groups: found.map(({ index, body }) => ({ artifact: artifacts[index], body })),
    warnings: verdictNotes(verdict, pagesSearched(site), reachOf(site, lacked)),
    details: matchDetails(verdict),
  };
}

async function placesIn(site: SiteSearch, find: string, maxChars: number, context: CallContext): Promise<SiteAnswer> {
  const search = (
    { text, index }: Artifact,
    budget: number,
  ): Promise<{ count: number; body: string; offsets: number[] }> =>
    runTask("find", { text, index, outside: NO_TEXT, find, offset: 0, budget }, context);
  const having: { artifact: Artifact; places: number }[] = [];
  for (const artifact of site.artifacts) {
    const places = (await search(artifact, LEAST_CHARS_PER_FOUND)).count;
    if (places > 0) having.push({ artifact, places });
  }
  having.sort((a, b) => b.places - a.places);
  const groups: SiteAnswer["groups"] = [];
  let [room, shown] = [maxChars, 0];
  for (const [at, { artifact }] of having.entries()) {
    room -= headingOf(artifact).length + 2;
    if (at > 0 && room < LEAST_CHARS_PER_FOUND / 2) break;
    const share = Math.max(Math.min(room, LEAST_CHARS_PER_FOUND), room / (having.length - at), 100);
    const { body, offsets } = await search(artifact, Math.floor(share));
    groups.push({ artifact, body });
    room -= body.length;
    shown += offsets.length;
  }
  const { beyond = { pages: 0, places: 0 } } = site.stored;
  const matchCount = having.reduce((sum, { places }) => sum + places, beyond.places);
  const read = pagesSearched(site);
  if (matchCount === 0)
    return {
      groups,
      warnings: [noteOf("warning", `Found 0 places in ${read}. ${reachOf(site, [find])}`)],
      details: { matchCount },
    };
  const more = shown < matchCount ? ` Showing ${shown}; read_artifact with find has all of a page's.` : "";
  const note = `Found ${count(matchCount, "place")} in ${having.length + beyond.pages} of ${read}.${more}`;
  return { groups, warnings: [], details: { matchCount }, note };
}

function mostSources({ explored, folder }: SiteSearch): number {
  if (!explored) return MOST_INDEXED_SOURCES.alone;
  return folder?.finishedAt && explored.read.length === 1 ? MOST_INDEXED_SOURCES.withNewer : MOST_SOURCES;
}

function pagesSearched({ explored, stored }: SiteSearch): string {
  return `the ${count((explored?.read.length ?? 0) + stored.searched, "page")} ${stored.searched > 0 ? "searched" : "read"}`;
}

/** How far it holds that some words are not there. */
function reachOf(site: SiteSearch, lacked: readonly string[]): string {
  if (isAllRead(site))
    return site.explored ? "No other page of the site is known." : "No other page of the indexed folder is known.";
  const { listed = 0, has = {} } = site.explored?.searchIndex ?? {};
  const nowhere = lacked.filter((word) => has[word] === false);
  if (nowhere.length > 0)
    return `The site's own search index, of all its ${count(listed, "page")}, lacks ${nowhere.length === lacked.length ? "the same" : nowhere.join(", ")}.`;
  if (lacked.some((word) => has[word] === true))
    return "The site's search index has more, on a page that was not read.";
  return "Other pages were not read, so a miss here proves little.";
}
