// Everywhere that a page states one fact.
import { escapeRegExp } from "../core/text.js";
import { struckWithin } from "../document/text-index.js";
import { matchQuote } from "../passages/quote.js";
import { givesFigure } from "./amounts.js";
import { type CitedPage, type Spot, withoutStruck } from "./cited-page.js";
import { givesDate } from "./days.js";
import type { Fact } from "./facts.js";
import type { StatedFigure } from "./figures.js";
import { keyWordsIn, stemOf } from "./key-words.js";
import { isMoneyOrShare } from "./units.js";

export interface FactPlace {
  /** Of the statement. */
  at: number;
  spot?: Spot;
  isStruck?: boolean;
  /** The page's own figure, where the claim rounds it. */
  roundedFrom?: string;
  /** What the page says that its sums are in, where the claim has one as it is printed. */
  scale?: number;
  followsNegation?: boolean;
}

/** A quotation is tried in this many of the statements that have its rarest words. */
const MOST_TRIED = 12;
/** And in this many that have all of them. */
const MOST_TRIED_WHOLE = 200;
/** Room for the addresses of links within a quotation. */
const QUOTE_MARGIN = 1500;
/** Of one paragraph, which may be a whole text. */
const LONGEST_SEARCHED = 50_000;

export function placesOfFact(fact: Fact, page: CitedPage, isFall: boolean): FactPlace[] {
  if (fact.kind === "quotation") return placesOfQuotation(fact.text, page);
  if (fact.kind === "name") return placesOfName(fact.text, fact.words, page).map((at) => ({ at }));
  const places: FactPlace[] = [];
  // 3.35.0 is no figure, but it is a release of 3.35.
  const isSeries = fact.kind === "figure" && fact.figure.isVersion && fact.text.includes(".");
  const release = isSeries ? new RegExp(String.raw`(?<![\d.])${escapeRegExp(fact.text)}\.\d`) : undefined;
  for (const at of page.statements.keys()) {
    if (release?.test(withoutStruck(page.statements[at].text))) places.push({ at });
    for (const spot of page.spotsAt(at)) {
      const { isStruck, figures, dates } = spot;
      if (fact.kind === "date") {
        const isYearNear = (year: number): boolean =>
          page.aboutWords.has(String(year)) || page.around(at).some((near) => page.yearsAt(near).includes(year));
        if (dates.some((date) => givesDate(date, fact.date, isYearNear))) places.push({ at, spot, isStruck });
        continue;
      }
      const { figure } = fact;
      if (figure.isYear && dates.some(({ readings }) => readings[0].year === figure.readings[0].value))
        places.push({ at, spot, isStruck });
      if (figures.length === 0) continue;
      const setting = isFall ? { isCell: spot.isCell, scale: spot.scale, isFall } : spot;
      const giving = figures.filter((stated) => givesFigure(stated, figure, setting));
      if (giving.length === 0) continue;
      const isExact = giving.some((stated) => givesFigure(stated, figure, setting) === "exact");
      const isAsPrinted = giving.every(
        (stated) => !stated.isScaled && givesFigure(stated, figure, { ...setting, scale: undefined }),
      );
      const scale = isAsPrinted && isLargeSum(figure) ? spot.scale : undefined;
      places.push({ at, spot, isStruck, scale, roundedFrom: isExact ? undefined : giving[0].text });
    }
  }
  return places;
}

/** Prices and amounts per share are small or have cents, and are outside a table's scale. */
const isLargeSum = ({ readings: [{ value, step, units }] }: StatedFigure): boolean =>
  value >= 100 && step >= 1 && units.some((unit) => unit !== "%" && isMoneyOrShare(unit));

/** Whether a page gives a word a capital wherever it has it, as it would a name. */
export function isNameOn(page: CitedPage, word: string): boolean {
  const places = placesOfName(word, keyWordsIn(word, true), page);
  const [small, inside] = [
    String.raw`(?<!\p{L})${escapeRegExp(word.toLowerCase())}`,
    String.raw`\p{Ll},? ${escapeRegExp(word)}`,
  ].map((source) => new RegExp(source, "u"));
  const has = (pattern: RegExp): boolean =>
    places.some((at) => page.statements[at].kind === "prose" && pattern.test(page.statements[at].text));
  return has(inside) && !has(small);
}

function placesOfName(text: string, words: readonly string[], page: CitedPage): number[] {
  const having = (all: readonly string[]): number[] =>
    page.withStem(stemOf(all[0])).filter((at) => page.hasWords(at, all));
  const whole = having(words);
  const isProper = !/[\d_]/.test(text) && /^\p{Lu}/u.test(text);
  if (!isProper) return whole;
  // Once it has been given in full, a name goes by its last word.
  if (words.length > 1 && whole.length > 0) return [...new Set([...whole, ...having(words.slice(-1))])];
  if (words.length > 1) {
    const initials = words.map(([letter]) => letter).join("");
    const written = new RegExp(String.raw`\b${[...initials.toUpperCase()].map(escapeRegExp).join(String.raw`\.?`)}\b`);
    return having([initials]).filter((at) => written.test(page.statements[at].text));
  }
  const letters = text.replaceAll(".", "");
  if (!/^[A-Z]{2,6}$/.test(letters)) return whole;
  // Any two small words may happen to have two given initials.
  const parts = [...letters].map((letter) => `\\b${letter}[a-z]+`);
  const spelt = new RegExp(parts.join(" (?:(?:of|and|for|the) ){0,2}"), letters.length > 2 ? "i" : "");
  return [...page.statements.keys()].filter(
    (at) => page.hasWords(at, words) || spelt.test(withoutStruck(page.statements[at].text)),
  );
}

function placesOfQuotation(quote: string, page: CitedPage): FactPlace[] {
  const scores = new Map<number, number>();
  for (const stem of new Set(keyWordsIn(quote, true).map(stemOf)))
    for (const at of page.withStem(stem)) scores.set(at, (scores.get(at) ?? 0) + page.weightOf(stem));
  const ranked = [...scores].sort((a, b) => b[1] - a[1]);
  const words = keyWordsIn(quote, true);
  const whole = ranked.filter(([at]) => page.hasWords(at, words)).slice(0, MOST_TRIED_WHOLE);
  const likeliest = ranked.slice(0, MOST_TRIED);
  const inOne = [...new Set([...likeliest, ...whole])].flatMap(([at]): FactPlace[] => {
    const { verified, followsNegation } = matchQuote({ texts: [withoutStruck(page.statements[at].text)], quote });
    return verified ? [{ at, followsNegation }] : [];
  });
  if (inOne.length > 0) return inOne;
  // It may run through several sentences, or be struck out.
  const { text, index } = page.source;
  return likeliest.flatMap(([at]) => {
    const { start, end } = page.statements[at];
    const [from, to] = [Math.max(0, start - quote.length - QUOTE_MARGIN), end + quote.length + QUOTE_MARGIN];
    const match = matchQuote({ texts: [text.slice(from, Math.min(to, from + LONGEST_SEARCHED))], quote });
    if (!match.verified || from + match.start >= end || from + match.end <= start) return [];
    const isStruck = struckWithin(index, from + match.start, from + match.end).length > 0;
    return { at, isStruck, followsNegation: match.followsNegation };
  });
}
