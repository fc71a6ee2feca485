import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Parser } from "commonmark";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { htmlToPlainText } from "../../../src/extract/html/plain-text.js";
import { read, textOf } from "./support.js";

const PICTURE = `iVBORw0KGgo${"Qk1hR9xT".repeat(500)}`;
const markdown = (text) => textOf(text, { type: "text/markdown" });

describe("served Markdown", () => {
  it.each([
    "Call:\n\n    handlers[name](event)\n    <!-- keep -->",
    "- Call:\n\n      handlers[name](event)",
    "> ```\n> handlers[name](event)\n> ```",
    "Call ``a`[b](c)`` and `d[e](f)\ng`.",
    "Take $f[x](y)$ and $$g[x](y)$$.",
    "$$\nf[x](y)\n$$",
  ])("is not altered in %j", async (text) => expect(await markdown(text)).toBe(text));

  it("makes links absolute, in a nested list too", async () => {
    expect(await markdown("- a\n    - [b](../b.md)")).toBe("- a\n    - [b](https://port.test/b.md)");
  });

  it("counts underlined headings, and reads front matter", async () => {
    expect(
      await read("--- \nauthor: Ann\n--- \nGuide\n=====\n\nPart\n----\n", { type: "text/markdown" }),
    ).toMatchObject({
      text: "# Guide\n\n## Part",
      title: "Guide",
      author: "Ann",
    });
  });

  it("keeps the other front matter of a file that is asked for by name", async () => {
    const file = "---\ntitle: Guide\nstatus: withdrawn\n---\nLow water.";
    expect(await textOf(file, { type: "text/markdown", path: "guide.md" })).toBe(
      "```yaml\nstatus: withdrawn\n```\n\nLow water.",
    );
    expect(await textOf(file, { type: "text/markdown", path: "guide" })).toBe("Low water.");
  });

  it("has the same code as CommonMark finds in the source", () => {
    const codeIn = (text) => {
      const found = [];
      for (let walker = new Parser().parse(text).walker(), step = walker.next(); step; step = walker.next())
        if (step.node.type.startsWith("code") && step.node.literal.includes("a[")) found.push(step.node.literal.trim());
      return found;
    };
    const start = fc.constantFrom("", "", "  ", "    ", "      ", "\t", "> ", "- ", "1. ", "> - ", "  - ");
    const line = fc
      .tuple(start, fc.constantFrom("a[b](c)", "`a[b](c)`", "", "text", "# h", "---"))
      .map((parts) => parts.join(""));
    return fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(line, line, line, fc.constantFrom("```", "> ```", "  ~~~"))),
        async (lines) => {
          const text = ["Top", "", ...lines].join("\n");
          expect(codeIn(await markdown(text))).toEqual(codeIn(text));
        },
      ),
      { seed: 7, numRuns: 500 },
    );
  });
});

describe("a base64 picture", () => {
  it.each([
    ["text/markdown", `<img src="data:image/png;base64,${PICTURE}"> Low water.`],
    ["text/markdown", `![a][b] Low water.\n\n[b]: data:image/png;base64,${PICTURE}`],
    ["application/json", JSON.stringify({ logo: PICTURE, text: "Low water." })],
    ["image/svg+xml", `<svg><image href="data:image/png;base64,${PICTURE}"/><text>Low water.</text></svg>`],
    ["text/x-log", `data:image/png;base64,${`${"A".repeat(76)}\n`.repeat(200_000)}Low water.`],
    ["text/csv", `logo,text\n${PICTURE},Low water.`],
    ["text/plain", `${PICTURE.replace(/.{76}/g, "$&\n")}\n\nLow water.`],
  ])("takes no room in %s", async (type, content) => {
    const text = await textOf(content, { type });
    expect([text.length < 150, text.includes("Low water.")]).toEqual([true, true]);
  });

  const URI = `data:image/png;base64,${PICTURE}`;

  it.each([
    ["a paragraph", `<p>${URI}</p>`],
    ["a code block", `<pre><code><span>src=</span>"${URI}"</code></pre>`],
    ["inline code", `<p>Use <code>${URI}</code></p>`],
    ["a link's text", `<p><a href="/logo">${URI}</a></p>`],
    ["wrapped lines", `<p>${URI.replace(/.{76}/g, "$&\n")}</p>`],
    ["a quote's broken lines", `<blockquote>${URI.replace(/.{76}/g, "$&<br>")}</blockquote>`],
    ["a table", `<table><tr><th>Name<th>Logo<tr><td>Oban<td>${URI}<tr><td>Ayr<td>None</table>`],
  ])("takes no room in a web page, in %s", async (_, html) => {
    const page = `<h1>Logo</h1>${html}<h2 id="tide">Tide</h2><p>Low water.</p>`;
    const { text, notes, anchors } = await read(page, { type: "text/html", mode: "full" });
    expect(text.length).toBeLessThan(200);
    expect(text).toContain("data:image/png;base64,…");
    expect(notes).toEqual(['Left out 1 base64 file, marked "…".']);
    expect(text.slice(new Map(anchors).get("tide"))).toBe("## Tide\n\nLow water.");
  });

  it("takes no room in a web page's plain text", () => {
    expect(htmlToPlainText(`<p>${URI} Low water.`).reading.text).toBe("data:image/png;base64,… Low water.");
  });

  it("does not outweigh a web page's content", async () => {
    const page = readFileSync(new URL("../../fixtures/pages/shop-grid.html", import.meta.url), "utf8");
    const withRun = page.replace("</body>", `<div><p>${URI}${PICTURE.repeat(15)}</p></div>$&`);
    expect(withRun).not.toBe(page);
    expect(await textOf(withRun, { type: "text/html" })).toContain(await textOf(page, { type: "text/html" }));
  });

  it("leaves the hash that follows it on its line", async () => {
    const hash = "3f".repeat(32);
    expect(await textOf(`${URI} ${hash}`, { type: "text/plain" })).toBe(`data:image/png;base64,… ${hash}`);
  });
});

it("reads a notebook as its prose, code and outputs", async () => {
  const outputs = [{ text: ["1%\r", "100%\n"] }, { data: { "image/png": PICTURE, "text/plain": "<Figure>" } }];
  const cells = [
    { cell_type: "markdown", source: ["# Tides"] },
    { cell_type: "code", source: "plot(tides)", outputs },
  ];
  expect(await read(JSON.stringify({ cells, metadata: { language_info: { name: "python" } } }))).toMatchObject({
    title: "Tides",
    text: "# Tides\n\n```python\nplot(tides)\n```\n\nOutput:\n\n```\n100%\n```\n\n[picture]",
    notes: ["Left out the notebook's 1 picture."],
  });
});

it("gives a notebook's JSON output, and marks a plot that a script draws", async () => {
  const outputs = [{ "application/json": { a: 1 }, "text/plain": "<JSON>" }, { "application/vnd.plotly.v1+json": {} }];
  const cells = [{ cell_type: "code", source: "x", outputs: outputs.map((data) => ({ data })) }];
  expect(await textOf(JSON.stringify({ cells }), { path: "a.ipynb" })).toContain('```json\n{"a":1}\n```\n\n[picture]');
});

it("keeps a feed's enclosures and plain-text titles", async () => {
  const entry = '<entry><title>On &lt;div&gt;</title><link rel="enclosure" href="/4.mp3" type="audio/mpeg"/></entry>';
  expect(await textOf(`<feed><title>Talk</title>${entry}</feed>`)).toBe(
    "# Talk\n\n## On \\<div>\n\nEnclosure: https://port.test/4.mp3 (audio/mpeg)",
  );
});

it.each([
  ["<pubDate>Tue, 03 Mar 2026 23:30:00 -0800</pubDate>", "2026-03-03 23:30 -0800"],
  [
    "<pubDate>2026-03-03T00:00:00Z</pubDate><atom:updated>2026-03-09T01:00:00+00:00</atom:updated>",
    "2026-03-03 (updated 2026-03-09 01:00 UTC)",
  ],
  ["<pubDate>01/02/2026</pubDate>", "01/02/2026"],
  ["<description>Tides:\n 1\n 200 if x&lt;y and z>3</description>", "Tides:\n1\n200 if x\\<y and z>3"],
  ["<description>40 hurt</description><content:encoded>A fire.</content:encoded>", "40 hurt\n\nA fire."],
  ["<description>A fire […]</description><content:encoded>A fire. More.</content:encoded>", "A fire. More."],
  ['<category>Solved</category><category term="Quay"/><y:wind speed="9"/>', "wind: speed=9\ncategory: Solved, Quay"],
])("keeps what a feed's entry says in %s", async (parts, shown) => {
  const feed = `<rss><channel><title>Talk</title><item><title>A</title>${parts}</item></channel></rss>`;
  expect(await textOf(feed)).toBe(`# Talk\n\n## A\n\n${shown}`);
});

it("reads a sitemap, gzipped or not, as a list of links", async () => {
  const sitemap = "<urlset><url><loc> https://port.test/?a&amp;b </loc><lastmod>2026-01-02</lastmod></url></urlset>";
  for (const file of [sitemap, gzipSync(sitemap)])
    expect(await textOf(file)).toBe("- https://port.test/?a&b (2026-01-02)");
});

it("knows a gzipped file's format by its name", async () => {
  expect(await textOf(gzipSync("a,b\n1,2"), { path: "a.csv.gz" })).toMatch(/^\| a \| b \|/);
});

describe("an OpenAPI file", () => {
  const $ref = "#/components/schemas/Tide";
  const API = {
    openapi: "3.0.3",
    info: { title: "Tides" },
    paths: {
      "/tides": {
        parameters: [{ $ref: "#/components/parameters/port" }],
        post: {
          requestBody: { content: { "application/json": { schema: { $ref } } } },
          responses: { 201: { description: "Made" } },
        },
      },
    },
    components: {
      parameters: { port: { name: "port", in: "query", required: true, schema: { type: "string" } } },
      schemas: {
        Tide: {
          required: ["height"],
          properties: { height: { type: "number", description: "Metres" }, next: { $ref } },
        },
      },
    },
  };

  it.each([JSON.stringify, stringify])("reads as its operations, with references resolved", async (write) => {
    expect((await textOf(write(API), { type: "text/plain" })).split("\n\n")).toEqual([
      "# Tides",
      "## POST /tides",
      "Parameters:",
      "- `port` (string, in query, required)",
      "Request body (Tide, application/json)",
      "- `height` (number, required): Metres\n- `next` (Tide)",
      "Responses:",
      "- 201: Made",
    ]);
  });

  it("reads the same when its YAML is long enough to be parsed in pieces", async () => {
    const paths = Array.from({ length: 120 }, (_, n) => [
      `/p${n}`,
      { get: { description: `Line: ${n}\n${"word ".repeat(400)}` } },
    ]);
    const api = { ...API, paths: Object.fromEntries(paths) };
    expect(await textOf(stringify(api))).toBe(await textOf(JSON.stringify(api)));
  });

  it("is given as it is, with a note, when it cannot be parsed", async () => {
    const text = '{"openapi": "3.0.3", "paths": {';
    expect(await read(text)).toMatchObject({ text, notes: [expect.stringContaining("could not be parsed")] });
  });
});
