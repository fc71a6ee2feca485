import { describe, expect, it } from "vitest";
import { createWeb, send } from "../support/web.js";
import { alone, failureOf, ONE_HIT, PAGE, refuse, searcher } from "./stand-ins.js";

describe("SearXNG", () => {
  it("asks for JSON, and quotes the words that it would take as commands", async () => {
    const { search, requests } = await alone("searxng");
    await search({ query: "css !important :hover <3 a!b", recency: "month", exclude_domains: ["b.test"] });
    expect(Object.fromEntries(requests[0].query)).toEqual({
      q: 'css "!important" ":hover" "<3" a!b -site:b.test',
      format: "json",
      time_range: "month",
    });
  });

  it.each([
    ["http://searx.test/", "/search"],
    ["http://searx.test/searx", "/searx/search"],
    ["http://searx.test/searx/search", "/searx/search"],
    ["http://search", "/search"],
  ])("finds its endpoint from %s", async (base, path) => {
    const web = await createWeb();
    await web.site({ [path]: send(ONE_HIT.searxng) }, new URL(base).hostname);
    const { search } = await searcher({ AGENT_WEB_SEARXNG_URL: base }, web);
    expect((await search()).provider).toBe("searxng");
  });

  it("takes a reply that has only answers, and asks for traditional Chinese by its country", async () => {
    const { search, requests } = await alone("searxng", { answers: ["Nine"] });
    expect((await search({ locale: "zh-Hant" })).answer).toBe("Nine");
    expect(requests[0].query.get("language")).toBe("zh-TW");
  });

  it("keeps the results, with their dates, when only some engines failed", async () => {
    const { search } = await alone("searxng", {
      results: [
        { url: PAGE, title: "Pears", content: "Ripe", publishedDate: "2025-09-30T08:00:00" },
        { url: `${PAGE}/2`, publishedDate: null },
      ],
      unresponsive_engines: [["brave", "timeout"]],
    });
    expect((await search()).results.map(({ published }) => published)).toEqual(["2025-09-30", undefined]);
  });

  it("gives an empty list when its engines answered with nothing", async () => {
    const { search } = await alone("searxng", { results: [], unresponsive_engines: [] });
    expect((await search()).results).toEqual([]);
  });

  it.each([
    [403, "<h1>Forbidden</h1>", expect.stringContaining("add json to search.formats"), true],
    [
      200,
      {
        results: [],
        unresponsive_engines: [
          ["a", "Zeitüberschreitung"],
          ["b", "CAPTCHA"],
        ],
      },
      "no results, and 2 engines failed",
      false,
    ],
    [400, { error: "No query" }, "status 400", false],
  ])("takes %i %j as a failure", async (status, body, reason, rests) => {
    expect(await failureOf("searxng", refuse(status, body))).toEqual({ reason, rests });
  });
});
