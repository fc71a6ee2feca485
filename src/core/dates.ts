import { monthNumber } from "./month-names.js";

/** Roughly the letters and marks of the scripts that spell months out. `\p{L}` takes milliseconds to compile. */
const LETTER = String.raw`a-zà-öø-\u05bd\u05bf-\u060b\u060d-\u1fff`;
const WORD = `(?<month>[${LETTER}][${LETTER}.]{1,15})`;
const DAY = String.raw`(?<day>\d{1,2})`;
const YEAR = String.raw`(?<year>\d{4})(?!\d)`;
const IN_FIGURES = [
  /(?<!\d)(?<year>\d{4})\s?[-/.年년]\s?(?<month>\d{1,2})\s?[-/.月월]\s?(?<day>\d{1,2})(?!\d)/,
  /^(?<year>\d{4})(?<month>\d{2})(?<day>\d{2})(?:T|$)/,
  /(?<!\d)(?<day>\d{1,2}) tháng (?<month>\d{1,2}),? (?:năm )?(?<year>\d{4})/i,
];
const IN_WORDS = [
  String.raw`(?<!\d)${DAY}(?:st|nd|rd|th|er|o|°|\.)?[ -](?:of |de |d['’]|ב)?${WORD},?[ -](?:del? |พ\.ศ\. )?${YEAR}`,
  `(?<![${LETTER}])${WORD} ${DAY}(?:st|nd|rd|th)?,? ${YEAR}`,
  String.raw`(?<!\d)${YEAR}(?:\.| m\.|\. gada) ${WORD} ${DAY}(?!\d)`,
].map((source) => new RegExp(source, "g"));
const YEAR_LAST = /(?<![\d./-])(\d{1,2})([./-])\s?(\d{1,2})\2\s?(\d{4})(?!\d)/;
/** Arabic, Persian, Devanagari, Bengali and Thai. */
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙]/g;
const BUDDHIST_ERA = 543;

/**
 * The calendar day that a text names, as YYYY-MM-DD, in the writer's own time zone.
 * Undefined for anything ambiguous, such as 01/02/2024.
 */
export function parseDay(text: string | null | undefined): string | undefined {
  return parseDayIn(undefined, text);
}

/** For text written to be read in a known language, which may settle the order of day and month. */
export function parseDayIn(language: string | undefined, text: string | null | undefined): string | undefined {
  const short = text?.trim().slice(0, 200).normalize("NFKC").replace(OTHER_DIGIT, asciiDigit);
  if (!short || !/\d{4}/.test(short) || !/\d{8}|(?<!\d)\d\d?(?!\d)/.test(short)) return undefined;
  for (const pattern of IN_FIGURES) {
    const parts = pattern.exec(short)?.groups;
    if (parts) return day(Number(parts.year), Number(parts.month), parts.day);
  }
  const lowered = short.toLowerCase();
  for (const pattern of IN_WORDS) {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(lowered); found; found = pattern.exec(lowered)) {
      const { year, month: name = "", day: dayOfMonth } = found.groups ?? {};
      const month = Number(dayOfMonth) <= 31 && monthNumber(name, language);
      const era = /[ก-๛]/.test(name) && Number(year) > 2400 ? BUDDHIST_ERA : 0;
      if (month) return day(Number(year) - era, month, dayOfMonth);
    }
  }
  const [, first, sign, second, year] = YEAR_LAST.exec(short) ?? [];
  if (Number(second) > 12) return sign === "." ? undefined : day(Number(year), Number(first), second);
  const isDayFirst = sign === "." || Number(first) > 12 || Number(first) === Number(second) || putsDayFirst(language);
  return year && isDayFirst ? day(Number(year), Number(second), first) : undefined;
}

function asciiDigit(digit: string): string {
  const zero = [0xe50, 0x9e6, 0x966, 0x6f0, 0x660].find((start) => start <= digit.charCodeAt(0)) ?? 0;
  return String(digit.charCodeAt(0) - zero);
}

/** Templates declare `en` and `en-US` wherever their site is, so those say nothing. */
function putsDayFirst(language = ""): boolean {
  return /^(?:en[-_](?:gb|au|nz|ie|in)|(?:de|fr|es|pt|it|nl|ru|pl|tr|da|nb|no|fi|cs|uk|ro|el|id|vi|ar|he|ca)\b)(?![-_](?:us|ca))/i.test(
    language,
  );
}

function day(year: number, month: number, dayOfMonth: string | undefined): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, Number(dayOfMonth)));
  // Year 1 and the Unix epoch are what empty database fields print as.
  const isReal = date.getUTCMonth() === month - 1 && year > 1500 && year < 2200 && date.getTime() !== 0;
  return isReal ? date.toISOString().slice(0, 10) : undefined;
}

const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = {
  sec: 1000,
  min: 60_000,
  hou: 3_600_000,
  day: DAY_MS,
  wee: 7 * DAY_MS,
  mon: 30.44 * DAY_MS,
  yea: 365.25 * DAY_MS,
};

/** "3 days ago" as a date, no more exact than the phrase: months give YYYY-MM and years YYYY. */
export function parseRelativeDay(text: string, now: number): string | undefined {
  const match = /^(\d{1,3}|an?) (sec|min|hou|day|wee|mon|yea)\w* ago$/i.exec(
    text.trim().replace(/^yesterday$/i, "1 day ago"),
  );
  if (!match) return undefined;
  const unit = (match[2] ?? "").toLowerCase();
  const amount = /\d/.test(match[1] ?? "") ? Number(match[1]) : 1;
  const date = new Date(now - amount * (UNIT_MS[unit] ?? 0)).toISOString();
  return date.slice(0, unit === "yea" ? 4 : unit === "mon" ? 7 : 10);
}
