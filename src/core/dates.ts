const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH_NAME =
  "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const YEAR_FIRST = /(?<!\d)(\d{4})\s?[-/.年]\s?(\d{1,2})\s?[-/.月]\s?(\d{1,2})(?!\d)/;
const COMPACT = /^(\d{4})(\d{2})(\d{2})(?:T|$)/;
const DOTTED = /(?<![\d.])(\d{1,2})\.\s?(\d{1,2})\.\s?(\d{4})(?!\d)/;
const DAY_FIRST = new RegExp(String.raw`\b(\d{1,2})(?:st|nd|rd|th|\.)?[ -]${MONTH_NAME}\.?,?[ -](\d{4})\b`, "i");
const MONTH_FIRST = new RegExp(String.raw`\b${MONTH_NAME}\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})\b`, "i");

/**
 * The calendar day that a text names, as YYYY-MM-DD, in the writer's own time zone.
 * Undefined for anything ambiguous, such as 01/02/2024.
 */
export function parseDay(text: string | null | undefined): string | undefined {
  const short = text?.trim().slice(0, 200);
  if (!short) return undefined;
  const month = (name = ""): number => MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;
  let match = YEAR_FIRST.exec(short) ?? COMPACT.exec(short);
  if (match) return day(match[1], Number(match[2]), match[3]);
  match = DAY_FIRST.exec(short);
  if (match) return day(match[3], month(match[2]), match[1]);
  match = MONTH_FIRST.exec(short);
  if (match) return day(match[3], month(match[1]), match[2]);
  match = DOTTED.exec(short);
  return match ? day(match[3], Number(match[2]), match[1]) : undefined;
}

function day(year: string | undefined, month: number, dayOfMonth: string | undefined): string | undefined {
  const date = new Date(Date.UTC(Number(year), month - 1, Number(dayOfMonth)));
  // Year 1 and the Unix epoch are what empty database fields print as.
  const isReal = date.getUTCMonth() === month - 1 && Number(year) > 1500 && Number(year) < 2200 && date.getTime() !== 0;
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
