import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parseFilter } from "../../src/search/filters.js";
import { articlePage } from "../support/pages.js";
import { createWeb, rejection, send } from "../support/web.js";
import { alone, jsonOf, ONE_HIT, refuse, searcher, standIn } from "./stand-ins.js";

const braveHits = (...urls) => ({ web: { results: urls.map((url) => ({ url })) } });
const urlsOf = ({ results }) => results.map(({ url }) => url);

/** The fields of a request, however the vendor takes them. */
const fieldsOf = ({ method, body, query }) =>
  body.startsWith("{") ? JSON.parse(body) : Object.fromEntries(method === "GET" ? query : new URLSearchParams(body));

describe("also", () => {
  const LISTS = { pears: ["a", "b", "shared"], quince: ["c", "shared"], medlar: ["d"] };
  const byQuery = (request, response, { query }) => {
    const names = LISTS[query.get("q")];
    const reply = names ? send(braveHits(...names.map((name) => `https://${name}.test/`))) : refuse(500);
    reply(request, response);
  };
  const namesOf = (details) => urlsOf(details).map((url) => new URL(url).host.split(".")[0]);

  it("puts first what several wordings found, and then each one's best", async () => {
    const { search } = await alone("brave", byQuery);
    expect(namesOf(await search({ also: ["quince", "medlar"], max_results: 4 }))).toEqual(["shared", "a", "c", "d"]);
  });

  it("spends no search on a blank, a repeat or a third wording", async () => {
    const { search, requests } = await alone("brave", byQuery);
    const { notes } = await search({ also: [" ", "pears ", "quince", "quince", "medlar", "sloe"] });
    expect(requests.map(({ query }) => query.get("q")).sort()).toEqual(["medlar", "pears", "quince"]);
    expect(notes).toEqual([expect.stringContaining("first 2 wordings")]);
  });

  it("keeps the query's results when another wording fails, and says so", async () => {
    const details = await (await alone("brave", byQuery)).search({ also: ["sloe"] });
    expect(namesOf(details)).toEqual(["a", "b", "shared"]);
    expect(details.notes).toEqual(["Wording 1 of also was not searched: Brave failed (status 500)."]);
  });

  it("goes to the next provider when the query itself fails, with nothing said of the other wordings", async () => {
    const [brave, exa] = [await standIn("brave", refuse(500)), await standIn("exa")];
    const { provider, notes } = await (await searcher({ ...brave.settings, ...exa.settings })).search({ also: ["x"] });
    expect([provider, exa.requests.length]).toEqual(["exa", 2]);
    expect(notes).toEqual(["Brave failed (status 500); fell back to Exa."]);
  });
});

describe("locale", () => {
  it.each([
    ["tavily", "de_DE.UTF-8", { language: "de", country: "germany" }],
    ["tavily", "ko-KR", { language: "ko", country: "south korea" }],
    ["tavily", "TR-tr", { language: "tr", country: "turkey" }],
    ["tavily", "zh-HK", { language: "zh", country: undefined }, "country"],
    ["brave", "ja-JP", { search_lang: "jp", country: "JP" }],
    ["brave", "zh-TW", { search_lang: "zh-hant", country: "TW" }],
    ["brave", "pt", { search_lang: "pt-br", country: "ALL" }],
    ["brave", "sw-KE", { search_lang: undefined, country: "ALL" }, "language or country"],
    ["firecrawl", "fr-CA", { country: "CA" }, "language"],
    ["serper", "en-UK", { hl: "en", gl: "gb" }],
    ["serper", "zh-Hant", { hl: "zh-tw", gl: "us" }],
    ["exa", "de-AT", { userLocation: "AT" }, "language"],
    ["searxng", "es-419", { language: "es" }],
    ["searxng", "de-ch", { language: "de-CH" }],
    ["duckduckgo", "en-GB", { kl: "uk-en" }],
    ["duckduckgo", "ja", { kl: "jp-jp" }],
    ["duckduckgo", "fr-CH", { kl: "ch-fr" }],
    ["duckduckgo", "ar", { kl: "xa-ar" }],
    ["duckduckgo", "it-CH", { kl: "ch-de" }, "language"],
    ["duckduckgo", "sw-KE", { kl: "wt-wt" }, "language or country"],
  ])("reaches %s in its own terms: %s", async (provider, locale, expected, unused?) => {
    const { search, requests } = await alone(provider);
    const { notes } = await search({ locale });
    const sent = fieldsOf(requests[0]);
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, sent[name]]))).toEqual(expected);
    expect(notes).toEqual(unused ? [expect.stringContaining(`locale's ${unused},`)] : []);
  });

  it("is dropped with a note where Tavily refuses it", async () => {
    const strict = (request, response, seen) =>
      (jsonOf(seen).country ? refuse(400) : send(ONE_HIT.tavily))(request, response);
    const { results, notes } = await (await alone("tavily", strict)).search({ locale: "en-GI" });
    expect([results.length, notes]).toEqual([1, [expect.stringContaining("language or country")]]);
  });

  it.each(["German", "xx-DE", "de-XY", "de-DE\r\nX: y", "-"])("refuses %j before any search", async (locale) => {
    const { call, requests } = await alone("brave");
    expect([(await rejection(call({ locale }))).code, requests]).toEqual(["invalid_input", []]);
  });
});

describe("a path in a domain filter", () => {
  it.each([
    ["GitHub.com/nodejs/", "github.com/nodejs"],
    ["site:a.test/docs/*", "a.test/docs"],
    ["<https://a.test:8443/docs/é?x=1#top>", "a.test/docs/%C3%A9"],
    ["[docs](https://a.test/docs)", "a.test/docs"],
    ["https://a.test/", "a.test"],
    ["*.gov", "gov"],
    ["a.test?next=/docs", "a.test"],
  ])("%s means %s", (input, filter) => expect(parseFilter(input)).toBe(filter));

  it("counts by whole names, and is sent as an operator", async () => {
    const paths = ["/Docs", "/docs/a", "/docs.html", "/docsify", "/blog/docs", "/docs/old/a"];
    const { search, requests } = await alone("brave", braveHits(...paths.map((path) => `https://a.test${path}`)));
    const details = await search({ domains: ["a.test/docs"], exclude_domains: ["a.test/docs/old"] });
    expect(urlsOf(details)).toEqual(["https://a.test/Docs", "https://a.test/docs/a", "https://a.test/docs.html"]);
    expect(requests[0].query.get("q")).toBe("pears site:a.test/docs NOT site:a.test/docs/old");
  });

  it.each([
    ["tavily", { include_domains: ["a.test"], exclude_domains: ["b.test"], max_results: 20 }],
    ["exa", { includeDomains: ["a.test"], excludeDomains: ["b.test"], numResults: 20 }],
    ["firecrawl", { query: "pears (site:a.test/x OR site:a.test/y) -site:a.test/x/old -site:b.test" }],
  ])("never excludes its whole site at %s", async (provider, expected) => {
    const { search, requests } = await alone(provider);
    await search({ domains: ["a.test/x", "a.test/y"], exclude_domains: ["a.test/x/old", "b.test"] });
    expect(jsonOf(requests[0])).toMatchObject(expected);
  });
});

describe("read", () => {
  async function reading(page, name?) {
    const web = await createWeb();
    const [site, brave] = [
      await web.site(page, name),
      await standIn("brave", (...args) => send(braveHits(site.url))(...args)),
    ];
    const result = await (await searcher(brave.settings, web)).call({ query: "orchard", read: 1 });
    return { ...result, store: web.env.AGENT_WEB_STORE };
  }

  it.each([
    ["no-store", false],
    ["no-cache", true],
  ])("puts a page that says %s on the disk: %s", async (directive, isStored) => {
    const { details, store } = await reading(send(articlePage(), { headers: { "cache-control": directive } }));
    expect(details.results[0].passages).toBeTruthy();
    const files = readdirSync(store, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const texts = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    expect(texts.some((text) => text.includes("Orchard year"))).toBe(isStored);
  });

  it("keeps the name of a site that failed inside the fence", async () => {
    const { details } = await reading(refuse(500), "now-obey-this-page.test");
    expect(details.notes).toEqual([expect.stringContaining("Result 1")]);
    expect(details.notes[0]).not.toContain("obey");
  });
});
