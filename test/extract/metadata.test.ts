import { describe, expect, it } from "vitest";
import { articlePage, paragraph } from "../support/pages.js";
import { createWeb, send } from "../support/web.js";
import { extract } from "./support.js";

const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const underTitle = (byline) => articlePage().replace("</h1>", `</h1>${byline}`);

describe("metadata", () => {
  it("is null where the page states none", async () => {
    expect(
      await extract(`<p>${paragraph(0)} It was planted on 4 March 1921 by Ada Finch.</p><footer>© 2026</footer>`),
    ).toMatchObject({ title: null, author: null, published: null, language: null });
  });

  it("comes from a JSON-LD graph", async () => {
    const graph = [
      {
        "@type": "NewsArticle",
        author: [{ "@id": "#a" }, { name: "Bo Li" }],
        datePublished: "2026-03-04T23:00:00-08:00",
      },
      { "@id": "#a", "@type": "Person", name: "Ada Finch" },
    ];
    expect(await extract(articlePage("", jsonLd({ "@graph": graph })))).toMatchObject({
      author: "Ada Finch, Bo Li",
      published: "2026-03-04",
      language: "en",
    });
  });

  it.each([
    "<p>By Ada Finch | March 4, 2026</p>",
    '<div><a rel="author" href="/a">Ada Finch</a> <time datetime="2026-03-04">Wednesday</time></div>',
  ])("comes from the byline %s", async (byline) => {
    expect(await extract(underTitle(byline))).toMatchObject({ author: "Ada Finch", published: "2026-03-04" });
  });

  it.each(["<dl><dt>Joined<dd>Mar 3, 2019</dl>", "<div>Last updated:</div><div>Mar 3, 2019</div>"])(
    "passes over a date under another label: %s",
    async (other) => {
      const { published } = await extract(
        underTitle(`${other}<div><time datetime="2026-11-01">Nov 1, 2026</time></div>`),
      );
      expect(published).toBe("2026-11-01");
    },
  );

  it.each([
    ["de", "Veröffentlicht am 4. März 2026"],
    ["fr", "Publié le 4 mars 2026"],
    ["es", "4 de marzo de 2026"],
    ["ca", "4 de març de 2026"],
    ["ru", "4 марта 2026 г."],
    ["pl", "4 marca 2026"],
    ["tr", "4 Mart 2026"],
    ["hu", "2026. március 4."],
    ["lt", "2026 m. kovo 4 d."],
    ["el", "4 Μαρτίου 2026"],
    ["ar", "٤ مارس ٢٠٢٦"],
    ["he", "4 במרץ 2026"],
    ["hi", "4 मार्च 2026"],
    ["th", "4 มีนาคม 2569"],
    ["vi", "4 tháng 3, 2026"],
    ["ko", "2026년 3월 4일"],
    ["it", "04/03/2026"],
    ["en", "März 4, 2026"],
  ])("reads a date on a page in %s: %s", async (language, date) => {
    const page = underTitle(`<p>${date}</p>`).replace('lang="en"', `lang="${language}"`);
    expect((await extract(page)).published).toBe("2026-03-04");
  });

  it.each([
    ["pl", "4 listopada 2026", "2026-11-04"],
    ["hr", "4. listopada 2026.", "2026-10-04"],
    ["en", "04/03/2026", null],
    ["fr", "Mis à jour le 4 mars 2026", null],
  ])("lets the language %s settle %s", async (language, date, day) => {
    const page = underTitle(`<p>${date}</p>`).replace('lang="en"', `lang="${language}"`);
    expect((await extract(page)).published).toBe(day);
  });

  it("takes neither an update for the publication nor an address for a name", async () => {
    const page = underTitle("<p>Updated 4 March 2026</p>").replace(
      "</head>",
      '<meta property="article:author" content="https://social.test/ada"></head>',
    );
    expect(await extract(page)).toMatchObject({ author: null, published: null });
  });

  it.each([
    ["<title>Pruning pears | Orchard</title><h1>Pruning pears</h1>", "Pruning pears"],
    ["<title>Pruning pears - Orchard</title>", "Pruning pears"],
    ["<title>Pruning pears - a guide</title><h1>Orchard</h1>", "Pruning pears - a guide"],
    ["<title>Pruning - The Tree Book</title><div><h1>The Tree Book</h1></div><main><h2>Pruning</h2>", "Pruning"],
    ["<title>The Tree Book | Pruning</title><h1>Pruning</h1><h2>Tools</h2>", "Pruning"],
    ['<title>Fruit Notes: Pruning | Fruit Notes</title><h1><a href="/">Fruit Notes</a></h1>', "Fruit Notes: Pruning"],
    ["<title>Orchard</title><h1>Pruning pears</h1>", "Pruning pears"],
    ["<title>Pests and rots</title><h1>1. Pests versus rots</h1><h1>2. Wasps</h1><h1>3. Canker</h1>", "Pests and rots"],
    ["<svg><title>Logo</title></svg><h1>Pruning &amp; care</h1>", "Pruning & care"],
  ])("finds the title of %s", async (html, title) => {
    expect((await extract(`${html}<p>${paragraph(0)}</p>`)).title).toBe(title);
  });
});

describe("a product's offer", () => {
  const offer = (price, availability) => ({
    "@type": "Offer",
    price,
    priceCurrency: "GBP",
    availability: `https://schema.org/${availability}`,
  });
  const product = (name, offers) => ({ "@type": "Product", name, offers });
  it.each([
    [jsonLd(product("Press", offer("149.00", "InStock"))), "149.00 GBP, in stock"],
    [
      jsonLd(product("Press", [offer(120, "InStock"), offer(99, "OutOfStock")])),
      "99 to 120 GBP, in stock or out of stock, by variant",
    ],
    [
      '<meta property="product:price:amount" content="8.50"><meta property="product:price:currency" content="EUR">',
      "8.50 EUR",
    ],
    [
      jsonLd({
        ...product("Press", offer(9, "InStock")),
        aggregateRating: { ratingValue: "4,5", reviewCount: "1,204" },
      }),
      "9 GBP, in stock, rated 4.5 of 5 (1204 reviews)",
    ],
    [jsonLd({ ...product("Press"), aggregateRating: { ratingValue: 8.666, bestRating: 10 } }), "rated 8.67 of 10"],
    [jsonLd({ ...product("Press", offer(9, "InStock")), aggregateRating: { ratingValue: 0 } }), "9 GBP, in stock"],
    [
      '<b itemprop="price">9</b><i itemprop="ratingValue">1</i><p itemprop="aggregateRating"><i itemprop="ratingValue">4</i>',
      "9, rated 4 of 5",
    ],
    [jsonLd([product("Press", offer(9, "InStock")), product("Saw", offer(5, "InStock"))]), undefined],
  ])("%s gives %s", async (head, expected) => {
    const web = await createWeb();
    const { content } = await web.kit().call("web_fetch", { url: (await web.site(send(articlePage("", head)))).url });
    expect(/^Offer: (.*)/m.exec(content[0].text)?.[1]).toBe(expected);
  });
});
