import { objectListOf } from "../../../core/optimiser.js";
import { CODE, type Span } from "../../../document/spans.js";
import { MOST_ANCHORS_PER_BLOCK, PageBlock, type PageFrame } from "./block.js";
import { buildTable, holdsData, type SourceTable } from "./table.js";

const LONGEST_LINE = 400;
const LONGEST_SIGNATURE = 2000;

/** The one block that a table's cells make together: a signature, data or a line. None if it only lays out a page. */
export function blockOfTable(
  source: SourceTable,
  frame: PageFrame | undefined,
  allTables: boolean,
): PageBlock | undefined {
  const cells = source.rows.flat();
  const parts = [...source.caption, ...cells.flatMap(({ blocks }) => blocks)];
  const chars = parts.reduce((sum, { text }) => sum + text.length, 0);
  const isPlain =
    parts.length > 1 &&
    source.caption.length === 0 &&
    cells.every(({ isHeader, blocks }) => !isHeader && blocks.length <= 1) &&
    parts.every((part) => part.kind === "text" && part.frame === frame);
  const isCode = isPlain && !allTables && chars <= LONGEST_SIGNATURE && isSignature(parts);
  const isData = !isCode && holdsData(source, allTables);
  if (!isCode && !isData && !(isPlain && chars <= LONGEST_LINE && isOneRow(source) && !parts.some(isSentence)))
    return undefined;

  const block = new PageBlock(isData ? "table" : "text", source.element, frame, "");
  block.text = parts.map(({ text }) => text).join(" ");
  block.anchors = parts.flatMap(({ anchors }) => anchors?.slice(-MOST_ANCHORS_PER_BLOCK) ?? []);
  if (isCode) {
    block.text = block.text.replace(/ ?\( ?| \)|\n/g, (found) => found.trim() || " ");
    block.spans = [{ text: block.text, marks: CODE, href: undefined }];
    return block;
  }
  for (const { linkChars, linkCount } of parts) {
    block.linkChars += linkChars;
    block.linkCount += linkCount;
  }
  if (isData) block.table = buildTable(source);
  else
    block.spans = objectListOf(
      parts.flatMap(({ spans }): Span[] => [{ text: " ", marks: 0, href: undefined }, ...spans]).slice(1),
    );
  return block;
}

/** A name, a cell that only opens a bracket, a row for each parameter, and a cell that closes it. */
function isSignature(parts: readonly PageBlock[]): boolean {
  const opening = parts.filter(({ text }) => text === "(");
  return opening.length === 1 && parts.slice(-4).some(({ text }) => text.startsWith(")"));
}

/** Beside one, another cell is a label, and no part of the line. */
function isSentence({ text }: PageBlock): boolean {
  return text.length > 30 && /[a-z][.!?]$/.test(text);
}

function isOneRow({ rows }: SourceTable): boolean {
  return rows.filter((row) => row.some(({ blocks }) => blocks.length > 0)).length === 1;
}
