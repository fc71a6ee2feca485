// The words by which a claim and a page's sentence are seen to be about the same thing.

const FILLERS = new Set(
  `a about according after against all also although among an and any are around as at be because been before being between both but by
can could did do does during each for from had has have he her his how however if in into is it its just many may more most much nearly no not of
on one only or other our over per roughly s she should since so some such than that the their them then there these they this those through to under up us was
we were what when where whereas which while who will with would you your`.split(/\s/),
);
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:[.,:]\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])\p{L})+/gu;
/** These count whole as well as by their parts, since `work_mem` is not `maintenance_work_mem`. */
const JOINED = /(?<![a-z\d])[a-z\d]+(?:_+[a-z\d]+)+|(?<![\w-])--[a-z][a-z\d-]*/g;
const STEM_LETTERS = 5;

export const isFiller = (word: string): boolean => FILLERS.has(word);

/** In lower case, without accents or a plural's s. With `keepsFillers`, US is not lost as "us". */
export function keyWordsIn(text: string, keepsFillers = false): string[] {
  const folded = text
    .replace(/\b(?:[A-Z]\.){2,}/g, (initials) => initials.replaceAll(".", ""))
    .replace(/[™℠]|['’]s\b|\bv(?=\d)|\b0(?=\d:\d\d)/g, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase();
  const words = folded.match(WORD) ?? [];
  return words
    .flatMap((word) => (!keepsFillers && isFiller(word) ? [] : word.replace(/(?<=...[^s])s$/, "")))
    .concat((/_|--/.test(folded) && folded.match(JOINED)) || []);
}

/** What two forms of a word have in common. A number or a name in code stays whole. */
export const stemOf = (word: string): string =>
  /^[\d-]|_/.test(word) ? word : word.replace(/(?<=...)(?:ing|ed|e)$/, "").slice(0, STEM_LETTERS);
