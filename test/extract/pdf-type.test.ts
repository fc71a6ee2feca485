import { describe, expect, it } from "vitest";
import { COURIER, readPdf } from "../support/pdf.js";

const textOf = async (...runs) =>
  (await readPdf([runs.map((run) => (typeof run === "string" ? run : [...run, "M"]))], { fonts: COURIER })).text;

describe("a PDF's line", () => {
  it("has a sign that was drawn last in its place", async () => {
    expect(await textOf([72, 700, 10, "Now"], [106, 700, 10, "ripe"], [96, 700, 10, "#"])).toBe("Now # ripe");
  });

  it("does not run on from a short item that it is not aligned with", async () => {
    const item = [
      [72, 700, 10, "1."],
      [96, 700, 10, "Not picked"],
    ];
    expect(await textOf(...item, [84, 686, 10, "Ann says"])).toBe("1. Not picked\n\nAnn says");
  });

  it("keeps a lowered digit from the one after it", async () => {
    expect(await textOf([72, 700, 10, "log"], [90, 697, 7, "3"], [94.2, 700, 10, "81"])).toBe("log_{3}81");
  });

  it("has a mixed number, not a power", async () => {
    expect(await textOf([72, 700, 10, "Add 5"], [102, 704, 7, "1"], [106.2, 700, 10, "/"], [112.2, 698, 7, "4"])).toBe(
      "Add 5 1/4",
    );
  });

  it("joins letter-spaced digits and short words", async () => {
    expect(await textOf("BT /M 10 Tf 3 Tc 72 700 Td (CROP OF 1850.) Tj ET")).toBe("CROP OF 1850.");
  });

  it("does not part letters that are spelt out one by one", async () => {
    const letters = [..."ACRE"].map(
      (letter, at) =>
        `/Span<</ActualText(${letter.toLowerCase()})>>BDC BT /F 10 Tf ${[72, 78.7, 85.9, 93.1][at]} 700 Td (${letter}) Tj ET EMC`,
    );
    expect(await textOf(...letters)).toBe("acre");
  });
});
