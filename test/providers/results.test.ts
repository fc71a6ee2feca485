import { describe, expect, it } from "vitest";
import { alone, jsonOf, PAGE } from "./stand-ins.js";

const withHits = (results, settings?) => alone("tavily", { results }, settings);
const withUrls = (urls, settings?) =>
  withHits(
    urls.map((url) => ({ url })),
    settings,
  );
const urlsOf = ({ results }) => results.map(({ url }) => url);

describe("search results", () => {
  it("merges the spellings of one page, each filling what the first lacks", async () => {
    const { search } = await withHits([
      { url: PAGE },
      { url: `${PAGE}?page=2`, title: "More" },
      {
        url: "http://www.orchard.test/pears/?utm_source=x#top",
        title: "Pears",
        content: "Ripe",
        published_date: "2025-09-30",
      },
      { url: PAGE, title: "Later", content: "Later" },
    ]);
    expect((await search()).results).toEqual([
      { url: PAGE, title: "Pears", snippet: "Ripe", published: "2025-09-30" },
      { url: `${PAGE}?page=2`, title: "More", snippet: "" },
    ]);
  });

  it("counts max_results after merging", async () => {
    const { search } = await withUrls([PAGE, `${PAGE}/`, `${PAGE}/2`, `${PAGE}/3`]);
    expect(urlsOf(await search({ max_results: 2 }))).toEqual([PAGE, `${PAGE}/2`]);
  });

  it("enforces domain filters by whole labels, with a note", async () => {
    const hosts = ["shop.orchard.test", "notorchard.test", "orchard.test.spam.test", "a.old.orchard.test"];
    const { search } = await withUrls(hosts.map((host) => `https://${host}/`));
    const details = await search({ domains: ["https://Orchard.test/"], exclude_domains: ["old.orchard.test"] });
    expect(urlsOf(details)).toEqual(["https://shop.orchard.test/"]);
    expect(details.notes).toEqual(["Left out 3 results from domains that the filters or the operator exclude."]);
  });

  it("leaves out what the operator blocks", async () => {
    const { search } = await withUrls(["https://spam.test/", PAGE], { AGENT_WEB_BLOCK_DOMAINS: "spam.test" });
    expect(urlsOf(await search())).toEqual([PAGE]);
  });

  it("searches within the operator's only domains, which no argument widens", async () => {
    const { search, requests } = await withUrls(["https://spam.test/", PAGE], {
      AGENT_WEB_ONLY_DOMAINS: "orchard.test",
    });
    expect(urlsOf(await search())).toEqual([PAGE]);
    expect(jsonOf(requests[0]).include_domains).toEqual(["orchard.test"]);
    expect(urlsOf(await search({ domains: ["spam.test"] }))).toEqual([]);
  });

  it("skips odd results and links that cannot be fetched", async () => {
    const links = ["javascript:void(0)", "/relative", "https://me:pw@orchard.test/", ` ${PAGE} `];
    const { search } = await withHits([null, { url: 7 }, ...links.map((url) => ({ url }))]);
    expect(urlsOf(await search())).toEqual([PAGE]);
  });

  it("takes nothing but odd results as a failure", async () => {
    expect(await (await withHits([{ link: PAGE }])).reason()).toBe("unreadable reply");
  });

  it.each([
    ["Call handlers[name](event) or grid[0][1](x)", "Call handlers[name](event) or grid[0][1](x)"],
    ["Set array[...] = 0 in f(*args, **kwargs)", "Set array[...] = 0 in f(*args, **kwargs)"],
    ["See [the guide](guide.html) and a note[1](#note-1)", "See the guide and a note1"],
    ["[![logo](/l.png)](/) Fish &amp; chips<br>AT&T", "Fish & chips AT&T"],
    ["Use <span> or `<div>`, and write `&lt;` or <br> there", "Use <span> or <div>, and write &lt; or <br> there"],
    ["in\u200bvisible\u001b\n\n text", "invisible text"],
    ["quince ".repeat(100), `${"quince ".repeat(71).trim()}…`],
  ])("makes plain text of a snippet and leaves code alone (%#)", async (content, snippet) => {
    const { search } = await withHits([{ url: PAGE, content }]);
    expect((await search()).results[0].snippet).toBe(snippet);
  });
});
