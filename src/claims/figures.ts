// The figures of a sentence, however they are written.
import type { Range } from "../document/text-index.js";
import { isMoneyOrShare, LETTER_SCALES, SCALES, unitsNamed } from "./units.js";

export interface StatedFigure extends Range {
  text: string;
  /** Its digits and separators, as written. Empty if it is in words. */
  digits: string;
  /** What it may amount to, without its sign. `1.200` and `5m` have two readings. */
  readings: Reading[];
  /** Accounts put a loss in brackets, and prose puts any figure in them. */
  sign: "+" | "-" | "bracketed";
  isYear: boolean;
  /** It follows a name, as in Python 3.10, which is not 3.1. */
  isVersion: boolean;
  /** It may say what is counted. */
  nextWord: string;
  /** It has a word such as "million". */
  isScaled: boolean;
  /** It is said to be round: the true figure is near it, above it or below it. */
  hedge?: "near" | "above" | "below";
}

interface Reading {
  value: number;
  /** What its last written digit is worth. */
  step: number;
  /** Those that it may be in. Empty if none that is known is named. */
  units: string[];
}

/** The sign before a fraction in some text, where its figures show that. */
export type DecimalHabit = "." | "," | undefined;

const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SMALL = `(?:(?:${TENS.join("|")})(?:[- ](?:${ONES.slice(1, 10).join("|")}))?|${ONES.toReversed().join("|")})`;
const LARGE = "(?:hundred|thousand|million|billion|trillion)";
const IN_WORDS = String.raw`\b(?:(?:half )?a (?:dozen|${LARGE})|${SMALL}(?: ${LARGE}(?: ${LARGE})?(?:,? (?:and )?${SMALL}(?: ${LARGE}){0,2}){0,3})?)\b`;
const GROUPED = String.raw`\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}(?!\d)){1,5}(?:[.,]\d+)?`;
const IN_DIGITS = String.raw`(?:\d+ )?\d\d?[/⁄]\d\d?(?![\d/])|\d*[½¼¾]|${GROUPED}|\d+(?:[.,]\d+){0,6}|\.\d+`;
/** Digits that follow a letter are part of a name, as in A320 and COVID-19, unless the letters are a currency or a fiscal year. */
const FIGURE = new RegExp(
  String.raw`(?:(?<![a-z\d_.^]|[a-z]-)|(?<=\b(?:usd|eur|gbp|chf|rs|[fc]y|mid-|pre-|post-))|(?<=[a-z]{3}\.)(?=\d))(${IN_DIGITS})|${IN_WORDS}`,
  "gi",
);
/** A minus, a bracket, a currency, and a minus or bracket after that. A dash after a word or a figure only joins them. */
const BEFORE =
  /(?:(?<![\p{L}\p{N}%)]|\d )([-−–]))?(\()?(?:((?:US)?\p{Sc}|\b(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|Rs\.?)) ?([-−(])?)?$/u;
const NEXT_WORD = /^\)?[ \xa0\u202f-]?([%％‰\p{Sc}万萬亿億兆千円元℃℉]|° ?[CF]|km\/h|\p{L}+)\.?/u;
const HEDGES = [
  [
    "near",
    /(?:\b(?:about|around|roughly|approximately|approx\.|some|circa|ca?\.|close to|rund|etwa|environ)|[~≈]) ?$/i,
  ],
  ["above", /\b(?:over|more than|above|upwards of) $/i],
  ["below", /\b(?:nearly|almost|under|less than|fewer than) $/i],
] as const;
const VERSIONED = /(?:\p{Lu}[\p{L}.]+|\bversion|\brelease) $/u;
const RANGE_JOINT = /^ ?(?:[-–—]|to|and|or|bis) ?$/;
const FRACTIONS: Record<string, number> = { "½": 0.5, "¼": 0.25, "¾": 0.75 };
const REACH = 28;

export function decimalHabitOf(text: string): DecimalHabit {
  const sample = text.slice(0, 200_000);
  const [points, commas] = [/\d\.\d\d?(?![\d.])|\d,\d{3}[,.]\d/g, /\d,\d\d?(?![\d,])|\d\.\d{3},\d/g].map(
    (sign) => sample.match(sign)?.length ?? 0,
  );
  return points === commas ? undefined : points > commas ? "." : ",";
}

export function figuresIn(text: string, decimalSign?: DecimalHabit): StatedFigure[] {
  const figures: StatedFigure[] = [];
  for (const { 0: written, 1: plain = "", index } of text.matchAll(FIGURE)) {
    const isFiscal = /^\d\d$/.test(plain) && /\b[FC]Y['’ ]?$/.test(text.slice(Math.max(0, index - 4), index));
    const digits = isFiscal ? `20${plain}` : plain;
    const amounts = digits ? amountsOf(digits, decimalSign) : [{ value: valueInWords(written), step: 1 }];
    if (amounts.length === 0) continue;
    const figure = withSurroundings(text, { start: index, end: index + written.length }, digits, amounts);
    const last = figures.at(-1);
    if (last && RANGE_JOINT.test(text.slice(last.end, figure.start))) shareInRange(last, figure, amounts[0].value);
    figures.push(figure);
  }
  return figures;
}

type Amount = Omit<Reading, "units">;

/** None for a version such as 3.11.2. */
function amountsOf(digits: string, decimalSign: DecimalHabit): Amount[] {
  const [, whole = "0", over, under] = /^(?:(\d+) )?(\d+)[/⁄](\d+)$/.exec(digits) ?? [];
  if (over) return [{ value: Number(whole) + Number(over) / Number(under), step: 0 }];
  const fraction = FRACTIONS[digits.slice(-1)];
  if (fraction) return [{ value: Number(digits.slice(0, -1)) + fraction, step: 0 }];
  const joined = digits.replace(/[^\d.,]/g, "");
  const readWith = (point: string, group: string): Amount[] => {
    const [before, after = "", ...more] = joined.split(point);
    const isGrouped = !before.includes(group) || /^[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3}$/.test(before);
    if (more.length > 0 || !isGrouped || after.includes(group)) return [];
    return [{ value: Number(`${before.replaceAll(group, "")}.${after}`), step: 10 ** -after.length }];
  };
  const [english, continental] = [readWith(".", ","), readWith(",", ".")];
  if (english.length === 0 || continental.length === 0) return [...english, ...continental];
  if (decimalSign === ",") return continental;
  return decimalSign === undefined && joined.includes(".") ? [...english, ...continental] : english;
}

function valueInWords(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[\s,-]+/)) {
    const scale = word === "dozen" ? 12 : SCALES.get(word);
    if (word === "half") group = 0.5;
    else if (word === "a") group ||= 1;
    else if (scale && scale <= 100) group *= scale;
    else if (scale) [total, group] = group > 0 ? [total + group * scale, 0] : [total * scale, 0];
    else if (word !== "and") group += TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : ONES.indexOf(word);
  }
  return total + group;
}

function withSurroundings(text: string, range: Range, digits: string, amounts: Amount[]): StatedFigure {
  const before = text.slice(Math.max(0, range.start - REACH), range.start);
  const [lead = "", minus, opening, currency, inner] = BEFORE.exec(before) ?? [];
  const isNegative = Boolean(minus || (inner && inner !== "("));
  const start = range.start - (currency || isNegative ? lead.replace(/^\(/, "").length : 0);
  let { end } = range;
  const wordAt = (at: number): [string, number] => {
    const [taken = "", word = ""] = NEXT_WORD.exec(text.slice(at, at + REACH)) ?? [];
    return [word.replace(" ", ""), at + taken.replace(/\.$/, "").length];
  };

  const [word, wordEnd] = wordAt(end);
  const isAttached = wordEnd - end === word.length;
  const letterScale = currency || isAttached ? LETTER_SCALES.get(word) : undefined;
  const scale = SCALES.get(word.toLowerCase()) ?? letterScale ?? 1;
  if (scale > 1) end = wordEnd;
  const named = unitAt(text, scale > 1 && text[end] === "." && word.length === 3 ? end + 1 : end, wordAt);
  const units = (currency && unitsNamed(currency.replace(".", ""))) || named?.units || [];
  if (named && !currency) end = named.end;
  const readings = amounts.map(({ value, step }) => ({ value: value * scale, step: step * scale, units }));
  const asUnit = letterScale && !currency && unitsNamed(word);
  if (asUnit) readings.push(...amounts.map((amount) => ({ ...amount, units: asUnit })));

  const isBracketed = Boolean(opening || inner === "(") && /^ ?%?\)/.test(text.slice(range.end, range.end + 3));
  const hedge = HEDGES.find(([, words]) => words.test(text.slice(Math.max(0, start - REACH), start)))?.[0];
  return {
    start,
    end,
    text: text.slice(start, end),
    digits,
    readings,
    sign: isNegative ? "-" : isBracketed ? "bracketed" : "+",
    isYear: /^(?:1[0-9]|20)\d\d$/.test(digits) && scale === 1 && units.length === 0,
    isVersion: /^\d\d?(?:\.\d+)?$/.test(digits) && scale === 1 && units.length === 0 && VERSIONED.test(before),
    nextWord: wordAt(end)[0],
    isScaled: scale > 1,
    hedge: hedge ?? (/^\+(?!\d)/.test(text.slice(end, end + 2)) ? "above" : undefined),
  };
}

/** The longest name of a unit that starts at an offset. */
function unitAt(
  text: string,
  from: number,
  wordAt: (at: number) => [string, number],
): { units: string[]; end: number } | undefined {
  let found: { units: string[]; end: number } | undefined;
  let [name, end] = ["", from];
  for (let words = 0; words < 3; words++) {
    const [word, wordEnd] = wordAt(end);
    if (word === "" || (words > 0 && text[end] !== " ")) break;
    [name, end] = [`${name} ${word}`.trim(), wordEnd];
    const units = unitsNamed(name);
    if (units) found = { units, end };
  }
  return found;
}

/** In "$3 to 5 million" both are dollars and both are millions. `written` is the second without its scale. */
function shareInRange(first: StatedFigure, second: StatedFigure, written: number): void {
  const [[own], [other]] = [first.readings, second.readings];
  if (first.isYear) {
    // The 24 of 2023–24.
    if (second.start === first.end + 1 && /^\d\d$/.test(second.digits) && other.units.length === 0) {
      other.value += own.value - (own.value % 100);
      second.isYear = true;
    }
    return;
  }
  if (second.isYear) return;
  if (other.units.length === 0 && own.units.some(isMoneyOrShare) && own.units[0] !== "%") other.units = own.units;
  if (own.units.length === 0) for (const reading of first.readings) reading.units = other.units;
  if (second.isScaled && !first.isScaled && own.value < written) {
    const scale = other.value / written;
    first.readings.push({ ...own, value: own.value * scale, step: own.step * scale });
  }
}
