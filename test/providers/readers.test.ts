import { describe, expect, it } from "vitest";
import { articlePage, paragraph, pdfOf } from "../support/pages.js";
import { createWeb, inTurn, rejection, send, serve } from "../support/web.js";
import { hang, jsonOf, refuse, standIn } from "./stand-ins.js";

const HOSTED = `# Vendor's copy\n\n${paragraph(7)}`;
const READERS = {
  tavily: {
    label: "Tavily",
    page: (raw_content, title?) => ({ results: [{ raw_content, title }], failed_results: [] }),
  },
  firecrawl: {
    label: "Firecrawl",
    page: (markdown, title?, more?) => ({ success: true, data: { markdown, metadata: { title, ...more } } }),
  },
  serper: { label: "Serper", page: (markdown, title?) => ({ text: "", markdown, metadata: { title } }) },
};
const firecrawlPage = READERS.firecrawl.page;

/** A site, and a stand-in for each reader in `replies`. */
async function setUp(replies, settings = {}, routes = send(articlePage())) {
  const web = await createWeb();
  const site = await web.site(routes);
  const apis = {};
  for (const [name, reply] of Object.entries(replies))
    apis[name] = await standIn(name === "serper" ? "serper_scrape" : name, reply);
  const kit = web.kit(Object.assign({}, ...Object.values(apis).map((api) => api.settings), settings));
  const fetch = async (args?) => (await kit.call("web_fetch", { url: `${site.url}/year`, ...args })).details;
  return { web, site, fetch, ...apis };
}

describe.each(Object.keys(READERS))("reading through %s", (name) => {
  const { label, page } = READERS[name];

  it("gives its Markdown and title, and leaves the site alone", async () => {
    const { fetch, site } = await setUp({ [name]: page(HOSTED, "Orchard year") });
    expect(await fetch()).toMatchObject({
      backend: name,
      title: "Orchard year",
      body: HOSTED,
      finalUrl: `${site.url}/year`,
      notes: [],
    });
    expect(site.requests).toEqual([]);
  });

  it.each([
    ["an empty page", page(" \n"), "no text"],
    ["a null page", page(null), "no text"],
    ["a script shell", page("You need to enable JavaScript to run this app."), "no text"],
    [
      "a challenge",
      page("Verifying you are human. This may take a few seconds.", "Just a moment..."),
      "it met a bot check",
    ],
    ["rubbish", "<html>Gateway</html>", "unreadable reply"],
    ["an outage", refuse(500), "status 500"],
    ["a refused key", refuse(401), "key refused"],
    ["a rate limit", refuse(429, {}, { "retry-after": "60" }), "rate limited"],
  ])("reads locally after %s", async (_, reply, reason) => {
    const { backend, body, notes } = await (await setUp({ [name]: reply })).fetch();
    expect([backend, notes]).toEqual(["local", [expect.stringContaining(`${label} failed (${reason}`)]]);
    expect(body).toContain(paragraph(0));
  });
});

describe("each vendor's own ways", () => {
  it.each([
    ["tavily", { results: [], failed_results: [{ url: "x", error: "Failed" }] }, "could not read the page"],
    ["firecrawl", firecrawlPage(HOSTED, "Missing", { statusCode: 404 }), "the site answered it 404"],
    ["firecrawl", { success: false, code: "SCRAPE_DNS_RESOLUTION_ERROR" }, "reported a failure"],
  ])("finds %s's failure inside a 200 (%#)", async (name, reply, reason) => {
    const { notes } = await (await setUp({ [name]: reply })).fetch();
    expect(notes).toEqual([`${READERS[name].label} failed (${reason}); fell back to local reading.`]);
  });

  it("takes Firecrawl's final URL and the first of its titles", async () => {
    const more = { url: "https://moved.test/year", statusCode: 200, contentType: "text/html; charset=utf-8" };
    const { fetch } = await setUp({ firecrawl: firecrawlPage(HOSTED, ["First", "Second"], more) });
    expect(await fetch()).toMatchObject({ title: "First", finalUrl: more.url, contentType: "text/html" });
  });

  it("refuses a page that Firecrawl followed to a blocked domain", async () => {
    const firecrawl = firecrawlPage(HOSTED, "Spam", { url: "https://spam.test/" });
    const { fetch } = await setUp({ firecrawl }, { AGENT_WEB_BLOCK_DOMAINS: "spam.test" });
    expect((await rejection(fetch())).code).toBe("not_allowed");
  });

  it("does not rest Firecrawl for a site that it will not read", async () => {
    const { fetch, site } = await setUp({
      firecrawl: inTurn(refuse(403, { success: false }), send(firecrawlPage(HOSTED))),
    });
    expect((await fetch()).notes).toEqual([expect.stringContaining("does not read this site")]);
    expect((await fetch({ url: `${site.url}/other` })).backend).toBe("firecrawl");
  });

  it("asks Serper for Markdown, and takes its text where there is none", async () => {
    const { fetch, site, serper } = await setUp({ serper: { text: paragraph(7) } });
    expect((await fetch()).body).toBe(paragraph(7));
    expect(serper.requests[0]).toMatchObject({ method: "POST", path: "/", headers: { "x-api-key": "serper-secret" } });
    expect(jsonOf(serper.requests[0])).toEqual({ url: `${site.url}/year`, includeMarkdown: true });
  });
});

describe("the order of readers", () => {
  it("is Tavily, Firecrawl, Serper, then local", async () => {
    const { fetch } = await setUp({
      serper: refuse(400, { message: "Not enough credits" }),
      firecrawl: refuse(402),
      tavily: refuse(432),
    });
    expect((await fetch()).notes).toEqual([
      "Tavily failed (out of credits on this plan); fell back to local reading.",
      "Firecrawl failed (out of credits); fell back to local reading.",
      "Serper failed (out of credits); fell back to local reading.",
    ]);
  });

  it("leaves time to read locally after a hang", async () => {
    const { fetch } = await setUp({ tavily: hang }, { AGENT_WEB_FETCH_TOTAL_WALL_MS: "2000" });
    expect(await fetch()).toMatchObject({
      backend: "local",
      notes: [expect.stringContaining("Tavily failed (timed out")],
    });
  });

  it("leaves Serper out when told to", async () => {
    const { fetch, serper } = await setUp({ serper: { text: HOSTED } }, { AGENT_WEB_FETCH_SERPER: "off" });
    expect([(await fetch()).backend, serper.requests]).toEqual(["local", []]);
  });

  it("with local,firecrawl pays only for a page that fails locally", async () => {
    const routes = { "/year": send(articlePage()), "/walled": refuse(403, "Wait", { "cf-mitigated": "challenge" }) };
    const { fetch, site, firecrawl } = await setUp(
      { firecrawl: firecrawlPage(HOSTED) },
      { AGENT_WEB_FETCH_PROVIDER: "local,firecrawl" },
      routes,
    );
    expect([(await fetch()).backend, firecrawl.requests.length]).toEqual(["local", 0]);
    expect(await fetch({ url: `${site.url}/walled` })).toMatchObject({
      backend: "firecrawl",
      notes: ["Local reading failed (bot_wall); fell back to Firecrawl."],
    });
  });

  it("fails with the local error, and each vendor's reason", async () => {
    const { fetch } = await setUp({ tavily: refuse(500) }, {}, refuse(404, "Missing"));
    expect(await rejection(fetch())).toMatchObject({
      code: "http_status",
      message: expect.stringMatching(/404.*Also failed: Tavily \(status 500\)\./),
    });
  });
});

describe("what no vendor hears of", () => {
  const tavily = READERS.tavily.page(HOSTED);
  const pdf = send(pdfOf([[[72, 700, 12, "Pears keep until March."]]]), {
    headers: { "content-type": "application/pdf" },
  });
  const gif = send(Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64"), {
    headers: { "content-type": "image/gif" },
  });

  it.each([
    ["/year", { include_assets: true }],
    ["/year", { mode: "full" }],
    ["/year#harvest", {}],
    ["/book.PDF?v=2", {}],
    ["/pear.gif", {}],
  ])("%s with %j", async (path, args) => {
    const world = await setUp({ tavily }, {}, { "/year": send(articlePage()), "/book.PDF": pdf, "/pear.gif": gif });
    const { backend } = await world.fetch({ url: world.site.url + path, ...args });
    expect([backend, world.tavily.requests]).toEqual(["local", []]);
  });

  it("a Wikipedia article", async () => {
    const world = await setUp({ tavily });
    const { url } = await world.web.site(send(articlePage()), "en.wikipedia.org");
    expect([(await world.fetch({ url: `${url}/wiki/Pear` })).backend, world.tavily.requests]).toEqual(["local", []]);
  });

  it("a private host, whether the operator allows it or not", async () => {
    const { url, port } = await serve(send(articlePage()));
    const allowed = await setUp({ tavily }, { AGENT_WEB_ALLOW_HOSTS: `127.0.0.1:${port}` });
    expect([(await allowed.fetch({ url })).backend, allowed.tavily.requests]).toEqual(["local", []]);

    const guarded = await setUp({ tavily });
    guarded.web.addresses.set("intranet.test", ["127.0.0.1"]);
    const { code } = await rejection(guarded.fetch({ url: `http://intranet.test:${port}/` }));
    expect([code, guarded.tavily.requests]).toEqual(["blocked_address", []]);
  });
});
