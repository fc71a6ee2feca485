import type { CallContext } from "../context.js";
import type { SearchResult } from "../core/contract.js";
import { withDeadline } from "../core/deadline.js";
import { WebError } from "../core/errors.js";
import type { TakeNote } from "../core/notes.js";
import { withoutFragment } from "../core/url.js";
import { fetchPage, textRequest } from "../fetch/page.js";
import { pageAt } from "../passages/paging.js";
import type { Artifact } from "../store/artifacts.js";
import { runTask } from "../work/run.js";

const BUDGET_CHARS = 8000;
const OPENING_CHARS = 600;
/** No page gets longer than this, and once one has arrived the rest get only the grace. */
const LONGEST_READ_MS = 12_000;
const GRACE_MS = 5000;

/** Reads the first `count` results side by side, and adds their best passages under one budget. */
export async function addPassages(
  results: SearchResult[],
  count: number,
  wanted: { query: string; goal?: string; also?: readonly string[] },
  context: CallContext,
): Promise<SearchResult[]> {
  const pages = await fetchAll(results.slice(0, count), context);
  const read: SearchResult[] = [...results];
  // The shortest pages go first, so that what they leave of their share passes to the longer ones.
  const fetched = pages
    .flatMap((artifact, index) => (artifact ? { artifact, index } : []))
    .sort((a, b) => a.artifact.text.length - b.artifact.text.length);
  let room = BUDGET_CHARS;
  for (const [position, { artifact, index }] of fetched.entries()) {
    const { id, text, outside, published } = artifact;
    const budget = Math.floor(room / (fetched.length - position));
    let { body, hasOutside } = await runTask("passages", { text, outside, ...wanted, budget }, context);
    if (hasOutside)
      context.note(
        "caveat",
        `Result ${index + 1}: the last passages are from outside the page's main content, such as its menus, comments or footer.`,
      );
    if (body === "") {
      body = text.slice(0, pageAt(text, 0, Math.min(budget, OPENING_CHARS)).end).trimEnd();
      context.note("caveat", `Nothing in result ${index + 1} matches the query, so its opening is shown.`);
    }
    room -= body.length;
    const result = results[index] as SearchResult;
    read[index] = {
      ...result,
      ...(published && !result.published && { published }),
      passages: body,
      artifact: id,
    };
  }
  return read;
}

async function fetchAll(results: SearchResult[], context: CallContext): Promise<(Artifact | undefined)[]> {
  context.signal.throwIfAborted();
  const tooSlow = (): WebError => new WebError("timeout", "The page was slower than the others.");
  const stragglers = new AbortController();
  const stop = (): void => stragglers.abort(context.signal.reason);
  context.signal.addEventListener("abort", stop);
  const parent = { signal: stragglers.signal, remainingMs: context.remainingMs };
  const limit = Math.min(LONGEST_READ_MS, context.remainingMs() * 0.85);
  let grace: NodeJS.Timeout | undefined;

  const fetchOne = async ({ url }: SearchResult, index: number): Promise<Artifact | undefined> => {
    // A page's own notes would crowd the result; web_fetch gives them. Only an old copy must be declared.
    const note: TakeNote = (kind, text) => {
      if (kind === "cache") context.note(kind, `Result ${index + 1}: ${text}`);
    };
    try {
      const request = textRequest(withoutFragment(new URL(url)));
      const { artifact } = await withDeadline(parent, limit, tooSlow, (deadline) =>
        fetchPage(request, false, { ...context, ...deadline, note }),
      );
      grace ??= setTimeout(() => stragglers.abort(tooSlow()), GRACE_MS);
      return artifact;
    } catch (error) {
      context.signal.throwIfAborted();
      context.diagnose(`Result ${index + 1} could not be read`, error);
      // An address could say anything, and notes stand outside the fence.
      context.note(
        "fallback",
        `Result ${index + 1} could not be read (${error instanceof WebError ? error.code : "error"}), so it has only its snippet.`,
      );
      return undefined;
    }
  };
  try {
    return await Promise.all(results.map(fetchOne));
  } finally {
    clearTimeout(grace);
    context.signal.removeEventListener("abort", stop);
  }
}
