import { describe, expect, it } from "vitest";
import { partsOfSheet } from "../../src/document/tables/sheet.js";
import { table, textOf } from "../extract/formats/support.js";

const csv = (text) => textOf(text, { type: "text/csv" });
const tableOf = (text) => table(...text.split(/\n+/).map((row) => row.split(",")));

describe("words after a blank row", () => {
  it.each([
    ["words", "Sow,From\nPeas,March\nKale,April", "Lift,By\nLeeks,May\nBeets,June"],
    ["figures", "Farm,Acres\nHill,4\nDale,9", "Name,Task\nAnn,Pruning"],
  ])("start a table of their own below %s", async (_, first, second) => {
    expect(await csv(`${first}\n\nLater\n${second}`)).toBe(`${tableOf(first)}\n\nLater\n\n${tableOf(second)}`);
    const rows = [first, second].flatMap((text, part) =>
      text.split("\n").map((line, at) => ({ cells: line.split(","), afterGap: part > 0 && at === 0 })),
    );
    expect(partsOfSheet(rows).map(({ header }) => header.join())).toEqual(
      [first, second].map((text) => text.split("\n")[0]),
    );
  });

  it.each([
    ["repeat a word of their column", "Name,Task\nAnn,Pruning\nBo,Picking\n\nCy,Pruning\nDi,Carting"],
    ["follow a stray empty line of CSV", "Name,Task\nAnn,Pruning\nBo,Picking\n\nCy,Weeding\nDi,Carting"],
    ["have digits", "Name,Plot\nAnn,A1\nBo,A2\n\nCy,B1\nDi,B2"],
    ["are one row", "Name,Task\nAnn,Pruning\nBo,Picking\n\nCy,Carting"],
  ])("go on with their table if they %s", async (_, text) => expect(await csv(text)).toBe(tableOf(text)));
});

describe("a row of labels alone, below a header of two", () => {
  const top = ",Sold,Sold,Kept,Kept\n,t,v,t,v";
  const names = "Sold / t,Sold / v,Kept / t,Kept / v";

  it("names their column, as pandas writes it", async () => {
    expect(await csv(`${top}\nfarm,,,,\nHill,1,2,3,4`)).toBe(tableOf(`farm,${names}\nHill,1,2,3,4`));
  });

  it("heads a group if there is another like it", async () => {
    const body = "North,,,,\nHill,1,2,3,4\nSouth,,,,\nDale,5,6,7,8";
    expect(await csv(`${top}\n${body}`)).toBe(tableOf(`,${names}\n${body}`));
  });
});
