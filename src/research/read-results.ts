import type { CallContext } from "../core/context.js";
import { withDeadline } from "../core/deadline.js";
import { WebError } from "../core/errors.js";
import { withoutFragment } from "../core/url.js";
import { openPage } from "../fetch/open.js";
import { pageAt } from "../passages/paging.js";
import type { SearchResult } from "../search/results.js";
import type { Artifact } from "../store/documents.js";
import { runTask } from "../work/run.js";

export interface ReadResult extends SearchResult {
  passages?: string;
  artifact?: string;
}

const BUDGET_CHARS = 8000;
const OPENING_CHARS = 600;
/** No page gets longer than this, and once one has arrived the rest get only the grace. */
const LONGEST_READ_MS = 12_000;
const GRACE_MS = 5000;

/** Reads the first `count` results side by side, and adds their best passages under one budget. */
export async function readResults(
  results: SearchResult[],
  count: number,
  wanted: { query: string; goal?: string },
  context: CallContext,
): Promise<ReadResult[]> {
  const pages = await openAll(results.slice(0, count), context);
  const read: ReadResult[] = [...results];
  // The shortest pages go first, so that what they leave of their share passes to the longer ones.
  const opened = pages
    .flatMap((artifact, index) => (artifact ? { artifact, index } : []))
    .sort((a, b) => a.artifact.text.length - b.artifact.text.length);
  let room = BUDGET_CHARS;
  for (const [position, { artifact, index }] of opened.entries()) {
    const { id, text, outside, published } = artifact;
    const budget = Math.floor(room / (opened.length - position));
    let { body, hasOutside } = await runTask("passages", { text, outside, ...wanted, budget }, context.signal);
    if (hasOutside)
      context.note(
        `Result ${index + 1}: the last passages are from outside the page's main content, such as its menus, comments or footer.`,
      );
    if (body === "") {
      body = text.slice(0, pageAt(text, 0, Math.min(budget, OPENING_CHARS)).end).trimEnd();
      context.note(`Nothing in result ${index + 1} matches the query, so its opening is shown.`);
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

async function openAll(results: SearchResult[], context: CallContext): Promise<(Artifact | undefined)[]> {
  context.signal.throwIfAborted();
  const tooSlow = (): WebError => new WebError("timeout", "The page was slower than the others.");
  const stragglers = new AbortController();
  const stop = (): void => stragglers.abort(context.signal.reason);
  context.signal.addEventListener("abort", stop);
  const parent = { signal: stragglers.signal, remainingMs: context.remainingMs };
  const limit = Math.min(LONGEST_READ_MS, context.remainingMs() * 0.85);
  let grace: NodeJS.Timeout | undefined;

  const openOne = async ({ url }: SearchResult, index: number): Promise<Artifact | undefined> => {
    // A page's own notes would crowd the result; web_fetch gives them. Only an old copy must be declared.
    const note = (text: string): void =>
      void (
        text.includes("cached copy,") &&
        context.note(`Result ${index + 1}: ${text.replace("fresh: true", "web_fetch with fresh: true")}`)
      );
    try {
      const request = {
        url: withoutFragment(new URL(url)),
        mode: "main",
        withAssets: false,
        needsHtml: false,
      } as const;
      const { artifact } = await withDeadline(parent, limit, tooSlow, (deadline) =>
        openPage(request, false, { ...context, ...deadline, note }),
      );
      grace ??= setTimeout(() => stragglers.abort(tooSlow()), GRACE_MS);
      return artifact;
    } catch (error) {
      context.signal.throwIfAborted();
      // A path could say anything, and notes stand outside the fence.
      context.note(
        `Result ${index + 1} (${URL.parse(url)?.origin}) could not be read (${error instanceof WebError ? error.code : "error"}), so it has only its snippet.`,
      );
      return undefined;
    }
  };
  try {
    return await Promise.all(results.map(openOne));
  } finally {
    clearTimeout(grace);
    context.signal.removeEventListener("abort", stop);
  }
}
