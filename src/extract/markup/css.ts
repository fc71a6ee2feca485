// Cuts style sheets into rules. The tokenizer reads whatever has nesting, or a string, comment or escape that could
// change its meaning. Pages inline hundreds of kilobytes of other rules, which are only stepped over.
import { type CSSToken, TokenType, tokenizer } from "@csstools/css-tokenizer";
import { objectList } from "../../core/optimiser.js";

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

/** Flat rules, one after another. */
interface Run {
  start: number;
  end: number;
  isConditional: boolean;
}

interface Piece {
  text: string;
  /** The brace or semicolon that ends it, if any. */
  end: string;
  length: number;
}

const STRING = String.raw`"[^"{}\n]*(?<!\\)"|'[^'{}\n]*(?<!\\)'`;
const SELECTORS = String.raw`[^{};"'\\/]*(?:(?:${STRING}|\\[^{}])[^{};"'\\/]*){0,5000}`;
const DECLARATIONS = String.raw`[^{}"'\\/(]*(?:(?:${STRING}|/(?!\*)|\((?=[^{}()]*[()]))[^{}"'\\/(]*){0,5000}`;
/** Rules whose only braces are their own two. */
const FLAT_RULES = new RegExp(String.raw`(?:(?!\s*(?:<!--|-->))${SELECTORS}\{${DECLARATIONS}\}){1,50}`, "y");
const PLAIN_SIGN = String.raw`[^{};"'\\/<()[\]\0]`;
const PLAIN_STRING = String.raw`"[^"{};\\\n\r\f]{0,200}"|'[^'{};\\\n\r\f]{0,200}'`;
const inBrackets = (inner: string): string => String.raw`(?<!url)\((?:${inner}){0,200}\)|\[(?:${inner}){0,200}\]`;
const PLAIN_PART = `${PLAIN_SIGN}|${PLAIN_STRING}`;
/** Selectors or a declaration that the tokenizer would only spell out again. */
const PLAIN_TEXT = new RegExp(
  String.raw`((?:${PLAIN_PART}|/(?!\*)|${inBrackets(String.raw`${PLAIN_PART}|(?<!url)\(${PLAIN_SIGN}{0,200}\)`)}){0,1000})([{};])`,
  "iy",
);
/** What stands between such rules: a comment, HTML's comment marks, the opening of a group, or its end. */
const PLAIN_PIECE = /\s*(?:\/\*[\s\S]*?(?:\*\/|$)|<!--|-->|(@[\w\s,-]*(?:\([\w\s.:<=>-]*\)[\w\s,-]*){0,20})\{|\}|$)/y;
/** Most quotes are around a font's name or an address, and hold nothing to misread. */
const NEEDS_NO_TOKENS = /^[^"'\\/]*(?:(?:"[^";\\]*"|'[^';\\]*'|\/(?!\*))[^"'\\/]*){0,5000}$/;
/** As utility frameworks write their names. */
const ESCAPED_SIGN = /\\[!-/:-@[-`{-~]/g;
const ALWAYS_APPLIES = /^@(?:layer\b|media\s+(?:all|screen)$)/i;
const DEEPEST_RULE = 32;

export class StyleSheet {
  readonly #source: string;
  readonly #runs = objectList<Run>();
  readonly #tokenized = objectList<Rule>();

  constructor(source: string, budget: Budget) {
    this.#source = source;
    for (const unclosed of this.#read(source, budget).reverse()) this.#keep(unclosed);
  }

  /** Returns the rules that are still open at the end. */
  #read(source: string, budget: Budget): Rule[] {
    const open = objectList<Rule>();
    let unopened = 0;
    let isConditional = false;
    for (let at = 0; at < source.length && budget.tokens > 0; ) {
      FLAT_RULES.lastIndex = at;
      if (FLAT_RULES.test(source)) {
        this.#runs.push({ start: at, end: FLAT_RULES.lastIndex, isConditional });
        at = FLAT_RULES.lastIndex;
        continue;
      }
      const { text, end, length } = readPlainPiece(source, at, budget) ?? readPiece(source.slice(at), budget);
      at += length;
      if (end === "" && at < source.length) continue;
      const rule = open.at(-1);
      if (end === "{") {
        if (open.length === DEEPEST_RULE) unopened += 1;
        else open.push({ selectors: text.trim(), declarations: "", isConditional });
      } else if (unopened > 0) unopened -= end === "}" ? 1 : 0;
      else if (rule) {
        rule.declarations += `${text};`;
        if (end !== ";") this.#keep(open.pop() as Rule);
      }
      const inner = open.at(-1);
      isConditional = inner !== undefined && (inner.isConditional || !ALWAYS_APPLIES.test(inner.selectors));
    }
    return open;
  }

  #keep(rule: Rule): void {
    if (rule.declarations.includes(":")) this.#tokenized.push(rule);
  }

  /** The rules in which the global pattern `wanted` is found. */
  rulesWith(wanted: RegExp): Rule[] {
    const source = this.#source;
    const rules = objectList<Rule>();
    let found = 0;
    for (let at = 0; at < this.#runs.length; at++) {
      const { start, end, isConditional } = this.#runs[at];
      if (found <= start) found = endOfNext(wanted, source, start);
      while (found < end) {
        const closing = source.indexOf("}", found);
        const brace = source.lastIndexOf("{", closing);
        const selectors = source.slice(Math.max(start, source.lastIndexOf("}", brace) + 1), brace);
        rules.push({ selectors, declarations: source.slice(brace + 1, closing), isConditional });
        found = endOfNext(wanted, source, closing);
      }
    }
    return rules.concat(this.#tokenized.filter(({ declarations }) => declarations.search(wanted) >= 0));
  }
}

/** Past the end of the text if there is none. */
function endOfNext(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : text.length + 1;
}

/** Selectors or declarations with no comment or misleading string, and each name in its plain spelling. */
export function plainCss(source: string): string {
  if (NEEDS_NO_TOKENS.test(source)) return source;
  const unescaped = source.replace(ESCAPED_SIGN, (sign) => plainName(sign[1]));
  return /["'\\/]/.test(unescaped) ? respelled(source) : unescaped;
}

function respelled(source: string): string {
  const tokens = tokenizer({ css: source });
  const pieces: string[] = [];
  while (!tokens.endOfFile()) pieces.push(spelling(tokens.nextToken()));
  return pieces.join("");
}

function readPlainPiece(source: string, at: number, budget: Budget): Piece | undefined {
  PLAIN_PIECE.lastIndex = PLAIN_TEXT.lastIndex = at;
  const between = PLAIN_PIECE.exec(source);
  if (between) {
    const end = between[1] ? "{" : between[0].trim() === "}" ? "}" : "";
    return { text: between[1] ?? "", end, length: between[0].length };
  }
  const plain = PLAIN_TEXT.exec(source);
  budget.tokens -= 1;
  return plain ? { text: plain[1], end: plain[2], length: plain[0].length } : undefined;
}

/** As `plainCss`, up to the first `{`, `}` or `;` that is outside any brackets. */
function readPiece(source: string, budget: Budget): Piece {
  const tokens = tokenizer({ css: source });
  const pieces: string[] = [];
  for (let depth = 0; !tokens.endOfFile() && budget.tokens-- > 0; ) {
    const token = tokens.nextToken();
    const { 0: type, 1: written, 3: last } = token;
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
