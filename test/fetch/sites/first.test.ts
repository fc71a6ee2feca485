import { describe, expect, it } from "vitest";
import { SITES } from "../../../src/fetch/sites/list.js";
import { sendText, watchedWeb } from "../../net/helpers.js";
import { articlePage } from "../../support/pages.js";
import { redirectTo, send } from "../../support/web.js";

const rest = (title) => `/w/rest.php/v1/page/${title}/html`;

it.each([
  ["https://en.wikipedia.org/wiki/AC/DC", `https://en.wikipedia.org${rest("AC%2FDC")}`],
  ["https://fr.wikipedia.org/wiki/Poiré?utm_source=x", `https://fr.wikipedia.org${rest("Poir%C3%A9")}`],
  ["https://en.wikipedia.org/wiki/Pear?oldid=7", undefined],
  ["https://en.wikipedia.org/wiki/Special%3ARandom", undefined],
  ["https://en.wikipedia.org/wiki/", undefined],
  ["https://notwikipedia.org/wiki/Pear", undefined],
  ["https://github.com/ann/pears/blob/v1/src/a.ts?plain=1", "https://raw.githubusercontent.com/ann/pears/v1/src/a.ts"],
  ["https://github.com/ann/pears/tree/main/src", undefined],
  ["https://github.com.test/ann/pears/blob/main/a.ts", undefined],
])("what a site reader asks for %s is %s", async (url, expected) => {
  const asked = [];
  const get = async ({ href }) => ({ finalUrl: asked[asked.push(href) - 1] });
  for (const site of SITES) if (site.match(new URL(url))) await site.read(site.match(new URL(url)), { get });
  expect(asked[0]).toBe(expected);
});

describe("Wikipedia", () => {
  const ARTICLE = `<!doctype html><head><base href="//en.wikipedia.org/wiki/"><title>Pear</title></head><body>
    <section><p>Pears are fruits that grow on trees in mild places, and are eaten fresh, canned or dried, or pressed
    for their juice, which may then be left to ferment through the winter until it has become <a href="./Perry">perry</a>.</p>
    <table><tr><th>Country<th>Tonnes<tr><td>China<td>19<tr><td>Italy<td>1</table></section>
    <div role="navigation">Other fruits</div>`;

  it("is read through its API, with tables kept, and cited as the page", async () => {
    const web = await watchedWeb();
    const site = await web.site({ [rest("Pear")]: send(ARTICLE) }, "en.wikipedia.org");
    const { body, finalUrl, title } = await web.fetch(`${site.url}/wiki/Pear`);
    expect([finalUrl, title, site.requests.length]).toEqual([`${site.url}/wiki/Pear`, "Pear", 1]);
    expect(body).toContain("| China | 19 |");
    expect(body).toContain(`[perry](${site.url}/wiki/Perry)`);
    expect(body).not.toContain("Other fruits");
  });

  it("cites the article that a title redirects to", async () => {
    const web = await watchedWeb();
    const routes = { [rest("Pyrus")]: redirectTo("../Pear/html?redirect=no", 307), [rest("Pear")]: send(ARTICLE) };
    const site = await web.site(routes, "en.wikipedia.org");
    expect((await web.fetch(`${site.url}/wiki/Pyrus`)).finalUrl).toBe(`${site.url}/wiki/Pear`);
  });

  it.each([
    ["is missing", send({}, { status: 404 })],
    ["refuses", send({}, { status: 403 })],
    ["is empty", send("<html></html>")],
    ["hangs up", (request) => request.socket.destroy()],
  ])("falls back to the page, with a note, when the API %s", async (_, api) => {
    const web = await watchedWeb();
    const site = await web.site({ [rest("Pear")]: api, "/wiki/Pear": send(articlePage()) }, "en.wikipedia.org");
    const { title, notes } = await web.fetch(`${site.url}/wiki/Pear`);
    expect([title, notes]).toEqual(["Orchard year", [expect.stringContaining("Wikipedia's API")]]);
    expect([...new Set(site.requests.map(({ path }) => path))]).toEqual([rest("Pear"), "/wiki/Pear"]);
  });
});

describe("a GitHub file", () => {
  const PAGE = "http://github.com/ann/pears/blob/main/index.html";
  const SOURCE = "<!doctype html>\n  <p>Pears</p>";

  async function setUp(file) {
    const web = await watchedWeb();
    const github = await web.site(send(articlePage()), "github.com");
    const raw = await web.site({ "/ann/pears/main/index.html": file }, "raw.githubusercontent.com");
    return { web, github, raw };
  }

  it("is read raw, and cited as the page", async () => {
    const { web, github } = await setUp(sendText(SOURCE));
    expect(await web.fetch(PAGE)).toMatchObject({ body: SOURCE, finalUrl: PAGE });
    expect(github.requests).toEqual([]);
  });

  it("falls back to the page, with a note", async () => {
    const { web } = await setUp(sendText("404: Not Found", { status: 404 }));
    expect(await web.fetch(PAGE)).toMatchObject({
      title: "Orchard year",
      notes: [expect.stringContaining("raw file")],
    });
  });

  it("is no way round the operator's policy on either host", async () => {
    const { web, raw } = await setUp(sendText(SOURCE));
    expect((await web.fetch(PAGE, { AGENT_WEB_ONLY_DOMAINS: "github.com" })).title).toBe("Orchard year");
    expect((await web.failure(PAGE, { AGENT_WEB_BLOCK_DOMAINS: "github.com" })).code).toBe("not_allowed");
    expect(raw.requests).toEqual([]);
  });
});
