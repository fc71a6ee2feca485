// What of a statement's text counts when two are compared.
import type { Statement } from "../passages/statements.js";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
/** Signs of code within a sentence: an option, the joint of a name, and "!=". */
const OF_CODE = String.raw`(?<![^\s(])(?:--[a-zA-Z]|-[a-zA-Z]\b)|(?<=[a-zA-Z\d])_(?=[a-zA-Z\d])|!(?==)`;
/** A number with its minus or brackets, a word, or a sign that means something. Other punctuation is only typesetting. */
const TOKEN = new RegExp(
  String.raw`${OF_CODE}|[a-zA-Z]+(?![\u00c0-\u1fff])|\(\d[\d.,]*\)|(?:(?<![\p{L}\p{N}%)])[-−–](?=\p{Sc}?\d))|\.?\d+(?:[.,:/]\d+)*|[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}])+|~~|[\p{S}\p{N}%‰#&]`,
  "gu",
);
/** In code every sign counts, but for the comma that a list's last line gains when another follows it. */
const CODE_TOKEN = /[\p{L}\p{N}_]+|(?!,$)\S/gu;

const tokenPattern = ({ kind }: Statement): RegExp => (kind === "code" ? CODE_TOKEN : TOKEN);

export function tokensOf(statement: Statement): string[] {
  return (statement.text.match(tokenPattern(statement)) ?? []).map((token) => comparable(token, statement));
}

/** Capitals change with a house style. In code, and in an option or a short unit such as mW, they mean something. */
function comparable(token: string, { kind }: Statement): string {
  if (kind === "code" || /^(?:[mM](?:Wh?|V|Hz)|[kKMGT][bB]|-[A-Z])$/.test(token)) return token;
  const lower = token.toLowerCase();
  return /[^ -~]/.test(lower) ? lower.normalize("NFKC").replace(/[−–]/, "-") : lower;
}

export const isNumber = (token: string): boolean => /^[(.]?\d/.test(token);

/** The same however its words were spaced or hyphenated. */
export function keyOf(tokens: readonly string[]): string {
  return tokens.map((token) => (isNumber(token) ? ` ${token} ` : token)).join("");
}

/** The same whatever its figures are. */
export function keyWithoutFigures(tokens: readonly string[]): string {
  return tokens.map((token) => (isNumber(token) ? "0" : token === "-" ? "" : token)).join("");
}
