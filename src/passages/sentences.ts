// Where one sentence of plain text ends and the next begins.
import type { Range } from "../document/text-index.js";

const STOP = /[.!?…؟।]{1,4}[)\]"”’'»~]{0,3}\s+(?=[^\p{Ll}\s])|[。！？][」』”）]?/gu;
/** What a full stop shortens, and more of the sentence nearly always follows. */
const SHORTENED =
  /(?:^|[\s(["“])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Sen|Rep|Gov|Rev|vs?|[Cc]f|ca?|e\.g|i\.e|bzw|Mio|Mrd|[Aa]pprox|Rs)\.\s+$/u;
const DAY_THEN_MONTH = /(?:^|\s)\d\d?\. (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|\p{L}+ember)(?: |$)/u;
/** These go on only into a number. */
const BEFORE_NUMBER =
  /\b(?:nos?|nr|art|sec|fig|vol|pp?|ch|para|est|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.\s+\d$/i;
/** These end a sentence as often as not, so the word after them decides. */
const MAY_END = /(?:\b(?:Inc|Corp|Co|Ltd|Jr|Sr|al)|(?:\p{L}\.){1,4}\p{L})\.\s+$/u;
const OPENER = /^(?:The|This|These|That|It|Its|In|We|Our|They|He|She|A|An|As|If|For|However|But|There|On|At)\b/;
const NUMBERING = /^(?:(?:item|note|section|article|step|table|figure) )?(?:\d{1,3}[a-z]?\.)+\s+$/i;
const LONGEST_CODE = 80;
const OPEN_CODE = /(?:^|[\s([*])`[^\s`][^`\n]*$/;
const CLOSING_CODE = /^[^`\n]*[^\s`]`/;
const LOOK_BACK = 12;

/** Each sentence, with the space after it. */
export function sentencesIn(text: string): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  for (const { 0: stop, index } of text.matchAll(STOP)) {
    const end = index + stop.length;
    if (end === text.length || isInCode(text, index) || (/^\.\s/.test(stop) && goesOn(text, start, index, end)))
      continue;
    sentences.push({ start, end });
    start = end;
  }
  return start < text.length ? [...sentences, { start, end: text.length }] : sentences;
}

/** As the dots of `SELECT ... FOR UPDATE` are. */
export function isInCode(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - LONGEST_CODE), at);
  return before.includes("`") && OPEN_CODE.test(before) && CLOSING_CODE.test(text.slice(at, at + LONGEST_CODE));
}

function goesOn(text: string, start: number, stop: number, next: number): boolean {
  const before = text.slice(Math.max(start, stop - LOOK_BACK), next);
  const after = text.slice(next, next + LOOK_BACK);
  if (stop - start <= LOOK_BACK && NUMBERING.test(before)) return true;
  if (MAY_END.test(before) || SHORTENED.test(before)) return !OPENER.test(after);
  return BEFORE_NUMBER.test(before + after.charAt(0)) || DAY_THEN_MONTH.test(before.slice(-5) + after);
}
