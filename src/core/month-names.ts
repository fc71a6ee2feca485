/** Tried in turn where a text's language is unknown, or is not the one that its page declares. */
const COMMON_LANGUAGES = "de de-AT fr es pt it nl ru pl tr sv da nb fi cs uk ro hu el id ar he hi th ca bg sk".split(
  " ",
);
const ENGLISH = "january february march april may june july august september october november december".split(" ");

const tables = new Map<string, Map<string, number>>();

function plain(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f.]/g, "");
}

/** Each month's names in a language: long and short, alone and as a date inflects them. */
function monthsIn(language: string): Map<string, number> {
  const known = tables.get(language);
  if (known) return known;
  const months = new Map<string, number>();
  for (const month of ["long", "short"] as const) {
    for (const day of ["numeric", undefined] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, calendar: "gregory", timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === "month")?.value;
        months.set(plain(name ?? "").replace(/^(?:de |d’)/, ""), index + 1);
      }
    }
  }
  tables.set(language, months);
  return months;
}

/** From 1 to 12, for a month's name in any common language. The page's own decides where they differ. */
export function monthNumber(word: string, language?: string): number | undefined {
  const name = plain(word);
  const code = /^[a-z]{2,3}(?![a-z])/i.exec(language ?? "")?.[0].toLowerCase();
  const own =
    code && code !== "en" && Intl.DateTimeFormat.supportedLocalesOf(code).length > 0 && monthsIn(code).get(name);
  if (own) return own;
  const english = ENGLISH.findIndex(
    (month) => month === name || month.slice(0, 3) === name || `${name}ember` === month,
  );
  if (english >= 0) return english + 1;
  for (const other of COMMON_LANGUAGES) {
    const month = monthsIn(other).get(name);
    // Short names are too like ordinary words to take from a language that the page is not in.
    if (month && (name.length > 3 || /^(?:ma[ijr]|mei|mrz|okt|dez|dic|ene|[^a-z]+)$/.test(name))) return month;
  }
  return undefined;
}
