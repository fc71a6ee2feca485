import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareTexts } from "../../src/compare/listing.js";
import { NO_TEXT } from "../../src/document/text-index.js";
import { writeDocument } from "../../src/extract/reading.js";
import { paragraph } from "../support/pages.js";
import { indexed } from "../support/texts.js";
import { inTurn, rejection, send } from "../support/web.js";
import { guide, markdown, outsideFences, SEEDED, setUp, typed } from "./helpers.js";

const version = (text) => ({ ...(typeof text === "string" ? indexed(text) : text), facts: [], outside: NO_TEXT });
const compared = (earlier, later) =>
  compareTexts({ earlier: version(earlier), later: version(later), isSamePage: true, budget: 40_000 });
const linesOf = (earlier, later) => compared(earlier, later).body.match(/^[-+~] .*/gm) ?? [];

const paged = (pages, year) =>
  writeDocument({
    notes: [],
    blocks: pages.flatMap((lines, at) => [
      { kind: "page", number: at + 1 },
      ...["Table of Contents", ...lines, `${year} Annual Report ${at + 1}`].map((content) => ({
        kind: "paragraph",
        content,
      })),
    ]),
  });

describe("two texts", () => {
  it.each([
    [
      "a figure",
      "A mooring costs $40. Dogs go free.",
      "A mooring costs $55. Dogs go free.",
      ["~ A mooring costs [-$40-]{+$55+}."],
    ],
    ["a sign", "The low was 5 today.", "The low was -5 today.", ["~ The low was [-5-]{+-5+} today."]],
    ["a decimal point", "It is 1.5 deep.", "It is 15 deep.", ["~ It is [-1.5-]{+15+} deep."]],
    [
      "a negation",
      "Dogs may board the ferry.",
      "Dogs may not board the ferry.",
      ["~ Dogs may {+not+} board the ferry."],
    ],
    [
      "struck words",
      "The fee is £40 a night.",
      "The fee is ~~£40~~ a night.",
      ["~ The fee is [-£40-]{+~~£40~~+} a night."],
    ],
    ["a line of code", "```\nx = a[0];\ny = 1\n```", "```\nx = a(0);\ny = 1\n```", ["~ x = [-a[0]-]{+a(0)+};"]],
    [
      "a link",
      "Get [it](https://a.example/1?utm_source=x).",
      "Get [it](https://a.example/2).",
      ["~ it → [-https://a.example/1?utm_source=x-]{+https://a.example/2+}"],
    ],
    ["Chinese", "港口每天六点开放。欢迎光临。", "港口每天九点开放。欢迎光临。", ["~ 港口每天[-六-]{+九+}点开放。"]],
    [
      "prices that changed places",
      "## A\n\nIt costs $5 a month.\n\n## B\n\nIt costs $9 a month.",
      "## A\n\nIt costs $9 a month.\n\n## B\n\nIt costs $5 a month.",
      ["~ It costs [-$5-]{+$9+} a month.", "~ It costs [-$9-]{+$5+} a month."],
    ],
    [
      "a name under another heading",
      "## Open\n\n- Oban\n- Wick\n\n## Shut\n\n- Ayr",
      "## Open\n\n- Wick\n\n## Shut\n\n- Ayr\n- Oban",
      ["+ Oban", "- Oban"],
    ],
    [
      "rows",
      "| Port | Fee |\n|-|-|\n| Oban | 5 |\n| Wick | 7 |\n| Ayr | 1 |",
      "| Port | Fee |\n|-|-|\n| Wick | 8 |\n| Leith | 2 |\n| Oban | 5 |",
      ["+ | Leith | 2 |", "- | Ayr | 1 |", "~ | Wick | [-7-]{+8+} |"],
    ],
    [
      "long items that went to another list",
      "Included:\n\n- Use of the crane and the slip\n- Water at every berth\n- Wifi\n\nExtra:\n\n- Fuel",
      "Included:\n\n- Wifi\n\nExtra:\n\n- Fuel\n- Use of the crane and the slip\n- Water at every berth",
      ["+", "-"].flatMap((sign) => [`${sign} Use of the crane and the slip`, `${sign} Water at every berth`]),
    ],
    [
      "a row that went under another heading",
      "## Open\n\n| Port | Fee |\n|-|-|\n| Oban | 5 |\n| Ayr | 1 |\n\n## Shut\n\n| Port | Fee |\n|-|-|\n| Wick | 7 |",
      "## Open\n\n| Port | Fee |\n|-|-|\n| Ayr | 1 |\n\n## Shut\n\n| Port | Fee |\n|-|-|\n| Wick | 7 |\n| Oban | 5 |",
      ["+ | Oban | 5 |", "- | Oban | 5 |"],
    ],
    [
      "a section that went under another",
      "## Open\n\n### Oban\n\nIt has a crane.\n\n### Ayr\n\nIt has a slip.\n\n## Shut\n\nThese take no boats.",
      "## Open\n\n### Ayr\n\nIt has a slip.\n\n## Shut\n\nThese take no boats.\n\n### Oban\n\nIt has a crane.",
      ["+ **Oban**", "- **Oban**"],
    ],
    [
      "rows that share their first cell",
      "| Port | Year | Calls |\n|-|-|-|\n| Oban | 2020 | 5 |\n| Oban | 2021 | 6 |\n| Oban | 2022 | 7 |",
      "| Port | Year | Calls |\n|-|-|-|\n| Oban | 2021 | 6 |\n| Oban | 2022 | 8 |\n| Oban | 2023 | 9 |",
      ["+ | Oban | 2023 | 9 |", "- | Oban | 2020 | 5 |", "~ | Oban | 2022 | [-7-]{+8+} |"],
    ],
    [
      "a cell that was empty",
      "| Port | Fuel | Ice |\n|-|-|-|\n| Oban | | yes |",
      "| Port | Fuel | Ice |\n|-|-|-|\n| Oban | yes | |",
      ["~ | Oban | {+yes+} | [-yes-] |"],
    ],
    [
      "code within a sentence",
      "Pass `-v` to it. Call `getuser` next. It holds if `a != b` there.",
      "Pass `-V` to it. Call `get_user` next. It holds if `a = b` there.",
      ["~ Pass [--v-]{+-V+} to it.", "~ Call [-getuser-]{+get_user+} next.", "~ It holds if a [-!=-]{+=+} b there."],
    ],
    ["indentation", "```\nif a:\n  go()\n  stop()\n```", "```\nif a:\n  go()\nstop()\n```", ["+ stop()", "- stop()"]],
  ])("differ in %s", (_, earlier, later, lines) => expect(linesOf(earlier, later)).toEqual(lines));

  it("name the column of a changed cell once others are left out", () => {
    const table = (fee) => {
      const cells = Array.from({ length: 30 }, (_, n) => (n === 17 ? fee : 1000 + n));
      return `| ${cells.map((_, n) => `c${n}`).join(" | ")} |\n|${"-|".repeat(30)}\n| ${cells.join(" | ")} |`;
    };
    expect(linesOf(table(5), table(6))).toEqual(["~ | 1000 | 1001 | 1002 | … | c17: [-5-]{+6+} | … |"]);
  });

  it("do not differ in a table that a new paragraph parts from its lead-in", () => {
    const page = (more) => `## Fees\n\nThey are:\n\n${more}| Port | Fee |\n|-|-|\n| Oban | 5 |\n| Ayr | 1 |`;
    expect(linesOf(page(""), page("Tax is extra.\n\n"))).toEqual(["+ Tax is extra."]);
  });

  it("do not differ in wrapping, emphasis, numbering or typography", () => {
    const earlier = 'The "third-party" fee is\ndue in May. Pay it.\n\n1. Tie up the boat.\n2. Go to the office.';
    expect(
      linesOf(
        earlier,
        "The “third party” fee is **due** in May.\n\nPay it.\n\n1. Go to the office.\n2. Tie up the boat.",
      ),
    ).toEqual([]);
  });

  it("do not differ however their sections are ordered", () => {
    const sections = guide(12).split(/\n\n(?=## )/);
    const shuffled = fc.shuffledSubarray(sections, { minLength: sections.length });
    fc.assert(
      fc.property(shuffled, (order) => compared(guide(12), order.join("\n\n")).total === 0),
      { ...SEEDED, numRuns: 20 },
    );
  });

  it("do not differ where pages break elsewhere, and a footer's change is given once", () => {
    const [a, b, c] = ["The tide may close the lock.", "Rivals may build a larger quay.", "Fuel may cost more."];
    const earlier = paged([[a, "Storms may harm the wall and"], ["the boats behind it.", b], [c]], 2025);
    const later = paged([[a], ["Storms may harm the wall and the boats behind it."], [b], [c]], 2026);
    expect(linesOf(earlier, later)).toEqual(["~ [-2025-]{+2026+} Annual Report #"]);
  });

  it("show what is new first, and only the changed part of a long sentence", () => {
    const long = (word) =>
      `Our business depends on a great many things that we cannot control, among them the weather, the price of ${word}, the state of the roads and the habits of those who sail on the west coast in summer.`;
    const { body } = compared(`## Risks\n\n${long("coal")}`, `## Risks\n\n${long("fuel")} Pirates are back.`);
    expect(body).toBe(
      "## Added\n\nUnder: Risks\n+ Pirates are back.\n\n## Changed words or years\n\nUnder: Risks\n~ Our business depends on a … the weather, the price of [-coal-]{+fuel+}, the state of the roads …",
    );
  });
});

const edition = (fee, more = "") => markdown(`${guide(4)}\n\n## Winter\n\nA mooring costs ${fee} pounds.${more}`);

describe("compare", () => {
  it("sets a fresh copy against the last stored one, and keeps the page's words fenced", async () => {
    const { fetch } = await setUp(inTurn(edition(40), edition(55), edition(55)));
    const first = await fetch();
    const { body, changes, comparedWith, text } = await fetch({ compare: "previous" });
    expect(body).toBe("## Changed figures\n\nUnder: Winter\n~ A mooring costs [-40-]{+55+} pounds.");
    expect([changes, comparedWith]).toEqual([{ added: 0, removed: 0, changed: 1 }, first.artifact]);
    expect(outsideFences(text)).not.toMatch(/Winter|mooring/);
    expect((await fetch({ compare: "previous" })).text).toMatch(
      new RegExp(`^No sentence or row has changed.*older copy.*${first.artifact}`, "s"),
    );
  });

  const plans = (...seats) => seats.map((most, id) => ({ id, isSold: most > 1, limits: { seats: most } }));
  it.each([
    [
      "indented",
      (list) => JSON.stringify({ plans: list }, null, 2),
      'Under: "plans": [ > "id": 0, > "limits": {\n~ "seats": [-1-]{+5+}',
    ],
    [
      "a record a line",
      (list) => `[${list.map((plan) => JSON.stringify(plan)).join(",\n ")}]`,
      'figures\n~ [{"id":0,"isSold":[-false-]{+true+},"limits":{"seats":[-1-]{+5+}}},\n~ {"id":1,',
    ],
  ])("tells whose values changed places in JSON that is %s", async (_, write, expected) => {
    const { fetch } = await setUp(
      inTurn(...[plans(1, 5), plans(5, 1)].map((list) => typed("application/json", write(list)))),
    );
    await fetch();
    expect((await fetch({ compare: "previous" })).body).toContain(expected);
  });

  it("takes an item that only has another letter for no change", async () => {
    const rules = (...items) =>
      typed("text/html", `<main>${paragraph(0)}<ol type=a><li>${items.join("<li>")}</ol></main>`);
    const kept = ["Tie up at the pontoon.", "J. Smith has the key to the gate."];
    const { fetch } = await setUp(inTurn(rules(...kept), rules("Show your papers first.", ...kept)));
    await fetch();
    expect((await fetch({ compare: "previous" })).body.match(/^[-+~] .*/gm)).toEqual(["+ Show your papers first."]);
  });

  it("is offered by the note that a page has changed", async () => {
    const { fetch, call, read } = await setUp(inTurn(edition(40), edition(55)));
    await fetch();
    const { notes, artifact } = await fetch({ fresh: true });
    const offered = JSON.parse(/read_artifact (\{.*\})/.exec(notes.join("\n"))[1]);
    expect((await call("read_artifact", offered)).body).toContain("[-40-]{+55+}");
    expect((await read(artifact, { compare: "previous" })).body).toContain("[-40-]{+55+}");
  });

  it.each(["fetch", "read"])("asks the site again when %s would set its only copy against itself", async (tool) => {
    const { fetch, read } = await setUp(inTurn(edition(40), edition(55)));
    const { artifact } = await fetch();
    const { body } = await (tool === "fetch" ? fetch({ compare: artifact }) : read(artifact, { compare: "previous" }));
    expect(body).toContain("[-40-]{+55+}");
  });

  it("gives the page itself, under a warning, when it has no earlier copy", async () => {
    const { text, changes } = await (await setUp(edition(40))).fetch({ compare: "previous" });
    expect(text).toMatch(/^Note: No earlier copy.*40 pounds/s);
    expect(changes).toBeUndefined();
  });

  it("is narrowed by section, query and find, and what moved into a section is not new", async () => {
    const moved = "The old wall is made of granite from the hill.";
    const { fetch, site } = await setUp({
      "/old": markdown(`## Fees\n\nIt costs 40 pounds. ${moved}\n\n## Risks\n\nFog is common.`),
      "/page": markdown(
        `## Fees\n\nIt costs 55 pounds.\n\n## Risks\n\nFog is common. ${moved} Pirates have come back. Floods are likely.\n\n## Dogs\n\nThey go free.`,
      ),
    });
    const lines = async (args) => (await fetch({ compare: `${site.url}/old`, ...args })).body.match(/^[-+~] .*/gm);
    expect(await lines({ section: "risks" })).toEqual(["+ Pirates have come back.", "+ Floods are likely."]);
    expect(await lines({ section: "dogs" })).toEqual(["+ **Dogs**", "+ They go free."]);
    expect(await lines({ query: "pirates" })).toEqual(["+ Pirates have come back."]);
    expect(await lines({ find: "40" })).toEqual(["~ It costs [-40-]{+55+} pounds."]);
    expect((await fetch({ compare: `${site.url}/old`, query: "volcano" })).match).toBe("none");
    expect((await rejection(lines({ section: "cats" }))).code).toBe("not_found");
  });

  it("can be read on, with each change once and under its heading", async () => {
    const fees = (more) =>
      markdown(
        `## Fees\n\n${Array.from({ length: 40 }, (_, n) => `- Berth ${"abcdefgh"[n % 8]}${"vwxyz"[n % 5]} costs ${n + more}.`).join("\n")}`,
      );
    const { fetch, call, site } = await setUp({ "/old": fees(100), "/page": fees(200) });
    const results = [await fetch({ compare: `${site.url}/old`, max_chars: 400 })];
    while (results.at(-1).truncated)
      results.push(
        await call("read_artifact", { ...JSON.parse(/\{.*\}$/.exec(results.at(-1).notes.at(-1))[0]), max_chars: 400 }),
      );
    expect(results.every(({ body }) => body.length <= 400 && body.includes("Under: Fees"))).toBe(true);
    expect(results.flatMap(({ body }) => body.match(/(?<=\{\+)\d+/g))).toEqual(
      Array.from({ length: 40 }, (_, n) => `${n + 200}`),
    );
  });

  it("counts what changed in the menus apart, and shows it when asked", async () => {
    const page = (offer) =>
      typed(
        "text/html",
        `<nav><a href="/">Home</a> <p>Sale ends on ${offer} at noon</p></nav><main><h1>Port</h1><p>${paragraph(1)}</p><p>${paragraph(2)}</p></main>`,
      );
    const { fetch, call } = await setUp(inTurn(page("Monday"), page("Friday")));
    await fetch();
    const { body, changes, notes } = await fetch({ compare: "previous" });
    expect([body, changes]).toEqual(["", { added: 0, removed: 0, changed: 0 }]);
    expect((await call("read_artifact", JSON.parse(/\{.*\}/.exec(notes.join("\n"))[0]))).body).toContain(
      "[-Monday-]{+Friday+}",
    );
  });

  it("warns that what a cut copy lacks may still be there", async () => {
    const cut = (_, response) => {
      response.writeHead(200, { "content-type": "text/markdown", "content-length": 90_000 });
      response.write(guide(3), () => response.destroy());
    };
    const { fetch } = await setUp(inTurn(edition(40), cut));
    await fetch();
    expect((await fetch({ compare: "previous" })).text).toMatch(/^Note: The later text is not whole/);
  });

  it("names what is wrong with compare, and refuses a text past the limit", async () => {
    const { fetch, site } = await setUp({
      "/page": edition(40),
      "/gone": send("", { status: 404 }),
      "/huge": typed("text/plain", "A line of text.\n".repeat(130_000)),
    });
    const errors = await Promise.all(
      ["yesterday", "0123456789ab", `${site.url}/gone`, `${site.url}/huge`].map((compare) =>
        rejection(fetch({ compare })),
      ),
    );
    expect(errors.map(({ code }) => code)).toEqual(["invalid_input", "not_found", "http_status", "too_large"]);
    expect(errors.every(({ message }) => message.includes("compare"))).toBe(true);
  });
});
