import { describe, expect, it } from "vitest";
import { pdfOf } from "../support/pages.js";
import { rejection, send } from "../support/web.js";
import { setUp, typed } from "./helpers.js";

async function extract(content, args = {}) {
  return (await setUp({})).call("extract_structured", { content, ...args });
}
async function extractFrom(handler, args = {}) {
  const { call, url } = await setUp(handler);
  return call("extract_structured", { url, ...args });
}
const dataOf = async (content, args?) => (await extract(content, args)).data;
const rowsOf = async (content) => (await dataOf(content)).tables.map(({ rows }) => rows);
const jsonLd = (source) => `<script type="application/ld+json">${source}</script>`;

describe("tables", () => {
  it("joins header rows and repeats spanning cells", async () => {
    const { tables } = await dataOf(`<table><caption>Tides</caption>
<thead><tr><th rowspan=2>Port<th colspan=2>Depth<tr><th>Low<th>High</thead>
<tr><td rowspan=2>Ayr<td>2<td>6<tr><td colspan=2>closed</table>`);
    expect(tables).toEqual([
      {
        caption: "Tides",
        rows: [
          { Port: "Ayr", "Depth / Low": "2", "Depth / High": "6" },
          { Port: "Ayr", "Depth / Low": "closed", "Depth / High": "closed" },
        ],
      },
    ]);
  });

  it("loses no column to a blank or repeated header", async () => {
    expect(await rowsOf("<table><tr><th><th>Fee<th>Fee<th>Fee 2<tr><td>a<td>b<td>c<td>d</table>")).toEqual([
      [{ "column 1": "a", Fee: "b", "Fee 2": "c", "Fee 2 2": "d" }],
    ]);
  });

  it("does not repeat a huge header in every row", async () => {
    const [rows] = await rowsOf(`| ${"x".repeat(100_000)} | b |\n${"| 1 | 2 |\n".repeat(2000)}`);
    expect([rows.length, Object.keys(rows[0])[0].length]).toEqual([2000, 200]);
  });
});

describe("a page's own data", () => {
  it("opens @graph and lists", async () => {
    const html = jsonLd('{"@context":"x","@graph":[{"@type":"A"},{"@type":"B"}]}') + jsonLd('[{"@type":"C"}]');
    expect((await dataOf(html)).jsonLd).toEqual([{ "@type": "A" }, { "@type": "B" }, { "@type": "C" }]);
  });

  it.each([
    '{"name":"Ayr port",}',
    "{name:'Ayr port'}",
    '{"name":"Ayr\nport"}',
    '{"name":"Ayr port" /* town */}',
    '//<![CDATA[\n{"name":"Ayr port"}\n//]]>',
    '{"name":"Ayr port"};',
    '{"name":"Ayr port"',
  ])("repairs the JSON-LD %j", async (source) => {
    expect((await dataOf(jsonLd(source))).jsonLd).toEqual([{ name: "Ayr port" }]);
  });

  it("skips JSON-LD beyond repair, with a note", async () => {
    expect(await extract(jsonLd("<?php oops") + jsonLd("[".repeat(50_000)) + jsonLd('{"a":1}'))).toMatchObject({
      data: { jsonLd: [{ a: 1 }] },
      notes: ["Skipped 2 JSON-LD scripts that could not be repaired."],
    });
  });

  it("repairs only so much of one page", async () => {
    const { data, notes } = await extract(jsonLd(`{"a":"${"x".repeat(80_000)}",}`).repeat(3) + jsonLd('{"b":1,}'));
    expect([data.jsonLd.map(Object.keys), notes[0]]).toEqual([[["a"], ["b"]], expect.stringMatching(/^Skipped 2/)]);
  });

  it("reads framework data, and runs no code", async () => {
    const { embedded } =
      await dataOf(`<script id="__NEXT_DATA__" type="application/json">{"props":{"berths":14}}</script>
<script>window.__STATE__ = {port: "Ayr }"}; window.__APOLLO__ = JSON.parse("{\\"a\\":1}");
window.options = {run: function () {}};</script>`);
    expect(embedded).toEqual({
      __NEXT_DATA__: { props: { berths: 14 } },
      __STATE__: { port: "Ayr }" },
      __APOLLO__: { a: 1 },
    });
  });

  it("rounds no long id", async () => {
    const source = '{"id":1234567890123456789,"n":12,"f":0.12345678901234567,"s":"a \\" 1234567890123456789"}';
    const exact = { ...JSON.parse(source), id: "1234567890123456789" };
    expect([(await dataOf(jsonLd(source))).jsonLd[0], (await dataOf(source)).embedded.json]).toEqual([exact, exact]);
  });

  it("reads nested microdata and meta tags, with absolute addresses", async () => {
    const { data } = await extractFrom(
      send(`<title>Shop</title><meta property="og:type" content="product">
<div itemscope itemtype="https://schema.org/Product"><a itemprop="url" href="/pear"><b itemprop="name">Pear</b></a>
<i itemprop="color">green</i><i itemprop="color">red</i>
<p itemprop="offers" itemscope><span itemprop="price" content="2.50">£2½</span></p></div>`),
    );
    expect(data.microdata).toEqual([
      {
        "@type": "Product",
        url: "http://site1.test/pear",
        name: "Pear",
        color: ["green", "red"],
        offers: { price: "2.50" },
      },
    ]);
    expect(data.meta).toEqual({ title: "Shop", "og:type": "product" });
  });

  it("says when there is none", async () => {
    expect((await extract("<p>Words.</p>")).notes).toEqual([expect.stringMatching(/^No structured data/)]);
  });
});

describe("each and fields", () => {
  const BOATS = `<ul><li class=boat id=t><p><b>Old</b></p><b>Tern <span hidden>secret</span></b><a href="/tern">More</a>
<li class=boat id=s><b>Skua</b></ul>`;

  it("gives an item for each match, with null for what it lacks", async () => {
    const fields = [
      { name: "id", attribute: "id" },
      { name: "link", selector: "a", attribute: "href" },
    ];
    expect((await extractFrom(send(BOATS), { each: ".boat", fields })).data).toEqual({
      items: [
        { id: "t", link: "http://site1.test/tern" },
        { id: "s", link: null },
      ],
    });
  });

  it.each([
    ["b", ["Old", "Skua"]],
    ["> b", ["Tern", "Skua"]],
    [":scope > b", ["Tern", "Skua"]],
    [":scope b", ["Old", "Skua"]],
    ["> p > b", ["Old", null]],
  ])("finds %s within the item", async (selector, names) => {
    const { items } = await dataOf(BOATS, { each: "li", fields: [{ name: "name", selector }] });
    expect(items.map(({ name }) => name)).toEqual(names);
  });

  it("gives the text without fields, and one item without each", async () => {
    expect((await dataOf(BOATS, { each: "#s" })).items).toEqual([{ text: "Skua" }]);
    const fields = [{ name: "v", selector: "input", attribute: "value" }];
    expect((await dataOf("Name: <input value=7>", { fields })).items).toEqual([{ v: "7" }]);
  });

  it("reads XML", async () => {
    const feed = '<?xml version="1.0"?><rss><item><link>http://a.test/1</link></item></rss>';
    expect((await dataOf(feed, { each: "item", fields: [{ name: "at", selector: "link" }] })).items).toEqual([
      { at: "http://a.test/1" },
    ]);
  });

  it.each(["li[", "li >", "//li[@class]", "a::attr(href)", "li:nope"])("explains the bad selector %s", async (bad) => {
    for (const [args, argument] of [
      [{ each: bad }, "each"],
      [{ fields: [{ name: "x", selector: bad }] }, "fields[0].selector"],
    ]) {
      expect(await rejection(extract(BOATS, args))).toMatchObject({
        code: "invalid_input",
        message: expect.stringContaining(`${argument} ${JSON.stringify(bad)} is not a CSS selector`),
      });
    }
  });

  it("says which selector matched nothing", async () => {
    expect((await extract(BOATS, { each: ".ship" })).notes).toEqual([expect.stringMatching(/^Nothing matches each/)]);
    expect((await extract(BOATS, { each: "li", fields: [{ name: "fee", selector: ".fee" }] })).notes).toEqual([
      "Nothing matches the field fee in any item.",
    ]);
  });
});

describe("plain text", () => {
  it("gives JSON, tables and key: value lines", async () => {
    const text = `Port: Ayr\n- **Tags:** ["a", "b"]\nIt is deep, and it is cold.\nBoats come, and boats go.
Landed 1,234 tonnes\nSold 1,100 tonnes
Reply: {\n "ok": true\n}\n\n| Boat | Crew |\n| --- | --- |\n| Tern<br>II | ["Ann"] |`;
    expect(await dataOf(text)).toEqual({
      jsonLd: [],
      microdata: [],
      meta: { Port: "Ayr", Tags: '["a", "b"]' },
      tables: [{ caption: null, rows: [{ Boat: "Tern<br>II", Crew: '["Ann"]' }] }],
      embedded: { json: [["a", "b"], { ok: true }, ["Ann"]] },
    });
  });

  it.each([",", ";", "\t"])("reads a table delimited by %j, with quoted cells", async (sign) => {
    expect(await rowsOf(`Boat${sign}Note\r\nTern${sign}"a${sign} ""b""\r\nc"\r\nSkua${sign}\r\n`)).toEqual([
      [
        { Boat: "Tern", Note: `a${sign} "b"\nc` },
        { Boat: "Skua", Note: "" },
      ],
    ]);
  });

  it("takes every record of a file served as CSV", async () => {
    const { data } = await extractFrom(typed("text/csv", "No.,Boat\n1,Tern\n\n2\n3,Skua,sold\n"));
    expect(data.tables.map(({ rows }) => rows.map(Object.values))).toEqual([
      [
        ["1", "Tern", ""],
        ["2", "", ""],
        ["3", "Skua", "sold"],
      ],
    ]);
  });

  it("reads a PDF's text", async () => {
    const { data } = await extractFrom(typed("application/pdf", pdfOf([[[72, 500, 10, "Invoice: 4471"]]])));
    expect(data.meta).toEqual({ Invoice: "4471" });
  });

  it("drops invisible characters that JSON escapes hide", async () => {
    expect((await dataOf('{"a":"pe\\udb40\\udc41ar"}')).embedded.json).toEqual({ a: "pear" });
  });

  it.each(["-|-\n", '{"', '",\n', " ", "\n"])("copes with %j repeated", async (unit) => {
    expect((await dataOf(`Port: Ayr\n${unit.repeat(100_000)}`)).meta).toEqual({ Port: "Ayr" });
  });
});

describe("extract_structured", () => {
  it("makes a large result an artifact, which is JSON that can be paged and searched", async () => {
    const rows = Array.from({ length: 600 }, (_, n) => `<tr><td>${n === 555 ? "Brodick" : `Pier ${n}`}<td>${n}`);
    const nested = jsonLd(JSON.stringify({ text: "x".repeat(500), meta: 1 }));
    const { call, read } = await setUp({});
    const content = `<title>Ports</title>${nested}<table><tr><th>Port<th>Depth${rows.join("")}</table>`;
    const { data, truncated, artifact, text, notes } = await call("extract_structured", { content });
    expect([truncated, data.tables[0].rows.length, text.length < 9000]).toEqual([true, 600, true]);
    expect(JSON.parse((await read(artifact, { max_chars: 40_000 })).body).tables).toEqual(data.tables);
    expect((await read(artifact, { query: "Brodick" })).body).toContain('{"Port":"Brodick","Depth":"555"}');
    const offset = /meta (\d+)/.exec(notes.join())[1];
    expect((await read(artifact, { offset })).body).toBe('"meta":{"title":"Ports"}\n}');
  });

  it("refuses what it cannot read", async () => {
    const codeOf = async (attempt) => (await rejection(attempt)).code;
    expect(await codeOf(extract(""))).toBe("invalid_input");
    expect(await codeOf(extract("a,b\n1,2", { each: "tr" }))).toBe("invalid_input");
    expect(await codeOf(extractFrom({}))).toBe("http_status");
    expect(await codeOf(extractFrom(typed("application/zip", Buffer.alloc(64))))).toBe("unsupported_content");
  });
});
