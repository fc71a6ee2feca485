// The caller's SQL, split into tokens to check it and to see what it uses. SQLite does the parsing.
import { WebError } from "../core/errors.js";

export interface SqlToken {
  kind: "word" | "quoted" | "string" | "number" | "sign";
  /** As it was written, with the space before it. */
  source: string;
  /** In lower case, and with no quotation marks. */
  key: string;
}

const LONGEST_SQL = 20_000;
const TOKEN =
  /((?:\s|--.*|\/\*[\s\S]*?(?:\*\/|$))*)(?:('(?:[^']|'')*')|("(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\])|(\.?\d[\w.]*)|([\w$\u0080-\uffff]+)|(<>|[<>!=]=|->>?|\S)|$)/gy;
/** Those that may stand beside a sign, and be a column's name too. */
const KEYWORD = /^(?:select|from|where|and|or|in|on|by|case|when|then|else|end|between|limit|order|group)$/;
const FENCED = /^```\w*\s([\s\S]*)```$/;

/** The tokens of one SELECT. Anything else is refused, before a source is fetched. */
export function tokensOfSelect(given: string): SqlToken[] {
  if (given.length > LONGEST_SQL)
    throw new WebError("invalid_input", `sql is longer than ${LONGEST_SQL} characters. Ask in smaller steps.`);
  const sql = (FENCED.exec(given.trim())?.[1] ?? given).trim();
  const tokens: SqlToken[] = [];
  for (const [, gap, string, quoted, number, word, sign] of sql.matchAll(TOKEN)) {
    const text = string ?? quoted ?? number ?? word ?? sign;
    if (text === undefined) break;
    const kind = string ? "string" : quoted ? "quoted" : number ? "number" : word ? "word" : "sign";
    tokens.push({ kind, source: (gap && " ") + text, key: (quoted ? unquoted(quoted) : text).toLowerCase() });
  }
  const isEnd = (token: SqlToken | undefined): boolean => token?.kind === "sign" && token.key === ";";
  while (isEnd(tokens.at(-1))) tokens.pop();
  if (!/^(?:select|with|values)$/.test(tokens[0]?.key ?? "") || tokens.some(isEnd))
    throw new WebError("invalid_input", "sql must be one SELECT, such as: select * from t limit 5");
  return tokens;
}

function unquoted(name: string): string {
  const [mark] = name;
  return mark === "[" ? name.slice(1, -1) : name.slice(1, -1).replaceAll(mark + mark, mark);
}

export const isSqlName = (token: SqlToken | undefined): boolean => token?.kind === "word" || token?.kind === "quoted";

export const sqlOf = (tokens: readonly SqlToken[]): string => tokens.map(({ source }) => source).join("");

/**
 * The SQL to run. SQLite takes a name in double quotes for a string if no column has it, but not one in backticks. And
 * it drops the remainder of whole numbers, which is wanted of `year / 10` but never of `profit / revenue`.
 */
export function strictSql(tokens: readonly SqlToken[], keepsEveryRemainder = false): string {
  const parts = tokens.map(({ kind, source, key }, at) => {
    if (kind === "quoted") return ` \`${unquoted(source.trimStart()).replaceAll("`", "``")}\``;
    const isExact = kind === "sign" && key === "/" && (keepsEveryRemainder || tokens[at + 1]?.kind !== "number");
    return isExact ? " * 1.0 /" : source;
  });
  return parts.join("");
}

/** Whether it uses columns that it does not name. */
export function usesEveryColumn(tokens: readonly SqlToken[]): boolean {
  return tokens.some(
    ({ kind, key }, at) =>
      (kind === "word" && key === "natural") ||
      (kind === "sign" && key === "*" && /^(?:select|distinct|all|[,.])$/.test(tokens[at - 1].key)),
  );
}

export type ColumnUse = "added" | "compared" | "equated" | "ranked";

/** How it treats a column, where the column stands by itself beside a function, an operator or a number. */
export function usesOfColumn(tokens: readonly SqlToken[], name: string): Set<ColumnUse> {
  const uses = new Set<ColumnUse>();
  const key = name.toLowerCase();
  const signAt = (at: number): string => (/^(?:sign|word)$/.test(tokens[at]?.kind) ? tokens[at].key : "");
  const isNumberAt = (at: number): boolean => tokens[signAt(at) === "-" ? at + 1 : at]?.kind === "number";
  const places = [...tokens.keys()].filter(
    (at) => isSqlName(tokens[at]) && tokens[at].key === key && !KEYWORD.test(signAt(at)) && signAt(at + 1) !== "(",
  );
  // Once the name is given to a result too, it is surely the column only in the SELECT that does so.
  const alias = places.find((at) => signAt(at - 1) === "as" || signAt(at - 1) === ")") ?? Infinity;
  const select = alias < Infinity ? tokens.findLastIndex((_, at) => at < alias && signAt(at) === "select") : 0;
  for (const at of places.filter((place) => place > select && place < alias)) {
    const start = signAt(at - 1) === "." ? at - 2 : at;
    const [before, after] = [signAt(start - 1), signAt(at + 1)];
    // In `sum(name like 'A%')` the column is not what is added.
    const call = before === "(" && /^(?:[),]|as)$/.test(after) ? signAt(start - 2) : "";
    const isCast = call === "cast" && /^(?:real|int|integer|numeric|float|double|decimal)$/.test(signAt(at + 2));
    const isInSum = /^[-+*/]$/.test(after) || /^[-+*/]$/.test(before);
    if (isCast || isInSum || /^(?:sum|total|avg|round|abs)$/.test(call)) uses.add("added");
    if (/^(?:[<>]=?|between)$/.test(after) && isNumberAt(at + 2)) uses.add("compared");
    if (/^[<>]=?$/.test(before) && tokens[start - 2]?.kind === "number") uses.add("compared");
    if (/^(?:==?|!=|<>)$/.test(after) && isNumberAt(at + 2)) uses.add("equated");
    if (/^(?:min|max)$/.test(call) || (before === "by" && signAt(start - 2) === "order")) uses.add("ranked");
  }
  return uses;
}
