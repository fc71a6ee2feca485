// Pairs the statements that were reworded, at a cost that grows only with their number.
import type { Unit } from "./pairing.js";
import { isNumber } from "./tokens.js";

/** Below this, two sentences read better apart than as one with its changes marked. */
const LEAST_LIKENESS = 0.5;
/** A sentence that has all of another's words, this many at least, grew out of it. */
const LEAST_CONTAINED_TOKENS = 8;
const CONTAINED = 0.65;
/** These only decide between candidates, as does having the same figures. */
const SAME_OWNER = 0.08;
const SAME_FIGURES = 0.1;
const SAME_PLACE = 0.05;
const RAREST_TERMS = 12;
/** A term that more statements have than this points to none of them. */
const MOST_HOLDERS = 60;
const MOST_CANDIDATES = 8;

interface Profile {
  unit: Unit;
  /** Its words and each two in a row, with every figure the same. */
  terms: Set<string>;
  /** Those by which it is looked up, which are its figures and its first cell too. */
  clues: string[];
  /** A row's. */
  label: string | undefined;
}

function profileOf(unit: Unit, mustShareOwner: boolean): Profile {
  const words = unit.tokens.filter((token) => token !== "|").map((token) => (isNumber(token) ? "0" : token));
  const terms = new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
  const label = unit.statement.kind === "row" ? unit.label : undefined;
  const clues = [...terms, ...new Set(unit.tokens.filter(isNumber)), ...(label ? [`|${label}`] : [])];
  return { unit, terms, label, clues: mustShareOwner ? clues.map((clue) => `${unit.under}\n${clue}`) : clues };
}

export function pairAlike(earlier: readonly Unit[], later: readonly Unit[], mustShareOwner: boolean): void {
  const holders = new Map<string, Profile[]>();
  for (const profile of earlier.map((unit) => profileOf(unit, mustShareOwner)))
    for (const clue of profile.clues) if (!holders.get(clue)?.push(profile)) holders.set(clue, [profile]);
  const [earlierEnd, laterEnd] = [earlier, later].map((units) => (units.at(-1)?.at ?? 0) + 1);

  const pairs: { old: Unit; unit: Unit; score: number }[] = [];
  for (const unit of later) {
    const profile = profileOf(unit, mustShareOwner);
    for (const candidate of candidatesFor(profile, holders)) {
      const likeness = likenessOf(candidate, profile, mustShareOwner);
      if (likeness < LEAST_LIKENESS) continue;
      const old = candidate.unit;
      const figures = unit.tokens.filter(isNumber);
      const kept = figures.filter((figure) => old.tokens.includes(figure)).length / (figures.length || 1);
      const distance = Math.abs(old.at / earlierEnd - unit.at / laterEnd);
      const score =
        likeness + (old.under === unit.under ? SAME_OWNER : 0) + SAME_FIGURES * kept - SAME_PLACE * distance;
      pairs.push({ old, unit, score });
    }
  }
  for (const { old, unit } of pairs.sort((a, b) => b.score - a.score))
    if (!old.partner && !unit.partner) [old.partner, unit.partner] = [unit, old];
}

function candidatesFor({ clues }: Profile, holders: ReadonlyMap<string, Profile[]>): Profile[] {
  const lists = clues
    .map((clue) => holders.get(clue) ?? [])
    .filter(({ length }) => length > 0 && length <= MOST_HOLDERS);
  const votes = new Map<Profile, number>();
  for (const list of lists.sort((a, b) => a.length - b.length).slice(0, RAREST_TERMS))
    for (const holder of list) votes.set(holder, (votes.get(holder) ?? 0) + 1 / list.length);
  return [...votes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CANDIDATES)
    .map(([holder]) => holder);
}

function likenessOf(old: Profile, profile: Profile, isUnderOneOwner: boolean): number {
  const [a, b] = [old.unit, profile.unit];
  // Twins that are still apart were left so because of what they stand under.
  if (a.key === b.key || (old.label === undefined) !== (profile.label === undefined)) return 0;
  let shared = 0;
  for (const term of profile.terms) if (old.terms.has(term)) shared += 1;
  const likeness = (2 * shared) / (old.terms.size + profile.terms.size);
  if (old.label !== undefined) {
    const isSameRow =
      a.under === b.under || b.tokens.some((token) => isNumber(token) && token.length > 2 && a.tokens.includes(token));
    if (old.label && old.label === profile.label) return Math.max(likeness, isSameRow ? LEAST_LIKENESS : 0);
    // Rows of figures all look alike, so under another name one must have kept most of its cells.
    const cells = new Set(a.statement.text.split("|").map((cell) => cell.trim()));
    const own = b.statement.text.split("|").flatMap((cell) => cell.trim() || []);
    const isRenamed = own.filter((cell) => cells.has(cell)).length >= Math.max(2, own.length - 1);
    return isRenamed && sharesWord(old.label, profile.label ?? "") ? likeness : 0;
  }
  if (
    isUnderOneOwner &&
    a.tokens[0] === b.tokens[0] &&
    Math.max(a.tokens.length, b.tokens.length) < LEAST_CONTAINED_TOKENS / 2
  )
    return LEAST_LIKENESS;
  const canContain = Math.min(a.tokens.length, b.tokens.length) >= LEAST_CONTAINED_TOKENS;
  return Math.max(likeness, canContain ? (CONTAINED * shared) / Math.min(old.terms.size, profile.terms.size) : 0);
}

/** Names that differ in a number, such as "Port 7" and "Port 8", are two things. */
function sharesWord(label: string, other: string): boolean {
  const [words, others] = [label, other].map((text) => text.match(/\p{L}{3,}/gu) ?? []);
  return (
    label === other || (words.join() !== others.join() && words.some((word) => others.some((own) => own === word)))
  );
}
