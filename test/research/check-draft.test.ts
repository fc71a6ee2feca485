import { describe, expect, it } from "vitest";
import { amountsLacking } from "../../src/claims/amounts.js";
import { readDraft } from "../../src/claims/draft.js";
import { locateClaims } from "../../src/claims/locate.js";
import { NO_TEXT } from "../../src/document/text-index.js";
import { indexed } from "../support/texts.js";
import { inTurn, rejection, send } from "../support/web.js";
import { guide, markdown, outsideFences, setUp, typed } from "./helpers.js";

const [A, B] = ["https://a.example/x", "https://b.example/y"];
const partsOf = (draft) =>
  readDraft(draft).sentences.flatMap(({ parts }) => parts.map(({ words, urls }) => [words, ...urls]));

describe("a draft's citations", () => {
  it.each([
    `It lifts 35 tonnes ([2019 guide](${A})). Nothing else.`,
    `It lifts 35 tonnes. ([guide](${A} "Title")) Nothing else.`,
    `It lifts 35 tonnes ([guide][g]).\n\n[g]: ${A}`,
    `It lifts 35 tonnes ([guide][1]).\n\n[1]: ${A}`,
    `It lifts 35 tonnes [1].\n\n[1]: ${A}`,
    `It lifts 35 tonnes.[^a] Nothing else.\n\n[^a]: Smith (2019), *Guide*,\n    <${A}>.`,
    `It lifts 35 tonnes [1].\n\nSources:\n[1] Guide of 2019. ${A}`,
    `It lifts 35 tonnes.[1]\r\n\r\n## Sources\r\n\r\n1. Guide of 2019: ${A}\r\n`,
    `It lifts 35 tonnes [1, p. 22].\n\n[1] Guide. ${A}`,
    `It lifts 35 tonnes [Source 1].\n\n[Source 1] ${A}`,
    `It lifts 35 tonnes.¹\n\n1. [Guide](${A})`,
    `It lifts 35 tonnes.<sup>1</sup>\n\n1. [Guide](${A})`,
    `It lifts 35 tonnes (${A}).`,
    `It lifts 35 tonnes (see ${A}, p. 12).`,
    `It lifts 35 tonnes. ${A}`,
    `It lifts 35 tonnes. Source: [Guide](${A})`,
    `It lifts 35 tonnes.\n\n*Source: ${A}*`,
    `It lifts 35 tonnes [[1]](${A}).`,
    `It lifts 35 tonnes. [Port Guide](${A})`,
    `It lifts 35 tonnes [Port Guide 2019](${A}).`,
    `It lifts [35 tonnes](${A}).`,
    `- It [lifts **35** tonnes](${A}).`,
    `It <a href="${A}">lifts 35 tonnes</a>.`,
  ])("are read from %j", (draft) => {
    expect(partsOf(draft)).toEqual([["It lifts 35 tonnes.", A]]);
    expect(readDraft(draft).unsourced).toEqual([]);
  });

  it("each answer for their own part of a sentence", () => {
    const list = `\n\n[1]: ${A}\n[2]: ${B}`;
    expect(partsOf(`Oban has 5 [1] and Wick has 7 [2].${list}`)).toEqual([
      ["Oban has 5", A],
      ["and Wick has 7.", B],
    ]);
    for (const marks of ["[1][2]", "[1, 2]", "[1-2]"])
      expect(partsOf(`Both have 5 ${marks}.${list}`)).toEqual([["Both have 5.", A, B]]);
    expect(partsOf(`[Oban](${A}) has 5, and [Wick](${B}) has 7.`).map(([, url]) => url)).toEqual([A, B]);
    expect(partsOf(`[Oban](${A}) and [Wick](${B}) have 5 and 7.`)).toEqual([["Oban and Wick have 5 and 7.", A, B]]);
    expect(partsOf(`[Oban](${A}) has 5 ([guide](${B})).`)).toEqual([
      ["Oban has 5.", B],
      ["", A],
    ]);
  });

  it("reach a list, a table and a quotation", () => {
    expect(partsOf(`From [the guide](${A}):\n\n- 5 berths\n- 7 cranes`).slice(1)).toEqual([
      ["5 berths", A],
      ["7 cranes", A],
    ]);
    expect(partsOf(`| Port | Fee | Source |\n|-|-|-|\n| Oban | £5 | [Guide](${A}) |`)).toEqual([
      ["Oban | £5 |", A],
      ["Oban | fee | £5", A],
    ]);
    expect(partsOf(`> It is shut. Go home.\n> — [Guide](${A})`)[0][0]).toContain("“It is shut. Go home.”");
  });

  it("are read however deeply a quotation is nested", () => {
    expect(partsOf(`${"> ".repeat(9000)}It is shut (${A}).`)).toHaveLength(1);
  });

  it("leave the sentences with a figure and no source apart, but not code or headings", () => {
    const draft = `## 2. Fees\n\nTwo things follow. Dr. Roe paid approx. £40 to Acme Inc. in May. It lifts 35 tonnes [7].\n\n\`\`\`\ncurl ${A} -n 5\n\`\`\``;
    expect(readDraft(draft)).toMatchObject({
      sentences: [],
      unsourced: ["Dr. Roe paid approx. £40 to Acme Inc. in May.", "It lifts 35 tonnes [7]."],
      undefinedMarks: ["[7]"],
    });
  });
});

describe("a figure", () => {
  it.each([
    ["1200 metres", "1,200 m"],
    ["1,200.5 tonnes", "1.200,50 Tonnen"],
    ["1200", "1 200"],
    ["$1.2bn", "USD 1,200 million"],
    ["$36.4 billion", "$36,397 million"],
    ["£5m", "five million pounds"],
    ["12%", "twelve per cent"],
    ["250 boats", "two hundred and fifty boats"],
    ["about 1,200", "1,234"],
    ["over 5,000", "5,312"],
    ["$3 million", "$3 to 5 million"],
    ["30%", "30–35%"],
    ["$40", "$40.00"],
    ["2.5 km", "2½ km"],
    ["fell 5%", "−5%"],
    ["10k users", "10,000 users"],
    ["35000", "3.5万"],
    ["FY2023", "in 2023"],
    ["FY23", "in 2023"],
    ["SQLite 3.35", "since 3.35.0"],
    ["The 10-K gives 7", "7"],
    ["Python 3", "Python 3.10"],
    ["in 2024", "the 2023–24 season"],
    ["March 5, 2021", "5th March 2021"],
    ["2021-03-05", "5. März 2021"],
    ["in March 2021", "05/03/2021"],
    ["in 2021", "Mar. 5, 2021"],
  ])("%s is given by %s", (claim, quote) => expect(amountsLacking(claim, quote, "")).toEqual([]));

  it.each([
    ["5000", "1000"],
    ["35", "350 or 135 or 3.5 or 35.5"],
    ["1200", "1,234"],
    ["1.2", "1,200"],
    ["$5 billion", "$5 million"],
    ["$1 billion", "$1.4 billion"],
    ["$40", "€40"],
    ["35 kg", "35 tonnes"],
    ["5 MW", "5 mW"],
    ["35%", "35 boats"],
    ["-5", "5"],
    ["three", "four"],
    ["320", "the A320"],
    ["3.25.0", "since 3.35.0"],
    ["5 March 2021", "6 March 2021, and 5 more"],
    ["March 2021", "April 2021"],
  ])("%s is not given by %s", (claim, quote) => expect(amountsLacking(claim, quote, "")).toEqual([claim]));
});

const PORT = `# Harbour guide

${guide(6)}

## History

The church was built in 1902. The pier was built in 1911, by the firm of Jane Roe.

The harbourmaster said: "We will never close the lock. It is our living."

## Dues

The port of Oban has 48 berths. The port of Wick has 35 berths. The yard has 12 slips and 7 cranes. The yard opened its slipway in 1950 and its sail loft in 1961. It was sold in 1970. A mooring costs ~~£40~~ £55.

| Berth | Summer | Winter |
|---|---|---|
| North | 410 | 260 |
| South | 1,520 | 330 |

## Accounts

(In millions)

| | 2018 | 2017 |
|---|---|---|
| Revenues | $ 36,397 | $ 34,350 |

${guide(6)}

## Software

Version 3.11.2 came out on 8 February 2023, from the World Harbour Organization.`;

describe("a claim's facts", () => {
  const page = { ...indexed(PORT), outside: NO_TEXT, facts: ["Harbour guide"], address: "port.example", isCut: false };
  const lacking = (claim) =>
    locateClaims({ page, claims: [claim], decimalSign: undefined })[0].facts.flatMap(({ text, standing }) =>
      standing === "there" ? [] : `${text} ${standing}`,
    );

  it.each([
    ["Jane Roe's firm built the pier in 1911.", []],
    ["The pier was built in 1902.", ["1902 apart"]],
    ["The pier was built by John Doe in 1911.", ["John Doe absent"]],
    ["Oban has 48 berths, and Wick has 35.", []],
    ["Oban has 35 berths.", ["35 apart"]],
    ["The South berth is 330 in winter.", []],
    ["The South berth is 330 in summer.", ["330 apart"]],
    ["The North berth is 330 in winter.", ["330 apart"]],
    ["Revenues were $36.4 billion in 2018, up from $34,350 million.", []],
    ["Revenues were $34,350 million in 2018.", ["$34,350 million apart"]],
    ["The yard has 7 slips.", ["7 apart"]],
    ["The yard opened its slipway in 1950 and its sail loft in 1970.", ["1970 apart"]],
    ["A mooring costs £55.", []],
    ["A mooring costs £40.", ["£40 struck"]],
    ['He said "we will never close the lock. It is our living".', []],
    ["He said “we will never … the lock”.", []],
    ['He said "we will soon close the lock".', ["we will soon close the lock absent"]],
    ["The WHO released v3.11.2 in February 2023.", []],
    ["Version 3.11.3 came out on Feb. 8, 2023.", ["3.11.3 absent"]],
    ["Version 3.11.2 came out in 1911.", ["1911 apart"]],
  ])("%s lacks %j", (claim, expected) => expect(lacking(claim)).toEqual(expected));
});

describe("a claim about a manual or a filing", () => {
  const text = `# Settings

## work_mem

The default is 4MB. See --dry-run for a message.

## maintenance_work_mem

The default is 64MB. New in version 3.10. It has been so since 3.35.0.

## tide_gauge

It reads the tide.

| Model | Weight |
|---|---|
| Heron | 4 kg |
| Petrel | 8 kg |

## Results (amounts in millions)

${guide(30)}

Highlights for 2021 included:

- Net income rose to $5,007, compared to $4,002 in 2020.

The table gives freight revenue for 2021 and 2020:

| | 2021 | 2020 |
|---|---|---|
| Freight revenue | $ 42,879 | $ 39,403 |

| | Year to May 2021 / 2021 | Year to May 2021 / 2020 |
|---|---|---|
| Dredging | $ 1,296 | $ 2,110 |`;
  const page = { ...indexed(text), outside: NO_TEXT, facts: [], address: "port.example/docs/15/", isCut: false };
  const factsOf = (claim) => locateClaims({ page, claims: [claim], decimalSign: undefined })[0].facts;

  it.each([
    ["In Port 15, `work_mem` defaults to 4 MB.", []],
    ["`work_mem` defaults to 64 MB.", ["64 MB"]],
    ["The default of mem_work is 4 MB.", ["mem_work"]],
    ["Pass `--run-message`.", ["--run-message"]],
    ["It is new in version 3.1.", ["3.1"]],
    ["It has been so since release 3.35.", []],
    ["`tide_gauge` came in version 3.10.", ["3.10"]],
    ["`tide_gauge` came in Port 15.", ["15"]],
    ["The Petrel is sold as a setting of 4 kg.", ["4 kg"]],
    ["Net income was $5.0 billion in 2021.", []],
    ["Freight revenue was $42.9 billion in FY21, up from $39.4 billion.", []],
    ["Dredging cost $2,110 million in 2021.", ["$2,110 million"]],
    ["Freight revenue was $39.4 billion in 2021.", ["$39.4 billion"]],
  ])("%s lacks %j", (claim, expected) =>
    expect(factsOf(claim).flatMap(({ text, standing }) => (standing === "there" ? [] : text))).toEqual(expected),
  );

  it("is checked column by column where it is a table's row", async () => {
    const { state, url } = await setUp(text);
    const rows = "| Freight revenue | $42.9bn | $39.4bn |\n| Freight revenue | $39.4bn | $42.9bn |";
    const { claims } = await state("check", { text: `| | FY21 | FY20 |\n|-|-|-|\n${rows}\n\nSource: ${url}` });
    expect(claims.map(({ state }) => state)).toEqual(["found", "differs"]);
  });

  it("is doubted where it leaves out the page's scale", async () => {
    const { state, url } = await setUp(text);
    const check = async (sum) => (await state("check", { text: `Net income rose to ${sum} (${url}).` })).text;
    expect(await check("$5,007")).toContain("$5,007 may be in millions there.");
    expect(await check("$5,007 million")).not.toContain("BUT");
  });
});

describe("check", () => {
  it("gives each citation its state, fetches each page once, and keeps a page's words fenced", async () => {
    const { state, site, fetch } = await setUp({ "/page": markdown(PORT), "/dead": send("", { status: 404 }) });
    await fetch();
    const [url, dead] = [`${site.url}/page`, `${site.url}/dead`];
    const text = `Oban has 48 berths ([a](${url}#dues)). The pier was built in 1912 ([a](${url})). It is 9 m deep ([b](${dead})). It is pretty ([a](${url})). It has 7 cranes.`;
    const result = await state("check", { text });
    expect(result.claims).toMatchObject([
      { state: "found", missing: [], url: `${url}#dues` },
      { state: "differs", missing: ["1912"], passage: expect.stringContaining("built in 1911") },
      { state: "unreadable", url: dead },
      { state: "unchecked" },
    ]);
    expect(result.unsourced).toEqual(["It has 7 cranes."]);
    expect(site.requests.filter(({ path }) => path === "/page")).toHaveLength(1);
    expect(result.text).toContain("1911");
    expect(outsideFences(result.text)).not.toContain("1911");
  });

  it("lets pages that are cited together share the facts, but not one that has none", async () => {
    const pages = {
      "/a": markdown("Oban has 48 berths."),
      "/b": markdown("Wick has 35 berths."),
      "/c": markdown("Ayr has 9 berths."),
    };
    const { state, site } = await setUp(pages);
    const text = `Oban has 48 berths and Wick has 35 [1-3].\n\n${["a", "b", "c"].map((name, at) => `[${at + 1}] ${site.url}/${name}`).join("\n")}`;
    expect((await state("check", { text })).claims.map(({ state }) => state)).toEqual(["found", "found", "differs"]);
  });

  it("loses only its own claims to a page that hangs", async () => {
    const { state, site, url } = await setUp({ "/page": markdown(PORT), "/slow": () => {} });
    const text = `It has 9 berths (${site.url}/slow). Oban has 48 berths (${url}).`;
    expect((await state("check", { text }, { timeoutMs: 4000 })).claims.map(({ state }) => state)).toEqual([
      "unreadable",
      "found",
    ]);
  });

  it("does not call a claim wrong for what a page that was cut short lacks, and gives the caveat", async () => {
    const { state, url } = await setUp((_, response) => {
      response.writeHead(200, { "content-type": "text/plain", "content-length": 9000 });
      response.write(`${guide(3)}\n\nOban has 48 berths. Wick has 73`, () => response.destroy());
    });
    const { claims, notes } = await state("check", { text: `Oban has 48 berths (${url}). Wick has 73 (${url}).` });
    expect(claims.map(({ state }) => state)).toEqual(["found", "unreadable"]);
    expect(notes.join()).toMatch(/^Source 1: /);
  });

  it("says when a figure was rounded", async () => {
    const { state, url } = await setUp(typed("text/plain", "The ferry carried 1,234 cars."));
    expect((await state("check", { text: `It carried about 1,200 cars (${url}).` })).text).toContain(
      "1,200 is rounded from 1,234",
    );
  });

  it("refuses no text, too much, and too many pages, before any request", async () => {
    const { state, site, url } = await setUp(PORT);
    const many = Array.from({ length: 51 }, (_, n) => `It has 5 (${url}${n}).`).join(" ");
    const codes = await Promise.all(
      [undefined, "x ".repeat(50_001), many].map(async (text) => (await rejection(state("check", { text }))).code),
    );
    expect(codes).toEqual(["invalid_input", "too_large", "too_large"]);
    expect(site.requests).toEqual([]);
  });
});

describe("a finding", () => {
  it("keeps a warning of its claim's figure that its quote lacks", async () => {
    const { record, state } = await setUp("The limit is 1000 requests a day.");
    const warning = expect.stringContaining("The claim has 5000, which the quote does not");
    expect((await record("The limit is 1000 requests", { claim: "It allows 5000 requests" })).notes).toEqual([warning]);
    expect((await record("The limit is 1000 requests", { claim: "It allows 1,000 requests" })).notes).toEqual([]);
    expect((await state("report")).notes).toEqual([warning]);
  });

  it("takes the scale of a row that was quoted without its bars", async () => {
    const { record } = await setUp(
      PORT.replace("$ 36,397", "36,397").replace("## Accounts", "## Accounts (in millions)"),
    );
    expect((await record("Revenues 36,397", { claim: "Revenues were $36.4 billion" })).notes).toEqual([]);
  });

  it("is shown by recheck when its words now stand under another heading, or in another sentence", async () => {
    const { record, state } = await setUp(
      inTurn(
        markdown("## Basic\n\nIt costs $5 a month.\n\n## Terms\n\nRefunds take 30 days. Dogs go free."),
        markdown(
          "## Basic\n\nIt costs $7 a month.\n\n## Student\n\nIt costs $5 a month.\n\n## Terms\n\nRefunds take 30 days or more. Dogs go free.",
        ),
      ),
    );
    for (const quote of ["It costs $5 a month", "Refunds take 30 days", "Dogs go free"]) await record(quote);
    const { findings, text } = await state("recheck");
    expect(findings.map(({ state, nearest }) => [state, nearest])).toEqual([
      ["present", "Student > It costs $5 a month."],
      ["present", "Terms > Refunds take 30 days or more."],
      ["present", undefined],
    ]);
    expect(text).toContain("Now: Student > It costs $5 a month.");
  });

  it.each(["id", "query"])("of an earlier session is rechecked by %s, and stays that session's", async (by) => {
    const { record, state } = await setUp(
      inTurn(markdown("The lock opens at six. Dogs go free."), markdown("The lock opens at nine. Dogs go free.")),
    );
    const { id } = await record("The lock opens at six", {}, { session: "monday" });
    await record("Dogs go free", {}, { session: "monday" });
    const { findings } = await state("recheck", { [by]: by === "id" ? id : "lock" }, { session: "tuesday" });
    expect(findings).toMatchObject([{ id, state: "gone" }]);
    expect((await state("report", {}, { session: "tuesday" })).findings).toEqual([]);
    expect((await state("report", {}, { session: "monday" })).findings).toMatchObject([
      { id, verified: false },
      { verified: true },
    ]);
  });
});
