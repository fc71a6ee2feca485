import { usualSize } from "./geometry.js";
import { type Block, isTable } from "./layout.js";
import { CHAPTER } from "./outline.js";
import { GAP, type Paragraph } from "./paragraphs.js";
import { CAPTION } from "./tables/table.js";

/** Levels 1 and 2 are left to the page markers. */
const TOP_LEVEL = 3;
/** In points. */
const TOP_MARGIN = 72;
const LONGEST_HEADING = 150;
const SECTION_NUMBER = /^(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}\.|[IVX]{1,4}\.) \p{Lu}/u;

/** The level of each paragraph that is a heading. Larger type ranks higher. */
export function headingLevels(pages: readonly Block[][], furniture: ReadonlySet<Block>): Map<Block, number> {
  const paragraphs = pages.flat().flatMap((block) => (isTable(block) ? [] : block));
  const bodySize = usualSize(paragraphs);
  const headings = pages.flatMap((blocks) =>
    blocks.filter(
      (block, index): block is Paragraph =>
        !isTable(block) && !furniture.has(block) && isHeading(block, blocks[index - 1], blocks[index + 1], bodySize),
    ),
  );
  const sizes = [...new Set(headings.map(({ size }) => Math.round(size)))].sort((a, b) => b - a);
  // A size that only a title page uses would push every chapter down a level.
  const ranks = sizes.filter(
    (size) => headings.length < 20 || headings.filter((heading) => Math.round(heading.size) === size).length > 2,
  );
  return new Map(
    headings.map((heading) => [
      heading,
      Math.min(6, TOP_LEVEL + ranks.filter((size) => size > Math.round(heading.size)).length),
    ]),
  );
}

function isHeading(
  paragraph: Paragraph,
  previous: Block | undefined,
  next: Block | undefined,
  bodySize: number,
): boolean {
  const { text, size, lineCount, isBold, looksLikeHeading } = paragraph;
  if (isBold && lineCount < 3 && CHAPTER.test(text) && !text.includes(GAP)) return true;
  if (text.length > LONGEST_HEADING || lineCount > 3 || !/\p{L}{2}/u.test(text)) return false;
  if (text.includes(GAP) || text.startsWith("- ") || CAPTION.test(text)) return false;
  if (isContents(previous) && isContents(next)) return false;
  if (size > bodySize * (/(?: \p{Ll}+){4}[.:]$/u.test(text) ? 1.5 : 1.15)) return true;
  // A running header has its page's number at one end.
  if (!previous && paragraph.top < TOP_MARGIN && /^\d+ | \d+$/.test(text)) return false;
  if (size < bodySize * 0.95 || !next || text.length > 100 || /^[\p{Ll}(]|[.,;]$|=/u.test(text)) return false;
  return (
    isBold ||
    Boolean(looksLikeHeading) ||
    (lineCount === 1 && SECTION_NUMBER.test(text) && text.length < 80 && /^\d+\.\d/.test(text))
  );
}

function isContents(block: Block | undefined): boolean {
  return block !== undefined && !isTable(block) && /\p{L}.* \| (?:\d{1,4}|[ivx]+)$/u.test(block.text.slice(-200));
}
