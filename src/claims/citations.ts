// Which of a sentence's words each of its citations answers for.
import { oneLine } from "../core/text.js";
import { isFiller } from "./key-words.js";

export interface Citation {
  urls: string[];
  label: string;
  /** It stands beside the sentence, as [1] does, and its label is not part of it. */
  isAside: boolean;
}

export interface CitedPart {
  words: string;
  urls: string[];
  /** Each page is given as a source of these words, and is not just linked from them. */
  eachMustHold: boolean;
}

export interface CitedSentence {
  /** As a reader sees it. */
  text: string;
  /** What it asserts: the same, without its citations. */
  words: string;
  /** Empty if it cites no page. */
  parts: CitedPart[];
  /** Of a table's row: each figure, with the names of its row and column. */
  cells?: string[];
}

/** A citation's place in a sentence, which holds its place in the draft's list of them. */
export const MARKS = /\ue000\d+\ue001/g;
export const citationMark = (number: number): string => `\ue000${number}\ue001`;

const POINTER = String.raw`(?:sources?|see(?: also)?|via|per|from|cf\.?|ref|quelle)`;
const PLACE = String.raw`(?:pp?\.|pages?|section|table|fig\.|figure|§) ?[\d.–-]+`;
/** Brackets that hold only citations, and where in them to look. */
const BRACKETED = new RegExp(
  String.raw`[([](?:${POINTER}:? )?(?:[^()[\]\ue000]{0,60}[,:] )?(?:${MARKS.source}(?:[ ,;]|and|${PLACE}|\d{4})*)+[)\]]`,
  "gi",
);
const ONLY_CITATIONS = new RegExp(
  String.raw`^[\s([*_—–-]*(?:${POINTER}:?\s*)?(?:${MARKS.source}(?:[\s,;.)\]]|and|${PLACE})*)+$`,
  "i",
);
/** A link that names who says so. Its label is not something that the page must say. */
const ATTRIBUTED = new RegExp(
  String.raw`(?<=\b(?:according to|${POINTER}:?|(?:reported|published|noted|stated|described|documented|listed) (?:by|in|on)) (?:the |an? |its |their )?)${MARKS.source}|${MARKS.source}(?= (?:says|said|reports|reported|states|notes|shows|lists|gives|puts|found|writes|estimates)\b)|(?<=[—–:] ?)${MARKS.source}(?=\W*$)`,
  "gi",
);
/** A link at the end of a clause, and the word before it. If that word could end the clause, a title is no part of it. */
const CLOSING = new RegExp(String.raw`(\S{1,30}) (${MARKS.source})(?=[.,;]|$)`, "g");
const TITLE = /^(?:\p{Lu}|(?:19|20)\d\d \p{L}|\D*$)/u;
const CLAUSE_JOINT = /[,;|]| (?:and|but|while|whereas|versus|vs\.?|against) /g;

/** A whole sentence may be one link. A title has capitals, and seldom a figure other than its year. */
export const isSentence = ({ label }: Citation): boolean =>
  /(?<!\d)(?!(?:19|20)\d\d\b)\d/.test(label) && (label.match(/ \p{Ll}/gu) ?? []).length >= 2;

export function isOnlyCitations(words: string, citations: readonly Citation[]): boolean {
  const cited = (words.match(MARKS) ?? []).map((mark) => citations[Number(mark.slice(1, -1))]);
  return ONLY_CITATIONS.test(words) && !(words.search(MARKS) === 0 && cited.some(isSentence));
}

export function citedSentence(marked: string, citations: readonly Citation[]): CitedSentence {
  const citationAt = (mark: string): Citation => citations[Number(mark.slice(1, -1))];
  const urlsIn = (words: string): string[] => [
    ...new Set((words.match(MARKS) ?? []).flatMap((mark) => citationAt(mark).urls)),
  ];
  const shown = (words: string): string =>
    tidy(words.replace(MARKS, (mark) => citationAt(mark).label || citationAt(mark).urls[0]));
  const attributed = new Set(isOnlyCitations(marked, citations) ? marked.match(MARKS) : marked.match(ATTRIBUTED));
  const asides = new Set([
    ...(marked.match(BRACKETED) ?? []).flatMap((bracket) => bracket.match(MARKS) ?? []),
    ...(marked.match(MARKS) ?? []).filter((mark) => citationAt(mark).isAside),
    ...[...marked.matchAll(CLOSING)].flatMap(([, word, mark]) =>
      !isFiller(word.toLowerCase()) && TITLE.test(citationAt(mark).label) ? mark : [],
    ),
  ]);
  const bare = marked.replace(BRACKETED, (bracket) => (bracket.match(MARKS) ?? []).join(""));
  const asserted = (words: string): string =>
    tidy(words.replace(MARKS, (mark) => (asides.has(mark) || attributed.has(mark) ? " " : citationAt(mark).label)));
  const partOf = (words: string, urls: string[], eachMustHold: boolean): CitedPart[] =>
    urls.length > 0 ? [{ words: asserted(words), urls, eachMustHold }] : [];

  const marks = bare.match(MARKS) ?? [];
  const isSourced = marks.some((mark) => asides.has(mark) && citationAt(mark).urls.length > 0);
  const parts = isSourced
    ? [
        ...stretchesOf(bare, asides).flatMap((words) =>
          partOf(
            words,
            urlsIn((words.match(MARKS) ?? []).filter((mark) => asides.has(mark) || attributed.has(mark)).join("")),
            true,
          ),
        ),
        // Beside a citation, a link in the sentence's own words is only a mention.
        ...marks.flatMap((mark) => (asides.has(mark) || attributed.has(mark) ? [] : partOf("", urlsIn(mark), false))),
      ]
    : clausesOf(bare, (words) => /\d/.test(asserted(words))).flatMap((words) => partOf(words, urlsIn(words), false));
  return { text: shown(marked), words: asserted(bare), parts };
}

const tidy = (words: string): string => oneLine(words).replace(/ (?=[.,;](?: |$))/g, "");

/** Each run of citations answers for the words since the run before it, and the last one for the rest too. */
function stretchesOf(sentence: string, asides: ReadonlySet<string>): string[] {
  const stretches: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of sentence.matchAll(MARKS)) {
    if (!asides.has(mark)) continue;
    const stretch = sentence.slice(start, index + mark.length);
    const saysNothing = /^(?:[\s,;|]|and|or)*$/.test(sentence.slice(start, index));
    if (saysNothing && stretches.length > 0) stretches[stretches.length - 1] += stretch;
    else stretches.push(stretch);
    start = index + mark.length;
  }
  stretches[stretches.length - 1] += sentence.slice(start);
  return stretches;
}

/** "[A] costs 5, and [B] costs 7" is two clauses. "[A] and [B] cost 5 and 7" is one, since its first half has no figure. */
function clausesOf(sentence: string, hasFigure: (words: string) => boolean): string[] {
  const clauses: string[] = [];
  let start = 0;
  const marks = [...sentence.matchAll(MARKS)];
  for (const [at, { index }] of marks.entries()) {
    if (at === 0) continue;
    const from = marks[at - 1].index;
    const joint = [...sentence.slice(from, index).matchAll(CLAUSE_JOINT)].findLast(
      (found) => !/^,\d/.test(sentence.slice(from + found.index)),
    );
    const cut = from + (joint?.index ?? 0);
    if (!joint || !hasFigure(sentence.slice(start, cut)) || !hasFigure(sentence.slice(cut))) continue;
    clauses.push(sentence.slice(start, cut));
    start = cut;
  }
  return [...clauses, sentence.slice(start)];
}
