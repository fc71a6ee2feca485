import type { Block } from "../blocks/block.js";
import { decide } from "./decide.js";
import type { PageFacts } from "./landmarks.js";
import { Layout } from "./layout.js";
import { Model } from "./model.js";
import { describeOmissions } from "./omissions.js";
import { WEIGHTS } from "./weights.generated.js";

export interface Choice {
  /** For each block, whether it is main content. */
  kept: boolean[];
  /** The heading that is the page's title, or -1. */
  titleIndex: number;
  note?: string;
}

let trained: Model | undefined;

/** `model` is for cross-validation. */
export function chooseMain(blocks: readonly Block[], elementCount: number, facts: PageFacts, model?: Model): Choice {
  if (blocks.length === 0) return { kept: [], titleIndex: -1 };
  trained ??= new Model(WEIGHTS);
  const layout = new Layout(blocks, elementCount);
  const { scores, titleIndex } = (model ?? trained).score(layout, facts);
  const kept = decide(layout, scores, titleIndex, facts.isThread);
  return { kept, titleIndex, note: describeOmissions(layout, kept) };
}
