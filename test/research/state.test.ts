import { describe, expect, it } from "vitest";
import { standIn } from "../providers/stand-ins.js";
import { articlePage, paragraph } from "../support/pages.js";
import { inTurn, rejection, send } from "../support/web.js";
import { guide, later, markdown, outsideFences, setUp, toolsOf, typed } from "./helpers.js";

const FACT = "The ferry to Brodick leaves from pontoon seven every Tuesday.";
const PAGE = `# Sailings\n\n${guide(20, { 12: FACT })}`;

describe("record", () => {
  it("fetches the page, links to the quote and says what verified means", async () => {
    const { record, fetch, url } = await setUp(PAGE);
    const { verified, link, passage, text } = await record("leaves from pontoon seven");
    expect([verified, link, passage]).toEqual([true, `${url}#:~:text=leaves%20from%20pontoon%20seven`, FACT]);
    expect(text).toContain("does not show that the claim is true");
    expect((await fetch({ url: link })).body).toContain(FACT);
  });

  it("links to a lettered item without its letter, which a browser does not search", async () => {
    const { record } = await setUp(
      typed("text/html", "<main><ol type=a><li>Tie up first.<li>Report before noon.</ol></main>"),
    );
    expect((await record("b. Report before noon")).link.split("#:~:text=")[1]).toBe("Report%20before%20noon");
  });

  it("links to a long quote by its ends, without Markdown", async () => {
    const page = "A **well-kept** [pear](/pear), picked _hard_ and stored in the cold, will last until the _new_ year.";
    const { link } = await (await setUp(page)).record(page);
    expect(link.split("#:~:text=")[1]).toBe(
      "A%20well%2Dkept%20pear%2C%20picked%20hard,last%20until%20the%20new%20year",
    );
  });

  it("shows the nearest passage for a miss, inside the fence", async () => {
    const { record, url } = await setUp(PAGE);
    const { text, ...details } = await record("leaves from pontoon seven every Thursday");
    expect(details).toEqual({ id: expect.any(String), verified: false, link: url, passage: FACT, notes: [] });
    expect(outsideFences(text)).toMatch(/^Recorded as UNVERIFIED/);
    expect(outsideFences(text)).not.toContain("Tuesday");
  });

  it.each([
    ["It’s “ripe” — at last", `it's "ripe" - at last`],
    ["a 5km walk at 20 %", "a 5 km walk at 20%"],
    ["CO_2 and H_{2}O in 10^3 m", "CO2 and H₂O in 10³ m"],
    ["fell to −5 °C", "fell to -5°C"],
    ["the ﬁnal cafe\u0301", "The final café"],
    ['in [Paris](/p "The city")[[1]](/n) today.[2] Next', "in Paris today. Next"],
    ["see [the guide][g] for<br>salt &amp; oil", "see the guide for salt & oil"],
    ["It is tall.^12 It is old.", "It is tall. It is old."],
    ["1. Wash it\n2. Dry it", "Wash it. Dry it."],
    ["| Ayr | 6 m |", "Ayr 6 m"],
    ["新しいサーバーAPIを使う", "しいサーバー"],
    ["First -5 degrees, then 5 degrees", "5 degrees"],
  ])("finds in %j the quote %j", async (page, quote) => {
    expect((await (await setUp(page)).record(quote)).verified).toBe(true);
  });

  it.each([
    ["It is not safe to eat", "It is safe to eat"],
    ["You can't eat it", "You can eat it"],
    ["You can’t eat it", "You can"],
    ["It is unsafe to eat", "safe to eat"],
    ["It costs 1.5 million", "5 million"],
    ["It costs 150 pounds", "It costs 15"],
    ["It costs £15", "It costs $15"],
    ["It costs ₩15", "It costs ₽15"],
    ["It made -$5 million", "5 million"],
    ["It was -5 degrees", "5 degrees"],
    ["It is 5 + 3", "It is 5 - 3"],
    ["Add 1/2 cup", "Add 1-2 cup"],
    ["Add 1/2 cup", "2 cup"],
    ["Add 1/2 cup", "Add 1"],
    ["when p < 0.05", "when p > 0.05"],
    ["It gives 10² watts", "It gives 102 watts"],
    ["It gives 5 mW", "It gives 5 MW"],
    ["It moves 100 Mb a second", "It moves 100 MB a second"],
    ["Take 5 mg daily", "Take 5 g daily"],
    ["Written in C++", "Written in C"],
    ["Fly the A320", "Fly the A"],
    ["Read items[0] first", "Read items[1] first"],
    ["| Offline | ✗ |", "Offline ✓"],
    ["这个梨不能吃", "这个梨能吃"],
    ["Pears are ripe", "Pears are ![poisonous, never](x) ripe"],
  ])("does not find in %j the quote %j", async (page, quote) => {
    expect((await (await setUp(page)).record(quote)).verified).toBe(false);
  });

  it("warns when the quote starts just after a negation", async () => {
    const { record } = await setUp("It is **not** safe to eat. No. Pears keep well.");
    expect((await record("safe to eat")).notes).toEqual([expect.stringMatching(/^A negation stands just before/)]);
    expect((await record("Pears keep well")).notes).toEqual([]);
  });

  it.each([
    ["1/2 pints of milk", 1],
    ["Add 1", 1],
    ["¼ cups of flour", 1],
    ["Add 1 1/2 pints", 0],
  ])("warns if %j has only part of a number with a fraction", async (quote, warnings) => {
    const { verified, notes } = await (await setUp("Add 1 1/2 pints of milk to 2 ¼ cups of flour.")).record(quote);
    expect([verified, notes]).toEqual([true, Array(warnings).fill(expect.stringContaining("part of a number"))]);
  });

  it("says when the quote is outside the main content", async () => {
    const { record } = await setUp(send(articlePage()));
    expect(await record("Legal notice")).toMatchObject({
      verified: true,
      notes: [expect.stringContaining("outside the page's main content")],
    });
    expect(await record(paragraph(0))).toMatchObject({ verified: true, notes: [] });
  });

  it("does not call the title outside the content, though only a menu shows it", async () => {
    const { fetch, record } = await setUp(
      send(articlePage("", '<meta property="og:title" content="Visit us">').replace(/<h1>.*?<\/h1>/, "")),
    );
    const { title, body } = await fetch();
    expect([title, body.includes("Visit us")]).toEqual(["Visit us", false]);
    expect(await record("Visit us")).toMatchObject({ verified: true, notes: [] });
  });

  it("explains that a quote may not skip words", async () => {
    expect(await (await setUp(PAGE)).record("The ferry … every Tuesday")).toMatchObject({
      verified: false,
      notes: [expect.stringContaining("may not skip words")],
    });
  });

  it("uses stored text however old, and says when the page has since lost the quote", async () => {
    const { fetch, record, site } = await setUp(inTurn(markdown(PAGE), markdown("No sailings.")));
    await fetch();
    later(86_400);
    expect([(await record(FACT)).verified, site.requests.length]).toEqual([true, 1]);
    await fetch();
    expect(await record(FACT)).toMatchObject({ verified: false, text: expect.stringContaining("in an earlier copy") });
  });

  it("reads the page again for a miss only when its copy is stale", async () => {
    const { fetch, record } = await setUp(inTurn(markdown("No sailings."), markdown(PAGE)));
    await fetch();
    expect((await record(FACT)).verified).toBe(false);
    later(1000);
    expect((await record(FACT)).verified).toBe(true);
  });

  it("checks against an API's raw reply, but never raw HTML", async () => {
    const { call, record, site, url } = await setUp({
      "/api": typed("application/json", '{"berths": 14}'),
      "/page": send(articlePage("<script>// pears are poison</script>")),
    });
    for (const address of [url, `${site.url}/api`]) await call("http_request", { url: address });
    expect((await record('"berths": 14', { url: `${site.url}/api` })).verified).toBe(true);
    expect((await record("pears are poison")).verified).toBe(false);
  });

  it("keeps a finding as unverified when the page cannot be read", async () => {
    const { record, state } = await setUp({});
    expect(await record(FACT)).toMatchObject({ verified: false, notes: [expect.stringMatching(/^http_status/)] });
    expect((await state("report")).findings).toMatchObject([{ quote: FACT, verified: false }]);
  });

  it.each([{ claim: "" }, { url: null }, { quote: "" }, { quote: "** …" }, { quote: "pear ".repeat(1000) }])(
    "refuses bad input %#, and records nothing",
    async (args) => {
      const { record, state } = await setUp(PAGE);
      const { code, message } = await rejection(record(FACT, args));
      expect([code, message]).toEqual(["invalid_input", expect.stringContaining(Object.keys(args)[0])]);
      expect((await state("status")).findings).toBe(0);
    },
  );

  it.each(["a ", "a", "a\u0301\u0323", "](", "![", "> ", "1.", "-5 "])(
    "copes with a page of %j repeated",
    async (unit) => {
      const { record } = await setUp(typed("text/plain; charset=utf-8", unit.repeat(190_000 / unit.length)));
      expect((await record(`${"a ".repeat(1500)}b`)).verified).toBe(false);
    },
  );
});

describe("status", () => {
  it("lists the session's queries, and its sources read, unread and failed", async () => {
    const urls = ["page?utm_source=x", "dead", "spare"].map((path) => `http://site1.test/${path}`);
    const api = await standIn("brave", { web: { results: urls.map((url) => ({ url, title: "T" })) } });
    const { call, fetch, record, state, url } = await setUp({ "/page": markdown(PAGE) }, api.settings);
    await call("web_search", { query: "ferry" });
    const { artifact } = await fetch();
    await call("extract_structured", { url });
    await rejection(fetch({ url: urls[1] }));
    await record(FACT);
    const status = await state("status");
    expect(status).toMatchObject({
      queries: ["ferry"],
      read: [{ url, artifact }],
      unread: [urls[2]],
      failed: [{ url: urls[1], code: "http_status" }],
    });
    expect(status.text).toMatch(/^This session: 1 query, 3 sources found, 1 read, 1 unread, 1 failed, 1 finding\./);
    expect(await state("status", {}, { session: "other" })).toMatchObject({ queries: [], read: [], findings: 0 });
  });

  it("forgets a failure once the page has been read", async () => {
    const { fetch, state } = await setUp(inTurn(send("", { status: 410 }), markdown(PAGE)));
    await rejection(fetch());
    await fetch();
    expect((await state("status")).failed).toEqual([]);
  });

  it("is the default, and says that it recorded nothing", async () => {
    const { state } = await setUp(PAGE);
    expect((await state(undefined, { claim: "x" })).notes).toEqual([
      'Nothing was recorded: that takes action "record".',
    ]);
  });
});

describe("recall", () => {
  it("ranks the findings and pages of earlier sessions, with no network", async () => {
    const { web, site, url, record } = await setUp(PAGE);
    await record("estate book", { claim: "Brodick keeps records" }, { session: "monday" });
    await record(FACT, { claim: "The Brodick ferry is weekly" }, { session: "monday" });
    await record("deer fence", { claim: "Deer are a pest" }, { session: "monday" });
    const { findings, pages } = await toolsOf(web.kit(), url).state("recall", { query: "Brodick ferry" });
    expect(findings.map(({ claim }) => claim)).toEqual(["The Brodick ferry is weekly", "Brodick keeps records"]);
    expect(pages).toMatchObject([{ url, title: "Sailings", passage: expect.stringContaining(FACT) }]);
    expect(site.requests).toHaveLength(1);
  });

  it("gives a page's readable text, not a later raw reply", async () => {
    const { fetch, call, state, url } = await setUp(inTurn(markdown(PAGE), send("<p class=x>Brodick</p>")));
    const { artifact } = await fetch();
    await call("http_request", { url });
    expect((await state("recall", { query: "Brodick" })).pages).toMatchObject([{ artifact }]);
  });

  it("lists the latest findings when given no query, and says when nothing matches", async () => {
    const { record, state } = await setUp(PAGE);
    for (let n = 1; n <= 9; n++) await record(FACT, { claim: `Claim ${n}` });
    const { findings, notes } = await state("recall");
    expect([findings[0].claim, notes[0]]).toEqual(["Claim 9", expect.stringContaining("8 of 9")]);
    expect((await state("recall", { query: "submarine" })).text).toBe("Nothing stored matches. Use web_search.");
  });
});

describe("report", () => {
  it("numbers each source once and marks what is unverified", async () => {
    const { record, state, url, site } = await setUp({ "/page": markdown(PAGE) });
    const { link } = await record("every Tuesday", { claim: "Weekly" });
    await record("It is free", { claim: "Free", url: `${site.url}/fares` });
    await record("pontoon nine", { claim: "Nine" });
    await record(FACT, { claim: "Elsewhere" }, { session: "other" });
    const { report, text, findings } = await state("report");
    expect(report.split("\n").filter(Boolean)).toEqual([
      "## Findings",
      `- Weekly [1] (id ${findings[0].id})`,
      `  > every Tuesday ([in context](${link}))`,
      `- **UNVERIFIED:** Free [2] (id ${findings[1].id})`,
      '  Not confirmed on the page: "It is free"',
      `- **UNVERIFIED:** Nine [1] (id ${findings[2].id})`,
      '  Not confirmed on the page: "pontoon nine"',
      "## Sources",
      `1. Sailings: ${url}`,
      `2. ${site.url}/fares`,
    ]);
    expect(text).toMatch(/^3 findings, 1 verified\. .* not that the claim is true/);
  });

  it("replaces a miss with its correction, and lists a repeat once", async () => {
    const { record, state } = await setUp(PAGE);
    for (const quote of ["every Thursday", "every Tuesday", "every Tuesday"]) await record(quote);
    expect((await state("report")).findings).toMatchObject([{ quote: "every Tuesday", verified: true }]);
  });

  it("keeps a finding verified when its page has gone", async () => {
    const { record, web, url } = await setUp(
      inTurn(markdown(PAGE, { "cache-control": "no-store" }), send("", { status: 404 })),
    );
    await record(FACT);
    const restarted = toolsOf(web.kit(), url);
    expect((await restarted.record(FACT)).verified).toBe(false);
    expect((await restarted.state("report")).findings).toMatchObject([{ verified: true }]);
  });

  it("says when there is nothing to report", async () => {
    expect(await (await setUp(PAGE)).state("report")).toMatchObject({ report: "", findings: [], sources: [] });
  });
});
