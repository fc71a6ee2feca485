import { oneLine } from "../../../../core/text.js";
import { type Block, type Frame, paragraph } from "../../../../document/model.js";
import { textBudget } from "../../../../document/size.js";
import { BOLD, formulaSpan, type Inline, joinInlines, span } from "../../../../document/spans.js";
import { simplest, withFiguresApart } from "../../../../document/tables/cells.js";
import { tableOfGrid } from "../../../../document/tables/grid.js";
import type { GridRow } from "../../../../document/tables/rows.js";

/** Where a cell lies in its row, in twentieths of a point. */
export interface CellLayout {
  left: number;
  right: number;
  /** It is the lower, or the further, part of a merged cell. */
  continues?: "above" | "before";
}

export interface LaidRow {
  cells: Block[][];
  layouts: readonly CellLayout[];
  isHeader: boolean;
}

/** A cell with a picture that has no description. It may be a tick, so it must not read as empty. */
export const ONLY_A_PICTURE: Block[] = [];
/** For formats that only count their columns. */
export const COLUMN_WIDTH = 1000;
/** Rows that were sized by hand have edges up to this far from each other's. */
const EDGE_SLACK = 280;

export function layoutAt(column: number, columns = 1, continues?: CellLayout["continues"]): CellLayout {
  return { left: column * COLUMN_WIDTH, right: (column + columns) * COLUMN_WIDTH, continues };
}

export function blocksOfTable(rows: readonly LaidRow[]): Block[] {
  const filled = rows.filter(({ cells }) => cells.some((blocks) => blocks.length > 0));
  const blocks = filled.flatMap(({ cells }) => cells.flat());
  // A frame around some paragraphs is not data.
  const isFrame =
    rows.every(({ cells }) => cells.length === 1) ||
    (filled.length === 1 && filled[0].cells.some((cell) => cell.length > 1 || cell[0]?.kind === "table"));
  if (isFrame || filled.length === 0) return blocks;
  if (filled.length === 1) return [paragraph(joinInlines(filled[0].cells.map(lineOfBlocks), " | "))];
  const declared = filled.findIndex(({ isHeader }) => !isHeader);
  const table = tableOfGrid(gridOf(filled), Math.max(0, declared));
  // Bold has served to find the header. In a cell it would cost tokens, and say little.
  return [{ ...table, rows: table.rows.map((cells) => cells.map(withoutBold)) }];
}

function gridOf(rows: readonly LaidRow[]): GridRow[] {
  const layouts = rows.map(layoutsOf);
  const edges = columnEdges(layouts);
  const spend = textBudget();
  let above: Inline[] = [];
  return rows.map((row, index): GridRow => {
    spend(3 * edges.length);
    const cells: Inline[] = edges.map(() => "");
    const merged = new Map<number, number>();
    let [column, first] = [0, 0];
    layouts[index].forEach(({ left, right, continues }, at) => {
      while (edges[column + 1] <= left) column += 1;
      let end = column + 1;
      while (edges[end] < right - EDGE_SLACK) end += 1;
      const own = row.cells[at] === ONLY_A_PICTURE ? "[picture]" : lineOfBlocks(row.cells[at]);
      if (continues !== "before" || own) first = column;
      // A cell that is merged downwards belongs to each of its rows.
      cells[column] = own || (continues === "above" && above[column]) || "";
      if (end - first > 1) merged.set(first, end - first);
    });
    above = cells;
    return merged.size > 0 ? { cells, merged } : { cells };
  });
}

/** One for each cell, from left to right, whatever the file says. */
function layoutsOf({ cells, layouts }: LaidRow): CellLayout[] {
  let last = { left: -Infinity, right: 0 };
  return cells.map((_, at) => {
    const start = Math.max(last.right, last.left + 1);
    last = layouts[at]?.left > last.left ? layouts[at] : { ...layouts[at], left: start, right: start + COLUMN_WIDTH };
    return last;
  });
}

/** Where each column starts. Edges that are close are one, unless some row has both. */
function columnEdges(rows: readonly CellLayout[][]): number[] {
  const nearestBefore = new Map<number, number>();
  for (const row of rows)
    row.forEach(({ left }, at) => {
      nearestBefore.set(left, Math.max(nearestBefore.get(left) ?? -Infinity, row[at - 1]?.left ?? -Infinity));
    });
  const edges: number[] = [];
  for (const [left, before] of [...nearestBefore].sort(([a], [b]) => a - b)) {
    const last = edges.at(-1) ?? -Infinity;
    if (left - last > EDGE_SLACK || before >= last) edges.push(left);
  }
  return edges;
}

function withoutBold(content: Inline): Inline {
  if (typeof content === "string") return content;
  return simplest(content.map(({ text, marks, href }) => span(text, marks & ~BOLD, href)));
}

/** Blocks as one line, for a cell, a title or a comment. */
export function lineOfBlocks(blocks: readonly Block[]): Inline {
  const labelled = new Set<Frame | undefined>();
  const lines = blocks.map((block): Inline => {
    const { frame } = block;
    const label = frame?.kind === "item" && !labelled.has(frame) ? /\d+\./.exec(frame.marker) : undefined;
    labelled.add(frame);
    const bullet = label === null && blocks.length > 1 ? "•" : "";
    if ("content" in block) return joinInlines([label?.[0] ?? bullet, block.content], " ");
    if (block.kind === "formula") return [formulaSpan(block.tex)];
    if (block.kind !== "table") return "text" in block ? oneLine(block.text) : "";
    // An empty cell keeps its place, or the next would pass for it.
    const rows = [block.header, ...block.rows]
      .filter((cells) => cells.some(Boolean))
      .map((cells) =>
        joinInlines(
          cells.map((cell) => cell || "(empty)"),
          " / ",
        ),
      );
    return joinInlines(rows, "; ");
  });
  const line = withFiguresApart(simplest(joinInlines(lines, "\n")));
  return typeof line === "string"
    ? line.replaceAll("\n", " ")
    : line.map(({ text, marks, href }) => span(text.replaceAll("\n", " "), marks, href));
}
