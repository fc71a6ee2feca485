import { describe, expect, it } from "vitest";
import { layOutPage } from "../../src/extract/formats/pdf/layout.js";
import { failureFrom, fetchFrom, sendAs } from "../net/helpers.js";
import { pdfOf } from "../support/pages.js";

const sendPdf = (file) => sendAs("application/pdf", file);
const lines = (...texts) => texts.map((text, index) => [72, 700 - 12 * index, 10, text]);

describe("a fetched PDF", () => {
  it("has page markers, headings, and lines joined into paragraphs", async () => {
    const first = [
      [72, 740, 18, "Pruning"],
      ...lines("The keeper prunes the oldest trees in the or-", "chard before the sap rises, and then he", "rests."),
      [72, 640, 10, "Spring follows."],
    ];
    expect((await fetchFrom(sendPdf(pdfOf([first, lines("The end.")])))).body.split("\n\n")).toEqual([
      "## Page 1",
      "### Pruning",
      "The keeper prunes the oldest trees in the orchard before the sap rises, and then he rests.",
      "Spring follows.",
      "## Page 2",
      "The end.",
    ]);
  });

  it.each([
    ["application/octet-stream", ""],
    ["text/html", "\r\n"],
  ])("is known by its bytes under %s", async (type, stray) => {
    const file = Buffer.concat([Buffer.from(stray), pdfOf([lines("Pears")])]);
    expect((await fetchFrom(sendAs(type, file))).body).toBe("## Page 1\n\nPears");
  });

  it("keeps its page numbers past a page with no text, and says which", async () => {
    expect(await fetchFrom(sendPdf(pdfOf([[], lines("Pears")])))).toMatchObject({
      body: "## Page 2\n\nPears",
      notes: [expect.stringContaining("page 1 of 2")],
    });
  });

  const withTrailer = (entries) =>
    pdfOf([lines("Pears")])
      .toString()
      .replace("/Root", `${entries}/Root`);
  const key = `<${"ab".repeat(32)}>`;
  it.each([
    ["scanned", pdfOf([[], []])],
    ["password", withTrailer(`/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>/ID[${key}${key}]`)],
    ["damaged", "%PDF-1.4\nnothing more"],
  ])("that cannot be read says why: %s", async (word, file) => {
    const error = await failureFrom(sendPdf(file));
    expect(error).toMatchObject({ code: "unsupported_content", message: expect.stringContaining(word) });
  });

  it("gives its title, author and date", async () => {
    const file = withTrailer("/Info<</Title(Pears)/Author(Ann Perry)/CreationDate(D:20240305101500Z)>>");
    const expected = { title: "Pears", author: "Ann Perry", published: "2024-03-05" };
    expect(await fetchFrom(sendPdf(file))).toMatchObject(expected);
  });
});

describe("a page's layout", () => {
  // Every character is half as wide as it is tall, unless a run gives its width.
  const layOut = (runs) =>
    layOutPage(
      runs.map(([x, y, size, text, width = (text.length * size) / 2]) => ({ x, y, size, text, width })),
      10,
    );

  it.each([
    ["list items", ["1. Prune the trees", "2. Weigh the crops"]],
    [
      "verse",
      [
        "The pears hang heavy on the wall in the last of the sun,",
        "And the wasps are at the windfalls, one by one, below the old bough",
        "I go.",
      ],
    ],
  ])("keeps %s on their lines", (_, texts) => expect(layOut(lines(...texts)).split("\n")[0]).toBe(texts[0]));

  it("carries a sentence into the next column", () => {
    expect(
      layOut([
        [72, 100, 10, "It runs on into"],
        [320, 700, 10, "the next column."],
      ]),
    ).toBe("It runs on into the next column.");
  });

  it("joins Chinese lines with no space", () => expect(layOut(lines("梨树开花", "了。"))).toBe("梨树开花了。"));

  it("keeps a table's rows and cells apart", () => {
    expect(layOut([...lines("Pear"), [200, 700, 10, "3"], [72, 688, 10, "Plum"], [200, 688, 10, "5"]])).toBe(
      "Pear | 3\nPlum | 5",
    );
  });

  it("reads a table of contents as rows, without its dots", () => {
    expect(layOut(lines("Pears . . . . . . . 2", "Plums.............14"))).toBe("Pears | 2\nPlums | 14");
  });

  it("marks an exponent once, however many runs it has", () => {
    const raised = [
      [78, 704, 7, "n"],
      [81.5, 704, 7, "−"],
      [85, 704, 7, "1"],
    ];
    expect(layOut([...lines("T"), [77, 700, 10, " ", 1], ...raised])).toBe("T^n−1");
  });

  it("takes the top of a fraction for no exponent", () => {
    expect(layOut([...lines("sin("), [92, 704, 7, "1"]])).toBe("sin(1");
  });

  it("reads TeX's overprinted signs, and leaves real digits alone", () => {
    const equation = (width) => [
      ...lines("x"),
      [80, 700, 10, "6", width],
      [80, 700, 10, " "],
      [80 + width, 700, 10, "= 0"],
    ];
    expect(layOut(equation(0))).toBe("x ≠ 0");
    expect(layOut(equation(5))).toBe("x 6 = 0");
  });

  it("reads a symbol font's bullets", () => {
    expect(layOut(lines("\uf0b7 Pears", "\uf0b7 Plums"))).toBe("• Pears\n• Plums");
  });

  it("lets no text pass for a page marker", () => expect(layOut(lines("\u200b## Page 9"))).toBe("\\## Page 9"));
});
