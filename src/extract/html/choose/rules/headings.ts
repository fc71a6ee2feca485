import type { Block } from "../../blocks/block.js";
import { sweepBack } from "../sweeps.js";
import type { Draft } from "./draft.js";

const LONG_TEXT_CHARS = 1500;
/** More than any page's blocks. */
const FAR = 1e8;

/** A heading goes with its section: kept when the text under it is, and dropped when none is. */
export function matchHeadings({ layout: { blocks }, scores, kept, reasons, titleIndex }: Draft): void {
  // A long text's title is given beside it, so its heading stays only if the model keeps it.
  const keptChars = blocks.reduce((chars, { text }, index) => chars + (kept[index] ? text.length : 0), 0);
  /** Walking backwards: how far it is to the next kept block, and the level of the headings in between. */
  let distance = FAR;
  let levelBelow = 7;
  let sectionKept = false;
  const passText = (isKept: boolean): void => {
    distance = isKept ? 0 : distance + 1;
    sectionKept = isKept || (sectionKept && levelBelow === 7);
    levelBelow = 7;
  };
  const judge = (index: number): void => {
    const { level, linkChars } = blocks[index] as Block;
    const score = scores[index] as number;
    const wasKept = kept[index] === true;
    if (index === titleIndex ? keptChars > LONG_TEXT_CHARS : reasons[index] && !wasKept) return;
    const leadsOn = distance === 0 && (level < levelBelow || wasKept);
    const isTitle = distance < 12 && index === titleIndex;
    // In a list of articles or products, a linked heading is the entry itself.
    const standsAlone = sectionKept || linkChars > 0 || (distance < FAR && score > 0.5);
    kept[index] = isTitle || (leadsOn ? score > 0.02 || wasKept : wasKept && standsAlone);
    distance = kept[index] && leadsOn ? 0 : distance + 1;
    levelBelow = level;
  };
  sweepBack(0, blocks.length, (index) => {
    const { kind } = blocks[index] as Block;
    if (kind === "heading") judge(index);
    else if (kind !== "image") passText(kept[index] === true);
  });
}
