import { expect, it } from "vitest";
import { formatOf } from "../../src/extract/formats/list.js";
import { weighReading } from "../../src/work/reading-cost.js";
import { paragraph } from "../support/pages.js";

const weigh = (text, contentType) => {
  const source = Buffer.from(text);
  return weighReading({ source, format: formatOf(source, contentType).name });
};

it.each([
  ["200 KB of prose", `${paragraph(1)}\n\n`.repeat(400), "text/plain", "light"],
  ["a page of 1 MB that is mostly one script", `<script>${"x".repeat(1e6)}</script><p>Pears`, "text/html", "light"],
  ["100 KB of short lines", "1\n".repeat(50_000), "text/plain", "heavy"],
  ["100 KB of cells", `${"1,".repeat(49)}1\n`.repeat(1000), "text/csv", "heavy"],
  ["100 KB of values", `[${"1,".repeat(50_000)}1]`, "application/json", "heavy"],
  ["100 KB of tags", "<b>".repeat(33_000), "text/html", "heavy"],
  ["3 MB of anything", "x".repeat(3e6), "text/plain", "long"],
  ["a PDF of 100 KB", `%PDF-1.4\n${" ".repeat(1e5)}`, "application/pdf", "long"],
])("work goes to a thread by its cost: %s", (_, text, type, weight) => {
  expect(weigh(text, type)).toBe(weight);
});
