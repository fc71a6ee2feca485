// Turns text in any script into search terms, as 32-bit hashes, in one pass.
import { softCut } from "./paging.js";

/** A word, two words in a row, a joined name such as `max_retries` or `3.11.2`, or a run of characters. */
export const WORD = 0;
export const PAIR = 1;
const JOINED = 2;
export const GRAM = 3;
export const SHORT_GRAM = 4;
export const IDEOGRAPH = 5;
/** A word's first letters. */
export const STEM = 6;
/** A word that says nothing of a text's subject. */
export const FILLER = 7;

/** The terms of some texts, in order. Kept for a page, they spare later queries from reading the text again. */
export interface Terms {
  hashes: Int32Array;
  /** Running totals of terms, with one entry more than there are texts. */
  termStarts: readonly number[];
}

const MOST_TERMS_PER_CHAR = 4;

export class TermList implements Terms {
  hashes: Int32Array;
  kinds: Uint8Array;
  readonly termStarts = [0];

  /** Prose gives a little over one term for each character. */
  constructor(expectedChars = 1000) {
    this.hashes = new Int32Array(Math.ceil(expectedChars * 1.25));
    this.kinds = new Uint8Array(this.hashes.length);
  }

  get count(): number {
    return this.termStarts[this.termStarts.length - 1];
  }

  add(text: string, start = 0, end = text.length): this {
    const needed = this.count + MOST_TERMS_PER_CHAR * (end - start + 1);
    if (needed > this.hashes.length) this.#grow(Math.max(needed, this.hashes.length * 2));
    this.termStarts.push(scanTerms(text, start, end, this));
    return this;
  }

  clear(): void {
    this.termStarts.length = 1;
  }

  #grow(length: number): void {
    const { hashes, kinds } = this;
    this.hashes = new Int32Array(length);
    this.kinds = new Uint8Array(length);
    this.hashes.set(hashes);
    this.kinds.set(kinds);
  }
}

const FILLER_WORDS = `a about an and any are as at be been being but by can could did do does for from had has have he her his how i
if in into is it its many may me might much my of on or our please s she should so some such than that the their them then there
these they this those to us was we were what when where whether which who whom whose why will with would you your`;

const SEPARATOR = 1;
const IGNORED = 2;
/** Flags above a folded character's 16 bits. Dense scripts put a word in a character or two. */
const DENSE = 1 << 16;
const SHORT_ROOTS = 1 << 17;
const LONGEST_LINK = 2000;
const STRETCH_CHARS = 100_000;

const FOLDED = new Int32Array(65_536);
const SAME_LETTER: Record<string, string> = {
  ı: "i",
  ς: "σ",
  ß: "s",
  ø: "o",
  ł: "l",
  đ: "d",
  ة: "ه",
  ى: "ي",
  ی: "ي",
  ک: "ك",
  ٱ: "ا",
};
const DIGIT_ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** Case, accents, width and optional vowel marks do not matter. The marks of Indic scripts and Thai do. */
function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (
    /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670]|\u093c|[\u0640\u00ad\u200c]|\u200d/.test(
      character,
    )
  )
    return IGNORED;
  if (!/[\p{L}\p{N}\p{M}]/u.test(character)) return code >= 0xd840 && code <= 0xd8bf ? code | DENSE : SEPARATOR;
  const zero = DIGIT_ZEROS.find((start) => code >= start && code <= start + 9);
  if (zero) return 48 + code - zero;
  if (/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー]/u.test(character))
    return character.normalize("NFKC").charCodeAt(0) | DENSE;
  const base = character.normalize("NFKD").toLowerCase().charAt(0);
  const hasShortRoots =
    /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u.test(base);
  return (SAME_LETTER[base] ?? base).charCodeAt(0) | (hasShortRoots ? SHORT_ROOTS : 0);
}

export const STEM_LETTERS = 5;

const fillers = new Set<number>();
eachTerm(FILLER_WORDS, (hash, kind) => kind === WORD && fillers.add(hash));

/** A long text is taken in stretches, so that its terms are never all in memory. */
export function eachTerm(text: string, visit: (hash: number, kind: number) => unknown): void {
  const terms = new TermList(0);
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.length - start > STRETCH_CHARS ? softCut(text, start + 1, start + STRETCH_CHARS) : text.length;
    terms.clear();
    const { hashes, kinds, count } = terms.add(text, start, end);
    for (let at = 0; at < count; at++) visit(hashes[at], kinds[at]);
  }
}

/** The stems of a text's telling words, once each. */
export function stemsOf(text: string): number[] {
  const stems = new Set<number>();
  eachTerm(text, (hash, kind) => kind === STEM && stems.add(hash));
  return [...stems];
}

/** Puts the terms of `text` between two offsets after those of a list, and returns the new count. Links' addresses are passed over. */
function scanTerms(text: string, start: number, end: number, list: TermList): number {
  const { hashes, kinds } = list;
  let { count } = list;
  let word = 0;
  let length = 0;
  let previousWord = 0;
  let joined = 0;
  /** The word without its last letter. */
  let shorter = 0;
  let stem = 0;
  /** The last four characters, a byte each, with a space for a word's edge. */
  let gram = 32;
  let previousDense = 0;
  let linkEnd = 0;

  for (let at = start; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 32;
    let folded = FOLDED[code];
    if (folded === 0) {
      folded = fold(code);
      FOLDED[code] = folded;
    }
    if (folded > IGNORED && !(folded & DENSE)) {
      shorter = word;
      word = (Math.imul(word, 0x01000193) + folded) | 0;
      gram = (gram << 8) | ((folded + (folded >> 8) * 73) & 255);
      length += 1;
      if (length <= STEM_LETTERS) stem = word;
      if (length > 2) {
        hashes[count] = gram;
        kinds[count++] = GRAM;
      }
      if (folded & SHORT_ROOTS && length > 2) {
        hashes[count] = (gram & 0xffffff) ^ 0x5b000000;
        kinds[count++] = SHORT_GRAM;
      }
      previousDense = 0;
      continue;
    }
    if (folded === IGNORED) continue;

    if (length > 0) {
      if (length > 2) {
        hashes[count] = (gram << 8) | 32;
        kinds[count++] = GRAM;
      }
      const isFiller = fillers.has(word);
      hashes[count] = word;
      kinds[count++] = isFiller ? FILLER : WORD;
      // A short word's plural has the same stem.
      const isShortPlural = length > 3 && length <= STEM_LETTERS && (gram & 255) === 115;
      if (!isFiller) {
        hashes[count] = Math.imul(isShortPlural ? shorter : stem, 0x85ebca6b);
        kinds[count++] = STEM;
      }
      if (previousWord !== 0) {
        hashes[count] = (Math.imul(previousWord, 0x2c1b3c6d) + word) | 0;
        kinds[count++] = PAIR;
      }
      const continues = code === 95 || code === 46 || code === 45;
      if (joined !== 0 || continues) {
        const whole = (Math.imul(joined, 0x297a2d39) + word + 1) | 0;
        if (joined !== 0) {
          hashes[count] = whole;
          kinds[count++] = JOINED;
        }
        joined = continues ? whole : 0;
      }
      previousWord = word;
      word = 0;
      length = 0;
      gram = 32;
    } else joined = 0;

    if (folded & DENSE) {
      hashes[count] = Math.imul(folded, 0x9e3779b1);
      kinds[count++] = IDEOGRAPH;
      if (previousDense !== 0) {
        hashes[count] = (previousDense << 16) ^ folded;
        kinds[count++] = WORD;
      }
      previousDense = folded;
      previousWord = 0;
      continue;
    }
    previousDense = 0;
    if (code === 93 && at >= linkEnd && text.charCodeAt(at + 1) === 40) {
      const limit = Math.min(end, at + LONGEST_LINK);
      for (linkEnd = at + 2; linkEnd < limit && text.charCodeAt(linkEnd) > 32 && text.charCodeAt(linkEnd) !== 41; )
        linkEnd += 1;
      // The address ends at the closing bracket, or at the link's title.
      if (linkEnd < end && (text.charCodeAt(linkEnd) === 41 || text.startsWith(' "', linkEnd))) at = linkEnd;
    }
  }
  return count;
}
