import { describe, expect, it } from "vitest";
import { alone, duckPage, duckResult, failureOf, PAGE, refuse, searcher, standIn } from "./stand-ins.js";

const CHALLENGE = '<form id="challenge-form"><div class="anomaly-modal__title">Pick the ducks</div></form>';
const wrapped = (url) => `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=1`;
const formOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));

describe("DuckDuckGo", () => {
  it("posts its form under our own name, with bangs quoted", async () => {
    const { search, requests } = await alone("duckduckgo");
    await search({ query: "!w pears", recency: "week", domains: ["orchard.test"], exclude_domains: ["b.test"] });
    expect(requests[0]).toMatchObject({
      method: "POST",
      path: "/html/",
      headers: {
        "content-type": "application/x-www-form-urlencoded",
        "user-agent": expect.stringMatching(/^web-research-kit\//),
      },
    });
    expect(formOf(requests[0])).toEqual({
      q: '"!w" pears site:orchard.test -site:b.test',
      b: "",
      kl: "wt-wt",
      df: "w",
    });
  });

  it("takes its endpoint in place of its origin", async () => {
    const api = await standIn("duckduckgo");
    await (await searcher({ AGENT_WEB_DUCKDUCKGO_URL: `${api.url}/html/` })).search();
    expect(api.requests[0].path).toBe("/html/");
  });

  it("cuts a query to 499 characters", async () => {
    const { search, requests } = await alone("duckduckgo");
    await search({ query: "plum ".repeat(120) });
    expect(formOf(requests[0]).q).toBe("plum ".repeat(100).trim());
  });

  it("unwraps links and decodes text once, reads dates, and drops advertisements", async () => {
    const ad = "https://duckduckgo.com/y.js?ad_domain=shop.test";
    const page = duckPage(
      duckResult({ href: "https://shop.test/", kind: "web-result result--ad" }),
      duckResult({ href: wrapped(ad) }),
      duckResult({
        href: wrapped(`${PAGE}?q=a%26b`),
        title: "Pears &amp; quince",
        snippet: "Write <b>bold</b> as &lt;b&gt; and &amp; as &amp;amp;",
        extras: "<span>&nbsp; 2025-09-30T08:00:00.0000000</span>",
      }),
      duckResult({ href: `${PAGE}/2` }),
    );
    expect((await (await alone("duckduckgo", page)).search()).results).toEqual([
      {
        url: `${PAGE}?q=a%26b`,
        title: "Pears & quince",
        snippet: "Write bold as <b> and & as &amp;",
        published: "2025-09-30",
      },
      { url: `${PAGE}/2`, title: "Pears", snippet: "" },
    ]);
  });

  it("says when its one page is fewer than was asked for", async () => {
    const page = duckPage(...Array.from({ length: 10 }, (_, n) => duckResult({ href: `${PAGE}/${n}` })));
    const { results, notes } = await (await alone("duckduckgo", page)).search({ max_results: 15 });
    expect([results.length, notes]).toEqual([10, ["DuckDuckGo gives about 10 results a search."]]);
  });

  it("gives an empty list for its no-results marker", async () => {
    const page = duckPage(
      '<div class="web-result result--no-result"><div class="no-results__message">None</div></div>',
    );
    expect((await (await alone("duckduckgo", page)).search()).results).toEqual([]);
  });

  it("does not take results about its challenge for one", async () => {
    const page = duckPage(duckResult({ snippet: "&lt;form id=&quot;challenge-form&quot;&gt; anomaly-modal__title" }));
    expect((await (await alone("duckduckgo", page)).search()).results).toHaveLength(1);
  });

  it.each([
    ["a challenge", 202, CHALLENGE, "answered with a bot challenge", true],
    ["a challenge inside a 200", 200, CHALLENGE, "answered with a bot challenge", true],
    ["a page with no hits and no marker", 200, duckPage(), "unreadable reply", false],
  ])("takes %s as a failure", async (_, status, body, reason, rests) => {
    expect(await failureOf("duckduckgo", refuse(status, body))).toEqual({ reason, rests });
  });

  it("sends none of the queued searches once it has been challenged", async () => {
    const { reason, requests } = await alone("duckduckgo", refuse(202, CHALLENGE));
    const reasons = await Promise.all(["a", "b", "c", "d"].map((query) => reason({ query })));
    expect(reasons).toEqual(Array(4).fill("answered with a bot challenge"));
    // On a busy machine the second may leave before the first is answered.
    expect(requests.length).toBeLessThanOrEqual(2);
  });
});
