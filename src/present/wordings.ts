import type { TakeNote } from "../core/notes.js";

const MOST_WORDINGS = 4;

/** A call's `query` and `also`, without blanks and repeats. With no `query`, the first of `also` stands in for it. */
export function wordingsOf(
  { query, also = [] }: { query?: string; also?: readonly string[] },
  note: TakeNote,
): { query: string; also: string[] } | undefined {
  const [first, ...others] = new Set([query ?? "", ...also].map((wording) => wording.trim()).filter(Boolean));
  if (others.length > MOST_WORDINGS)
    note("argument", `also takes ${MOST_WORDINGS} wordings, so the rest were left out.`);
  return first === undefined ? undefined : { query: first, also: others.slice(0, MOST_WORDINGS) };
}
