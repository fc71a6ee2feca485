// Cuts style sheets into rules. The tokenizer reads whatever has nesting, or a string, comment or escape that could
// change its meaning. Pages inline hundreds of kilobytes of other rules, which are only stepped over.
import { type CSSToken, TokenType, tokenizer } from "@csstools/css-tokenizer";

/** Its text may still need `plainCss`. */
export interface Rule {
  selectors: string;
  declarations: string;
  /** Inside `@media`, another rule or the like. */
  isConditional: boolean;
}

/** Shared by a page's sheets. Rules past its end hide nothing, like those of a sheet in another file. */
export interface Budget {
  tokens: number;
}

interface Piece {
  text: string;
  /** The brace or semicolon that ends it, if any. */
  end: string;
  length: number;
}

const STRING = String.raw`"[^"{}\n]*(?<!\\)"|'[^'{}\n]*(?<!\\)'`;
const SELECTORS = String.raw`[^{};"'\\/]*(?:(?:${STRING}|\\[^{}])[^{};"'\\/]*){0,500}`;
const DECLARATIONS = String.raw`[^{}"'\\/(]*(?:(?:${STRING}|/(?!\*)|\((?=[^{}()]*[()]))[^{}"'\\/(]*){0,500}`;
/** A rule whose only braces are its own two. */
const FLAT_RULE = new RegExp(String.raw`${SELECTORS}\{${DECLARATIONS}\}`, "y");
/** What stands between such rules: a comment, the opening of a group, or its end. */
const PLAIN_PIECE = /\s*(?:\/\*[\s\S]*?(?:\*\/|$)|(@[\w\s,-]*(?:\([\w\s.:<=>-]*\)[\w\s,-]*){0,20})\{|\}|$)/y;
/** Most quotes are around a font's name or an address, and hold nothing to misread. */
const NEEDS_TOKENS = /\\|\/\*|["'][^"';]*;[^"']{0,200}["']/;
const ALWAYS_APPLIES = /^@(?:layer\b|media\s+(?:all|screen)$)/i;
const DEEPEST_RULE = 32;

export class StyleSheet {
  readonly #source: string;
  /** Where each flat rule starts and ends. The start is inverted if the rule is conditional. */
  readonly #flat: number[] = [];
  readonly #tokenized: Rule[] = [];

  constructor(source: string, budget: Budget) {
    this.#source = source;
    const open: Rule[] = [];
    let unopened = 0;
    let isConditional = false;
    for (let at = 0; at < source.length && budget.tokens > 0; ) {
      FLAT_RULE.lastIndex = at;
      if (FLAT_RULE.test(source)) {
        this.#flat.push(isConditional ? ~at : at, FLAT_RULE.lastIndex);
        at = FLAT_RULE.lastIndex;
        continue;
      }
      const { text, end, length } = readPlainPiece(source, at) ?? readPiece(source.slice(at), budget);
      at += length;
      if (end === "" && at < source.length) continue;
      const rule = open.at(-1);
      if (end === "{") {
        if (open.length === DEEPEST_RULE) unopened += 1;
        else open.push({ selectors: text.trim(), declarations: "", isConditional });
      } else if (unopened > 0) unopened -= end === "}" ? 1 : 0;
      else if (rule) {
        rule.declarations += `${text};`;
        if (end !== ";") this.#close(open);
      }
      const inner = open.at(-1);
      isConditional = inner !== undefined && (inner.isConditional || !ALWAYS_APPLIES.test(inner.selectors));
    }
    while (open.length > 0) this.#close(open);
  }

  #close(open: Rule[]): void {
    const rule = open.pop() as Rule;
    if (rule.declarations.includes(":")) this.#tokenized.push(rule);
  }

  /** Visits the rules in which the global pattern `wanted` is found. */
  eachRule(wanted: RegExp, visit: (rule: Rule) => void): void {
    const [source, flat] = [this.#source, this.#flat];
    wanted.lastIndex = 0;
    for (let index = 0; index < flat.length && wanted.test(source); ) {
      const found = wanted.lastIndex;
      while (index < flat.length && (flat[index + 1] as number) < found) index += 2;
      const [place = Infinity, end = 0] = [flat[index], flat[index + 1]];
      const start = place < 0 ? ~place : place;
      if (start >= found) continue;
      const brace = source.indexOf("{", start);
      visit({
        selectors: source.slice(start, brace),
        declarations: source.slice(brace + 1, end - 1),
        isConditional: place < 0,
      });
      wanted.lastIndex = end;
    }
    for (const rule of this.#tokenized) {
      wanted.lastIndex = 0;
      if (wanted.test(rule.declarations)) visit(rule);
    }
  }
}

/** Selectors or declarations with no comment or misleading string, and each name in its plain spelling. */
export function plainCss(source: string): string {
  if (!NEEDS_TOKENS.test(source)) return source;
  const tokens = tokenizer({ css: source });
  const pieces: string[] = [];
  while (!tokens.endOfFile()) pieces.push(spelling(tokens.nextToken()));
  return pieces.join("");
}

function readPlainPiece(source: string, at: number): Piece | undefined {
  PLAIN_PIECE.lastIndex = at;
  const [whole, group] = PLAIN_PIECE.exec(source) ?? [];
  if (!whole) return undefined;
  return { text: group ?? "", end: group ? "{" : whole.trim() === "}" ? "}" : "", length: whole.length };
}

/** As `plainCss`, up to the first `{`, `}` or `;` that is outside any brackets. */
function readPiece(source: string, budget: Budget): Piece {
  const tokens = tokenizer({ css: source });
  const pieces: string[] = [];
  for (let depth = 0; !tokens.endOfFile() && budget.tokens-- > 0; ) {
    const token = tokens.nextToken();
    const [type, written, , last] = token;
    if (type === TokenType.Function || type === TokenType.OpenParen || type === TokenType.OpenSquare) depth += 1;
    else if (type === TokenType.CloseParen || type === TokenType.CloseSquare) depth = Math.max(0, depth - 1);
    else if (depth === 0 && (written === "{" || written === "}" || written === ";"))
      return { text: pieces.join(""), end: written, length: last + 1 };
    pieces.push(spelling(token));
  }
  return { text: pieces.join(""), end: "", length: source.length };
}

/** A name as it stands in what `plainCss` returns, where a sign of its own is percent-encoded. */
export function plainName(name: string): string {
  return name.replace(/[^\w\u0080-\uffff-]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

function spelling(token: CSSToken): string {
  switch (token[0]) {
    case TokenType.Comment:
    case TokenType.CDO:
    case TokenType.CDC:
      return "";
    case TokenType.String:
    case TokenType.BadString:
    case TokenType.URL:
    case TokenType.BadURL:
      return '""';
    case TokenType.Ident:
      return plainName(token[4].value);
    case TokenType.Hash:
      return `#${plainName(token[4].value)}`;
    default:
      return token[1];
  }
}
