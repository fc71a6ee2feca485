// What there is to look for in a sentence: its quotations, figures, dates and names.
import { claimedAmounts } from "./amounts.js";
import { blanked, type NamedDate } from "./days.js";
import type { DecimalHabit, StatedFigure } from "./figures.js";
import { isFiller, keyWordsIn } from "./key-words.js";

export type Fact = { text: string; start: number } & (
  | { kind: "quotation" }
  | { kind: "figure"; figure: StatedFigure }
  | { kind: "date"; date: NamedDate }
  /** A sentence's first word has a capital anyway, so only the page can show that it `isSure` to be a name. */
  | { kind: "name"; words: string[]; isSure: boolean }
);

const QUOTATION =
  /(?<![\p{L}\p{N}])(?:"([^"]+)"|‘((?:[^‘’]|’(?=\p{L}))+)’|'((?:[^']|'(?=\p{L})){8,})'(?![\p{L}\p{N}]))|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」/gu;
/** Words that a quotation skips, or that its writer put in. */
const GAP = /\s*(?:\[[^\]]*\]\p{Ll}*|…|\.{3}|\. \. \.)\s*/u;
/** Code, a version, a time of day, or letters with digits. */
const IDENTIFIER =
  /`([^`]+)`|(?<![\w.,])(?:[A-Za-z\d]+(?:_[A-Za-z\d]+)+|v\d+(?:\.\d+)+|\d+(?:\.\d\d?){2,}(?![\d,])|\d\d?:\d\d|\d+-[A-Z]\b|(?!(?:[FC]Y|USD|EUR|GBP|CHF|Rs|[Mm]id-|[Pp]re-|[Pp]ost-)\d)[A-Za-z]+-?\d\w*(?:\.\d+)*)/g;
const CAPITALISED = String.raw`(?:(?:\p{Lu}\.){2,}|\p{Ll}{0,2}\p{Lu}[\p{L}\p{M}]*(?:[&’'-]\p{Lu}[\p{L}\p{M}]*)*)`;
const NAME = new RegExp(String.raw`(?<![\p{L}\p{N}])${CAPITALISED}(?: ${CAPITALISED})*`, "gu");
const OPENS_CLAUSE = /(?:^|[.!?:|—–]\s*)[\s\0("“*,]*$/;
const NO_NAME = /^(?:I|FY|CY|Mrs?|Ms|Dr|Prof|AM|PM|OK|Sources?|Note)$/;
const GERMAN = /\b(?:der|das|und|ist|nicht|wurde|eine?|für|mit)\b/g;

export function factsIn(sentence: string, decimalSign?: DecimalHabit): Fact[] {
  const facts: Fact[] = [];
  let rest = sentence;
  const take = (start: number, { length }: string): void => {
    rest = blanked(rest, { start, end: start + length });
  };
  for (const found of sentence.matchAll(QUOTATION)) {
    const parts = found
      .slice(1)
      .join("")
      .split(GAP)
      .map((part) => part.replace(/^[\s,.;]+|[\s,.;]+$/g, ""));
    for (const text of parts)
      if (/[\p{L}\p{N}]/u.test(text)) facts.push({ kind: "quotation", text, start: found.index });
    take(found.index, found[0]);
  }
  for (const { 0: found, 1: code, index: start } of rest.matchAll(IDENTIFIER)) {
    const text = code ?? found;
    const words = keyWordsIn(text, true);
    if (words.length > 0) facts.push({ kind: "name", text, start, words, isSure: true });
    take(start, found);
  }
  const { figures, dates } = claimedAmounts(rest, decimalSign);
  for (const figure of figures) facts.push({ kind: "figure", text: figure.text, start: figure.start, figure });
  for (const date of dates) facts.push({ kind: "date", text: date.text, start: date.start, date });
  for (const { start, text } of [...figures, ...dates]) take(start, text);
  // German gives every noun a capital.
  if ((sentence.match(GERMAN) ?? []).length === 0) facts.push(...properNamesIn(rest, sentence));
  const once = new Map(facts.toReversed().map((fact) => [`${fact.kind} ${fact.text}`, fact]));
  return [...once.values()].sort((a, b) => a.start - b.start);
}

function properNamesIn(rest: string, sentence: string): Fact[] {
  return [...rest.matchAll(NAME)].flatMap(({ 0: run, index: start }): Fact[] => {
    const all = run.split(" ").filter((word) => !NO_NAME.test(word));
    const nameOf = (parts: string[], isSure: boolean): Fact[] => {
      const text = parts.join(" ");
      const words = keyWordsIn(text, true);
      return words.length > 0 && text.length > 1 ? [{ kind: "name", text, start, words, isSure }] : [];
    };
    const [first = "", ...others] = all;
    const isPossessive = /^['’]s\b/.test(sentence.slice(start + run.length));
    if (!OPENS_CLAUSE.test(sentence.slice(0, start)) || /.\p{Lu}/u.test(first)) return nameOf(all, true);
    if (isFiller(first.toLowerCase())) return nameOf(others, true);
    return [
      ...nameOf([first], isPossessive && others.length === 0 && !/day$|^Year/.test(first)),
      ...nameOf(others, true),
    ];
  });
}
