import type { TakeNote } from "../core/notes.js";

export interface Locale {
  /** ISO 639, in lower case. */
  language: string;
  /** ISO 3166, in capitals. */
  country?: string;
  /** Chinese in traditional characters, which vendors take as a language of its own. */
  isTraditional: boolean;
}

const LOCALE = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?$/i;

const englishName = (type: "language" | "region", code: string): string | undefined =>
  new Intl.DisplayNames("en", { type, fallback: "none" }).of(code);

export const countryName = (country: string): string | undefined => englishName("region", country);

/** From `de`, `de-DE`, `zh-Hant-TW` or `de_DE.UTF-8`. Undefined unless it names a real language and country. */
export function parseLocale(text: string): Locale | undefined {
  const tag = text
    .trim()
    .replaceAll("_", "-")
    .replace(/[.@].*/s, "");
  if (!LOCALE.test(tag)) return undefined;
  const locale = new Intl.Locale(tag);
  const { language, region } = locale;
  if (!language || !englishName("language", language) || (region && !countryName(region))) return undefined;
  // A region such as Latin America's 419 is no vendor's country.
  const country = region?.length === 2 ? region : undefined;
  return { language, country, isTraditional: language === "zh" && locale.maximize().script === "Hant" };
}

/** Says which half of a locale a vendor was not given. */
export function noteUnusedLocale(
  label: string,
  locale: Locale | undefined,
  sent: { language?: string; country?: string },
  note: TakeNote,
): void {
  const unused = [locale && !sent.language && "language", locale?.country && !sent.country && "country"];
  const names = unused.filter(Boolean).join(" or ");
  if (names)
    note("argument", `${label} could not be given this locale's ${names}, so only the query's words steer it there.`);
}
