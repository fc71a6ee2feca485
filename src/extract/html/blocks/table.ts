import { apart, objectList } from "../../../core/optimiser.js";
import type { Table } from "../../../document/model.js";
import type { Inline } from "../../../document/spans.js";
import { CODE, type Span, span } from "../../../document/spans.js";
import { withFiguresApart } from "../../../document/tables/cells.js";
import { columnName, guessHeaderRows } from "../../../document/tables/header.js";
import type { Element } from "../../markup/element.js";
import type { PageBlock, PageCell, PageTable } from "./block.js";

/** A cell as it was written, with the blocks found inside it. */
export interface SourceCell {
  element: Element;
  isHeader: boolean;
  blocks: PageBlock[];
}

export interface SourceTable {
  element: Element;
  caption: PageBlock[];
  rows: SourceCell[][];
}

/** The tag that each ARIA role stands for, in a table built from other elements. */
export const TABLE_ROLES = new Map(
  Object.entries({
    table: "table",
    grid: "table",
    row: "tr",
    cell: "td",
    gridcell: "td",
    columnheader: "th",
    rowheader: "th",
  }),
);

type PageRow = PageTable["rows"][number];

const LONGEST_REPEATED_CELL = 200;
const MOST_MARKED_ROWS = 4;

/** Tells a table of data from one that only arranges a page. `isLenient` accepts any that holds no other table. */
export function holdsData({ element, rows, caption }: SourceTable, isLenient: boolean): boolean {
  if (/^(presentation|none)$/.test(element.role ?? "")) return false;
  const cells = rows.flat();
  if (
    isLenient &&
    cells.some(({ blocks }) => blocks.length > 0) &&
    cells.every(({ blocks }) => blocks.every(({ kind }) => kind !== "table"))
  )
    return true;
  const isLabelled = caption.length > 0 || cells.some((cell) => cell.isHeader && cell.blocks.length > 0);
  const filled = rows.map((row) => row.filter(({ blocks }) => blocks.length > 0).length).filter(Boolean);
  if (filled.length === 0 || (filled.length < 2 && !isLabelled)) return false;
  if (!filled.some((count) => count > 1) && !(isLabelled && filled.length > 1)) return false;
  const [mostBlocks, mostChars] = isLabelled ? [30, 3000] : [5, 700];
  return cells.every(
    ({ blocks }) =>
      blocks.length <= mostBlocks &&
      blocks.reduce((chars, { text }) => chars + text.length, 0) <= mostChars &&
      blocks.every(({ kind, text, level }) =>
        kind === "table" ? isLabelled && text.length < 300 : !(kind === "code" && text.includes("\n")) && level !== 1,
      ),
  );
}

export function buildTable({ rows: sourceRows, caption }: SourceTable): PageTable {
  const rows: PageTable["rows"] = sourceRows.map(() => []);
  // Spans multiply cells, so a hostile table could ask for billions.
  let spare = 1000 + 8 * sourceRows.reduce((cells, row) => cells + row.length, 0);
  let spareChars = 3 * spare;
  let width = 0;
  sourceRows.forEach((sourceRow, top) => {
    let left = 0;
    for (const source of sourceRow) {
      while (rows[top]?.[left]) left += 1;
      const cell = toCell(source);
      let across = spanOf(source.element, "colspan", 100);
      let down = spanOf(source.element, "rowspan", rows.length - top);
      const cost = across * down - 1 + (down - 1) * left;
      if (cost > spare) [across, down] = [1, 1];
      else spare -= cost;
      spareChars += 8 * cell.text.length;
      const repeatedChars = (across * down - 1) * cell.text.length;
      const isRepeated = cell.text.length <= LONGEST_REPEATED_CELL && repeatedChars <= spareChars;
      if (isRepeated) spareChars -= repeatedChars;
      const repeat = isRepeated ? cell : { ...cell, spans: objectList<Span>(), text: "" };
      for (const row of rows.slice(top, top + down)) {
        for (let column = left; column < left + across; column++)
          row[column] = row === rows[top] && column === left ? cell : repeat;
      }
      left += across;
      width = Math.max(width, left);
    }
  });
  const used = new Set<number>();
  const filled = rows.filter((row) => row.some((cell) => cell?.spans.length));
  for (const row of filled)
    row.forEach(
      (cell, column) => void (cell?.spans.length && (column === 0 || cell !== row[column - 1]) && used.add(column)),
    );
  const compact =
    used.size === width ? filled : filled.map((row) => Array.from(row).filter((_, column) => used.has(column)));
  return {
    caption: caption.map(({ text }) => text).join(" "),
    rows: compact,
    width: used.size,
  };
}

function spanOf(cell: Element, name: string, most: number): number {
  const span = Number.parseInt(cell.attribute(name) ?? "1", 10);
  return span === 0 && name === "rowspan" ? most : Math.max(1, Math.min(span || 1, most));
}

const toCell = apart(({ element, isHeader, blocks }: SourceCell): PageCell => {
  const spans = objectList<Span>();
  for (let index = 0; index < blocks.length; index++) {
    const { kind, text, frame, spans: own } = blocks[index];
    if (index > 0) spans.push(span(frame?.kind === "item" && frame !== blocks[index - 1].frame ? "; " : " "));
    if (own.length === 0) spans.push(span(kind === "math" ? `$${text}$` : text, kind === "code" ? CODE : 0));
    for (let at = 0; at < own.length; at++) spans.push(own[at]);
  }
  let text = "";
  for (let at = 0; at < spans.length; at++) text += spans[at].text;
  return { spans, text: text.replaceAll("\n", " "), isHeader: isHeader || element.parent?.parent?.tag === "thead" };
});

export function tableOfPage({ caption, rows, width }: PageTable): Table {
  // One cell across the whole table labels the rows below it, and is said once.
  const isBanner = (row: PageRow): boolean => width > 1 && row.length === width && row.every((cell) => cell === row[0]);
  const contentOf = (cell: PageCell | undefined): Inline => (cell?.spans.length ? withFiguresApart(cell.spans) : "");
  let headerRows = 0;
  for (const row of rows.slice(0, Math.min(MOST_MARKED_ROWS, Math.max(1, rows.length - 1)))) {
    if (!row.every((cell) => !cell?.text || cell.isHeader) || (headerRows > 0 && isBanner(row))) break;
    headerRows += 1;
  }
  // A marked first cell beside unmarked ones labels its row.
  if (headerRows === 0 && !rows[0]?.[0]?.isHeader)
    headerRows = guessHeaderRows(
      rows.slice(0, 2).map((row) => ({ cells: Array.from(row, contentOf) })),
      false,
    );
  const levels = rows.slice(0, headerRows);
  return {
    kind: "table",
    caption,
    header: Array.from({ length: width }, (_, column) => columnName(levels.map((row) => contentOf(row[column])))),
    rows: rows
      .slice(headerRows)
      .map((row) => Array.from(row, isBanner(row) ? (cell, column) => (column > 0 ? "" : contentOf(cell)) : contentOf)),
  };
}
