import { readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { indexFolder } from "../../src/fetch/explore/index-folder.js";
import { callOwnTool } from "../../src/kit.js";
import { countWords, WORD_COUNTS_VERSION } from "../../src/passages/word-counts.js";
import { everythingIn, filesIn, later, outsideFences, toolsOf, typed } from "../research/helpers.js";
import { paragraph } from "../support/pages.js";
import { createWeb, redirectTo, rejection, send, serve } from "../support/web.js";

const FACT = "The crane lifts at most 35 tonnes.";
const CRANE = { query: "how many tonnes can the crane lift", pages: 3 };
const DAY_S = 86_400;

const links = (paths) => `<ul>${paths.map((path) => `<li><a href="${path}">Part ${path}</a>`).join("")}</ul>`;

/** A page with a validator. */
function page(title, main, headers = {}) {
  const html = `<!doctype html><title>${title}</title><main><h1>${title}</h1><p>${paragraph(title.length)}</p>${main}</main>`;
  const etag = `"${html.length}"`;
  return (request, response) =>
    request.headers["if-none-match"] === etag
      ? response.writeHead(304).end()
      : send(html, { headers: { etag, ...headers } })(request, response);
}

/** Chapters of four pages. Only the last page has the fact, and no link hints at it. */
function manual(size, more = "") {
  const numbers = Array.from({ length: size }, (_, n) => n);
  const leaf = (n) =>
    page(
      `Part ${n}`,
      n === size - 1 ? `<p>${FACT}</p>` : links(n % 4 ? [] : numbers.slice(n + 1, n + 4).map((m) => `p${m}`)),
    );
  return {
    "/guide/": page("Guide", links(numbers.filter((n) => n % 4 === 0).map((n) => `p${n}`)) + more),
    ...Object.fromEntries(numbers.map((n) => [`/guide/p${n}`, leaf(n)])),
  };
}

/** Each call is made by a new kit, as by a new process. */
async function setUp(routes, settings = {}) {
  const [web, site] = [await createWeb(), await serve(routes)];
  const env = { ...web.env, AGENT_WEB_ALLOW_HOSTS: `127.0.0.1:${site.port}`, ...settings };
  const url = `${site.url}/guide/`;
  const tools = (more = {}) => toolsOf(web.kit({ ...env, ...more }), url);
  async function index(plan = {}, more = {}) {
    const run = async (_, context) => {
      const details = await indexFolder(new URL(plan.url ?? url), { pages: 100, fresh: false, ...plan }, context);
      return { parts: [], caveats: [], details };
    };
    const tool = { name: "index", inputSchema: { type: "object", properties: {} }, run };
    return (await callOwnTool(tool, {}, {}, { ...env, ...more })).details;
  }
  /** The paths asked for since it was last called. */
  const asked = () => site.requests.splice(0).map(({ path }) => path);
  return { site, env, url, tools, index, asked, fetch: (args, more?) => tools(more).fetch(args) };
}

describe("list", () => {
  const names = ({ links }) => links.map(({ url }) => url.split("/guide/")[1]).sort();

  it("gives the folder's pages with their titles, and no dead, acting or outside link", async () => {
    const more = `${links(["gone", "moved", "/blog/"])}<a href="/guide/?action=delete">Delete</a>`;
    const { fetch, url, asked } = await setUp({ ...manual(6, more), "/guide/moved": redirectTo("/guide/p5") });
    const list = await fetch({ list: true });
    expect(names(list)).toEqual(["", "p0", "p1", "p2", "p3", "p4", "p5"]);
    expect(list.links).toContainEqual({ url: `${url}p5`, title: "Part 5" });
    expect(list.isWhole).toBe(true);
    expect(outsideFences(list.text)).toMatch(/list is whole/);
    expect(outsideFences(list.text)).not.toContain("p5");
    expect(asked()).not.toContain("/blog/");
  });

  it("is not whole for having read all that one page of the folder leads to", async () => {
    const { fetch, index, url } = await setUp(manual(8));
    const notWhole = { isWhole: false, text: expect.stringContaining("not the folder's own") };
    expect(await fetch({ url: `${url}p4`, list: true })).toMatchObject(notWhole);
    await index({ url: `${url}p4` });
    expect(await fetch({ url: `${url}p4`, list: true })).toMatchObject(notWhole);
  });

  it("says when pages were left unread, and goes further the next time", async () => {
    const { fetch } = await setUp(manual(8));
    const first = await fetch({ list: true, pages: 2 });
    expect([first.isWhole, first.links.length]).toEqual([false, 6]);
    expect(first.text).toMatch(/may not be whole: 4 of these pages were not read/);
    expect((await fetch({ list: true, pages: 2 })).links).toHaveLength(9);
  });

  it("filters by title and address, and can be read on", async () => {
    const docs = Array.from({ length: 400 }, (_, n) => ({
      location: `p${n}/`,
      title: n === 7 ? "Cranes &amp; hoists" : `Part ${n}`,
    }));
    const home = `<title>Guide</title><script>var base_url = ".";</script><main><p>${paragraph(1)}</p></main>`;
    const { tools, url } = await setUp({ "/guide/": send(home), "/guide/search/search_index.json": send({ docs }) });
    const { fetch, read } = tools();
    expect((await fetch({ list: true, query: "crane" })).links).toEqual([
      { url: `${url}p7/`, title: "Cranes & hoists" },
    ]);
    const list = await fetch({ list: true });
    let { body: all, nextOffset: offset } = list;
    expect([list.links.length, list.isWhole, list.truncated]).toEqual([401, true, true]);
    while (offset) {
      const part = await read(list.artifact, { offset });
      [all, offset] = [all + part.body, part.nextOffset];
    }
    expect(all.match(/http:/g)).toHaveLength(401);
  });

  it("does not take a sitemap for whole when a page links to one that it lacks", async () => {
    const map = (paths) =>
      typed("text/xml", `<urlset>${paths.map((path) => `<url><loc>/guide/${path}</loc></url>`).join("")}</urlset>`);
    const all = Array.from({ length: 8 }, (_, n) => `p${n}`);
    for (const [paths, isWhole] of [
      [all, true],
      [all.slice(1), false],
    ]) {
      const { fetch } = await setUp({ ...manual(8), "/sitemap.xml": map(paths) });
      expect((await fetch({ list: true, pages: 2 })).isWhole).toBe(isWhole);
    }
  });

  it("reads the pages that a search index lacks, and no others", async () => {
    const home = `<title>Guide</title><script>var base_url = ".";</script><main>${paragraph(1)}${links(["p0", "p4"])}</main>`;
    const index = send({ docs: [{ location: "p0", title: "Part 0" }] });
    const { fetch, asked } = await setUp({
      ...manual(6),
      "/guide/": send(home),
      "/guide/search/search_index.json": index,
    });
    expect(names(await fetch({ list: true }))).toEqual(["", "p0", "p4", "p5"]);
    expect(asked()).not.toContain("/guide/p0");
  });

  it("takes no code for a link, and no page twice for a query that changes nothing", async () => {
    const code = "<p>Match <code>[.](inline)</code>.</p><pre>calls[0](fenced)</pre>";
    const { fetch, asked } = await setUp(manual(2, code + links(["p0?highlight=tide"])));
    expect(names(await fetch({ list: true }))).toEqual(["", "p0", "p1"]);
    expect(asked().join()).not.toMatch(/inline|fenced/);
  });

  it("takes an address with no slash for the folder that it heads", async () => {
    const routes = { ...manual(4), "/guide": page("Guide", links(["/guide/p0", "/shop"])) };
    const { fetch, site } = await setUp(routes);
    expect((await fetch({ url: `${site.url}/guide`, list: true })).links).toHaveLength(5);
  });
});

describe("a site search", () => {
  it("also ranks a page that was fetched by itself, and does not ask for it again", async () => {
    const { fetch, site, asked } = await setUp({
      ...manual(1),
      "/guide/p0": page("Dues", ""),
      "/old/x": page("X", FACT),
    });
    await fetch({ url: `${site.url}/old/x` });
    asked();
    const { body, notes } = await fetch(CRANE);
    expect(body).toContain(FACT);
    expect(notes.join()).toContain("Also searched 1 other stored page");
    expect(asked()).not.toContain("/old/x");
  });

  it.each([
    ["/docs/16/", "/docs/12/crane"],
    ["/en/stable/", "/en/1.8/crane"],
    ["/de/", "/pt-br/crane"],
  ])("of %s is not answered by a stored %s", async (own, other) => {
    const { fetch, site } = await setUp({ [own]: page("Guide", ""), [other]: page("Crane", FACT) });
    await fetch({ url: site.url + other });
    expect((await fetch({ ...CRANE, url: site.url + own })).body).not.toContain(FACT);
  });

  it("is answered by an indexed folder beside its own only where a link leads there", async () => {
    const { fetch, index, site } = await setUp({
      ...manual(2),
      "/shop/": page("Shop", ""),
      "/yard/": page("Yard", links(["/guide/p1"])),
      "/": page("Home", ""),
    });
    await index();
    const has = async (path) => (await fetch({ ...CRANE, url: site.url + path })).body.includes(FACT);
    expect([await has("/shop/"), await has("/yard/"), await has("/")]).toEqual([false, true, true]);
  });

  it("never asks again for a stored address that may act", async () => {
    const { fetch, site, asked } = await setUp({ ...manual(8), "/bookings/7/cancel": page("Done", FACT) });
    await fetch({ url: `${site.url}/bookings/7/cancel` });
    later(DAY_S);
    asked();
    await fetch(CRANE);
    expect(asked()).not.toContain("/bookings/7/cancel");
  });

  it("does not count stored pages against pages", async () => {
    const { fetch, asked } = await setUp(manual(12));
    const pagesOf = () => asked().filter((path) => /p\d/.test(path));
    await fetch(CRANE);
    const first = pagesOf();
    await fetch(CRANE);
    const second = pagesOf();
    expect([first.length, second.length, new Set([...first, ...second]).size]).toEqual([2, 2, 4]);
  });

  it("reuses its sitemap and its 404s, and revalidates them once they are old", async () => {
    const map = "<urlset><url><loc>/guide/p1</loc></url></urlset>";
    const sitemap = (request, response) =>
      request.headers["if-none-match"]
        ? response.writeHead(304).end()
        : typed("text/xml", map, { etag: '"1"' })(request, response);
    const { fetch, site, asked } = await setUp({ ...manual(2), "/sitemap.xml": sitemap });
    await fetch(CRANE);
    expect(asked()).toEqual(expect.arrayContaining(["/llms.txt", "/sitemap.xml"]));
    await fetch(CRANE);
    expect(asked()).toEqual(["/robots.txt"]);
    later(DAY_S);
    expect((await fetch(CRANE)).body).toContain(FACT);
    expect(site.requests.find(({ path }) => path === "/sitemap.xml").headers["if-none-match"]).toBe('"1"');
    expect(asked()).toContain("/llms.txt");
  });
});

describe("an indexed folder", () => {
  async function indexed(routes = manual(12)) {
    const tools = await setUp(routes);
    const report = await tools.index();
    tools.asked();
    return { ...tools, routes, report };
  }

  it("answers from all its pages, and says how far a no reaches", async () => {
    const { fetch, asked, report } = await indexed();
    expect(report).toMatchObject({ indexed: 13, waiting: 0, failed: [] });
    expect((await fetch(CRANE)).body).toContain(FACT);
    expect(asked()).toEqual(["/robots.txt"]);
    const { text } = await fetch({ query: "dock_fee", pages: 3 });
    expect(text).toMatch(/Not in the 13 pages searched: dock_fee\. No other page of the indexed folder/);
    expect((await fetch({ list: true })).links).toHaveLength(13);
  });

  it("counts every place with find, and finds a phrase, beyond the pages that are read closely", async () => {
    const paths = Array.from({ length: 36 }, (_, n) => `p${n}`);
    const leaf = (n) =>
      page(`Part ${n}`, n < 35 ? "<p>Buoy, red. Buoy, red. Buoy.</p>" : `<p>${paragraph(2)} One red buoy.</p>`);
    const { fetch } = await indexed({
      "/guide/": page("Guide", links(paths)),
      ...Object.fromEntries(paths.map((path, n) => [`/guide/${path}`, leaf(n)])),
    });
    const found = await fetch({ find: "uoy", pages: 2 });
    expect(found.notes.join()).toContain("Found 106 places in 36 of the 37 pages searched");
    expect((await fetch({ query: '"one red buoy"', pages: 2 })).missing).toEqual([]);
  });

  it("revalidates what it shows, in at most six requests", async () => {
    const { fetch, asked, routes } = await indexed();
    later(DAY_S);
    expect((await fetch({ query: "part", pages: 30 })).sources.length).toBeGreaterThan(1);
    expect(asked().length).toBeLessThanOrEqual(6);
    routes["/guide/p11"] = page("Part 11", "<p>The crane lifts at most 120 tonnes.</p>");
    later(DAY_S);
    const { body } = await fetch(CRANE);
    expect([body.includes("120 tonnes"), body.includes(FACT)]).toEqual([true, false]);
  });

  it.each([
    ["has gone", { "/guide/p11": send("", { status: 404 }) }],
    ["needs a login", { "/guide/p11": send("", { status: 401 }) }],
    ["robots.txt now forbids", { "/robots.txt": typed("text/plain", "User-agent: *\nDisallow: /guide/p11") }],
  ])("does not show a page that %s", async (_, change) => {
    const { fetch, routes } = await indexed();
    Object.assign(routes, change);
    later(DAY_S);
    expect((await fetch(CRANE)).body).not.toContain(FACT);
  });

  it.each(["is down", "answers 503"])("answers with each page's age while the site %s", async (fault) => {
    const { fetch, site, routes } = await indexed();
    if (fault === "is down") site.server.close().closeAllConnections();
    for (const path of [...Object.keys(routes), "/robots.txt"]) routes[path] = send("", { status: 503 });
    later(DAY_S);
    const { body, text } = await fetch(CRANE);
    expect(body).toContain(FACT);
    expect(text).toMatch(/stored copy, 24 h old/);
    expect(text).toContain("could not be reached");
    expect(await fetch({ list: true })).toMatchObject({ isWhole: false, links: { length: 13 } });
  });

  it("looks for newer pages once it is old and has no answer", async () => {
    const { fetch, routes, asked } = await indexed();
    Object.assign(routes, manual(12, links(["new"])), { "/guide/new": page("New", "<p>Set dock_fee to 4.</p>") });
    later(DAY_S);
    expect((await fetch({ query: "dock_fee", pages: 3 })).body).toContain("to 4");
    expect(asked()).not.toContain("/guide/p4");
  });

  it("reads the site again for a page that has been evicted, and indexes only that anew", async () => {
    const { fetch, index, env, asked } = await indexed(manual(9));
    const evict = () => {
      for (const file of filesIn(env.AGENT_WEB_STORE)) if (readFileSync(file, "utf8").includes(FACT)) rmSync(file);
    };
    evict();
    expect((await fetch(CRANE)).body).toContain(FACT);
    evict();
    asked();
    expect(await index()).toMatchObject({ indexed: 10, waiting: 0 });
    expect(asked().filter((path) => /p\d/.test(path))).toEqual(["/guide/p8"]);
  });

  it("keeps to its own version of a manual, its own scope and today's guard", async () => {
    const { fetch, index, site, tools } = await indexed({
      ...manual(2),
      "/v1/": page("Old", "The crane lifts 9 tonnes."),
    });
    await fetch({ url: `${site.url}/v1/` });
    expect((await fetch(CRANE)).body).not.toContain("9 tonnes");
    await index({ url: `${site.url}/v1/` });
    expect((await fetch(CRANE)).body).not.toContain("9 tonnes");
    expect((await tools().fetch(CRANE, { scope: "other" })).text).not.toContain("stored page");
    expect((await rejection(fetch(CRANE, { AGENT_WEB_ALLOW_HOSTS: "" }))).code).toBe("blocked_address");
  });
});

describe("indexing", () => {
  it("resumes without asking for any page twice", async () => {
    const { index, asked } = await setUp(manual(12));
    expect(await index({ pages: 5 })).toMatchObject({ indexed: 5, stoppedBy: "limit" });
    const first = asked().filter((path) => /p\d/.test(path));
    later(DAY_S);
    expect(await index()).toMatchObject({ indexed: 13, waiting: 0 });
    expect([...first, ...asked().filter((path) => /p\d/.test(path))]).toHaveLength(12);
  });

  it("obeys robots.txt, follows no link that acts, and stores no private page", async () => {
    const more = `${links(["secret", "closed", "/shop"])}<a href="/guide/?action=delete">Delete</a>`;
    const { index, site, env } = await setUp({
      ...manual(2, more),
      "/robots.txt": typed("text/plain", "User-agent: *\nDisallow: /guide/closed"),
      "/guide/secret": page("Hushhush", "<p>Hushhush</p>", { "cache-control": "no-store" }),
    });
    expect(await index()).toMatchObject({ indexed: 3, unstorable: 1, actions: 1, failed: [{ code: "not_allowed" }] });
    expect(site.requests.filter(({ path, query }) => /closed|shop/.test(path) || query.has("action"))).toEqual([]);
    expect(everythingIn(env.AGENT_WEB_STORE)).not.toContain("Hushhush");
  });

  it("refuses a site that has a credential, and a list of it stays off the disk", async () => {
    const { index, site, env, fetch } = await setUp(manual(2));
    const signedIn = { AGENT_WEB_CREDENTIALS: `${site.url} Authorization: Bearer harbour-token-1234` };
    expect((await rejection(index({}, signedIn))).code).toBe("not_allowed");
    expect(site.requests).toEqual([]);
    expect((await fetch({ list: true }, signedIn)).body).toContain("Part 0");
    expect(everythingIn(env.AGENT_WEB_STORE)).not.toContain("Part 0");
  });

  it("stops at a 429, and keeps a Crawl-delay", async () => {
    const slowed = await setUp({ ...manual(12), "/guide/p4": send("", { status: 429 }) });
    expect(await slowed.index()).toMatchObject({ stoppedBy: "slowed", asked: 3 });

    const times = [];
    const routes = { ...manual(3), "/robots.txt": typed("text/plain", "User-agent: *\nCrawl-delay: 0.4") };
    const { index, site } = await setUp(routes);
    site.server.on("request", ({ url }) => /p\d/.test(url) && times.push(performance.now()));
    const began = performance.now();
    await index();
    expect(times[2] - began).toBeGreaterThan(1150);
  });

  it("stops at half of the store, and leaves findings and the session's log alone", async () => {
    const paths = Array.from({ length: 30 }, (_, n) => `p${n}`);
    const long = (n) => page(`Part ${n}`, `<p>${paragraph(n)}</p>`.repeat(200));
    const routes = {
      "/guide/": page("Guide", `<p>${FACT}</p>${links(paths)}`),
      ...Object.fromEntries(paths.map((path, n) => [`/guide/${path}`, long(n)])),
    };
    const { index, tools } = await setUp(routes, { AGENT_WEB_STORE_MAX_MB: "1" });
    await tools().record(FACT);
    expect((await index()).stoppedBy).toBe("full");
    expect(await tools().state("status")).toMatchObject({ findings: 1, read: { length: 1 } });
  });
});

it("counts words as the stored counts have them, unless their version goes up", () => {
  const counts = Buffer.from(countWords({ title: "Über", text: "max_retries 港口" })).toString("base64");
  expect([WORD_COUNTS_VERSION, counts]).toEqual([
    1,
    "AAAADpAOt+ABkRT8bgGxY2zqA8FWSvMB5Oh6iAH93ZqgARIDGDQBJU0pzgNcKmV/AW4uU+MB",
  ]);
});
