import { expect, it } from "vitest";
import { table, textOf } from "../extract/formats/support.js";
import { boxedTable, readPdf } from "../support/pdf.js";

const RENTS = table(["Farm", "Rent"], ["Hill", "2; 500"], ["Dale", "7 a year"]);

it("keeps figures on two lines of a CSV cell apart", async () => {
  expect(await textOf('Farm,Rent\nHill,"2\n500"\nDale,"7\na year"', { type: "text/csv" })).toBe(RENTS);
});

it("keeps figures on two lines of a PDF's cell apart", async () => {
  const boxes = boxedTable([
    ["Farm", "Rent"],
    ["Hill", ""],
    ["Dale", ""],
  ]);
  const lines = ["2", "500", "7", "a year"].map((text, at) => [188, 672 - at * 10, 8, text]);
  expect((await readPdf([[...boxes, ...lines]])).text).toBe(RENTS);
});
