/** Stands for a hyphen at a line's end until the whole document can say what it is. Page text has no soft hyphens. */
export const LINE_END_HYPHEN = "\xad";

const BROKEN_WORD = /(?<![\p{L}-])([\p{L}-]{1,60})\xad(?=(\p{L}+)(-?))/gu;
const WORD = /(?<![\p{L}\xad])\p{L}+(?:-\p{L}+)*(?![\p{L}\xad])/gu;
/** English keeps the hyphen after these, or before these. */
const FIRST_HALVES = /^(?:self|well|non|cross|half|quasi|third|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)$/;
const SECOND_HALVES =
  /^(?:based|related|specific|term|known|owned|driven|oriented|level|scale|free|year|party|quality)$/;
/** Typesetting breaks no word of fewer letters. */
const SHORTEST_BROKEN = 5;
const NEXT_COMPOUND = /^(?:and|or|und|oder)$/;

/**
 * Makes the function that settles a text's line-end hyphens: "or-chard" loses its own, and "long-term" keeps it. The
 * document's spelling elsewhere decides, then the word's shape, then whether the document breaks words at all.
 */
export function hyphenSettler(texts: readonly string[]): (text: string) => string {
  const broken = texts.flatMap((text) => (text.includes(LINE_END_HYPHEN) ? [...text.matchAll(BROKEN_WORD)] : []));
  const words = new Set<string>();
  for (const text of broken.length > 0 ? texts : [])
    for (const word of text.toLowerCase().match(WORD) ?? []) words.add(word);
  const spelling = (first: string, second: string): "-" | "" | undefined =>
    words.has(`${first}-${second}`.toLowerCase()) ? "-" : words.has(`${first}${second}`.toLowerCase()) ? "" : undefined;
  const known = broken.map(([, first = "", second = ""]) => spelling(first, second));
  const breaksWords = known.filter((sign) => sign === "").length * 4 >= known.filter((sign) => sign === "-").length;

  const guess = (first: string, second: string, hasMore: boolean): string => {
    if (NEXT_COMPOUND.test(second)) return "- ";
    const areWords = [first, second].every((half) => half.length > 3 && words.has(half));
    const isCompound = first.includes("-") || hasMore || FIRST_HALVES.test(first) || SECOND_HALVES.test(second);
    const isTooShort = first.length === 1 || first.length + second.length < SHORTEST_BROKEN;
    return isCompound || areWords || isTooShort || !breaksWords ? "-" : "";
  };
  return (text) =>
    text.includes(LINE_END_HYPHEN)
      ? text
          .replace(
            BROKEN_WORD,
            (_, first: string, second: string, more: string) =>
              first + (spelling(first, second) ?? guess(first.toLowerCase(), second, more !== "")),
          )
          .replaceAll(LINE_END_HYPHEN, "")
      : text;
}
