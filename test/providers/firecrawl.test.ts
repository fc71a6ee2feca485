import Firecrawl from "@mendable/firecrawl-js";
import { beforeEach, describe, expect, it } from "vitest";
import { paragraph } from "../support/pages.js";
import { createWeb } from "../support/web.js";
import { alone, failureOf, isolateSdk, jsonOf, PAGE, refuse, searcher, standIn } from "./stand-ins.js";

describe("Firecrawl", () => {
  it.each([{}, { web: [] }])("gives an empty list for the data %j", async (data) => {
    const { search } = await alone("firecrawl", { success: true, data });
    expect(await search()).toEqual({ provider: "firecrawl", answer: null, results: [], notes: [] });
  });

  it("never sends both domain lists, and enforces the other itself", async () => {
    const web = [{ url: "https://old.orchard.test/" }, { url: PAGE }];
    const { search, requests } = await alone("firecrawl", { success: true, data: { web } });
    const { results } = await search({ domains: ["orchard.test"], exclude_domains: ["old.orchard.test"] });
    expect(jsonOf(requests[0])).toEqual({
      query: "pears",
      limit: 5,
      includeDomains: ["orchard.test"],
      highlights: false,
    });
    expect(results.map(({ url }) => url)).toEqual([PAGE]);
  });

  it("cuts a query with no spaces to 500 characters, keeping each one whole", async () => {
    const { search, requests } = await alone("firecrawl");
    const { notes } = await search({ query: `a${"🍐".repeat(300)}` });
    expect(jsonOf(requests[0]).query).toBe(`a${"🍐".repeat(249)}`);
    expect(notes).toEqual([expect.stringContaining("to fit Firecrawl's limit")]);
  });

  it("needs no key on the operator's own server", async () => {
    const api = await standIn("firecrawl");
    const { search } = await searcher({ ...api.keyless, AGENT_WEB_SEARCH_PROVIDER: "firecrawl" });
    expect((await search()).provider).toBe("firecrawl");
    expect(api.requests[0].headers.authorization).toBeUndefined();
  });

  it.each([
    ["firecrawl", 401, "key refused; check FIRECRAWL_API_KEY", true],
    ["firecrawl", 402, "out of credits", true],
    ["firecrawl", 408, "status 408", false],
    ["firecrawl", 200, "reported a failure", false],
    ["firecrawl-keyless", 401, "keyless use refused; set FIRECRAWL_API_KEY", true],
    ["firecrawl-keyless", 403, "keyless use refused from this address; set FIRECRAWL_API_KEY", true],
    ["firecrawl-keyless", 429, "keyless allowance used up; set FIRECRAWL_API_KEY", true],
  ])("%s reads an unsuccessful %i as: %s", async (provider, status, reason, rests) => {
    expect(await failureOf(provider, refuse(status, { success: false, error: "No" }))).toEqual({ reason, rests });
  });

  it("sends no key on the keyless route, even where one is set", async () => {
    const { search, requests } = await alone("firecrawl-keyless", undefined, { FIRECRAWL_API_KEY: "firecrawl-secret" });
    expect((await search()).provider).toBe("firecrawl-keyless");
    expect(requests[0].headers.authorization).toBeUndefined();
  });
});

describe("beside Firecrawl's own SDK", () => {
  beforeEach(isolateSdk);

  const sdk = (apiUrl) => new Firecrawl({ apiKey: "firecrawl-secret", apiUrl });
  function wire(request) {
    // `origin` is the SDK naming itself.
    const { origin: _, ...body } = jsonOf(request);
    const { method, path, headers } = request;
    return { method, path, type: headers["content-type"], authorization: headers.authorization, body };
  }

  it.each([
    [
      { recency: "month", domains: ["orchard.test"] },
      { tbs: "qdr:m", includeDomains: ["orchard.test"] },
    ],
    [{ exclude_domains: ["spam.test"] }, { excludeDomains: ["spam.test"] }],
  ])("sends the same search for %j", async (args, options) => {
    const { search, requests, url } = await alone("firecrawl");
    await search({ max_results: 7, ...args });
    await sdk(url).search("pears", { limit: 7, highlights: false, ...options });
    const [ours, theirs] = requests.map(wire);
    expect(ours).toEqual(theirs);
  });

  it("sends the same request to read a page", async () => {
    const web = await createWeb();
    const { url } = await web.site({});
    const api = await standIn("firecrawl", { success: true, data: { markdown: paragraph(0) } });
    await web
      .kit({ ...api.settings, AGENT_WEB_FETCH_TIMEOUT_MS: "400000", AGENT_WEB_FETCH_TOTAL_WALL_MS: "900000" })
      .call("web_fetch", { url });
    await sdk(api.url).scrape(`${url}/`, { formats: ["markdown"], onlyMainContent: true, maxAge: 0, timeout: 300_000 });
    const [ours, theirs] = api.requests.map(wire);
    expect(ours).toEqual(theirs);
  });
});
