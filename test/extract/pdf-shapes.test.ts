import { describe, expect, it } from "vitest";
import { COURIER, readPdf } from "../support/pdf.js";

const textOf = async (...runs) =>
  (await readPdf([runs.map((run) => (typeof run === "string" ? run : [...run, "M"]))], { fonts: COURIER })).text;

describe("two figures with a bar between them", () => {
  const stacked = [[104, 704, 7, "5"], [104, 696, 7, "8"], "104 702.3 4.2 0.5 re f"];

  it("are a fraction in a line", async () => {
    expect(await textOf([72, 700, 10, "Cut 2"], ...stacked, [114, 700, 10, "inch"])).toBe("Cut 2 5/8 inch");
  });

  it("keep a sum together", async () => {
    const sum = [[100, 705, 7, "a"], [106, 705, 8, "+1"], [105.7, 696, 7, "4"], "100 702.3 15.6 0.5 re f"];
    expect(await textOf([78, 700, 10, "y ="], ...sum)).toBe("y = (a +1)/4");
  });

  it("are none by themselves, as in a sum", async () => expect(await textOf(...stacked)).not.toContain("/"));
});

describe("a drawn check box", () => {
  const box = (x, colour = "1 1 1") =>
    `q ${colour} rg 1 0 0 1 ${x} 699 cm 2 0 m 8 0 l 10 0 10 0 10 2 c 10 8 l 10 10 10 10 8 10 c 2 10 l 0 10 0 10 0 8 c 0 2 l 0 0 0 0 2 0 c B Q`;
  const labels = [
    [86, 700, 10, "Pears"],
    [136, 700, 10, "Plums"],
  ];

  it.each([
    ["a tick", "74 704 m 76 701 l 80 707 l S"],
    ["a filled middle", "q 0 0 1 rg 74 701 6 6 re f Q"],
  ])("is ticked by %s", async (_, mark) => {
    expect(await textOf(box(72), mark, box(122), ...labels)).toBe("☒ Pears ☐ Plums");
  });

  it("is not a legend's colour", async () => {
    expect(await textOf(box(72, "1 0 0"), box(122, "0 0 1"), ...labels)).not.toMatch(/[☒☐]/);
  });
});
