import { extendHash, LINK_SEED, TEXT_SEED } from "./words.js";

/** What a block's opening characters look like, in any language. Counts are per thousand characters. */
export interface TextShape {
  /** Length in Latin letters' worth: an ideograph counts for three. */
  size: number;
  digits: number;
  capitals: number;
  commas: number;
  stops: number;
  symbols: number;
  hasPrice: boolean;
  hasYear: boolean;
  hasCopyright: boolean;
  /** 1 for a full stop, 2 a question or exclamation, 3 a colon, 4 an ellipsis or arrow, 5 a digit, else 0. */
  ending: number;
  words: number[];
  /** The first word in the path of the link that it opens with, such as `author` or `products`; 0 for none. */
  linkWord: number;
  /** Equal for blocks that open alike and are as long. */
  fingerprint: number;
}

const READ_CHARS = 120;
const MOST_WORDS = 14;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/;

const [OTHER, LOWER, UPPER, DIGIT, COMMA, STOP, SYMBOL, CURRENCY, IDEOGRAPH] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const CLASSES = new Uint8Array(65_536);
/** By class, for one text. A branch for each class would be compiled again when its first character came. */
const COUNTS = new Int32Array(10);
const PATTERNS: [RegExp, number][] = [
  [/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u, IDEOGRAPH],
  [/\p{Lu}/u, UPPER],
  [/[\p{L}\p{M}]/u, LOWER],
  [/\p{Nd}/u, DIGIT],
  [/[,;，、،]/, COMMA],
  [/[.!?。！？؟।]/, STOP],
  [/\p{Sc}/u, CURRENCY],
  [/[|·•»›>/→@#:]/, SYMBOL],
];

function classOf(code: number): number {
  CLASSES[code] ||= PATTERNS.find(([pattern]) => pattern.test(String.fromCharCode(code)))?.[1] ?? OTHER;
  return CLASSES[code];
}

export function shapeOf(text: string, href?: string): TextShape {
  const read = Math.min(text.length, READ_CHARS);
  const words: number[] = [];
  let digits = 0;
  let capitals = 0;
  COUNTS.fill(0);
  let hasCopyright = false;
  let word = TEXT_SEED;
  let fingerprint = text.length;
  for (let at = 0; at <= read; at++) {
    const code = at < read ? text.charCodeAt(at) : 32;
    const kind = CLASSES[code] || classOf(code);
    fingerprint = (Math.imul(fingerprint, 33) + code) & 0x3fffffff;
    if (kind === DIGIT) {
      digits += 1;
      continue;
    }
    if (kind === LOWER || kind === UPPER) {
      word = extendHash(word, code | 32);
      if (kind === UPPER) capitals += 1;
      continue;
    }
    if (word !== TEXT_SEED && words.length < MOST_WORDS) words.push(word);
    word = TEXT_SEED;
    hasCopyright ||= code === 169;
    COUNTS[kind] = COUNTS[kind] + 1;
  }
  const ideographs = COUNTS[IDEOGRAPH];
  // Whole numbers need no allocation.
  const perMille = (count: number): number => ((1000 * count) / (read + 2 * ideographs || 1)) | 0;
  return {
    size: text.length + (((text.length * 2 * ideographs) / (read || 1)) | 0),
    digits: perMille(digits),
    capitals: perMille(capitals),
    commas: perMille(COUNTS[COMMA]),
    stops: perMille(COUNTS[STOP]),
    symbols: perMille(COUNTS[SYMBOL]),
    hasPrice: digits > 0 && COUNTS[CURRENCY] > 0,
    hasYear: digits >= 4 && YEAR.test(text.slice(0, READ_CHARS)),
    hasCopyright,
    ending: endingOf(text),
    words,
    linkWord: href === undefined ? 0 : linkWordOf(href),
    fingerprint,
  };
}

function linkWordOf(href: string): number {
  const host = href.indexOf("//");
  let at = host >= 0 && host < 7 ? href.indexOf("/", host + 2) + 1 || href.length : href.startsWith("/") ? 1 : 0;
  let hash = LINK_SEED;
  for (const end = Math.min(href.length, at + 12); at < end; at++) {
    const code = href.charCodeAt(at) | 32;
    if (code < 97 || code > 122) return extendHash(hash, code === 35 ? code : 0);
    hash = extendHash(hash, code);
  }
  return extendHash(hash, 0);
}

const CLOSERS = '"”“’»)]';
const ENDINGS = new Map(
  [".。।", "?!？！؟", ":：", "…→›>", "0123456789"].flatMap((signs, at) =>
    [...signs].map((sign) => [sign.charCodeAt(0), at + 1]),
  ),
);

function endingOf(text: string): number {
  const end = CLOSERS.includes(text.slice(-1)) ? text.length - 1 : text.length;
  const ending = end > 0 ? (ENDINGS.get(text.charCodeAt(end - 1)) ?? 0) : 0;
  return ending === 1 && text.endsWith("...") ? 4 : ending;
}
