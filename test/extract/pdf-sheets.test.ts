import { describe, expect, it } from "vitest";
import { pdfTable } from "../support/pages.js";
import { COURIER, readPdf, rowsIn } from "../support/pdf.js";

const rowsOf = async (runs) => rowsIn((await readPdf([runs], { fonts: COURIER })).text);
const asRows = (rows) => rows.map((row) => `| ${row.join(" | ")} |`);

/** As a spreadsheet prints: cells 80 wide, with words set left and figures right. */
const printed = (rows, isCentred = false) =>
  rows.flatMap((row, y) =>
    row.flatMap((text, x) => {
      const spare = 78 - text.length * 6;
      const inset = isCentred && y === 0 ? spare / 2 : /^\d/.test(text) ? spare : 0;
      return text ? [[72 + x * 80 + inset, 700 - y * 14, 10, text, "M"]] : [];
    }),
  );

describe("a printed sheet", () => {
  it.each([
    ["figures", "Farm,Pears,Plums,Figs;Hill,1,20,3;Dale,4,5,60;Moor,7,8,9"],
    ["an unnamed index", ",Pears,Plums,Figs;7,1,20,3;8,4,5,60;9,7,8,9"],
    ["words, then figures", "Farm,Soil,Acres;Hill,clay,1;Dale,loam,40;Moor,peat,7"],
    ["years and short labels", ",2023,2024;x,5,3;y,2,4"],
  ])("has each name over its own column, with %s", async (_, text) => {
    const rows = text.split(";").map((row) => row.split(","));
    expect(await rowsOf(printed(rows))).toEqual(asRows(rows));
    expect(await rowsOf(printed(rows, true))).toEqual(asRows(rows));
  });

  it("parts a figure from the words that all but touch it", async () => {
    const rows = ["Farm,Acres,Owner,Rent", "Hill,1200,Ann,5", "Dale,35,Bo,7"].map((row) => row.split(","));
    expect(await rowsOf(printed(rows))).toEqual(asRows(rows));
  });

  it("gives a group's name to each of its columns", async () => {
    const body = [
      ["Hill", "9", "2", "6", "4"],
      ["Dale", "5", "1", "7", "3"],
    ];
    expect(await rowsOf(printed([["", "Sold", "", "Kept", ""], ["Farm", "H1", "H2", "H1", "H2"], ...body]))).toEqual(
      asRows([["Farm", "Sold / H1", "Sold / H2", "Kept / H1", "Kept / H2"], ...body]),
    );
  });

  it("leaves centred names with the left-set cells before them", async () => {
    const rows = [
      ["Hill", "1", "2"],
      ["Dale", "5", "6"],
    ];
    const names = pdfTable([["Farm", "Pears", "Plums"]], { top: 714, columns: [110, 270, 370] });
    expect(await rowsOf([...names, ...pdfTable(rows)])).toEqual(asRows([["Farm", "Pears", "Plums"], ...rows]));
  });
});

it("keeps a table's blank cell when other columns stand close below", async () => {
  const rows = [
    ["Spray", "Dose", "Note"],
    ["A", "1,200", "wet"],
    ["B", "", "dry"],
    ["C", "15", "cold"],
  ];
  const steps = ["Kind,Steps", "One,wash", "Two,rinse", "Three,peel", "Four,core"].map((row) => row.split(","));
  const found = await rowsOf([...pdfTable(rows), ...pdfTable(steps, { top: 626, columns: [72, 130] })]);
  expect(found).toEqual(asRows(rows));
});
