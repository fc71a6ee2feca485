import { noteOf } from "../../../../core/notes.js";
import { clip, count, oneLine } from "../../../../core/text.js";
import { type Block, heading, paragraph } from "../../../../document/model.js";
import { asData } from "../../../../document/plain.js";
import { textBudget } from "../../../../document/size.js";
import { partsOfSheet } from "../../../../document/tables/sheet.js";
import type { Metadata } from "../../../metadata.js";
import type { Document } from "../../../reading.js";
import { commentLine, type Manuscript, marginLine, saysMoreThanPage } from "../text/manuscript.js";
import { nameOfCell, type Sheet } from "./grid.js";

const LONGEST_SUBJECT = 60;

/** Each sheet under its name. What the workbook hides is left out, unless the mode is `full`. */
export function readWorkbook(sheets: Iterable<Sheet>, manuscript: Manuscript, metadata?: Partial<Metadata>): Document {
  const { showsHidden, notes } = manuscript;
  const spend = textBudget();
  const hidden = { sheet: 0, row: 0, column: 0 };
  const blocks: Block[] = [];
  let [formulas, hasStrikingRules] = [0, false];
  for (const sheet of sheets) {
    if (sheet.isHidden && !showsHidden) {
      hidden.sheet += 1;
      continue;
    }
    sheet.fillMerges(spend);
    if (!showsHidden) sheet.dropHidden(hidden);
    const comments = commentsOf(sheet);
    const content = [...partsOfSheet(sheet.takeRows(spend)), ...sheet.drawings.flat(), ...comments];
    // Each sheet has its own, as its units may differ.
    const margins = [...new Set(sheet.margins.map(oneLine))].filter(saysMoreThanPage);
    if (content.length > 0 && margins.length > 0) content.push(marginLine(margins.join(" | ")));
    if (content.length > 0) blocks.push(heading(2, `${oneLine(sheet.name)}${sheet.isHidden ? " (hidden)" : ""}`));
    for (const block of content) blocks.push(block);
    hasStrikingRules ||= sheet.hasStrikingRules;
    formulas += sheet.formulasWithoutValue;
  }
  const left = Object.entries(hidden).flatMap(([noun, amount]) => (amount > 0 ? count(amount, `hidden ${noun}`) : []));
  if (left.length > 0)
    notes.push(
      noteOf("omission", `Left out ${left.join(", ")}; web_fetch with mode: "full" shows what is hidden.`, {
        mode: "full",
      }),
    );
  if (manuscript.hasPercentages)
    notes.push(noteOf("caveat", "The workbook's percentages are fractions here: what it shows as 12% is 0.12."));
  if (manuscript.hasUnnamedCurrency)
    notes.push(
      noteOf("caveat", "Some figures are formatted as money, but the workbook does not say in which currency."),
    );
  if (hasStrikingRules)
    notes.push(
      noteOf("caveat", "The workbook has a rule that strikes through some cells. Those cells are not marked here."),
    );
  if (formulas > 0)
    notes.push(
      noteOf(
        "caveat",
        `The workbook holds no result for ${count(formulas, "formula")}, so the formula itself is shown.`,
      ),
    );
  return manuscript.document(blocks, metadata);
}

/** The reader sees no row numbers, so a cell is also told by its row's label and its own value. */
function commentsOf({ comments, rows }: Sheet): Block[] {
  return comments.map(({ row, column, ...comment }) => {
    const cells = rows.get(row)?.cells ?? [];
    const shown = [...new Set([cells.find(Boolean), cells[column]])].flatMap((cell) =>
      cell ? clip(asData(cell), LONGEST_SUBJECT) : [],
    );
    return paragraph(
      commentLine(comment, nameOfCell(row, column) + (shown.length > 0 ? ` (${shown.join(": ")})` : "")),
    );
  });
}
