// PDF.js puts right-to-left text in order letter by letter, which turns round each glyph that stands for several
// letters: Arabic's lam-alef comes out as alef-lam. The page's glyphs show where that has happened.
import { splitWhere } from "./geometry.js";
import type { PdfPage } from "./pdfjs.js";

const LETTERS = /(?:(?=[\p{L}\p{M}])[\u0590-\u08ff])+/gu;
/** PDF.js's `OPS.showText`. */
const SHOW_TEXT = 44;

export const hasRightToLeftWord = (text: string): boolean => /[\u05d0-\u08ff]{2}/.test(text);

/** Makes the function that puts a page's words right. */
export async function ligatureMender(page: PdfPage): Promise<(text: string) => string> {
  // Without this, which Node 20 lacks, PDF.js cuts the list short. PDFs are read in threads of our own.
  const buffers: { transferToFixedLength?: (this: ArrayBuffer, length?: number) => ArrayBuffer; byteLength: number } =
    ArrayBuffer.prototype;
  buffers.transferToFixedLength ??= function (length) {
    return this.slice(0, length);
  };
  const { fnArray, argsArray } = await page.getOperatorList();
  const drawn = fnArray.flatMap((operator, index): string[][] =>
    operator === SHOW_TEXT ? [argsArray[index][0].flatMap((glyph: { unicode?: string }) => glyph?.unicode ?? [])] : [],
  );
  const isLetter = (glyph: string): boolean => glyph.match(LETTERS)?.[0] === glyph;
  const spellings = new Map<string, string>();
  // A word may be drawn whole or a glyph at a time.
  for (const glyphs of [drawn.flat(), ...drawn])
    for (const word of splitWhere(glyphs, (glyph, previous) => !isLetter(glyph) || !isLetter(previous)))
      spellings.set([...word.join("")].reverse().join(""), word.toReversed().join(""));
  return (text) => text.replace(LETTERS, (word) => spellings.get(word) ?? word);
}
