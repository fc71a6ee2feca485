import { describe, expect, it } from "vitest";
import { zipOf } from "../extract/formats/support.js";
import { failureFrom, fetchFrom, sendAs, sendText, watchedWeb } from "../net/helpers.js";
import { articlePage, paragraph } from "../support/pages.js";
import { send } from "../support/web.js";

const bytes = (text) => Buffer.from(text, "latin1");
const bodyOf = async (type, body) => (await fetchFrom(sendAs(type, body))).body;

describe("charsets", () => {
  const PEAR_1251 = "<p>\xe3\xf0\xf3\xf8\xe0";
  const FILLER = `<style>${" ".repeat(2000)}</style>`;

  it.each([
    ["the header", '; charset="Shift_JIS"', bytes("<p>\x97\x9c"), "梨"],
    ["the header over a meta tag", "; charset=windows-1251", bytes(`<meta charset=koi8-r>${PEAR_1251}`), "груша"],
    ["a byte order mark over the header", "; charset=windows-1251", Buffer.from("\ufeff<p>груша"), "груша"],
    ["a meta tag over an unknown label", "; charset=none", bytes(`<meta charset=cp1251>${PEAR_1251}`), "груша"],
    ["http-equiv", "", bytes('<meta http-equiv=content-type content="text/html; charset=gb2312"><p>\xc0\xe6'), "梨"],
    ["a meta tag past the first kilobyte", "", bytes(`${FILLER}<meta charset=cp1251>${PEAR_1251}`), "груша"],
    ["no meta tag in a comment", "", Buffer.from(`${FILLER}<!-- <meta charset=cp1251> --><p>груша`), "груша"],
    ["Latin-1 as windows-1252", "; charset=iso-8859-1", bytes("<p>\x93\x805\x94"), "“€5”"],
    ["undeclared UTF-8", "", Buffer.from("<p>poiré"), "poiré"],
    ["undeclared windows-1252", "", bytes("<p>poir\xe9 \x96 sec"), "poiré – sec"],
    ["UTF-8 with one bad byte", "", bytes("<p>poir\xc3\xa9 \xff"), "poiré \ufffd"],
    ["UTF-8 under a stale meta tag", "", Buffer.from("<meta charset=iso-8859-1><p>poiré"), "poiré"],
    ["UTF-8 that calls itself UTF-16", "", Buffer.from("<meta charset=utf-16><p>poiré"), "poiré"],
    ["UTF-16LE", "", Buffer.from("\ufeff<p>груша", "utf16le"), "груша"],
    ["UTF-16BE with no mark", "", Buffer.from("<p>груша", "utf16le").swap16(), "груша"],
  ])("follows %s", async (_, parameter, page, text) => {
    expect(await bodyOf(`text/html${parameter}`, page)).toBe(text);
  });

  it("follows an XML declaration", async () => {
    const xml = bytes(`<?xml version="1.0" encoding="windows-1251"?>${PEAR_1251}</p>`);
    expect(await bodyOf("application/xml", xml)).toContain("<p>груша</p>");
  });
});

describe("Markdown", () => {
  const negotiating = (request, response) =>
    (request.headers.accept.startsWith("text/markdown")
      ? sendAs("text/markdown", "---\ntitle: 'Pears'\nauthor: Ann Perry\ndate: 2024-03-05\n---\n\nPick them hard.")
      : send(articlePage()))(request, response);

  it("is asked for first, and its front matter is cited", async () => {
    expect(await fetchFrom(negotiating)).toMatchObject({
      contentType: "text/markdown",
      title: "Pears",
      author: "Ann Perry",
      published: "2024-03-05",
      body: "Pick them hard.",
    });
  });

  it.each([{ mode: "full" }, { include_assets: true }])("is not asked for with %j", async (args) => {
    expect((await fetchFrom(negotiating, {}, args)).contentType).toBe("text/html");
  });

  it.each([
    ["[a](/a) ![b](b.png 'B')", "[a](http://orchard.test/a) ![b](http://orchard.test/b.png 'B')"],
    ["([a](/Pear_(fruit)))", "([a](http://orchard.test/Pear_(fruit)))"],
    ["[a](</two words>)", "[a](http://orchard.test/two%20words)"],
    ["[a]: /a\n[^1]: /usr is full\n[Ann]: hello", "[a]: http://orchard.test/a\n[^1]: /usr is full\n[Ann]: hello"],
    ["a<!-- hidden --> ![b](data:image/png;base64,AAAA)", "a ![b]()"],
    ["`[a](/a)`\n\n```\n[a](/a) <!-- b -->\n```", "`[a](/a)`\n\n```\n[a](/a) <!-- b -->\n```"],
  ])("reads %j as %j", async (source, text) => expect(await bodyOf("text/markdown", source)).toBe(text));

  it("is read as HTML when that is what it is", async () => {
    expect(await bodyOf("text/markdown", "<!doctype html><p>Pears")).toBe("Pears");
  });
});

describe("text and JSON", () => {
  it.each([
    ["text/plain", "  two *spaces*\n\n\n<b>kept</b>"],
    ["text/plain", "<!doctype html><p>source"],
    ["application/octet-stream", "Plain words"],
    ["application/json", '{"2":12345678901234567890,"1":"<p>a</p>"}'],
    ["text/html", '{"html":"<p>a</p>"}'],
  ])("keeps %s as it is: %j", async (type, text) => expect(await bodyOf(type, text)).toBe(text));

  it("breaks long minified JSON into lines, never inside a string", async () => {
    const data = { rows: Array.from({ length: 100 }, (_, id) => ({ id, note: 'a "},{ b, c\\' })) };
    const body = await bodyOf("application/json", JSON.stringify(data));
    expect(body.split("\n")).toHaveLength(100);
    expect(JSON.parse(body)).toEqual(data);
  });

  it("reads HTML under the wrong type", async () => {
    expect(await bodyOf("application/pdf", "<html><p>Please log in")).toBe("Please log in");
  });

  it("notes an empty reply", async () => {
    expect(await fetchFrom(sendText(""))).toMatchObject({ body: "", notes: [expect.stringContaining("empty")] });
  });

  it.each(["application/zip", "text/html"])("refuses an archive that is cut short, sent as %s", async (type) => {
    expect((await failureFrom(sendAs(type, bytes("PK\x03\x04\x14\0\0\0")))).code).toBe("unsupported_content");
  });
});

describe("feeds", () => {
  it.each(["application/rss+xml", "text/html"])("reads RSS sent as %s", async (type) => {
    const rss = `<?xml version="1.0"?><rss version="2.0"><channel><title>Pears &amp; plums</title>
      <item><title>Frost</title><link>/frost</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
        <dc:creator>Ann</dc:creator><description><![CDATA[<p>It came <b>early</b>.</p>]]></description></item>
      <item><title>Thaw</title><guid>http://orchard.test/thaw</guid><content:encoded/>
        <description>&lt;p&gt;At last.&lt;/p&gt;</description></item></channel></rss>`;
    const { title, body } = await fetchFrom(sendAs(type, rss));
    expect(title).toBe("Pears & plums");
    expect(body.split("\n\n")).toEqual([
      "# Pears & plums",
      "## [Frost](http://orchard.test/frost)",
      "2024-03-05 10:00 GMT, Ann",
      "It came **early**.",
      "## [Thaw](http://orchard.test/thaw)",
      "At last.",
    ]);
  });

  it("reads Atom's text, XHTML and media descriptions", async () => {
    const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title>
      <entry><title>One</title><link rel="edit" href="/edit"/><link href="/one"/><author><name>Ann</name></author>
        <content src="/one"/><summary>1 &lt; 2</summary></entry>
      <entry><title>Two</title><content type="xhtml"><div><ul><li>Pear</li></ul></div></content></entry>
      <entry><title>Three</title><media:group><media:description>A film</media:description></media:group></entry></feed>`;
    expect(await bodyOf("application/atom+xml", atom)).toBe(
      "# Log\n\n## [One](http://orchard.test/one)\n\nAnn\n\n1 < 2\n\n## Two\n\n- Pear\n\n## Three\n\nA film",
    );
  });

  it("reads RSS 1.0", async () => {
    const rdf = "<rdf:RDF><channel><title>Log</title></channel><item><title>One</title></item></rdf:RDF>";
    expect(await bodyOf("application/rdf+xml", rdf)).toBe("# Log\n\n## One");
  });

  it.each([
    "<rdf:RDF><owl:Class>Pear</owl:Class></rdf:RDF>",
    "<farm><feed>Oats</feed></farm>",
    "<tv><channel>One</channel><feed>Live</feed></tv>",
  ])("keeps other XML as it is: %s", async (xml) => expect(await bodyOf("application/xml", xml)).toBe(xml));
});

describe("images", () => {
  it.each([
    ["image/png", "\x89PNG\r\n\x1a\n\0\0"],
    ["image/jpeg", "\xff\xd8\xff\xe0\0\0"],
    ["image/gif", "GIF89a\x01\0"],
    ["image/webp", "RIFF\0\0\0\0WEBPVP8 "],
  ])("knows %s by its bytes, and hands it over", async (mimeType, data) => {
    const web = await watchedWeb();
    const { url } = await web.site(sendAs("application/octet-stream", bytes(data)));
    const { content, details } = await web.kit().call("web_fetch", { url });
    expect(content.at(-1)).toEqual({ type: "image", mimeType, data: btoa(data) });
    expect(details.contentType).toBe(mimeType);
  });

  it("refuses one over 4 MB", async () => {
    const image = Buffer.concat([bytes("\x89PNG\r\n"), Buffer.alloc(4 * 1024 * 1024)]);
    expect((await failureFrom(sendAs("image/png", image))).code).toBe("too_large");
  });
});

describe("include_assets", () => {
  const page = send(
    articlePage(`<p>${paragraph(2)} See <a href="grafts">the grafts</a> and <a href="/grafts">again</a>.</p>
      <img src="/tree.jpg" alt="A tree"><img src="/pixel.gif" width="1">
      <a href="javascript:go()">Go</a><a href="/secret" hidden>Secret</a>`),
  );

  it("lists each visible link and image once, the article's first", async () => {
    const { links, images } = (await fetchFrom(page, {}, { include_assets: true })).assets;
    expect(links[0]).toEqual({ url: "http://orchard.test/grafts", text: "the grafts" });
    expect(links.slice(1).map(({ url }) => new URL(url).pathname)).toEqual([
      "/",
      "/visit",
      "/account",
      "/cookies",
      "/legal",
    ]);
    expect(images).toEqual([{ url: "http://orchard.test/tree.jpg", alt: "A tree" }]);
  });

  it("is off by default", async () => expect((await fetchFrom(page)).assets).toBeUndefined());
});

it("keeps an archive's list and its members apart in the cache", async () => {
  const web = await watchedWeb();
  const site = await web.site(sendAs("application/zip", zipOf({ "a.txt": "Pears", "b c.txt": "Plums" })));
  const kit = web.kit();
  const bodies = [];
  for (const fragment of ["", "#a.txt", "#b%20c.txt", ""])
    bodies.push((await kit.call("web_fetch", { url: `${site.url}/a.zip${fragment}` })).details.body);
  const list = expect.stringContaining("| `a.txt` | 5 |");
  expect(bodies).toEqual([list, "Pears", "Plums", list]);
});
