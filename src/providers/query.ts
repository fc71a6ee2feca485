import { characterBoundary } from "../core/text.js";
import type { ProviderCall, SearchRequest } from "./provider.js";

export interface QueryLimit {
  label: string;
  chars: number;
  words?: number;
}

const fitsLimit = (query: string, { chars, words = Infinity }: QueryLimit): boolean =>
  query.length <= chars && query.split(" ").length <= words;

/** The query, cut to the vendor's limit with a note. */
export function fitQuery(query: string, limit: QueryLimit, call: ProviderCall): string {
  if (fitsLimit(query, limit)) return query;
  const byWords = query.split(" ").slice(0, limit.words).join(" ");
  const space = byWords.lastIndexOf(" ", limit.chars);
  const cut =
    byWords.length <= limit.chars
      ? byWords
      : byWords.slice(0, space > limit.chars / 2 ? space : characterBoundary(byWords, limit.chars));
  call.note("argument", `The query was cut to its first ${cut.length} characters, to fit ${limit.label}'s limit.`);
  return cut;
}

/** For a vendor with no domain fields: the query with `site:` operators, as many as fit. `not` negates one. */
export function withSiteOperators(request: SearchRequest, limit: QueryLimit, not: string, call: ProviderCall): string {
  let query = fitQuery(request.query, limit, call);
  const sites = request.domains.map((domain) => `site:${domain}`);
  const operators = [
    sites.length > 1 ? `(${sites.join(" OR ")})` : sites[0],
    ...request.excludeDomains.map((domain) => `${not}site:${domain}`),
  ];
  for (const operator of operators) {
    if (!operator) continue;
    if (fitsLimit(`${query} ${operator}`, limit)) query += ` ${operator}`;
    else
      call.note(
        "argument",
        `Some domain filters did not fit in ${limit.label}'s query, and were applied only to its results.`,
      );
  }
  return query;
}

/** Quotes the words that a vendor would take as commands. */
export function quoteCommands(query: string, command: RegExp): string {
  return query
    .split(" ")
    .map((word) => (command.test(word) ? `"${word.replaceAll('"', "")}"` : word))
    .join(" ");
}

export function listOrOmit(items: readonly string[]): readonly string[] | undefined {
  return items.length > 0 ? items : undefined;
}
