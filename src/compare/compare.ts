// What differs between two texts, by sentence or row.
import { pageIdentity } from "../core/url.js";
import type { IndexedText, Range } from "../document/text-index.js";
import { labelledLinksIn, ownersOf, type Statement, statementsOf } from "../passages/statements.js";
import { nestedStatementsOf } from "./nesting.js";
import { pairUnits, type Unit, unitsOf } from "./pairing.js";
import { isNumber } from "./tokens.js";

export interface Version extends IndexedText {
  /** What a page says beside its text, such as its price. */
  facts: string[];
  /** What moves between here and the main content is no change. */
  outside: IndexedText;
  /** Only changes here are wanted. Text that moved in or out is still no change. */
  section?: Range;
}

/** In the order that they are shown: what is new, before what is only said differently. */
export const GROUPS = [
  "added",
  "rewritten",
  "removed",
  "figures",
  "addedLines",
  "removedLines",
  "reworded",
  "links",
  "outside",
] as const;

export interface Change {
  kind: "added" | "removed" | "changed";
  group: (typeof GROUPS)[number];
  /** The later statement, or the earlier one if it was removed. */
  statement: Statement;
  old?: Statement;
}

/** A sentence that gained or lost this many words says something else. */
const LEAST_REWRITTEN_WORDS = 6;
/** More than about one result holds. */
const FEW_CHANGES = 80;
const LEAST_SENTENCE_CHARS = 40;
/** Each of these turns a sentence round by itself. */
const DECISIVE = /^(?:not|no|never|cannot|t|without|~~)$/;

/** Links are compared only within one page, since every link of another edition leads elsewhere. */
export function changesBetween(earlier: Version, later: Version, isSamePage: boolean): Change[] {
  const outsides = [earlier, later].map(({ outside }) => statementsOf(outside));
  const [olds, news] = [earlier, later].map((version, at) =>
    unitsOf([...factsOf(version), ...nestedStatementsOf(version), ...outsides[at]]),
  );
  pairUnits(olds, news);
  const outside = new Set(outsides.flat());
  const isWithin = (statement: Statement | undefined, { section }: Version): boolean => {
    if (!statement || !section) return statement !== undefined;
    return (
      statement.start >= section.start &&
      statement.start < section.end &&
      statement.kind !== "margin" &&
      !outside.has(statement)
    );
  };
  const changes: Change[] = [];
  for (const unit of news) {
    const { statement, partner, isKept } = unit;
    const old = partner?.statement;
    if (isKept || partner?.key === unit.key || !(isWithin(statement, later) || isWithin(old, earlier))) continue;
    const group =
      outside.has(statement) && outside.has(old ?? statement) ? "outside" : partner ? groupOf(partner, unit) : "added";
    changes.push({ kind: old ? "changed" : "added", group, statement, old });
  }
  for (const { statement, partner, isKept } of olds)
    if (!partner && !isKept && isWithin(statement, earlier))
      changes.push({ kind: "removed", group: outside.has(statement) ? "outside" : "removed", statement });
  const main = changes.filter(({ group }) => group !== "outside");
  if (main.length > FEW_CHANGES) setLinesApart(main);
  const links = isSamePage ? changedLinks(earlier, later).filter(({ statement }) => isWithin(statement, later)) : [];
  return GROUPS.flatMap((group) => (group === "links" ? links : changes.filter((change) => change.group === group)));
}

/** Those whose words lead to one address in each text, and not the same one. */
function changedLinks(earlier: Version, later: Version): Change[] {
  const pageAt = (address: string): string => (URL.canParse(address) ? pageIdentity(new URL(address)) : address);
  const [olds, news] = [earlier, later].map(({ text }) => {
    const byLabel = new Map<string, (Statement & { target: string }) | undefined>();
    for (const { label, address, start, end } of labelledLinksIn(text)) {
      const isSole = label !== "" && (!byLabel.has(label) || byLabel.get(label)?.target === pageAt(address));
      const link = {
        kind: "prose",
        text: `${label} → ${address}`,
        start,
        end,
        owner: undefined,
        page: undefined,
      } as const;
      byLabel.set(label, isSole ? { ...link, target: pageAt(address) } : undefined);
    }
    return byLabel;
  });
  return [...news].flatMap(([label, statement]): Change[] => {
    const old = olds.get(label);
    return statement && old && old.target !== statement.target
      ? [{ kind: "changed", group: "links", statement, old }]
      : [];
  });
}

/** Among many changes, a cover page's scraps and a year's new rows would bury the new sentences. */
function setLinesApart(changes: readonly Change[]): void {
  const isSentence = ({ kind, text }: Statement): boolean =>
    (kind === "prose" || kind === "title") &&
    text.length >= LEAST_SENTENCE_CHARS &&
    /^[^\p{Ll}|][^|]*[.!?。][)"”]?$/u.test(text);
  const sentences = changes.filter(({ statement, old }) => !old && isSentence(statement));
  if (sentences.length === 0) return;
  const told = new Set(sentences.flatMap(({ statement }) => [statement, ...ownersOf(statement)]));
  for (const change of changes)
    if (!change.old && !told.has(change.statement))
      change.group = change.group === "added" ? "addedLines" : "removedLines";
}

function factsOf({ facts }: Version): Statement[] {
  return facts.map((text) => ({ kind: "margin", text, start: 0, end: 0, owner: undefined, page: undefined }));
}

function groupOf(old: Unit, unit: Unit): Change["group"] {
  const [had, has] = [new Set(old.tokens), new Set(unit.tokens)];
  const [gone, come] = [[...had].filter((token) => !has.has(token)), [...has].filter((token) => !had.has(token))];
  const wordsIn = (tokens: string[]): number => tokens.filter((token) => !isNumber(token)).length;
  if (
    Math.max(wordsIn(gone), wordsIn(come)) >= LEAST_REWRITTEN_WORDS ||
    [...gone, ...come].some((token) => DECISIVE.test(token))
  )
    return "rewritten";
  // A year that has only moved on is the least of changes.
  const isFigure = (token: string): boolean => token === "-" || (isNumber(token) && !/^(?:19|20)\d\d$/.test(token));
  return old.tokens.filter(isFigure).join() === unit.tokens.filter(isFigure).join() ? "reworded" : "figures";
}
