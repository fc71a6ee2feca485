import { expect, it } from "vitest";
import { monthNumber } from "../../src/core/month-names.js";

it.each("de de-AT fr es pt it nl ru pl tr sv da nb fi uk ro hu el id ar he hi th bg sk".split(" "))(
  "knows the months of %s in a text that declares no language",
  (language) => {
    const format = new Intl.DateTimeFormat(language, { month: "long", calendar: "gregory", timeZone: "UTC" });
    const months = Array.from({ length: 12 }, (_, at) => at + 1);
    expect(months.map((month) => monthNumber(format.format(Date.UTC(2001, month - 1, 15))))).toEqual(months);
  },
);

it("takes a short name only from the declared language", () => {
  expect([monthNumber("set"), monthNumber("set", "it")]).toEqual([undefined, 9]);
});
