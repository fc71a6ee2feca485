import { noteOf } from "../../../../core/notes.js";
import { clip } from "../../../../core/text.js";
import { type Block, heading, paragraph, quoteFrame } from "../../../../document/model.js";
import { asData } from "../../../../document/plain.js";
import { joinInlines, wordsOf } from "../../../../document/spans.js";
import { inSeenOrder, type Shape } from "../drawings/order.js";
import { commentLine, type Manuscript, type OfficeComment, putInFrame } from "../text/manuscript.js";
import { lineOfBlocks } from "../text/tables.js";

/** A line between two shapes, each given by its text. An end that is tied to no shape has none. */
export interface JoiningLine {
  ends: (Block[] | undefined)[];
  /** For each end, whether it has an arrowhead. */
  heads: boolean[];
}

/** One slide of any kind of presentation. */
export interface Slide {
  isHidden: boolean;
  title: Block[];
  shapes: Shape[];
  connectors: JoiningLine[];
  /** Its headers and footers. */
  margins: Shape[];
  comments: OfficeComment[];
  speakerNotes: Block[];
}

const LONGEST_NAME = 60;

export const emptySlide = (isHidden: boolean): Slide => ({
  isHidden,
  title: [],
  shapes: [],
  connectors: [],
  margins: [],
  comments: [],
  speakerNotes: [],
});

/** A footer that several slides have is given once. One slide's own is often its source or its footnote. */
export function blocksOfSlides(slides: readonly Slide[], manuscript: Manuscript): Block[] {
  const keyOf = ({ blocks }: Shape): string => wordsOf(lineOfBlocks(blocks));
  const uses = new Map<string, number>();
  for (const key of slides.flatMap(({ margins }) => margins.map(keyOf))) uses.set(key, (uses.get(key) ?? 0) + 1);
  for (const { margins, shapes } of slides)
    for (const margin of margins) {
      if (uses.get(keyOf(margin)) === 1 && /\p{L}/u.test(keyOf(margin))) shapes.push({ blocks: margin.blocks });
      else manuscript.margin(margin.blocks);
    }
  const drawn = slides.flatMap(({ connectors }, index) =>
    connectors.some((one) => one.heads.includes(true) || lineOfConnector(one)) ? index + 1 : [],
  );
  if (drawn.length > 0) {
    const text = `Lines or arrows join shapes on slide ${drawn.join(", ")}. Only those under "Connected" are known, and the order of the text does not show which label is whose.`;
    manuscript.notes.push(noteOf("caveat", text));
  }
  return slides.flatMap(blocksOfSlide);
}

function lineOfConnector({ ends, heads: [isBack, isOnward] }: JoiningLine): string {
  const names = ends.map((blocks = []) => clip(asData(lineOfBlocks(blocks)), LONGEST_NAME));
  if (isBack && !isOnward) names.reverse();
  return names.every(Boolean) ? names.join(isBack && isOnward ? " ↔ " : isBack || isOnward ? " → " : " — ") : "";
}

function blocksOfSlide({ isHidden, title, shapes, connectors, comments, speakerNotes }: Slide, index: number): Block[] {
  const links = connectors.map(lineOfConnector).filter(Boolean);
  const [first] = speakerNotes;
  if (first?.kind === "paragraph" && !first.frame) first.content = joinInlines(["Speaker notes:", first.content], " ");
  else if (first) speakerNotes.unshift(paragraph("Speaker notes:"));
  return [
    heading(2, joinInlines([`Slide ${index + 1}${isHidden ? " (hidden)" : ""}`, lineOfBlocks(title)], ": ")),
    ...inSeenOrder(shapes),
    ...(links.length > 0 ? [paragraph(`Connected: ${links.join("; ")}`)] : []),
    ...comments.map((comment) => paragraph(commentLine(comment))),
    ...putInFrame(speakerNotes, quoteFrame()),
  ];
}
