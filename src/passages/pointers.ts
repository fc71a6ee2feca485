// Menus, contents pages and indexes name things and say nothing of them.
import { lineEnd } from "../document/text-index.js";
import { LINK_END } from "./exact.js";
import type { Piece } from "./piece-list.js";

const LINK = new RegExp(String.raw`\[[^[\]\n]{0,500}${LINK_END}`, "g");
/** A line's last number, after words and at most a leader or a cell's edge. */
const PAGE_NUMBER = /[\p{L})*][ .…·|,]{1,200}(\d{1,3})[ |]*$/gmu;
const INDEX_ENTRY = /^[^\n,]{2,60}(?:, \d{1,4}(?:[–-]\d{1,4})?)+$/gm;
const DIGIT_BEFORE = /(?<=\d[ |]*)/y;
const FEWEST_ENTRIES = 6;
const MOST_OTHER_LETTERS = 12;
const LONGEST_ENTRY = 150;
const LONG_LINE = /.{50}|[.!?。]\s*$/;

/** Digits, spaces, punctuation, symbols and emoji. `\P{L}` would take a fifth of a page's first query. */
const NO_LETTERS = /[\0-@[-`{-¿×÷\u2000-\u2bff\u3000-\u3004\u3008-\u3020\uff00-\uff20]+|[\ud83c-\ud83e]./g;

const lettersOf = (words: string): string => words.replace(NO_LETTERS, "").toLowerCase();

function endsLineWithDigit(words: string): boolean {
  for (let start = 0, end = 0; start < words.length; start = end + 1) {
    end = lineEnd(words, start);
    DIGIT_BEFORE.lastIndex = end;
    if (DIGIT_BEFORE.test(words)) return true;
  }
  return false;
}

function isOnlyLinks(words: string): boolean {
  if (!words.includes("](")) return false;
  const rest = words.replace(LINK, "");
  return lettersOf(rest).length < MOST_OTHER_LETTERS && !/\p{Sc}|\d\d/u.test(rest.replace(/^\s*\d+\. /, ""));
}

/** The pieces of a text that only point elsewhere. Outside a page's main content, so does any short line. */
export function pointersIn(text: string, pieces: readonly Piece[], isOutside: boolean): Set<Piece> {
  const wordsOf = ({ start, end }: Piece): string => text.slice(start, end);
  const titles = new Set(pieces.flatMap((piece) => (piece.kind === "title" ? lettersOf(wordsOf(piece)) : [])));
  const pointers = new Set<Piece>();
  let run: Piece[] = [];
  let lastPage = 0;
  const endRun = (): void => {
    if (run.length >= FEWEST_ENTRIES) for (const piece of run) pointers.add(piece);
    run = [];
  };
  for (const piece of pieces) {
    if (piece.kind !== "prose" && piece.kind !== "row" && piece.kind !== "bare-row") continue;
    const words = wordsOf(piece);
    if (isOnlyLinks(words) || (isOutside && !LONG_LINE.test(words))) pointers.add(piece);
    if (piece.start - (run.at(-1)?.end ?? piece.start) > LONGEST_ENTRY) endRun();
    if (words.length < LONGEST_ENTRY && titles.size >= FEWEST_ENTRIES && titles.has(lettersOf(words))) run.push(piece);
    else if (endsLineWithDigit(words)) {
      const entries = words.match(INDEX_ENTRY);
      if (entries) run.push(...entries.map(() => piece));
      else
        for (const [, number] of words.matchAll(PAGE_NUMBER)) {
          // A contents page counts upwards, and a table of figures does not.
          if (Number(number) < lastPage) endRun();
          lastPage = Number(number);
          run.push(piece);
        }
    }
  }
  endRun();
  return pointers;
}
