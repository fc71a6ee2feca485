import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { typedColumn } from "../../src/sql/columns.js";
import { SEEDED } from "../research/helpers.js";

const typed = (cells, name = "a") =>
  typedColumn({ caption: null, header: [name], rows: cells.map((cell) => [cell]) }, 0);

describe("a figure", () => {
  it.each([
    ["$1,200.50", 1200.5],
    ["(200)", -200],
    ["$ (1,577)", -1577],
    ["($3.5)", -3.5],
    ["(12.5)%", -12.5],
    ["(12.5%)", -12.5],
    ["-$40", -40],
    ["$-40", -40],
    ["−0.5", -0.5],
    ["40-", -40],
    ["+3.5", 3.5],
    [".5", 0.5],
    ["12%", 12],
    ["12,5 %", 12.5],
    ["1.200,50", 1200.5],
    ["1.200,50 €", 1200.5],
    ["45,- €", 45],
    ["1\u202f200\u00a0300", 1_200_300],
    ["1'200.50", 1200.5],
    ["CHF 1’200.–", 1200],
    ["12,34,567", 1_234_567],
    ["Rs. 450", 450],
    ["1.234.567", 1_234_567],
    ["1,200[3]", 1200],
    ["1,200[a][note 2]", 1200],
    ["1,200*", 1200],
    ["1,200†", 1200],
    ["1,200^1", 1200],
    ["1,200²", 1200],
    ["1,200 (1)", 1200],
    ["(1,200)(a)", -1200],
    ["8,848 m (29,029 ft)", 8848],
    ["35 km²", 35],
    ["35 km^2", 35],
    ["~~40~~ 35", 35],
    ["~50", 50],
    ["1.5e-3", 0.0015],
    ["1.5 × 10^6", 1_500_000],
    ["3×10⁻²", 0.03],
    ["$1.1 million", 1_100_000],
    ["£3.2m", 3_200_000],
    ["3.2m", 3.2],
    ["15k", 15_000],
    ["300 K", 300],
    ["2,5 Mio. €", 2_500_000],
    ["US$4.2bn", 4_200_000_000],
    ["$20/month", 20],
    ["１２３", 123],
    ["3万円", 30_000],
  ])("%s is %d", (cell, value) => expect(typed([cell]).values).toEqual([value]));

  it.each([
    "5–10",
    "<5",
    "100+",
    "1/2",
    "12:30",
    "3rd",
    "1990s",
    "12 March",
    "A4",
    "5 Quay Street",
    "10.20.30.100",
    "192.168.100.200",
    "1,2,3",
    "2019-20",
    "300 BC",
  ])("%s is none", (cell) => expect(typed([cell]).type).toBe("TEXT"));

  it.each(["en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE", "pt-BR"])(
    "is read back from any amount in %s",
    (locale) => {
      const format = new Intl.NumberFormat(locale, { style: "currency", currency: "EUR", currencySign: "accounting" });
      const cents = fc.array(fc.integer({ min: -2e9, max: 2e9 }), { minLength: 1 });
      const holds = (all) => {
        expect(typed(all.map((one) => format.format(one / 100))).values).toEqual(all.map((one) => one / 100));
      };
      fc.assert(fc.property(cents, holds), SEEDED);
    },
  );

  it("has the value that its digits spell, however many they are", () => {
    const holds = (whole, fraction) => {
      expect(typed([`$${whole.toLocaleString("en-US")}.${fraction}`]).values).toEqual([Number(`${whole}.${fraction}`)]);
    };
    fc.assert(fc.property(fc.integer({ min: 1000, max: 2e9 }), fc.stringMatching(/^\d{1,12}$/), holds), SEEDED);
  });
});

describe("a column", () => {
  it.each([
    [
      ["1.200", "3,5"],
      [1200, 3.5],
    ],
    [
      ["1.200", "3.5"],
      [1.2, 3.5],
    ],
    [
      ["1,200", "3,5"],
      [1.2, 3.5],
    ],
    [
      ["1,200", "950"],
      [1200, 950],
    ],
    [
      ["1.200", "950"],
      [1200, 950],
    ],
    [
      ["1.125", "2"],
      [1.125, 2],
    ],
    [
      ["0,125", "1,250"],
      [0.125, 1.25],
    ],
  ])("%j settles its separators as %j", (cells, values) => expect(typed(cells).values).toEqual(values));

  it("takes its decimal sign from its table, and else says that it guessed", () => {
    const rows = [
      ["1.234", "2,5"],
      ["5.678", "3,75"],
    ];
    expect(typedColumn({ caption: null, header: ["a", "b"], rows }, 0)).toMatchObject({
      values: [1234, 5678],
      remarks: [],
    });
    expect(typed(["1.234", "5.678"])).toMatchObject({ values: [1.234, 5.678], remarks: ["point may group"] });
  });

  it.each([
    [["007", "12"]],
    [["536365", "536366", "C536379"]],
    [["12", "14", "12a"]],
    [["1B", "2B", "3B"]],
    [["9007199254740993", "1"]],
    [["+441631562000", "+441631562001"]],
    [["3.9", "3.10", "3.10.1"]],
    [["$5", "€5"]],
    [["5 kg", "500 g"]],
    [["5", "calm", "rough"]],
  ])("of %j stays text", (cells) => expect(typed(cells)).toMatchObject({ type: "TEXT", values: cells }));

  it("takes m for millions beside other scales", () => {
    expect(typed(["500k", "3.2m", "1.1bn"]).values).toEqual([500_000, 3_200_000, 1_100_000_000]);
  });

  it("says when it rounds", () => expect(typed(["12345678901234567.89"]).remarks).toEqual(["rounded"]));

  it("keeps versions apart", () => expect(typed(["3.1", "3.10"], "Python version").values).toEqual(["3.1", "3.10"]));

  it("has NULL for what is no figure, however many cells say that there is none", () => {
    expect(typed(["4", "n/a", "—", "$ -", "", "closed", "8"])).toMatchObject({
      type: "INTEGER",
      values: [4, null, null, null, null, null, 8],
      strays: [1, 2, 3, 5],
    });
  });

  it.each([
    [
      ["2012/01/31", "n/a"],
      ["2012-01-31", null],
    ],
    [
      ["Jan 1 2000", "3 March 2001"],
      ["2000-01-01", "2001-03-03"],
    ],
    [
      ["03/04/2026", "13/04/2026"],
      ["2026-04-03", "2026-04-13"],
    ],
    [
      ["3/4/2026", "4/13/2026 1:05 PM"],
      ["2026-03-04", "2026-04-13 13:05"],
    ],
    [["03.04.2026"], ["2026-04-03"]],
    [
      ["1/1/1970", "July 4, 1476"],
      ["1970-01-01", "1476-07-04"],
    ],
    [["2026-01-02T03:04:05Z"], ["2026-01-02T03:04:05Z"]],
  ])("of the dates %j is %j", (cells, values) => expect(typed(cells)).toMatchObject({ type: "DATE", values }));

  it("does not guess the order of day and month", () => {
    expect(typed(["03/04/2026"])).toMatchObject({ values: ["03/04/2026"], remarks: ["day order unknown"] });
  });
});
