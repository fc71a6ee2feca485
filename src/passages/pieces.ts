import { addJson, isJson } from "./json-pieces.js";
import { type IsWanted, type Piece, PieceList } from "./piece-list.js";
import { addProse, indentOf } from "./prose-pieces.js";
import { blocksOf, isPageMarker, lineEnd, type TextBlock } from "./structure.js";

/** The share of the budget up to which a table is one paragraph, and comes whole. */
const WHOLE_TABLE = 0.5;
const LONGEST_CAPTION = 200;
const MARKUP = /^#{2,6} |^\*\*\S|\]\(https?:/m;
const NUMBERED_CAPTION = /^\W*\p{L}+\.? \d[\d.-]*[.:]/u;

/** Splits a text into pieces, in order, none of them too long for `budget`. A code block leaves room for its owners. */
export function piecesOf(
  text: string,
  budget: number,
  isWanted: IsWanted = () => true,
  longestCode = budget * 0.85,
): Piece[] {
  if (isJson(text)) {
    const data = new PieceList(text, budget, isWanted);
    if (addJson(data)) return data.finish();
  }
  const list = new PieceList(text, budget, isWanted);
  // A PDF's headings are only those that its type sizes gave away.
  const isPlain = !MARKUP.test(text) || /^## Page \d+$/m.test(text);
  let done = 0;
  for (const block of blocksOf(text)) {
    if (block.end <= done) continue;
    if (block.kind === "table" || block.kind === "code") {
      list.owners.reach(indentOf(text.slice(block.start, block.start + 80)), true);
      if (block.kind === "table") addTable(list, block);
      else addCode(list, block, longestCode);
    } else if (block.kind === "prose") done = addProse(list, Math.max(done, block.start), block.end, isPlain);
    else addHeading(list, block);
  }
  return list.finish();
}

function addHeading(list: PieceList, block: TextBlock): void {
  const { start, end, level } = block;
  const { owners, longest } = list;
  if (isPageMarker(list.text, block)) {
    list.page = list.add("page", start, end, true, undefined);
    return;
  }
  owners.endRank(level);
  const kind = end - start > longest ? "prose" : "title";
  owners.openTitle(list.addCut(kind, start, end, longest, true, owners.innermost), level);
}

/** A short line just before a table, which is no sentence or else is numbered. */
function captionOf({ last, owners, text }: PieceList): Piece | undefined {
  if (last?.kind !== "prose" || !last.isFirst || last.owner !== owners.innermost) return undefined;
  const words = text.slice(last.start, last.end);
  const isCaption = words.length <= LONGEST_CAPTION && (!/[.!?。]\s*$/.test(words) || NUMBERED_CAPTION.test(words));
  return isCaption ? last : undefined;
}

function addTable(list: PieceList, { start, end }: TextBlock): void {
  const { text, budget } = list;
  const firstEnd = lineEnd(text, start);
  const secondEnd = lineEnd(text, firstEnd + 1);
  const isHeaded = secondEnd < end && /^[\s>|:-]+$/.test(text.slice(firstEnd + 1, secondEnd));
  const hasHeader = isHeaded && firstEnd - start < budget / 2;
  const kind = isHeaded && !hasHeader ? "bare-row" : "row";
  // The dashes under a wide header give way before its names do.
  const headerEnd = secondEnd - start < budget / 2 ? secondEnd : firstEnd;
  const caption = captionOf(list) ?? list.owners.innermost;
  const owner = hasHeader ? list.add("frame", start, headerEnd, true, caption) : caption;
  const room = Math.floor((budget - (hasHeader ? headerEnd - start : 0)) * 0.8);
  const isWhole = end - start <= budget * WHOLE_TABLE;
  for (let row = hasHeader ? secondEnd + 1 : start; row < end; row = lineEnd(text, row) + 1)
    list.addCut(kind, row, lineEnd(text, row), room, !isWhole || row === start, owner);
}

function addCode(list: PieceList, { start, end }: TextBlock, longestCode: number): void {
  const { text, budget, longest } = list;
  const owner = list.owners.innermost;
  const [bodyStart, bodyEnd] = [lineEnd(text, start) + 1, text.lastIndexOf("\n", end - 1) + 1];
  if (end - start <= longestCode) list.add("code", start, end, true, owner);
  else if (
    bodyEnd <= bodyStart ||
    !/```|~~~/.test(text.slice(bodyEnd, end)) ||
    bodyStart - start + end - bodyEnd > budget / 4
  )
    list.addCut("code-part", start, end, longest, true, owner);
  else {
    const opener = list.add("frame", start, bodyStart, true, owner);
    list.addCut("code-part", bodyStart, bodyEnd, longest, true, opener);
    opener.closer = list.add("frame", bodyEnd, end, true, opener);
  }
}
