import { format, isDateFormat } from "numfmt";

/** Excel shows its default dates in the order of the reader's own country, so they are given as ISO dates. */
const DAY = "yyyy-mm-dd";
const ACCOUNTS = ["#,##0;(#,##0)", "#,##0;(#,##0)", "#,##0.00;(#,##0.00)", "#,##0.00;(#,##0.00)"];
const numbered = (first: number, patterns: string[]): [number, string][] =>
  patterns.map((pattern, index) => [first + index, pattern]);

/** The formats that a workbook names by number alone (ECMA-376, 18.8.30). */
const BUILT_IN = new Map([
  ...numbered(1, ["0", "0.00", "#,##0", "#,##0.00", ...ACCOUNTS, "0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", DAY]),
  ...numbered(15, ["d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", `${DAY} h:mm`]),
  // From 27 to 36 and from 50 they are East Asian dates and times.
  ...numbered(27, [DAY, DAY, DAY, DAY, DAY, "h:mm", "h:mm:ss", DAY, DAY, DAY, ...ACCOUNTS, ...ACCOUNTS]),
  ...numbered(45, ["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@", ...Array<string>(9).fill(DAY)]),
]);

const DAYS_TO_1904 = 1462;
const LAST_HALF_SECOND = 1 - 0.5 / 86_400;

export function patternOf(id: number, custom: ReadonlyMap<number, string>): string {
  return custom.get(id) ?? BUILT_IN.get(id) ?? "";
}

/** Excel shows these with the sign of the reader's own currency, so the file does not say which is meant. */
export function isUnnamedCurrency(id: number, custom: ReadonlyMap<number, string>): boolean {
  return ((id >= 5 && id <= 8) || id === 42 || id === 44) && !custom.has(id);
}

/** A number as its cell shows it. With no format it has all its digits, where a narrow column would round it. */
export function showNumber(value: number, pattern: string, countsFrom1904 = false): string {
  const plain = String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (/^(?:general|@|)$/i.test(pattern)) return plain;
  const isShifted = countsFrom1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
  const options = { throws: false, invalid: plain, overflow: plain };
  // The country of a currency's sign would bring its separators, and 1,250 euros would read as 1.250.
  const hasCountry = /\[\$[^\]]*-/.test(pattern) && !isDateFormat(pattern);
  const own = hasCountry ? pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, (_, sign) => sign && `[$${sign}]`) : pattern;
  const show = (number: number): string => format(own, number, options).replace(/\s+/g, " ").trim();
  // The library rounds a day's last half second up to 0:00, and stays on that day.
  const isMidnight =
    value % 1 >= LAST_HALF_SECOND && /h/i.test(pattern) && !/s\.0/i.test(pattern) && isDateFormat(pattern);
  const shown = show((isMidnight ? Math.ceil(value) : value) + (isShifted ? DAYS_TO_1904 : 0));
  // Only its colour tells it from a positive number.
  return value < 0 && pattern.includes(";") && (shown === show(-value) || !/[^\d\s.,%\p{Sc}]/u.test(shown))
    ? withSign(shown)
    : shown;
}

/** For a negative number that is shown with no sign. */
export const withSign = (shown: string): string => (/[1-9]/.test(shown) ? `-${shown}` : shown);
