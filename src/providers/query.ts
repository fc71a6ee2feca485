import type { Note, TakeNote } from "../core/notes.js";
import { characterBoundary } from "../core/text.js";
import type { ApiReply, ProviderCall, SearchRequest } from "./provider.js";

export interface QueryLimit {
  label: string;
  chars: number;
  words?: number;
}

const fitsLimit = (query: string, { chars, words = Infinity }: QueryLimit): boolean =>
  query.length <= chars && query.split(" ").length <= words;

/** The query, cut to the vendor's limit with a note. */
export function fitQuery(query: string, limit: QueryLimit, call: Pick<ProviderCall, "note">): string {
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
export function withSiteOperators(
  request: SearchRequest,
  limit: QueryLimit,
  not: string,
  call: Pick<ProviderCall, "note">,
): string {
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

const MOST_RESULTS = 20;

/** For a vendor whose filters take only hosts. Paths are enforced on its results, so it is asked for more of them. */
export function byHosts({
  domains,
  excludeDomains,
  limit,
}: SearchRequest): Pick<SearchRequest, "domains" | "excludeDomains" | "limit"> {
  const hasPath = (domain: string): boolean => domain.includes("/");
  return {
    domains: [...new Set(domains.map((domain) => domain.replace(/\/.*/, "")))],
    excludeDomains: excludeDomains.filter((domain) => !hasPath(domain)),
    limit: [...domains, ...excludeDomains].some(hasPath) ? MOST_RESULTS : limit,
  };
}

/** One way to put a request to a vendor. Its notes tell what it gave up. */
export type RequestForm = (note: TakeNote) => object;

/** Sends the first form, and each next one that differs while the vendor refuses. Only the last form's notes stay. */
export async function sendFirstAccepted(
  forms: [RequestForm, ...RequestForm[]],
  send: (json: object) => Promise<ApiReply>,
  call: ProviderCall,
): Promise<ApiReply> {
  const [form, ...plainer] = forms;
  const notes: Note[] = [];
  const json = form((kind, text) => void notes.push({ kind, text }));
  const reply = await send(json);
  const isRefused = reply.status === 400 || reply.status === 422;
  const differs = (other: RequestForm): boolean => JSON.stringify(other(() => {})) !== JSON.stringify(json);
  const [next, ...rest] = isRefused ? plainer.filter(differs) : [];
  if (next) return sendFirstAccepted([next, ...rest], send, call);
  for (const { kind, text } of notes) call.note(kind, text);
  return reply;
}
