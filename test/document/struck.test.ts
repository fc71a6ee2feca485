import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { excerptAt } from "../../src/document/excerpt.js";
import { paragraph as paragraphBlock } from "../../src/document/model.js";
import { CODE, STRUCK, span } from "../../src/document/spans.js";
import { writeBlocks } from "../../src/document/writer.js";
import { htmlToPlainText } from "../../src/extract/html/plain-text.js";
import { markdownOf } from "../extract/support.js";
import { markdown, SEEDED, setUp } from "../research/helpers.js";
import { articlePage, paragraph } from "../support/pages.js";
import { send } from "../support/web.js";

const SENTENCES = [
  "Spray the whole orchard with tar oil before the buds begin to swell in the spring.",
  "Quinces need a second coat of it in the first dry week of February, and a third in March.",
  "Keep the hens indoors until the smell has gone from the grass under the trees.",
];
const ADVICE = SENTENCES.join(" ");
const NOW = "Nothing is sprayed any more.";
const SOURCES = {
  "a del element": send(articlePage(`<p><del>${ADVICE}</del> ${NOW}</p>`)),
  "a style": send(articlePage(`<p><span style="text-decoration:line-through">${ADVICE}</span> ${NOW}</p>`)),
  "a style sheet": send(
    articlePage(
      `<p><span class="old">${ADVICE}</span> ${NOW}</p>`,
      "<style>p > .old{text-decoration:line-through}</style>",
    ),
  ),
  "served Markdown": markdown(`${paragraph(0)}\n\n~~${SENTENCES.join("\n")}~~ ${NOW}`),
  "a tag around paragraphs of Markdown": markdown(`${paragraph(0)}\n\n<del>\n\n${SENTENCES.join("\n\n")}\n\n</del>`),
};

describe.each(Object.entries(SOURCES))("advice that is struck out by %s", (_, route) => {
  it("is marked in a place that find shows, in a passage, and in a page that starts inside it", async () => {
    const { fetch, read } = await setUp(route);
    const found = await fetch({ find: "second coat", max_chars: 200 });
    expect(found.body).toContain(`~~${SENTENCES[1]}~~`);
    expect((await fetch({ query: "quinces second coat February", max_chars: 200 })).body).toMatch(/~~[^~]*Quinces/);
    expect((await read(found.artifact, { offset: found.matches[0].offset })).body).toMatch(/^~~second coat/);
  });

  it("is not verified as a quote, unless the quote keeps the marks", async () => {
    const { record } = await setUp(route);
    const plain = await record("Quinces need a second coat");
    expect(plain).toMatchObject({ verified: false, text: expect.stringContaining("struck out") });
    expect(plain.passage).toBe(`~~${SENTENCES[1]}~~`);
    const marked = await record("~~Quinces need a second coat~~");
    expect(marked).toMatchObject({ verified: true, notes: [expect.stringContaining("struck out")] });
  });
});

describe("a style sheet's line", () => {
  const LINE = "{text-decoration:line-through}";
  const shown = (css: string) =>
    markdownOf(
      `<style>${css}</style><div id="rules"><p class="dogs">Dogs are <span class="a md:b">not</span> welcome.</p></div>`,
    );

  it.each([
    `.a${LINE}`,
    `h1, SPAN.a${LINE}`,
    `#rules .dogs>.a${LINE}`,
    String.raw`.a.md\:b{color:red;text-decoration-line: line-through}`,
    `.a{text-decoration:none} .a${LINE}`,
    `.dogs .a${LINE} .a{text-decoration:none}`,
    ".a{text-decoration:line-through!important} #rules .a{text-decoration:none}",
  ])("is drawn by %s", async (css) => {
    expect(await shown(css)).toBe("Dogs are ~~not~~ welcome.");
  });

  it.each([
    `.a:hover${LINE}`,
    `.a.c${LINE}`,
    `#rules > .a${LINE}`,
    `input:checked + .a${LINE}`,
    `:is(.x, .a, .y) b${LINE}`,
    `@media print{.a${LINE}}`,
    `.a${LINE} .a{text-decoration:none}`,
    `.dogs .a{text-decoration:underline} .a${LINE}`,
    ".line-through{color:red}",
  ])("is not drawn by %s", async (css) => {
    expect(await shown(css)).toBe("Dogs are not welcome.");
  });
});

it.each([
  ["<p>Dogs are <del>not <b>at all</b></del> welcome.", "Dogs are ~~not~~ ~~at all~~ welcome."],
  ['<span style="text-decoration:line-through"><span>Ten</span><br>pounds</span> Free', "~~Ten~~\n~~pounds~~ Free"],
  ["<p><s>Closed</p><p>Open</p>", "~~Closed~~\n\nOpen"],
])("the plain text of %s has its struck words marked and indexed", (html, expected) => {
  const { text, index } = htmlToPlainText(html).reading;
  expect(text).toBe(expected);
  expect(index.struck).toEqual(
    [...text.matchAll(/~~[^~]+~~/g)].flatMap((mark) => [mark.index, mark.index + mark[0].length]),
  );
});

it("a quote that runs through a struck word is not verified, and one that also stands unstruck is", async () => {
  const { record } = await setUp(
    send(articlePage("<p>Dogs are <s>not</s> welcome. <s>Pay at the gate.</s> Or not. Pay at the gate.</p>")),
  );
  expect((await record("Dogs are not welcome")).verified).toBe(false);
  expect(await record("Pay at the gate")).toMatchObject({ verified: true, notes: [] });
});

it("code that is struck out, whole or in part, is marked", async () => {
  expect(await markdownOf("<del><pre>spray --all\nrinse</pre></del>")).toBe("~~`spray --all`~~\n~~`rinse`~~");
  expect(await markdownOf("<pre>days = <del>30</del>60</pre>")).toBe("`days =` ~~`30`~~`60`");
});

it("tildes that a page types, or has in code, strike nothing", () => {
  const { index } = writeBlocks([
    paragraphBlock([span("a ~~b~~ "), span("~~c~~", CODE)]),
    { kind: "markdown", text: "`~~d~~` and \\~~e\\~~\n\n```\n~~f~~\n```" },
  ]);
  expect(index.struck).toEqual([]);
});

it("any cut of a text shows just its struck words between marks", () => {
  const runs = fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 4 })), { minLength: 1, maxLength: 6 });
  const property = fc.property(runs, fc.nat(), fc.nat(), (parts, a, b) => {
    const spans = parts.map(([isStruck, words]) =>
      span((isStruck ? "old " : "new ").repeat(words), isStruck ? STRUCK : 0),
    );
    const written = writeBlocks([paragraphBlock(spans)]);
    const [start, end] = [a, b].map((at) => at % (written.text.length + 1)).sort((x, y) => x - y);
    const excerpt = excerptAt(written, start, end);
    for (const [at, stretch] of excerpt.split("~~").entries())
      expect(stretch, excerpt).not.toMatch(at % 2 ? /[new]/ : /[old]/);
  });
  fc.assert(property, SEEDED);
});
