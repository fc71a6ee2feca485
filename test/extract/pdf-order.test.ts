import { expect, it } from "vitest";
import { readPdf } from "../support/pdf.js";

const lines = (x, top, ...texts) => texts.map((text, at) => [x, top - 12 * at, 10, text]);
const left = lines(
  72,
  700,
  "The pears are picked in the first dry week",
  "of autumn, and laid out on the racks in",
  "the loft.",
);
const right = lines(
  320,
  700,
  "The plums are sold at the gate on the day",
  "that they fall, or else are made into a",
  "dark jam.",
);
const below = lines(72, 650, "Signed,", "the keeper.");

it("reads both columns before short lines that are drawn after them", async () => {
  expect((await readPdf([[...left, ...right, ...below]])).text).toMatch(/loft.*jam.*Signed/s);
});

it("reads a longer first column to its end", async () => {
  expect((await readPdf([[...left, ...below, ...right]])).text).toMatch(/loft.*Signed.*jam/s);
});

it("keeps the hyphen of a word too short to have been broken", async () => {
  expect((await readPdf([lines(72, 700, "The fruit goes to the co-", "op on the first cart out.")])).text).toContain(
    "co-op",
  );
});
