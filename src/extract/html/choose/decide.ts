// From scores to decisions. The model judges blocks one by one; these rules keep what belongs together whole.
import type { Layout } from "./layout.js";
import type { Scored } from "./model/model.js";
import { keepFigures, keepFootnotes } from "./rules/attachments.js";
import { fillBodies } from "./rules/bodies.js";
import { keepIngredients, keepPairs, keepShortSections, keepSummary, keepWithinContent } from "./rules/companions.js";
import { dropCopies } from "./rules/copies.js";
import type { Draft } from "./rules/draft.js";
import { matchHeadings } from "./rules/headings.js";
import { keepLikely, poolLists } from "./rules/scores.js";
import { keepAuthors, keepThreads } from "./rules/threads.js";

/** In order: a later rule overrules an earlier one. `extract --explain` shows these names. */
export const RULES: readonly { name: string; apply: (draft: Draft) => void }[] = [
  { name: "score", apply: keepLikely },
  { name: "copy", apply: dropCopies },
  { name: "thread", apply: keepThreads },
  { name: "body", apply: fillBodies },
  { name: "within", apply: keepWithinContent },
  { name: "pair", apply: keepPairs },
  { name: "summary", apply: keepSummary },
  { name: "ingredient", apply: keepIngredients },
  { name: "heading", apply: matchHeadings },
  { name: "author", apply: keepAuthors },
  { name: "short-section", apply: keepShortSections },
  { name: "footnote", apply: keepFootnotes },
  { name: "figure", apply: keepFigures },
];

/** Told of the draft after each rule. */
export type Watcher = (rule: string, draft: Draft) => void;

export function decide(
  layout: Layout,
  { scores, titleIndex }: Scored,
  isThread: () => boolean,
  watch?: Watcher,
): Draft {
  const kept = new Array<boolean>(scores.length).fill(false);
  const draft: Draft = { layout, scores: poolLists(layout, scores), kept, titleIndex, isThread, authors: [] };
  for (const { name, apply } of RULES) {
    apply(draft);
    watch?.(name, draft);
  }
  return draft;
}
