import type { Block } from "../../blocks/block.js";
import type { Draft } from "./draft.js";

const LONG_TEXT_CHARS = 1500;

/** A heading goes with its section: kept when the text under it is, and dropped when none is. */
export function matchHeadings({ layout: { blocks }, scores, kept, reasons, titleIndex }: Draft): void {
  // A long text's title is given beside it, so its heading stays only if the model keeps it.
  const keptChars = blocks.reduce((chars, { text }, index) => chars + (kept[index] ? text.length : 0), 0);
  /** Walking backwards: how far it is to the next kept block, and the level of the headings in between. */
  let distance = Infinity;
  let levelBelow = 7;
  let sectionKept = false;
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { kind, level, linkChars } = blocks[index] as Block;
    const score = scores[index] as number;
    if (kind === "image" || (kind === "heading" && reasons[index] && !kept[index] && index !== titleIndex)) continue;
    if (kind !== "heading") {
      distance = kept[index] ? 0 : distance + 1;
      if (levelBelow < 7) sectionKept = false;
      sectionKept ||= kept[index] === true;
      levelBelow = 7;
      continue;
    }
    const leadsOn: boolean = distance === 0 && (level < levelBelow || kept[index] === true);
    const isTitle = index === titleIndex && distance < 12;
    if (index === titleIndex && keptChars > LONG_TEXT_CHARS) continue;
    // In a list of articles or products, a linked heading is the entry itself.
    const standsAlone = sectionKept || linkChars > 0 || (score > 0.5 && distance < Infinity);
    kept[index] = isTitle || (leadsOn ? score > 0.02 || kept[index] === true : kept[index] === true && standsAlone);
    distance = kept[index] && leadsOn ? 0 : distance + 1;
    levelBelow = level;
  }
}
