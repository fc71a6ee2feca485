import { oneLine } from "../../../core/text.js";
import { textOf } from "../parse/element.js";
import type { Clues } from "./clues.js";
import { textValue } from "./json-ld.js";

const SEPARATOR = / (?:[|–—·•»-]|::) /;

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** The page's own title, without the site's name. `heading` is the heading that the content opens with. */
export function readTitle(
  { document, meta, works, blocks }: Clues,
  heading: string | undefined,
  url: string | undefined,
): string | undefined {
  const [element] = document.indexed("title");
  const declared = [
    meta.get("og:title"),
    element && textOf(element),
    meta.get("twitter:title"),
    textValue(works[0]?.headline),
    meta.get("citation_title"),
  ].flatMap((title) => oneLine(title?.slice(0, 1000) ?? "") || []);
  const siteNames = [
    meta.get("og:site_name"),
    meta.get("application-name"),
    ...(URL.parse(url ?? "")
      ?.hostname.split(".")
      .slice(0, -1) ?? []),
  ]
    .flatMap((name) => letters(name ?? "") || [])
    .filter((name) => name.length > 3);
  const isSiteName = (text: string): boolean =>
    siteNames.some(
      (name) => letters(text) === name || (letters(text).includes(name) && letters(text).length < name.length + 14),
    );

  const shown = (heading ?? blocks.find(({ level }) => level === 1)?.text)?.slice(0, 1000);
  if (shown && letters(shown) && !siteNames.includes(letters(shown))) {
    const words = shown.split(" ").map(letters).filter(Boolean);
    const agrees = declared.some(
      (title) => words.filter((word) => letters(title).includes(word)).length >= words.length * 0.5,
    );
    if (agrees || declared.length === 0) return shown;
  }
  const title = declared.find((candidate) => !siteNames.includes(letters(candidate))) ?? declared[0];
  const parts = title?.split(SEPARATOR) ?? [];
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (parts.length > 1 && isSiteName(last)) return title?.slice(0, title.length - last.length).replace(/ \S+ $/, "");
  return parts.length > 1 && siteNames.includes(letters(first))
    ? title?.slice(first.length).replace(/^ \S+ /, "")
    : title;
}
