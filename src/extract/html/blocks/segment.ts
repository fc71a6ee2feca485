import { type Note, noteOf } from "../../../core/notes.js";
import { composeTree } from "../../markup/compose.js";
import { type Element, findElement } from "../../markup/element.js";
import type { HtmlDocument } from "../../markup/parse.js";
import { DEEPEST_NESTING } from "../../markup/tree-builder.js";
import { VisibilityJudge } from "../../markup/visibility.js";
import { type PageBlock, totalChars } from "./block.js";
import { nameEmbeds } from "./embeds.js";
import { Flow } from "./flow.js";
import { visitChildren } from "./segmenter.js";
import { HiddenText } from "./unseen.js";

export interface Segmented {
  blocks: PageBlock[];
  /** Elements that a reader must open to see. */
  revealed: Set<Element>;
  tabs: readonly Element[];
  judge: VisibilityJudge;
  /** What is on the page and not in its blocks. */
  notes: Note[];
  /** Characters removed as hidden or invisible. */
  unseenChars: number;
  hasScripts: boolean;
  hasSymbolFont: boolean;
}

export interface SegmentOptions {
  /** Takes every innermost table as data, even one that looks like layout. */
  allTables?: boolean;
}

/** Splits everything that a reader can see into blocks, in page order. */
export function segment(document: HtmlDocument, { allTables = false }: SegmentOptions = {}): Segmented {
  composeTree(document);
  const judge = new VisibilityJudge(document);
  const hasScripts = document.indexed("script").some((script) => !/json/i.test(script.attribute("type") ?? ""));
  const run = (): Flow => {
    const flow = new Flow(new HiddenText(judge, hasScripts), allTables);
    visitChildren(flow, document.body);
    flow.endBlock();
    return flow;
  };
  const first = run();
  const awaited = awaitedContent(first, hasScripts);
  const { blocks, embeds, tabs, unseen, hasSymbolFont } = awaited && judge.uncloak(awaited) ? run() : first;

  const notes = unseen.notes();
  if (document.flattened)
    notes.push(noteOf("routine", `Nesting past ${DEEPEST_NESTING} levels was flattened, with its text kept.`));
  if (embeds.length > 0 && nameEmbeds(blocks, embeds, proseChars(blocks)))
    notes.push(noteOf("omission", 'The content of a frame was not read. To read it, fetch the link marked "Frame".'));
  return {
    blocks,
    revealed: unseen.revealed,
    tabs: tabs.all,
    judge,
    notes,
    unseenChars: unseen.chars,
    hasScripts,
    hasSymbolFont,
  };
}

function proseChars(blocks: readonly PageBlock[]): number {
  let chars = totalChars(blocks);
  for (let index = 0; index < blocks.length; index++) chars -= blocks[index].linkChars;
  return chars;
}

/** The hidden element that a page with next to nothing else is waiting for a script to show. */
function awaitedContent({ blocks, unseen: { largest } }: Flow, hasScripts: boolean): Element | undefined {
  if (!largest || blocks.length === 0) return largest?.element;
  const isMost = hasScripts && largest.chars > 3 * proseChars(blocks);
  return isMost && findElement(largest.element, ({ tag }) => tag === "p" || tag === "br") ? largest.element : undefined;
}
