import { tavily } from "@tavily/core";
import { beforeEach, describe, expect, it } from "vitest";
import { paragraph } from "../support/pages.js";
import { createWeb } from "../support/web.js";
import { alone, failureOf, isolateSdk, jsonOf, PAGE, refuse, standIn } from "./stand-ins.js";

describe("Tavily", () => {
  it("gives its answer, dates, and its Markdown chunks as plain text", async () => {
    const content =
      "## Harvest\nPick **early**, says [the guide](https://a.test/x_(y)). [...] ![crate](/c.png) Keep `cool`.";
    const { call } = await alone("tavily", {
      answer: "In September.",
      results: [
        { url: PAGE, title: "Pears", content, published_date: "Tue, 03 Nov 2026 17:00:00 GMT" },
        { url: `${PAGE}/2`, title: null, content: null, published_date: null },
      ],
    });
    const { details, content: shown } = await call();
    expect(details).toEqual({
      provider: "tavily",
      answer: "In September.",
      notes: [],
      results: [
        {
          url: PAGE,
          title: "Pears",
          snippet: "Harvest Pick early, says the guide. … Keep cool.",
          published: "2026-11-03",
        },
        { url: `${PAGE}/2`, title: "orchard.test", snippet: "" },
      ],
    });
    expect(shown[0].text).toMatch(/<untrusted-[^>]+>\nTavily's own answer, unchecked: In September\./);
  });

  it("gives an empty list for no hits", async () => {
    const { search } = await alone("tavily", { answer: "", results: [] });
    expect(await search()).toEqual({ provider: "tavily", answer: null, results: [], notes: [] });
  });

  it("cuts a query at a word within 1,500 characters, with a note", async () => {
    const { search, requests } = await alone("tavily");
    const { notes } = await search({ query: "quince ".repeat(300) });
    expect(jsonOf(requests[0]).query).toBe("quince ".repeat(214).trim());
    expect(notes).toEqual(["The query was cut to its first 1497 characters, to fit Tavily's limit."]);
  });

  it("keeps to the limits on domain lists, and says what went unsearched", async () => {
    const { search, requests } = await alone("tavily", { results: [] });
    const names = (prefix, length) => Array.from({ length }, (_, n) => `${prefix}${n}.test`).join(" ");
    const { notes } = await search({ domains: [names("in", 301)], exclude_domains: [names("out", 151)] });
    const sent = jsonOf(requests[0]);
    expect([sent.include_domains.length, sent.exclude_domains.length]).toEqual([300, 150]);
    expect(notes).toEqual(["Tavily searched only the first 300 domains."]);
  });

  it.each([
    [401, { detail: { error: "Bad key tavily-secret" } }, "key refused; check TAVILY_API_KEY", true],
    [432, { detail: { error: "Plan cap" } }, "out of credits on this plan", true],
    [433, { detail: { error: "Spend cap" } }, "out of credits: pay-as-you-go limit reached", true],
    [422, { detail: [{ msg: "Invalid" }] }, "status 422", false],
    [200, { detail: { error: "Something broke" } }, "unreadable reply", false],
  ])("reads %i %j as: %s", async (status, body, reason, rests) => {
    expect(await failureOf("tavily", refuse(status, body))).toEqual({ reason, rests });
  });
});

describe("Tavily's keyless route", () => {
  it("sends no key, even where one is set", async () => {
    const { search, requests } = await alone("tavily-keyless", undefined, { TAVILY_API_KEY: "tavily-secret" });
    expect((await search()).provider).toBe("tavily-keyless");
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  it.each([
    [429, { error: { code: "hourly_cap_reached", retry_after_seconds: 900 } }, "keyless allowance used up"],
    [200, { error: { code: "daily_cap_reached", retry_after_seconds: null } }, "keyless allowance used up"],
    [401, {}, "keyless use refused"],
  ])("rests after %i %j and names the key to set", async (status, body, reason) => {
    expect(await failureOf("tavily-keyless", refuse(status, body))).toEqual({
      reason: `${reason}; set TAVILY_API_KEY`,
      rests: true,
    });
  });
});

describe("beside Tavily's own SDK", () => {
  beforeEach(isolateSdk);

  const wire = (request) => ({
    method: request.method,
    path: request.path,
    type: request.headers["content-type"],
    authorization: request.headers.authorization,
    mode: request.headers["x-tavily-access-mode"],
    body: jsonOf(request),
  });

  it.each([
    ["tavily", "tavily-secret", { authorization: "Bearer tavily-secret", mode: undefined }],
    ["tavily-keyless", "", { authorization: undefined, mode: "keyless" }],
  ])("%s sends the same search", async (provider, apiKey, credentials) => {
    const { search, requests, url } = await alone(provider);
    await search({ max_results: 7, recency: "week", domains: ["orchard.test"], exclude_domains: ["old.orchard.test"] });
    await tavily({ apiKey, apiBaseURL: url }).search("pears", {
      maxResults: 7,
      includeAnswer: true,
      timeRange: "week",
      includeDomains: ["orchard.test"],
      excludeDomains: ["old.orchard.test"],
      // The SDK has no names for these two, and passes them on as they are.
      include_published_date: true,
      filter_by_published_date: true,
    });
    const [ours, theirs] = requests.map(wire);
    expect(ours).toEqual(theirs);
    expect(ours).toMatchObject({ path: "/search", ...credentials });
  });

  it("sends the same request to read a page", async () => {
    const web = await createWeb();
    const { url } = await web.site({});
    const api = await standIn("tavily", { results: [{ url, raw_content: paragraph(0) }], failed_results: [] });
    await web
      .kit({ ...api.settings, AGENT_WEB_FETCH_TIMEOUT_MS: "90000", AGENT_WEB_FETCH_TOTAL_WALL_MS: "200000" })
      .call("web_fetch", { url });
    await tavily({ apiKey: "tavily-secret", apiBaseURL: api.url }).extract([`${url}/`], {
      format: "markdown",
      timeout: 60,
    });
    const [ours, theirs] = api.requests.map(wire);
    expect(ours).toEqual(theirs);
  });
});
