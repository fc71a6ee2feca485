// What the model is told of a checked draft: what to mend first, and the rest in few words.
import type { Located } from "../claims/locate.js";
import type { CallContext } from "../context.js";
import type { CheckDetails, CheckedClaim } from "../core/contract.js";
import { untrusted } from "../core/fence.js";
import { caveatsAmong, type Note } from "../core/notes.js";
import type { ToolOutput } from "../core/output.js";
import { clip, count } from "../core/text.js";

export interface JudgedClaim extends Omit<CheckedClaim, "missing" | "passage"> {
  /** Its page's number. */
  source: number;
  lacking: Located["facts"];
  located?: Located;
}

interface CheckedDraft {
  claims: JudgedClaim[];
  sources: { url: string; label: number; notes: readonly Note[] }[];
  unsourced: string[];
  undefinedMarks: string[];
  /** How many of the pages came from the cache. */
  cached: number;
}

const SHOWN_CHARS = 20_000;
const SENTENCE_CHARS = 300;
/** Enough to tell which sentence is meant. */
const OPENING_CHARS = 90;
const SCALE_NAMES: Record<number, string> = { 1e3: "thousands", 1e6: "millions", 1e9: "billions" };
const STANDINGS = {
  absent: "Not on the page",
  apart: "On the page, but not with the rest",
  struck: "Struck out on the page",
};

export async function presentCheck(
  draft: CheckedDraft,
  context: CallContext,
  chars = SHOWN_CHARS,
): Promise<ToolOutput<CheckDetails>> {
  const { claims, sources, unsourced, undefinedMarks, cached } = draft;
  const having = (state: CheckedClaim["state"]): JudgedClaim[] => claims.filter((claim) => claim.state === state);
  const noted = caveatsAmong("Source", sources);
  const entries = [
    ...having("differs").map(describeMiss),
    ...describeUnreadable(having("unreadable")),
    ...unsourced.map((sentence) => `NO SOURCE: ${clip(sentence, SENTENCE_CHARS)}`),
    ...having("found").flatMap(describeDoubts),
    ...having("unchecked").map(({ text, source }) => `UNCHECKED (source ${source}): ${clip(text, OPENING_CHARS)}`),
  ];
  let room = chars;
  const shown = entries.filter((entry, at) => {
    room -= entry.length + 2;
    return room >= 0 || at === 0;
  });
  if (shown.length < entries.length)
    context.note(
      "excerpt",
      `Showing ${shown.length} of ${entries.length} entries, the gravest first. Mend these and check again, or check a part of the draft.`,
    );
  if (undefinedMarks.length > 0)
    context.note("caveat", `The draft gives no source for ${clip(undefinedMarks.join(", "), 200)}.`);
  if (cached > 0) context.note("cache", `${cached} of the ${count(sources.length, "page")} came from the cache.`);

  const named = new Set([
    ...having("unchecked").map(({ source }) => source),
    ...sources.flatMap((source) => (caveatsAmong("", [source]).length > 0 ? source.label : [])),
  ]);
  const key = sources.flatMap(({ url, label }) => (named.has(label) ? `Source ${label}: ${clip(url, 300)}` : []));
  const tally = `${having("found").length} found, ${having("differs").length} differ, ${having("unreadable").length} unreadable, ${having("unchecked").length} with nothing to look for`;
  const summary = [
    claims.length > 0
      ? `Checked ${count(claims.length, "citation")} of ${count(sources.length, "page")}: ${tally}.`
      : "The draft cites no web page. Put a link beside each claim.",
    unsourced.length > 0 && `${count(unsourced.length, "sentence")} with a figure and no source.`,
    having("found").length > 0 &&
      `"Found" means that a sentence's quotations, figures, dates and names stand together on the page, not that the page supports it.`,
  ];
  return {
    parts: [summary.filter(Boolean).join(" "), untrusted([...shown, key.join("\n")].filter(Boolean).join("\n\n"))],
    caveats: noted,
    recut: (shorter) => presentCheck(draft, context, Math.min(chars, shorter)),
    details: { claims: claims.map(asDetails), unsourced },
  };
}

function asDetails({ text, url, state, lacking, located, reason }: JudgedClaim): CheckedClaim {
  const missing = [...new Set(lacking.map((fact) => fact.text))];
  return {
    text,
    url,
    state,
    missing,
    ...(located?.passage && { passage: located.passage }),
    ...(reason && { reason }),
  };
}

function describeMiss({ text, url, lacking, located }: JudgedClaim): string {
  const lines = Object.entries(STANDINGS).flatMap(([standing, words]) => {
    const facts = new Set(
      lacking.filter((fact) => fact.standing === standing).map((fact) => clip(fact.text, SENTENCE_CHARS)),
    );
    return facts.size > 0 ? `${words}: ${[...facts].join("; ")}` : [];
  });
  const nearest = located?.passage ? `Nearest: ${located.passage}` : "Nothing like it is there.";
  return [`DIFFERS: ${clip(text, SENTENCE_CHARS)}`, clip(url, 300), ...lines, nearest].join("\n");
}

/** One entry for each page, with the sentences that rest on it. */
function describeUnreadable(claims: readonly JudgedClaim[]): string[] {
  return [...new Set(claims.map(({ source }) => source))].map((source) => {
    const own = claims.filter((claim) => claim.source === source);
    const sentences = own.map(({ text }) => `- ${clip(text, OPENING_CHARS)}`);
    return [`UNREADABLE: ${clip(own[0].url, 300)}`, clip(own[0].reason ?? "", 400), ...sentences].join("\n");
  });
}

function describeDoubts({ text, url, located }: JudgedClaim): string[] {
  const rounded =
    located?.facts.flatMap(({ text, roundedFrom }) => (roundedFrom ? `${text} is rounded from ${roundedFrom}.` : [])) ??
    [];
  const doubts = [
    ...(located?.facts.map(({ text, scale }) => scale && `${text} may be in ${SCALE_NAMES[scale]} there.`) ?? []),
    located?.followsNegation && "A negation stands just before the quotation.",
    located?.isOutside && "It is outside the page's main content, as in a reader's comment or a sidebar.",
  ].filter(Boolean);
  // Most of a brief's figures are rounded, and rightly.
  if (doubts.length === 0) return rounded.length > 0 ? [`FOUND: ${rounded.join(" ")}`] : [];
  return [
    [
      `FOUND, BUT: ${clip(text, OPENING_CHARS)}`,
      clip(url, 300),
      [...rounded, ...doubts].join(" "),
      `There: ${located?.passage}`,
    ].join("\n"),
  ];
}
