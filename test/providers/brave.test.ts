import { describe, expect, it } from "vitest";
import { inTurn, send } from "../support/web.js";
import { alone, failureOf, ONE_HIT, PAGE, refuse } from "./stand-ins.js";

const errorOf = (code) => ({ type: "ErrorResponse", error: { code } });
const limits = (limit, remaining, reset) => ({
  "x-ratelimit-limit": limit,
  "x-ratelimit-remaining": remaining,
  "x-ratelimit-reset": reset,
});

describe("Brave", () => {
  it("sends its key in a header and its filters in the query", async () => {
    const { search, requests } = await alone("brave");
    await search({
      query: "pears & #quince",
      max_results: 7,
      recency: "year",
      domains: ["a.test", "b.test"],
      exclude_domains: ["c.test"],
    });
    expect(requests[0]).toMatchObject({
      method: "GET",
      path: "/res/v1/web/search",
      headers: { "x-subscription-token": "brave-secret", accept: "application/json" },
    });
    expect(Object.fromEntries(requests[0].query)).toEqual({
      q: "pears & #quince (site:a.test OR site:b.test) NOT site:c.test",
      count: "7",
      freshness: "py",
      result_filter: "web",
      spellcheck: "false",
    });
  });

  it("drops its highlighting, decodes entities and reads both kinds of date", async () => {
    const results = [
      {
        url: PAGE,
        title: "Pears &amp; quince",
        description: "<strong>Pick</strong> Vec&lt;T&gt;, it&#x27;s ripe",
        page_age: "2025-09-30T23:10:00",
        age: "May 1, 2020",
      },
      { url: `${PAGE}/2`, title: "Old", age: "March 4, 2021" },
    ];
    const { search } = await alone("brave", { type: "search", web: { results } });
    expect((await search()).results).toEqual([
      { url: PAGE, title: "Pears & quince", snippet: "Pick Vec<T>, it's ripe", published: "2025-09-30" },
      { url: `${PAGE}/2`, title: "Old", snippet: "", published: "2021-03-04" },
    ]);
  });

  it("takes a reply with no `web` as no hits", async () => {
    const { search } = await alone("brave", { type: "search", query: { original: "pears" } });
    expect((await search()).results).toEqual([]);
  });

  it.each([
    ["50 words", "fig ".repeat(60), "fig ".repeat(50).trim()],
    ["400 characters", "greengages ".repeat(45), "greengages ".repeat(36).trim()],
  ])("cuts a query to %s, and still filters where the operator does not fit", async (_, query, sent) => {
    const { search, requests } = await alone("brave");
    const { notes, results } = await search({ query, exclude_domains: ["orchard.test"] });
    expect(requests[0].query.get("q")).toBe(sent);
    expect(results).toEqual([]);
    expect(notes).toEqual([
      expect.stringContaining("to fit Brave's limit"),
      expect.stringContaining("applied only to its results"),
      expect.stringContaining("Left out 1 result"),
    ]);
  });

  it.each([
    [422, "SUBSCRIPTION_TOKEN_INVALID", {}, "key refused; check BRAVE_API_KEY", true],
    [422, "VALIDATION", {}, "status 422", false],
    [402, "USAGE_LIMIT_EXCEEDED", {}, "out of credits", true],
    [429, "QUOTA_LIMITED", {}, "monthly quota used up", true],
    [429, "RATE_LIMITED", limits("1, 2000", "1, 0", "1, 86400"), "monthly quota used up", true],
    [200, "INTERNAL", {}, "unreadable reply", false],
  ])("reads %i %s %j as: %s", async (status, code, headers, reason, rests) => {
    expect(await failureOf("brave", refuse(status, errorOf(code), headers))).toEqual({ reason, rests });
  });

  it("queues parallel searches at a per-second limit, where a monthly limit of 0 means none", async () => {
    const busy = refuse(429, errorOf("RATE_LIMITED"), limits("50, 0", "0, 0", "1, 86400"));
    const { search, requests } = await alone("brave", inTurn(send(ONE_HIT.brave), busy, busy, send(ONE_HIT.brave)));
    const all = await Promise.all(["a", "b", "c"].map((query) => search({ query })));
    expect(all.map(({ results, notes }) => [results.length, notes])).toEqual(Array(3).fill([1, []]));
    expect(requests).toHaveLength(5);
  });
});
