import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Layout } from "../../src/extract/html/choose/layout.js";
import { ROW_WIDTH } from "../../src/extract/html/choose/model/matrix.js";
import { Model } from "../../src/extract/html/choose/model/model.js";
import { WEIGHTS } from "../../src/extract/html/choose/model/weights.generated.js";
import { keepShortSections } from "../../src/extract/html/choose/rules/companions.js";
import { analysePage } from "../../src/extract/html/page.js";
import { explainPage } from "../../src/hosts/cli/explain.js";
import { articlePage, paragraph } from "../support/pages.js";
import { extract } from "./support.js";

const withChrome = (content) => articlePage().replace(/<main>[\s\S]*<\/main>/, () => content);
/** With as many menu entries as a real site, a page is past the rule that keeps all of a simple one. */
const busy = (page) =>
  page.replace(
    "<main>",
    `<nav><ul>${Array.from({ length: 60 }, (_, n) => `<li><a href="/c/${n}">Variety ${n}</a>`).join("")}</ul></nav><main>`,
  );
const inOrder = (content, texts) =>
  texts.map((text) => content.indexOf(text)).every((at, index, all) => at >= 0 && (index === 0 || at > all[index - 1]));

describe("the main content", () => {
  it("leaves out the site's chrome, which full mode keeps", async () => {
    expect((await extract(articlePage())).content).toBe(`# Orchard year\n\n${paragraph(0)}\n\n${paragraph(1)}`);
    expect((await extract(articlePage(), { mode: "full" })).content).toMatch(/Front page[\s\S]*Legal notice/);
  });

  it.each([
    "<p>£4.50</p>",
    '<div class="warning">Do not eat the pips.</div>',
    "<ul><li>Cox<li>Gala</ul>",
    "<h2>Q</h2><p>No.</p>",
  ])("keeps the short %s inside an article", async (inner) => {
    const { content } = await extract(articlePage(inner));
    for (const text of inner.match(/(?<=>)[^<]+/g)) expect(content).toContain(text);
  });

  it.each([
    '<aside class="ingredients"><h2>You need</h2><ul><li><label><input type="checkbox">2 pears</label><li><label><input type="checkbox">Sugar</label></ul></aside>',
    '<aside class="callout"><b>Warning</b><p>Sprays harm bees.</p></aside>',
    '<address>Long Lane</address><p><a href="tel:1">01531 100</a></p>',
    "<dl><dt>Calories<dd>210</dl>",
    '<button aria-expanded="false">May I pick?</button><div hidden><p>Yes, on any day in September.</p></div>',
    "<footer><p>Correction: we said Sunday.</p></footer>",
    '<h2>See also</h2><ul><li><a href="/a">Grafting</a><li><a href="/b">Pruning</a></ul>',
  ])("keeps all of %s at the end of a simple article", async (ending) => {
    const { content } = await extract(articlePage().replace("</article>", `${ending}</article>`));
    for (const text of ending.match(/(?<=>)[^<]+/g)) expect(content).toContain(text);
  });

  it("keeps a short last paragraph", async () => {
    expect((await extract(articlePage().replace("</article>", "<p>That is all.</p></article>"))).content).toMatch(
      /That is all\.$/,
    );
  });

  it("needs neither English nor telling names", async () => {
    const text =
      "果园的主人每年冬天都会修剪老树，并在春天把蜂箱搬到花旁边。收获的苹果要称重、记录，然后存放在阴凉的架子上。";
    const menu = ["首页", "新闻", "联系我们", "登录"].map((name, index) => `<a href="/${index}">${name}</a>`).join(" ");
    const { content } = await extract(
      `<title>果园</title><div>${menu}</div><div><h1>果园</h1>${[1, 2, 3].map((n) => `<p>${n}${text}</p>`).join("")}</div><div>${menu}</div>`,
    );
    expect(content).toBe(`# 果园\n\n${[1, 2, 3].map((n) => n + text).join("\n\n")}`);
  });

  it("names the reader comments that it leaves out", async () => {
    const comments = [7, 8, 9]
      .map((n) => `<li class="comment"><b class="comment-author">reader${n}</b><p>${paragraph(n, 2)}</p>`)
      .join("");
    const { content, notes } = await extract(
      articlePage([2, 3, 4].map((n) => `<p>${paragraph(n)}</p>`).join("")).replace(
        "</main>",
        `<section id="comments"><h2>3 comments</h2><ol>${comments}</ol></section></main>`,
      ),
    );
    expect(content).not.toContain("reader7");
    expect(notes).toEqual([expect.stringMatching(/reader comments.*mode: "full"/)]);
  });

  it("keeps the items of a listing with their prices", async () => {
    const names = ["Pruning saw", "Grafting knife", "Picking bag", "Apple press", "Tree guard", "Fruit ladder"];
    const cards = names.map(
      (name, index) =>
        `<li class="product-card"><h3><a href="/p/${index}">${name}</a></h3><span class="price">£${index + 11}.00</span></li>`,
    );
    const { content } = await extract(
      withChrome(`<main><h1>Tools</h1><ul class="product-grid">${cards.join("")}</ul></main>`),
    );
    expect(
      inOrder(
        content,
        names.flatMap((name, index) => [name, `£${index + 11}.00`]),
      ),
    ).toBe(true);
  });

  it.each([
    '<ul class="recipe-ingredients"><li>2 pears<li>1 cup of sugar</ul>',
    '<ul><li itemprop="recipeIngredient">2 pears<li itemprop="recipeIngredient">1 cup of sugar</ul>',
  ])("keeps a recipe's ingredients in a column before its method: %s", async (list) => {
    const { content } = await extract(
      busy(articlePage()).replace("<article>", `<aside><a href="/print">Print</a>${list}</aside><article>`),
    );
    expect(content).toContain("- 2 pears\n- 1 cup of sugar");
  });

  it("keeps the sentence that sums an article up, in a header apart from its body", async () => {
    const summary = "A year among the trees shows that pruning matters more than any spray that a grower can buy.";
    const header = `<header class="hero"><h1>Orchard year</h1><div class="dek">${summary}</div><a href="/share">Share</a></header>`;
    const body = [0, 1, 2, 3].map((n) => `<p>${paragraph(n)}</p>`).join("");
    const { content } = await extract(
      busy(withChrome(`<main>${header}<div class="entry-content">${body}</div></main>`)),
    );
    expect(inOrder(content, [summary, paragraph(0)])).toBe(true);
  });

  it("leaves no kept heading without its short section", () => {
    const { blocks, document } = analysePage(
      `<article><p>Text</p><h2>Errors</h2><dl><dt>429<dd>Too many requests.</dl><a href="/top">Top</a></article><p>Footer</p>`,
    );
    const kept = blocks.map((_, index) => index < 2);
    keepShortSections({ layout: new Layout(blocks, document.elementCount), kept, reasons: [], titleIndex: -1 });
    expect(blocks.flatMap(({ text }, index) => (kept[index] ? text : []))).toEqual([
      "Text",
      "Errors",
      "429",
      "Too many requests.",
    ]);
  });

  it("keeps a product's price", async () => {
    const { content } = await extract(
      withChrome(
        `<main><div class="product"><h1>Apple press</h1><div class="price">£149.00</div><button>Add to cart</button><div class="description"><p>${paragraph(2)}</p></div></div></main>`,
      ),
    );
    expect(inOrder(content, ["Apple press", "£149.00", paragraph(2)])).toBe(true);
  });
});

describe("the model", () => {
  it("is at most 400 KB", () => {
    expect(statSync("src/extract/html/choose/model/weights.generated.ts").size).toBeLessThanOrEqual(400_000);
  });

  const scoreWith = (columns) => {
    const { blocks, document, facts } = analysePage(articlePage(), undefined);
    return new Model({ ...WEIGHTS, columns }).score(new Layout(blocks, document.elementCount), facts).scores;
  };

  it("was trained on the features that the code writes, in their order", () => {
    expect(Math.max(...scoreWith(WEIGHTS.columns))).toBeGreaterThan(0.9);
    expect(WEIGHTS.columns.first.length + WEIGHTS.columns.second.length).toBeLessThanOrEqual(ROW_WIDTH);
  });

  it.each(["first", "second"])("refuses weights whose %s pass has two columns swapped, or one more", (pass) => {
    const [a, b, ...rest] = WEIGHTS.columns[pass];
    expect(() => scoreWith({ ...WEIGHTS.columns, [pass]: [b, a, ...rest] })).toThrow(
      `trained with ${b} in column 0, but the code writes ${a}`,
    );
    expect(() => scoreWith({ ...WEIGHTS.columns, [pass]: [a, b, ...rest, "gone"] })).toThrow(/gone.*writes nothing/);
  });
});

describe("explaining a page", () => {
  it("gives each block's score, and the rule that decided it", async () => {
    const picture = '<img src="/pears.jpg" alt="Pears ripening on a south wall" width="800" height="600">';
    const { text, blocks } = await explainPage(Buffer.from(articlePage(picture)));
    const about = (words) => blocks.find((block) => block.text.includes(words));
    expect(about(paragraph(0))).toMatchObject({ kept: true, rule: "score", path: "main > article > p" });
    expect(about("Front page")).toMatchObject({ kept: false, rule: "score" });
    expect(about(paragraph(0)).score).toBeGreaterThan(about("Front page").score);
    expect(blocks.find(({ kind }) => kind === "image")).toMatchObject({ kept: true, rule: "figure" });
    expect(text).toMatch(/^- 0\.\d{3} +score +text +Front page/m);
  });

  it("refuses what is not HTML", async () => {
    await expect(explainPage(Buffer.from("{}"), { contentType: "application/json" })).rejects.toThrow(/Only an HTML/);
  });
});
