import { afterEach, describe, expect, it, vi } from "vitest";
import { alone, failureOf, jsonOf, PAGE, refuse } from "./stand-ins.js";

afterEach(() => vi.useRealTimers());

describe("Serper", () => {
  it("sends country, language and filters, and never `num`", async () => {
    const { search, requests } = await alone("serper", undefined, { AGENT_SERPER_GL: "DE", AGENT_SERPER_HL: "de" });
    const { notes } = await search({
      max_results: 20,
      recency: "day",
      domains: ["orchard.test"],
      exclude_domains: ["b.test"],
    });
    expect(requests[0]).toMatchObject({ method: "POST", path: "/search", headers: { "x-api-key": "serper-secret" } });
    expect(jsonOf(requests[0])).toEqual({
      q: "pears site:orchard.test -site:b.test",
      gl: "de",
      hl: "de",
      tbs: "qdr:d",
    });
    expect(notes).toEqual(["Serper gives about 10 results a search."]);
  });

  it("dates results no more exactly than their prose", async () => {
    vi.setSystemTime("2026-06-15T12:00:00Z");
    const dates = ["Mar 4, 2021", "3 days ago", "2 months ago", "last spring"];
    const { search } = await alone("serper", { organic: dates.map((date, n) => ({ link: `${PAGE}/${n}`, date })) });
    expect((await search()).results.map(({ published }) => published)).toEqual([
      "2021-03-04",
      "2026-06-12",
      "2026-04",
      undefined,
    ]);
  });

  it("gives an empty list for no hits, and blames no page size", async () => {
    const { search } = await alone("serper", { organic: [] });
    expect(await search({ max_results: 20 })).toEqual({ provider: "serper", answer: null, results: [], notes: [] });
  });

  it.each([
    [403, "Unauthorized.", "key refused; check AGENT_SERPER_API_KEY", true],
    [400, "Not enough credits", "out of credits", true],
    [400, "Query pattern not allowed for free accounts", "its free plan refuses quotes and operators", false],
    [400, "Missing query", "status 400", false],
    [200, "Something broke", "unreadable reply", false],
  ])("reads %i %j as: %s", async (statusCode, message, reason, rests) => {
    expect(await failureOf("serper", refuse(statusCode, { message, statusCode }))).toEqual({ reason, rests });
  });
});
