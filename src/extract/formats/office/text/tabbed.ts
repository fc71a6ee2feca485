// Tables that were typed with tabs. As plain lines their empty cells would vanish, and their figures change columns.
import { type Block, paragraph } from "../../../../document/model.js";
import { type Inline, type Span, wordsOf } from "../../../../document/spans.js";
import { holdsValue } from "../../../../document/tables/rows.js";
import { blocksOfTable } from "./tables.js";

const FEWEST_ROWS = 3;
const FEWEST_TABS = 2;

/** What stands between a line's tabs. Undefined if it has too few to be a row. */
export function partedAtTabs(spans: readonly Span[]): Span[][] | undefined {
  if (wordsOf(spans).split("\t").length <= FEWEST_TABS) return undefined;
  const cells: Span[][] = [[]];
  for (const part of spans)
    part.text.split("\t").forEach((text, at) => {
      if (at > 0) cells.push([]);
      cells[cells.length - 1].push({ ...part, text });
    });
  return cells;
}

/** Tabs that only fill a line differ in number from row to row, so rows must have equally many. */
export function withTabbedTables(blocks: readonly Block[], cellsOf: ReadonlyMap<Block, Inline[]>): Block[] {
  const runs: Block[][] = [];
  blocks.forEach((block, at) => {
    const width = cellsOf.get(block)?.length;
    if (width && width === cellsOf.get(blocks[at - 1])?.length) runs[runs.length - 1].push(block);
    else runs.push([block]);
  });
  return runs.flatMap((run) => {
    const rows = run.map((block) => cellsOf.get(block) ?? []);
    if (rows.length < FEWEST_ROWS || !isOfFigures(rows)) return run;
    const laid = rows.map((cells) => cells.map((content): Block[] => (content.length > 0 ? [paragraph(content)] : [])));
    return blocksOfTable(laid.map((cells) => ({ cells, layouts: [], isHeader: false })));
  });
}

/** Several columns have figures, as a list of contents has not, and the first row has something over each. */
function isOfFigures(rows: readonly Inline[][]): boolean {
  const tops = rows[0].filter((_, column) => column > 0 && rows.some((cells) => holdsValue(cells[column])));
  return tops.length > 1 && tops.every(({ length }) => length > 0);
}
