import { characterBoundary } from "../core/text.js";

export interface QuoteMatch {
  verified: boolean;
  /** The page's own Markdown for the quote, or for the nearest thing to it. Empty if nothing is near. */
  found: string;
  /** The same with the rest of its sentences, which may change its meaning. */
  context: string;
}

interface Tokens {
  words: string[];
  starts: number[];
  ends: number[];
}

const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
/** Markdown that is not words: images, links' addresses, footnote marks, a fence's language and quote marks. */
const SYNTAX = String.raw`!\[[^[\]\n]{0,400}\]\([^\s]{0,2000}?\)|\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}\)|\[\^[^\s[\]]{1,20}\]|\x60{3}[\w+#.-]{1,25}(?=\n)|(?<=^|\n)(?: {0,40}>)+`;
/** "can't" is not "can", and 1.5 is not 15, 1 or 5. */
const WORD = String.raw`(?:(?<![\p{L}\p{N}.])\.(?=\d))?${LETTER}+(?:(?:['’ʼ\u200c\u200d\xad]|(?<=\d)[.,:](?=\d))${LETTER}+){0,20}`;
/** Signs that change what a number or a comparison says. */
const SIGN = String.raw`[%‰€£¥₹<>≤≥≠±=×]|!(?==)|\$(?=\s?\d)|(?<![\p{L}\p{N}%-])[-−–](?=[$€£]?\.?\d)|(?<=[\p{L}\p{N}])(?:\+\+?|#|\^)`;
const TOKEN = new RegExp(`(${SYNTAX})|${WORD}|[${UNSPACED}]|${SIGN}`, "gu");
const CONTEXT_CHARS = 200;

function normalize(token: string): string {
  if (/^[a-z\d]+$/.test(token)) return token;
  // Raised and lowered digits keep their place: 10² is not 102.
  const marked = token
    .replace(/[⁰¹²³⁴-⁹]+/g, " ^ $&")
    .replace(/[₀-₉]+/g, " $&")
    .replace(/[¼-¾⅐-⅞]/g, " $&");
  return marked
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[’ʼ]/g, "'")
    .replace(/[−–]/, "-")
    .replace(/\u200c|\u200d|\xad|\u0307/g, "")
    .trim();
}

function tokenize(text: string): Tokens {
  const tokens: Tokens = { words: [], starts: [], ends: [] };
  for (const { 0: token, 1: syntax, index } of text.matchAll(TOKEN)) {
    if (syntax !== undefined) continue;
    const normal = normalize(token);
    for (const word of normal.includes(" ") ? normal.split(" ") : [normal]) {
      tokens.words.push(word);
      tokens.starts.push(index);
      tokens.ends.push(index + token.length);
    }
  }
  return tokens;
}

export function hasWords(quote: string): boolean {
  return tokenize(quote).words.some((word) => /[\p{L}\p{N}]/u.test(word));
}

/** Looks for a quote's words, in order and with none between. Spacing, case, Markdown and punctuation do not matter. */
export function matchQuote({ texts, quote }: { texts: string[]; quote: string }): QuoteMatch {
  const wanted = tokenize(quote).words;
  let nearest = { shared: wanted.length * 0.3, match: { verified: false, found: "", context: "" } };
  for (const text of texts) {
    const page = tokenize(text);
    const describe = (first: number, last: number, verified: boolean): QuoteMatch => {
      const [start = 0, end = 0] = [page.starts[first], page.ends[last]];
      return { verified, found: text.slice(start, end), context: withSentences(text, start, end) };
    };
    const at = indexOfRun(page.words, wanted);
    if (at >= 0) return describe(at, at + wanted.length - 1, true);
    const verbatim = indexOfVerbatim(text, quote.trim(), page);
    if (verbatim >= 0)
      return {
        verified: true,
        found: quote.trim(),
        context: withSentences(text, verbatim, verbatim + quote.trim().length),
      };
    const { first, last, shared } = nearestRun(page.words, wanted);
    if (shared > nearest.shared) nearest = { shared, match: describe(first, last, false) };
  }
  return nearest.match;
}

/** Knuth–Morris–Pratt, since a page and a quote that both repeat one word would make a plain search quadratic. */
function indexOfRun(words: string[], run: string[]): number {
  if (run.length === 0) return -1;
  const fallback = new Int32Array(run.length);
  const advance = (matched: number, word: string | undefined): number => {
    let length = matched;
    while (length > 0 && run[length] !== word) length = fallback[length - 1] ?? 0;
    return run[length] === word ? length + 1 : 0;
  };
  for (let at = 1; at < run.length; at++) fallback[at] = advance(fallback[at - 1] ?? 0, run[at]);
  for (let at = 0, matched = 0; at < words.length; at++) {
    matched = advance(matched, words[at]);
    if (matched === run.length) return at - run.length + 1;
  }
  return -1;
}

/** A span copied from the Markdown may begin or end inside its syntax, where the two would not split alike. */
function indexOfVerbatim(text: string, quote: string, { starts, ends }: Tokens): number {
  const at = text.indexOf(quote);
  const splitsWord = (offset: number): boolean =>
    starts.some((start, index) => start < offset && offset < (ends[index] ?? 0));
  return at < 0 || splitsWord(at) || splitsWord(at + quote.length) ? -1 : at;
}

/** The stretch of about the run's length that shares most words with it. */
function nearestRun(words: string[], run: string[]): { first: number; last: number; shared: number } {
  const spare = new Map<string, number>();
  for (const word of run) spare.set(word, (spare.get(word) ?? 0) + 1);
  const width = run.length + 2;
  const best = { first: 0, last: 0, shared: 0 };
  let shared = 0;
  const move = (word: string | undefined, change: 1 | -1): void => {
    const left = word === undefined ? undefined : spare.get(word);
    if (word === undefined || left === undefined) return;
    if (change === 1 ? left > 0 : left >= 0) shared += change;
    spare.set(word, left - change);
  };
  for (let last = 0; last < words.length; last++) {
    move(words[last], 1);
    if (last >= width) move(words[last - width], -1);
    if (shared > best.shared) Object.assign(best, { first: Math.max(0, last - width + 1), last, shared });
  }
  while (best.first < best.last && !spare.has(words[best.first] ?? "")) best.first += 1;
  return best;
}

function withSentences(text: string, start: number, end: number): string {
  const before = text.slice(characterBoundary(text, Math.max(0, start - CONTEXT_CHARS)), start);
  const after = text.slice(end, characterBoundary(text, end + CONTEXT_CHARS));
  const opening = Math.max(
    ...[". ", "! ", "? ", "。", "\n"].map((ending) =>
      before.includes(ending) ? before.lastIndexOf(ending) + ending.length : 0,
    ),
  );
  const closing = /[.!?](?=\s|$)|。|(?=\n)/.exec(after);
  return (
    before.slice(opening) +
    text.slice(start, end) +
    (closing ? after.slice(0, closing.index + closing[0].length) : after)
  );
}

/** A link that opens the page with the quote highlighted. A long quote is given by its two ends. */
export function linkToQuote(url: string, markdown: string): string {
  const lines = markdown
    .replace(new RegExp(SYNTAX, "gu"), "")
    .replace(/^ *(?:#{1,6}|[-*:]|\d+\.) |\\(?=\W)|\*{1,3}|`+|~~|\[/gm, "")
    .split(/\n+|\s\|\s/)
    .map((line) =>
      line
        .replace(/^[\s|-]+$/, "")
        .trim()
        .split(/\s+/)
        .filter(Boolean),
    )
    .filter((words) => words.length > 0);
  const [first = [], last = first] = [lines[0], lines.at(-1)];
  const parts = lines.length === 1 && first.length <= 12 ? [first] : [first.slice(0, 5), last.slice(-5)];
  const encode = (words: string[]): string =>
    encodeURIComponent(words.join(" ").toWellFormed()).replace(
      /[-()]/g,
      (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return `${url.split("#", 1)[0]}#:~:text=${parts.map(encode).join(",")}`;
}
