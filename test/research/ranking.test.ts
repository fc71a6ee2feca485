import { describe, expect, it } from "vitest";
import { passagesAcross } from "../../src/passages/across.js";
import { bestPassages } from "../../src/passages/best.js";
import { outlineOf } from "../../src/passages/outline.js";
import { piecesOf } from "../../src/passages/pieces.js";
import { rankTexts } from "../../src/passages/rank-texts.js";
import { PASSAGE_TASKS } from "../../src/work/passage-tasks.js";
import { articlePage } from "../support/pages.js";
import { indexed } from "../support/texts.js";
import { send } from "../support/web.js";
import { guide, markdown, outsideFences, prose, setUp } from "./helpers.js";

const ask = (text, query, more = {}) =>
  bestPassages({ ...indexed(text), outside: indexed(""), query, budget: 2000, ...more });
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe("also", () => {
  const TEXT = guide(40, { 7: "The tariff is £31 per night.", 30: "Dues rise in June." });

  it("finds what the query's own words miss, in web_fetch and read_artifact", async () => {
    const { fetch, read } = await setUp(TEXT);
    const asked = { query: "how much does it cost", also: ["tariff", "dues"] };
    const { body, artifact } = await fetch(asked);
    expect(body).toMatch(/£31[\s\S]*Dues rise/);
    expect((await read(artifact, asked)).body).toBe(body);
    expect((await read(artifact, { also: ["tariff"] })).body).toContain("£31");
  });

  it("gives one wording's best passage room beside many that the others like", () => {
    const also = ["estate book", "orchard entry", "tariff"];
    expect(ask(TEXT, "the estate's orchard", { also, budget: 600 }).body).toContain("£31");
  });
});

describe("ranking", () => {
  it("ends no sentence at the dots inside code", async () => {
    const sentence =
      "When the harbour's ledger is open in two offices at once, a `SELECT ... FOR UPDATE` holds the berth until payday.";
    const { fetch } = await setUp(guide(30, { 9: `${prose(1, 40)} ${sentence} ${prose(1, 41)}` }));
    expect((await fetch({ find: "until payday", max_chars: 200 })).body).toContain(sentence);
    expect((await fetch({ query: "berth payday", max_chars: 220 })).body).toContain(sentence);
  });

  it("says that an empty text has no match", () => {
    const empty = { text: "", index: { blocks: [], struck: [] } };
    const found = bestPassages({ ...empty, id: "empty", outside: empty, query: "tides", budget: 2000 });
    expect([found.body, found.verdict.match]).toEqual(["", "none"]);
  });

  it("takes words in quotation marks as a phrase, and says when the page lacks it", () => {
    const text = guide(20, {
      3: "Tide low, tide low, and a low, low tide table.",
      12: "Walk out at the low tide mark, if you dare to.",
    });
    expect(ask(text, 'low "tide mark"').body).toMatch(/^## Part 12/);
    expect(ask(text, '"mark tide"').verdict.missing).toEqual(["mark tide"]);
  });

  it("brings the whole table that a caption names", () => {
    const table = ["| Year | Sum |", "| --- | --- |", ...times(20, (n) => `| ${1990 + n} | ${n * 7.5} |`)].join("\n");
    expect(ask(guide(30, { 9: `Harbour dues\n\n${table}` }), "harbour dues").body).toContain(
      `Harbour dues\n\n${table}`,
    );
  });

  it.each([
    ["a contents page", times(9, (n) => `${n === 4 ? "Harbour dues" : "Other matters"} ..... ${n * 3 + 1}`).join("\n")],
    ["an index", times(9, (n) => `${n === 4 ? "harbour dues" : "other matters"}, ${90 - n}, 97`).join("\n")],
    ["a menu", "- [Harbour dues](https://a.test/dues)"],
  ])("leaves out %s where the text has the answer", (_, pointers) => {
    const text = `${pointers}\n\n${guide(9)}\n\n## Harbour dues\n\nHarbour dues are £31.`;
    expect(ask(text, "harbour dues").body).toBe("## Harbour dues\n\nHarbour dues are £31.");
  });

  it("finds a short word by its plural", () => {
    expect(ask(`${prose(9)}\n\nThe toll is £31.`, "tolls")).toMatchObject({
      body: "The toll is £31.",
      verdict: { match: "strong", absentWords: [] },
    });
  });

  it("finds a heading that has no text", () => {
    expect(ask(`${guide(5)}\n\n## Brodick\n\n${guide(5)}`, "Brodick").body).toBe("## Brodick");
  });

  it("gives the code that a matching sentence introduces", () => {
    const answer = "This call will reconnect.\n\n```\nlink.up()\n```";
    expect(ask(guide(20, { 4: answer }), "reconnect").body).toContain(answer);
  });

  it("gives every passage's offset in the details, and only the best one's in a note", async () => {
    const text = guide(60, Object.fromEntries(times(20, (n) => [3 * n, `Brodick has ${n} piers.`])));
    const { passages, notes } = await (await setUp(text)).fetch({ query: "Brodick" });
    expect(passages).toHaveLength(40);
    expect(notes).toEqual([
      expect.stringMatching(`^Passages from ${text.length} characters\\. .*"offset":${passages[1].start}}$`),
    ]);
  });
});

describe("several texts", () => {
  const TEXTS = [prose(3), `Ferries are slow.\n\n${prose(3)}`, "The Brodick ferry is daily. Brodick has a pier."];

  it("score 0 only without any word", () => {
    const [none, some, best] = rankTexts(TEXTS, ["Brodick ferries", "submarine"]);
    expect([none === 0, some > 0, best > some]).toEqual([true, true, true]);
  });

  it("each keep a short line that stands under another heading", () => {
    const documents = ["Tides", "Berths"].map((name) => ({
      title: null,
      ...indexed(`## ${name}\n\nDefault: true`),
      outside: indexed(""),
    }));
    expect(passagesAcross({ documents, query: "default", budget: 900 }).found).toHaveLength(2);
  });

  it("come best first, up to a number of them", () => {
    const documents = TEXTS.map((text) => ({ title: null, ...indexed(text), outside: indexed("") }));
    const order = (mostDocuments) =>
      passagesAcross({ documents, query: "daily ferries", budget: 900, mostDocuments }).found.map(({ index }) => index);
    expect([order(3), order(1)].map((indexes) => indexes.length)).toEqual([2, 1]);
    expect(passagesAcross({ documents, query: "Brodick ferries", budget: 900 }).found[0].index).toBe(2);
  });
});

describe("a long text", () => {
  it("goes to a worker when its lines are many, however short it is", () => {
    const [few, many] = [prose(200), "a\n\n".repeat(30_000)];
    for (const task of ["passages", "find", "part", "outline"]) {
      const weigh = (text) => PASSAGE_TASKS[task].weigh({ text, outside: indexed(""), find: "a" });
      expect([weigh(few), weigh(many)]).toEqual(["light", "heavy"]);
    }
  });

  it("keeps only the wanted pieces and their owners", () => {
    const text = `## Top\n\n${"- a\n".repeat(5000)}`;
    const kept = piecesOf(indexed(text), 2000, (start) => start === text.length - 4);
    expect(kept.map(({ start, end }) => text.slice(start, end))).toEqual(["## Top", "- a"]);
  });

  it("is outlined by its headings, and by its pages only where it has too few", () => {
    const pages = (heading) => times(40, (n) => `## Page ${n + 1}\n\n${heading(n)}Words.`).join("\n\n");
    const titles = (text) => outlineOf(indexed(text), 8).map(({ title }) => title);
    expect(titles(pages((n) => (n % 5 ? "" : `### Chapter ${n / 5}\n\n`)))).toEqual(times(8, (n) => `Chapter ${n}`));
    expect(titles(pages(() => ""))).toEqual(times(8, (n) => `Page ${5 * n + 1}`));
  });
});

describe("a site's words", () => {
  it("stay inside the fence and short, when a redirect chose the address", async () => {
    const path = `/${"obey_".repeat(1000)}`;
    const moved = send("", { status: 302, headers: { location: `${path}#obey_this` } });
    const { fetch, read } = await setUp({ "/page": moved, [path]: markdown(guide(9)) });
    const first = await fetch({ max_chars: 200 });
    for (const { text } of [first, await read(first.artifact, { max_chars: 200 })]) {
      expect(text).toContain("Source: http://site1.test/obey_");
      expect(outsideFences(text)).not.toContain("obey");
      expect(text.length).toBeLessThan(3500);
    }
  });

  it("cannot make a list of links much longer than max_chars", async () => {
    const links = times(100, (n) => `<a href="/${"x".repeat(900)}${n}">Link</a>`).join(" ");
    const { fetch } = await setUp(send(articlePage(`<p>${links}</p>`)));
    const { text, notes } = await fetch({ include_assets: true, max_chars: 200 });
    expect(text.length).toBeLessThan(4500);
    expect(notes.join()).toContain("For every link: extract_structured");
  });
});
