import { afterEach, describe, expect, it, vi } from "vitest";
import { alone, failureOf, jsonOf, PAGE, refuse } from "./stand-ins.js";

afterEach(() => vi.useRealTimers());

describe("Exa", () => {
  it("asks for highlights, with recency as a start date", async () => {
    vi.setSystemTime("2026-06-15T12:00:00Z");
    const { search, requests } = await alone("exa");
    await search({ max_results: 7, recency: "week", domains: ["a.test"], exclude_domains: ["b.a.test"] });
    expect(requests[0]).toMatchObject({ method: "POST", path: "/search", headers: { "x-api-key": "exa-secret" } });
    expect(jsonOf(requests[0])).toEqual({
      query: "pears",
      numResults: 7,
      includeDomains: ["a.test"],
      excludeDomains: ["b.a.test"],
      startPublishedDate: "2026-06-08T12:00:00.000Z",
      contents: { highlights: true },
    });
  });

  it("makes a snippet of the highlights, or else of the text", async () => {
    const { search } = await alone("exa", {
      results: [
        {
          url: PAGE,
          title: "Pears",
          highlights: ["Pick early.", "Keep\ncool."],
          publishedDate: "2025-09-30T00:00:00.000Z",
        },
        { url: `${PAGE}/2`, title: null, highlights: [], text: "The whole text." },
      ],
    });
    expect((await search()).results).toEqual([
      { url: PAGE, title: "Pears", snippet: "Pick early. … Keep cool.", published: "2025-09-30" },
      { url: `${PAGE}/2`, title: "orchard.test", snippet: "The whole text." },
    ]);
  });

  it("gives an empty list for no hits", async () => {
    expect((await (await alone("exa", { requestId: "1", results: [] })).search()).results).toEqual([]);
  });

  it.each([
    [401, "key refused; check EXA_API_KEY", true],
    [402, "out of credits", true],
    [403, "status 403", false],
    [200, "unreadable reply", false],
  ])("reads an error with status %i as: %s", async (status, reason, rests) => {
    expect(await failureOf("exa", refuse(status, { requestId: "1", error: "No", tag: "NO" }))).toEqual({
      reason,
      rests,
    });
  });
});
