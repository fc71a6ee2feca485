// Workbooks in the forms that XlsxWriter, openpyxl and LibreOffice give them.
import { describe, expect, it } from "vitest";
import { read, table, textOf, zipOf } from "./support.js";

const words = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
/** A column of dues, with a row for each cell. */
function xlsx(cells, { book = "", sheet = "", pattern = "General" } = {}) {
  const rows = cells.map((cell) => `<row>${words("Oban")}${cell}</row>`).join("");
  return zipOf({
    "xl/workbook.xml": `<workbook><sheets><sheet name="A" r:id="a"/></sheets>${book}</workbook>`,
    "xl/_rels/workbook.xml.rels":
      '<Relationship Id="a" Target="a.xml"/><Relationship Id="s" Type="x/styles" Target="s.xml"/>',
    "xl/s.xml": `<numFmts><numFmt numFmtId="164" formatCode="${pattern}"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>`,
    "xl/a.xml": `<worksheet><sheetData><row>${words("Port")}${words("Dues")}</row>${rows}</sheetData>${sheet}</worksheet>`,
  });
}
const dues = (...values) => `## A\n\n${table(["Port", "Dues"], ...values.map((value) => ["Oban", value]))}`;

describe("a formula's result of 0", () => {
  const sum = (result) => `<c><f>SUM(C1:C9)</f><v>${result}</v></c>`;
  const book = '<calcPr fullCalcOnLoad="1"/>';

  it("is not believed where nothing was calculated", async () => {
    expect(await read(xlsx(["<c><v>0</v></c>", sum(0)], { book }))).toMatchObject({
      text: dues(0, "=SUM(C1:C9)"),
      notes: ["The workbook holds no result for 1 formula, so the formula itself is shown."],
    });
  });

  it("is believed otherwise", async () => {
    expect(await textOf(xlsx([sum(0), sum(5)], { book }))).toBe(dues(0, 5));
    expect(await textOf(xlsx([sum(0)]))).toBe(dues(0));
  });
});

it.each([
  ["[$€-407] #,##0", "€ 1,250"],
  ["#,##0.00 [$kr-sv-SE]", "1,250.00 kr"],
  ["[$-407]#,##0", "1,250"],
])("keeps English separators under %s", async (pattern, shown) => {
  expect(await textOf(xlsx(["<c><v>1250</v></c>"], { pattern }))).toBe(dues(shown));
});
