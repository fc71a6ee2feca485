// The changes between two texts as a reader is shown them, a budget at a time.
import { clip } from "../core/text.js";
import { indexedAsSent } from "../document/markdown/scan.js";
import { NO_TEXT } from "../document/text-index.js";
import { bestPassages } from "../passages/best.js";
import { exactSource } from "../passages/exact.js";
import { rankTexts } from "../passages/rank-texts.js";
import { ownersOf, type Statement } from "../passages/statements.js";
import type { MatchVerdict } from "../passages/verdict.js";
import { type Change, changesBetween, GROUPS, type Version } from "./compare.js";
import { markChanges } from "./marking.js";

export interface CompareRequest {
  earlier: Version;
  later: Version;
  /** Only the changes that match these, or that have exactly this text. */
  wordings?: string[];
  find?: string;
  isSamePage: boolean;
  /** How many changes to pass over. Those outside the main content come last, and only from an offset among them. */
  offset?: number;
  budget: number;
}

export interface Comparison {
  body: string;
  /** Of all that were asked for, shown or not. */
  counts: { added: number; removed: number; changed: number };
  /** How many there are before `wordings` or `find` narrow them. */
  total: number;
  /** How many more are outside the main content. */
  outside: number;
  /** The offset after the last that is shown. */
  end: number;
  /** The groups that start after it. */
  later: { name: string; offset: number }[];
  /** One change alone is longer than the budget. */
  isClipped: boolean;
  verdict?: MatchVerdict;
}

const GROUP_NAMES = {
  added: "Added",
  rewritten: "Rewritten",
  removed: "Removed",
  figures: "Changed figures",
  addedLines: "Added rows and short lines",
  removedLines: "Removed rows and short lines",
  reworded: "Changed words or years",
  links: "Changed links",
  outside: "Outside the main content",
};
const SIGNS = { added: "+", removed: "-", changed: "~" };
const MOST_OWNERS = 2;
const MOST_ENCLOSING = 4;
const OWNER_CHARS = 90;
const HEADER_CHARS = 300;
/** A change that scores less than this share of the best has only some common word of the query. */
const LEAST_SHARE_OF_BEST = 0.3;

export function compareTexts(request: CompareRequest): Comparison {
  const { wordings, find, offset, budget } = request;
  const all = changesBetween(request.earlier, request.later, request.isSamePage);
  const { changes, verdict }: Narrowed = find
    ? having(all, find)
    : wordings
      ? matching(all, wordings)
      : { changes: all };
  const isMain = ({ group }: Change): boolean => group !== "outside";
  const main = changes.filter(isMain);
  // Menus and advertisements change with every visit, so they are shown only when they are asked for.
  const last = offset !== undefined && offset >= main.length ? changes.length : main.length;
  let [body, end, isClipped] = ["", Math.min(offset ?? 0, last), false];
  for (; end < last; end++) {
    const [opening, line] = [openingOf(changes[end], body !== "" ? changes[end - 1] : undefined), lineOf(changes[end])];
    const entry = opening + line;
    if (body.length + entry.length <= budget) body += entry;
    else if (body !== "") break;
    else [body, isClipped] = [clip(line.length < budget ? line : entry, budget), line.length >= budget];
  }
  const count = (kind: Change["kind"]): number => main.filter((change) => change.kind === kind).length;
  const starts = GROUPS.map((group) => ({
    name: GROUP_NAMES[group],
    offset: main.findIndex((change) => change.group === group),
  }));
  return {
    body: body.trim(),
    counts: { added: count("added"), removed: count("removed"), changed: count("changed") },
    total: all.filter(isMain).length,
    outside: changes.length - main.length,
    end,
    later: starts.filter((start) => start.offset >= end),
    isClipped,
    verdict,
  };
}

const titlesOver = (statement: Statement): Statement[] =>
  ownersOf(statement)
    .filter(({ kind }) => kind !== "header")
    .slice(statement.kind === "code" ? -MOST_ENCLOSING : -MOST_OWNERS);

/** The group's name, the owners, the page and the table's header, where they are not those of the change before. */
function openingOf({ group, statement, old }: Change, previous: Change | undefined): string {
  const last = previous?.group === group ? previous.statement : undefined;
  const titles = titlesOver(statement);
  const innermost = titles.at(-1);
  const isSamePlace = last ? titlesOver(last).at(-1) === innermost || (last === innermost && !old) : !innermost;
  const page = statement.page && statement.page !== last?.page ? `(page ${statement.page})` : "";
  const place = titles.map(({ text }) => clip(text, OWNER_CHARS)).join(" > ") || "no heading";
  const isTopTitle = !innermost && statement.kind === "title";
  const [header, oldHeader] = [statement, old].map((own) => (own?.owner?.kind === "header" ? own.owner : undefined));
  const isNewHeader = header && header !== last && header !== last?.owner && /[\p{L}\p{N}]/u.test(header.text);
  // A row's old figures stood under the old header, which may have had other years.
  const names =
    isNewHeader && (oldHeader && oldHeader.text !== header.text ? markChanges(oldHeader, header) : header.text);
  return [
    last ? "" : `\n\n## ${GROUP_NAMES[group]}`,
    isSamePlace
      ? page && `\n${page}`
      : isTopTitle
        ? `\n${page && `\n${page}`}`
        : `\n\nUnder: ${place} ${page}`.trimEnd(),
    names ? `\n  | ${clip(names, HEADER_CHARS)} |` : "",
  ].join("");
}

function lineOf({ kind: change, statement, old }: Change): string {
  const words = old ? markChanges(old, statement) : statement.text;
  const { kind } = statement;
  return `\n${SIGNS[change]} ${kind === "row" || kind === "header" ? `| ${words} |` : kind === "title" ? `**${words}**` : words}`;
}

type Narrowed = { changes: Change[]; verdict?: MatchVerdict };

function having(changes: readonly Change[], find: string): Narrowed {
  const pattern = new RegExp(exactSource(find), "iu");
  return {
    changes: changes.filter(({ statement, old }) => pattern.test(statement.text) || pattern.test(old?.text ?? "")),
  };
}

/** Each group keeps its place, with its best matches first. */
function matching(changes: readonly Change[], wordings: string[]): Narrowed {
  const texts = changes.map(({ statement, old }) =>
    [...ownersOf(statement).slice(-MOST_OWNERS), statement, old].map((part) => part?.text ?? "").join(" "),
  );
  const scores = rankTexts(texts, wordings);
  const least = scores.reduce((best, score) => Math.max(best, score), 0) * LEAST_SHARE_OF_BEST;
  const ranked = [...changes.keys()].filter((at) => scores[at] > least).sort((a, b) => scores[b] - scores[a]);
  const [query, ...also] = wordings;
  const { verdict } = bestPassages({
    ...indexedAsSent(texts.join("\n\n"), "code"),
    outside: NO_TEXT,
    query,
    also,
    budget: 1000,
  });
  return {
    changes: GROUPS.flatMap((group) => ranked.map((at) => changes[at]).filter((change) => change.group === group)),
    verdict,
  };
}
