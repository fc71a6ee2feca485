// Which character each glyph is, where its font says nothing or something else. None is dropped: its neighbours would join.
import { objectList } from "../../../core/optimiser.js";
import { isSymbolFont, symbolOf } from "../../symbols.js";
import type { Glyph } from "./engine/glyphs.js";
import type { Font } from "./engine/texts.js";

export const UNKNOWN_CHARACTER = "\ufffd";

const GRAVE = 0x60;
const SOFT_HYPHEN = "\xad";
const NO_MEANING = /[\p{Co}\p{Cc}\ufffd-\uffff]/gu;
/** Ligatures, and the radicals that fonts confuse with the Chinese characters of the same shape. */
const COMPATIBILITY_FORMS = /[\ufb00-\ufb06\u2f00-\u2fd5]/g;
/** Adobe's private codes for old-style digits and small capitals are ASCII's, moved up by this. */
const EXPERT_BASE = 0xf700;
/** Word's bullets, for a symbol font that has lost its name. */
const PRIVATE_BULLET = /^[\uf0a7\uf0b7\uf0d8\uf06e\uf076]$/;
/** LibreOffice keeps the code of the font that it stands in for. These are ticks in Wingdings, and no text in Symbol. */
const TICKS = /^[\uf0fb-\uf0fe]$/;
/** Symbol has these Latin-1 characters itself. Any other that it is said to show is really its code. */
const IN_SYMBOL = /[^a-zA-Z\xa1-\xff]|[°±×÷¬µ®©]/;
/** TeX sets an accent as a glyph of its own. */
const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˛": "\u0328",
};
/** TeX's fonts of large signs and of symbols name their glyphs in ways that no list knows, but their codes are fixed. */
const TEX_FONTS: [name: RegExp, characters: string][] = [
  [
    /^(?:CMEX|LMMathExtension)/i,
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√|⌜‖↑↓⏞⏞⏟⏟⇑⇓",
  ],
  [
    /^(?:CMB?SY|LMMathSymbols)/i,
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√∐∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠",
  ],
];
/** The codes below the space in TeX's text fonts, old and new. */
const TEX_LIGATURES: Record<number, string> = {
  11: "ff",
  12: "fi",
  13: "fl",
  14: "ffi",
  15: "ffl",
  27: "ff",
  28: "fi",
  29: "fl",
  30: "ffi",
  31: "ffl",
};

export function withTrueCharacters(glyphs: readonly Glyph[]): Glyph[] {
  const inAscii = fontsCodedInAscii(glyphs);
  const kept = objectList<Glyph>();
  let font: Font | undefined;
  let [isSymbols, wasPlain] = [false, false];
  for (let at = 0; at < glyphs.length; at++) {
    const glyph = glyphs[at];
    if (glyph.object.font !== font) {
      font = glyph.object.font;
      isSymbols = isSymbolFont(font.name);
    }
    const code = glyph.text.charCodeAt(0);
    const isPlain =
      code >= 32 && code < 127 && code !== GRAVE && glyph.text.length === 1 && !glyph.isUnmapped && !isSymbols;
    if (!isPlain) glyph.text = characterOf(glyph, isSymbols, inAscii.has(font));
    const joined = at > 0 && !(isPlain && wasPlain) && overprinted(kept[kept.length - 1], glyph);
    wasPlain = isPlain;
    if (joined) kept[kept.length - 1] = joined;
    else kept.push(glyph);
  }
  // One that takes up room is a hyphen.
  for (const glyph of kept.filter(({ text }) => text === SOFT_HYPHEN)) glyph.text = "-";
  return kept;
}

function characterOf({ text, object, isUnmapped, isDash }: Glyph, isSymbols: boolean, isAscii: boolean): string {
  const { name } = object.font;
  const code = text.charCodeAt(0);
  const isCode = isUnmapped || code >> 8 === 0xf0 || (code < 256 && !(/symbol/i.test(name) && IN_SYMBOL.test(text)));
  const symbol = isSymbols && isCode && symbolOf(name, code);
  if (symbol) return symbol;
  if (isUnmapped || code < 32) {
    const inTex = TEX_FONTS.find(([pattern]) => pattern.test(name))?.[1][code];
    const asCoded = !isAscii
      ? undefined
      : code > 32 && code < 127
        ? text
        : name === ""
          ? TEX_LIGATURES[code]
          : undefined;
    return inTex ?? asCoded ?? (isDash ? "−" : UNKNOWN_CHARACTER);
  }
  if (name === "OpenSymbol" && TICKS.test(text)) return symbolOf("Wingdings", code) ?? UNKNOWN_CHARACTER;
  // An accent as wide as its letter starts in the same place, and comes as one glyph with it.
  if (text[0] in ACCENTS && /^.\p{L}$/u.test(text)) return accented(text[1], text[0]);
  if (PRIVATE_BULLET.test(text)) return "•";
  if (/^[\uf730-\uf739\uf761-\uf77a]$/.test(text)) return String.fromCharCode(code - EXPERT_BASE);
  return text.replace(COMPATIBILITY_FORMS, (form) => form.normalize("NFKC")).replace(NO_MEANING, UNKNOWN_CHARACTER);
}

/** Many a font with no map has ASCII's codes all the same, which shows in their spelling words or figures. */
function fontsCodedInAscii(glyphs: readonly Glyph[]): Set<Font> {
  const codes = new Map<Font, string>();
  for (const { object, text } of glyphs.filter(({ isUnmapped }) => isUnmapped))
    codes.set(object.font, (codes.get(object.font) ?? "") + text);
  const readsWell = (text: string): boolean => {
    const share = (pattern: RegExp): number => (text.match(pattern)?.length ?? 0) / text.length;
    const letters = share(/[a-z]/gi);
    const vowels = share(/[aeiou]/gi) / letters;
    return text.length > 3 && share(/[a-z\d.,()%-]/gi) > 0.85 && (letters < 0.1 || (vowels > 0.28 && vowels < 0.6));
  };
  return new Set([...codes].flatMap(([font, text]) => (readsWell(text) ? font : [])));
}

/** The one character that two glyphs make when they are printed in one place: é, ≠ or ↦. */
function overprinted(first: Glyph, second: Glyph): Glyph | undefined {
  const { size } = second.object;
  const isNear = Math.abs(first.y - second.y) < size * 0.5 && Math.abs(first.x - second.x) < size * 0.6;
  if (!isNear) return undefined;
  if (first.text === SOFT_HYPHEN && second.x < first.x + first.advance / 2)
    return { ...second, followsSpace: first.followsSpace };
  if (first.text === "↦" && second.text === "→") return { ...second, text: "↦" };
  if (first.text === "\u0338") return { ...second, text: `${second.text}\u0338`.normalize() };
  const [accent, base] = first.text in ACCENTS ? [first, second] : [second, first];
  const middle = accent.x + accent.advance / 2;
  if (!(accent.text in ACCENTS) || base.text in ACCENTS || !/^\p{L}$/u.test(base.text)) return undefined;
  if (middle < base.x || middle > base.x + base.advance) return undefined;
  return { ...base, text: accented(base.text, accent.text), followsSpace: first.followsSpace };
}

function accented(letter: string, accent: string): string {
  return (letter.replace("ı", "i") + ACCENTS[accent]).normalize();
}
