// Workbooks in the forms that XlsxWriter, openpyxl and LibreOffice give them.
import { describe, expect, it } from "vitest";
import { read, table, textOf, zipOf } from "./support.js";

const words = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
/** A column of dues, with a row for each cell. */
function xlsx(cells, { book = "", sheet = "", pattern = "General", formatId = 164 } = {}) {
  const rows = cells.map((cell) => `<row>${words("Oban")}${cell}</row>`).join("");
  return zipOf({
    "xl/workbook.xml": `<workbook><sheets><sheet name="A" r:id="a"/></sheets>${book}</workbook>`,
    "xl/_rels/workbook.xml.rels":
      '<Relationship Id="a" Target="a.xml"/><Relationship Id="s" Type="x/styles" Target="s.xml"/>',
    "xl/s.xml": `<numFmts><numFmt numFmtId="164" formatCode="${pattern}"/></numFmts><cellXfs><xf numFmtId="${formatId}"/></cellXfs>`,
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

describe("a sheet's page header", () => {
  const margin = "\n\nPage header or footer: R&D draft | In thousands";

  it("is given without its codes and page numbers", async () => {
    const codes = '&L&"Arial,Bold"&12R&&D draft&C&KFF0000In thousands&RPage &P of &N'.replaceAll("&", "&amp;");
    const sheet = `<headerFooter><oddHeader>${codes}</oddHeader><oddFooter>&amp;A</oddFooter></headerFooter>`;
    expect(await textOf(xlsx(["<c><v>5</v></c>"], { sheet }))).toBe(dues(5) + margin);
  });

  it("is given in ODS too, as is a formula's link", async () => {
    const link = `table:formula='of:=HYPERLINK("https://port.test/a";"Fees")'`;
    const file = zipOf({
      mimetype: "application/vnd.oasis.opendocument.spreadsheet",
      "content.xml": `<style:style style:name="t" style:master-page-name="m"/><office:body><office:spreadsheet><table:table table:name="A" table:style-name="t"><table:table-row><table:table-cell ${link}><text:p>Fees</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet></office:body>`,
      "styles.xml":
        '<style:master-page style:name="m"><style:header><text:p>R&amp;D<text:s/>draft</text:p><text:p>In thousands</text:p></style:header><style:footer><text:p><text:sheet-name>Dummy</text:sheet-name></text:p></style:footer></style:master-page>',
    });
    expect(await textOf(file)).toBe(`## A\n\nFees (https://port.test/a)${margin}`);
  });
});

it.each([
  ['<c t="str"><f>HYPERLINK("https://port.test/a","Fees")</f><v>Fees</v></c>', "Fees (https://port.test/a)"],
  ['<c t="str"><f>HYPERLINK("https://port.test/"&amp;A2,"Fees")</f><v>Fees</v></c>', "Fees"],
  [words("1\n200"), "1; 200"],
  ['<c t="e" vm="1"><v>#VALUE!</v></c>', "[embedded object]"],
])("reads the cell %s", async (cell, shown) => {
  expect(await textOf(xlsx([cell, "<c><v>5</v></c>"]))).toBe(dues(shown, 5));
});

it("does not put a day's last moment at its start", async () => {
  const file = xlsx(["<c><v>46082.999999</v></c>"], { pattern: "yyyy-mm-dd h:mm:ss" });
  expect(await textOf(file)).toBe(dues("2026-03-02 0:00:00"));
});

it("says that a built-in currency format names no currency", async () => {
  expect(await read(xlsx(["<c><v>12</v></c>"], { formatId: 7 }))).toMatchObject({
    text: dues("12.00"),
    notes: [expect.stringContaining("which currency")],
  });
});
