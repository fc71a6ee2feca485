import { describe, expect, it } from "vitest";
import { articlePage, paragraph } from "../support/pages.js";
import { extract, markdownOf } from "./support.js";

const renders = (cases) =>
  it.each(cases)("%s", async (_name, html, expected) => expect(await markdownOf(html)).toBe(expected));
const CODE = "if ripe:\n    pick(a_b * 2)\n\ndone()";
const fenced = (language = "") => `\`\`\`${language}\n${CODE}\n\`\`\``;
const lines = (wrap, between = "") => CODE.split("\n").map(wrap).join(between);

describe("code keeps its exact lines", () => {
  renders([
    ["in a bare pre", `<pre>\n${CODE}\n</pre>`, fenced()],
    ["with Windows line ends", `<pre>${CODE.replaceAll("\n", "\r\n")}</pre>`, fenced()],
    [
      "with a span and a br for each line",
      `<pre class="language-py"><code>${lines((line) => `<span class="token-line">${line}<br></span>`)}</code></pre>`,
      fenced("py"),
    ],
    ["with a div and a br for each line", `<pre>${lines((line) => `<div>${line}<br></div>`)}</pre>`, fenced()],
    [
      "with line spans and newlines",
      `<pre data-language="python"><code>${lines((line) => `<span class="line">${line}</span>`, "\n")}</code></pre>`,
      fenced("python"),
    ],
    [
      "with line spans and no newlines",
      `<pre><code>${lines((line) => `<span class="line">${line}</span>`)}</code></pre>`,
      fenced(),
    ],
    [
      "with newlines inside nested line spans",
      `<pre><code data-lang="py">${lines((line) => `<span class="line"><span class="ln">1</span><span class="cl">${line}\n</span></span>`)}</code></pre>`,
      fenced("py"),
    ],
    [
      "with nested line divs",
      `<pre><code>${lines((line) => `<div class="ec-line"><div class="code">${line || "\n"}</div></div>`)}</code></pre>`,
      fenced(),
    ],
    [
      "with unselectable numbers",
      `<pre><code>${lines((line, index) => `<span style="user-select:none">${index + 1}</span>${line}`, "\n")}</code></pre>`,
      fenced(),
    ],
    [
      "beside a gutter cell",
      `<div class="highlight-python"><table class="highlighttable"><tr><td class="linenos"><pre>1\n2\n3\n4</pre><td class="code"><div><pre>${CODE}</pre></div></table></div>`,
      fenced("python"),
    ],
    [
      "beside an unnamed gutter cell",
      `<table><tr><td><pre><code>1\n2\n3\n4</code></pre><td><pre><code class="language-py">${CODE}</code></pre></table>`,
      fenced("py"),
    ],
    [
      "with a gutter table inside the pre",
      `<pre><code class="language-py"><table><tr><td class="rouge-gutter gl"><pre class="lineno">1\n2\n3\n4\n</pre><td class="rouge-code"><pre>${CODE}\n</pre></table></code></pre>`,
      fenced("py"),
    ],
    [
      "with a table row for each line",
      `<table class="js-file-line-container" data-tagsearch-lang="Python">${lines((line) => `<tr>\n<td class="blob-num"></td>\n<td class="blob-code">${line || "\n"}</td>\n</tr>`, "\n")}</table>`,
      fenced("python"),
    ],
    [
      "in an editor with no pre",
      `<div class="cm-content" data-language="python">${lines((line) => `<div class="cm-line">${line || "<br>"}</div>`, "\n")}</div>`,
      fenced("python"),
    ],
    [
      "without copy buttons",
      `<div><div class="code-header"><span>python</span><button>Copy</button></div><pre><button>Copy code</button><code class="language-python">${CODE}</code></pre></div>`,
      fenced("python"),
    ],
    [
      "inside a list item",
      `<ol><li>Run this:<pre>a\n\n b</pre><li>Wait.</ol>`,
      "1. Run this:\n\n   ```\n   a\n\n    b\n   ```\n2. Wait.",
    ],
    ["when it holds a fence", "<pre>```\n&lt;b&gt;\n```</pre>", "````\n```\n<b>\n```\n````"],
    ["inline", "<p>Call <code><span>a_b</span><span>(`x`)</span></code> twice.</p>", "Call `` a_b(`x`) `` twice."],
  ]);
});

describe("tables", () => {
  renders([
    [
      "resolve spans and join header rows",
      "<table><caption>Yield</caption><thead><tr><th rowspan=2>Tree<th colspan=2>Crop<tr><th>2024<th>2025<tbody><tr><td rowspan=2>Pear<td>1<td>2<tr><td colspan=2>a|b</table>",
      "Yield\n\n| Tree | Crop / 2024 | Crop / 2025 |\n| --- | --- | --- |\n| Pear | 1 | 2 |\n| Pear | a\\|b | a\\|b |",
    ],
    [
      "take no data row for a header",
      "<table><tr><td>Height<td>4 m<tr><td>Spread<td>3 m</table>",
      "|  |  |\n| --- | --- |\n| Height | 4 m |\n| Spread | 3 m |",
    ],
    [
      "keep a cell on one line, with its ticks",
      '<table><tr><th>Kind<th>Hardy<tr><td><p>Cox</p><ul><li>sweet<li>late</ul><td><img src="t.png" alt="Yes"><tr><td>Gala<br>red<td><svg aria-label="No"></svg></table>',
      "| Kind | Hardy |\n| --- | --- |\n| Cox; sweet; late | Yes |\n| Gala red | No |",
    ],
    [
      "are unwrapped when they are layout",
      `<table><tr><td><h2>Pruning</h2><p>${paragraph(2)}</p><td><p>${paragraph(3)}</p></table>`,
      `## Pruning\n\n${paragraph(2)}\n\n${paragraph(3)}`,
    ],
    [
      "are read from ARIA roles",
      '<div role="table"><div role="row"><span role="columnheader">Tree</span><span role="columnheader">Age</span></div><div role="row"><span role="cell">Pear</span><span role="cell">9</span></div></div>',
      "| Tree | Age |\n| --- | --- |\n| Pear | 9 |",
    ],
  ]);
});

describe("math is TeX, once", () => {
  const sentence = (formula) => `<p>The crown's area is ${formula} in summer.</p>`;
  const inline = (tex) => `The crown's area is $${tex}$ in summer.`;
  renders([
    [
      "from MathJax 2",
      sentence(
        '<span class="MathJax_Preview">r2</span><span class="MathJax"><span>r2</span></span><script type="math/tex">r^2</script>',
      ),
      inline("r^2"),
    ],
    [
      "from MathJax 3",
      sentence(
        '<mjx-container class="MathJax"><mjx-math aria-hidden="true">r2</mjx-math><mjx-assistive-mml><math><msup><mi>r</mi><mn>2</mn></msup></math></mjx-assistive-mml></mjx-container>',
      ),
      inline("r^2"),
    ],
    [
      "from Wikipedia",
      sentence(
        '<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle \\pi r^{2}}"><mi>x</mi></math></span><img class="mwe-math-fallback-image-inline" alt="{\\displaystyle \\pi r^{2}}" src="x.svg"></span>',
      ),
      inline("\\pi r^{2}"),
    ],
    [
      "from plain MathML",
      sentence("<math><mfrac><msub><mi>a</mi><mn>10</mn></msub><msqrt><mi>b</mi></msqrt></mfrac></math>"),
      inline("\\frac{a_{10}}{\\sqrt{b}}"),
    ],
    ["from source not yet typeset", sentence("\\(a_1 * b_2 * c\\)"), inline("a_1 * b_2 * c")],
    [
      "on its own line",
      '<span class="katex-display"><span class="katex"><math><annotation encoding="application/x-tex">a = b</annotation></math><span class="katex-html">a=b</span></span></span>',
      "$$a = b$$",
    ],
  ]);
});

describe("marks and structure keep their meaning", () => {
  renders([
    [
      "raised and lowered text",
      "<p>On the 3<sup>rd</sup>, 10<sup>-6</sup> g of CO<sub>2</sub> per m<sup>2</sup>.</p>",
      "On the 3rd, 10^{-6} g of CO_2 per m^2.",
    ],
    [
      "fractions and cents",
      "<p>Take 1<sup>1</sup>/<sub>2</sub> kg for $19<sup>99</sup>.</p>",
      "Take 1 1/2 kg for $19.99.",
    ],
    [
      "ticks drawn by an icon font",
      '<table><tr><th>Cox<th>Gala<tr><td><i class="fa fa-check"></i><td><i class="fa fa-times"></i></table>',
      "| Cox | Gala |\n| --- | --- |\n| ✓ | ✗ |",
    ],
    [
      "tabs, each under its name",
      '<div role="tablist"><button role="tab" id="a">Spring</button><button role="tab" aria-controls="q">Autumn</button></div><div role="tabpanel" aria-labelledby="a"><pre>sow()</pre></div><div role="tabpanel" id="q" hidden><pre>reap()</pre></div>',
      "**Spring**\n\n```\nsow()\n```\n\n**Autumn**\n\n```\nreap()\n```",
    ],
    [
      "struck text",
      '<p>Now <s>£9</s> <span style="text-decoration: line-through">£8</span> £7.</p>',
      "Now ~~£9 £8~~ £7.",
    ],
    [
      "a price that its class strikes out, if another stands beside it",
      '<p>A crate of pears is <i class="price--rrp">£9</i> £7 this week.</p><p>The press is listed by its maker at <span class="price--rrp">£90</span> this year.</p>',
      "A crate of pears is ~~*£9*~~ £7 this week.\n\nThe press is listed by its maker at £90 this year.",
    ],
    [
      "fields of code, each in its own box",
      '<p>A tree has <span class="f"><code>age: u8</code></span><span class="f"><a href="#row"></a><code>row: u8</code></span> and no more.</p>',
      "A tree has `age: u8` `row: u8` and no more.",
    ],
    [
      "a note's heading, which starts no section",
      `<div class="note"><h3>Note</h3><p>${paragraph(2)}</p></div>`,
      `**Note**\n\n${paragraph(2)}`,
    ],
    [
      "emphasis, but not inside a word",
      "<p><b>Never </b>prune <i>in <b>frost</b></i>; <b>W</b>ait.</p>",
      "**Never** prune *in* ***frost***; Wait.",
    ],
    [
      "nested and numbered lists",
      "<ol start=9><li>Dig<ul><li>deep<li>wide</ul><li value=20>Plant</ol>",
      "9. Dig\n   - deep\n   - wide\n20. Plant",
    ],
    [
      "a list put directly in a list",
      "<ul><li>Pears</li><ul><li>Bosc</li></ul><li>Plums</li></ul>",
      "- Pears\n  - Bosc\n- Plums",
    ],
    [
      "task lists",
      "<ul><li><input type=checkbox disabled checked> Prune<li><input type=checkbox disabled> Spray</ul>",
      "- [x] Prune\n- [ ] Spray",
    ],
    [
      "definitions",
      "<dl><dt>Scion<dd>The grafted shoot.<dt>Stock<dd>The root.</dl>",
      "**Scion**\n- The grafted shoot.\n\n**Stock**\n- The root.",
    ],
    [
      "quotes",
      "<blockquote><p>Plant pears.</p><blockquote>For your heirs.</blockquote></blockquote>",
      "> Plant pears.\n>\n> > For your heirs.",
    ],
    ["line breaks", "<p>Long Lane<br>Ledbury<br><br>Open daily.</p>", "Long Lane\nLedbury\n\nOpen daily."],
    [
      "words in adjoining elements",
      "<p><span>Price</span><span>$5</span> per <span>k</span><span>g</span>.</p>",
      "Price $5 per kg.",
    ],
    [
      "a qualified name, though each part has its own element",
      "<p>Start an <span>estate.trees.</span><span>Orchard</span> or a <span>std::</span><span>Map</span>&lt;K,V>.</p>",
      "Start an estate.trees.Orchard or a std::Map<K,V>.",
    ],
    [
      "ordinary signs, unescaped",
      "<p>Use max_retries, 2 * 3, a < b, [1], C:\\temp and #4 for $5.</p>",
      "Use max_retries, 2 * 3, a < b, [1], C:\\temp and #4 for $5.",
    ],
    [
      "signs that would be misread",
      "<p># of *stars* in &lt;div&gt; and [a](b)</p>",
      "\\# of \\*stars\\* in \\<div> and [a\\](b)",
    ],
  ]);

  it("keeps footnotes with their marks", async () => {
    const page = articlePage('<p>Pears keep well.<sup><a href="#fn1">1</a></sup></p>').replace(
      "</article>",
      '</article><section class="footnotes"><ol><li id="fn1">If kept cool. <a href="#ref1">↩</a></ol></section>',
    );
    expect((await extract(page)).content).toMatch(/Pears keep well\.\[\^1\][\s\S]*\n\[\^1\]: If kept cool\.$/);
  });
});

describe("links", () => {
  renders([
    [
      "are absolute and safe",
      '<p>Read <a href="../a b(1">this</a>, <a href="javascript:x()">that</a> and <a href="#top">the top</a> before you begin.</p>',
      "Read [this](https://orchard.test/a%20b%281), that and the top before you begin.",
    ],
  ]);

  it("follow the base element", async () => {
    expect(
      await markdownOf('<p>Before you start, read the <a href="x">rules</a> of the estate.</p>', '<base href="/v2/">'),
    ).toContain("(https://orchard.test/v2/x)");
  });

  it("become plain text, with a note, where they would crowd the prose", async () => {
    const linked = paragraph(2, 20).replace(/estate book/g, '<a href="/wiki/The_estate_book_of_the_orchard">$&</a>');
    const page = articlePage(`<p>${linked}</p>`);
    const { content, notes } = await extract(page);
    expect(content).toContain(paragraph(2, 20));
    expect(notes.join()).toContain("plain text");
    expect((await extract(page, { mode: "full" })).content).toContain("[estate book](https://orchard.test/wiki/");
  });
});

describe("what a style or a type shows", () => {
  renders([
    ["a lettered list", '<ol type="a" start="2"><li>Pears</li><li>Plums</li></ol>', "b. Pears\nc. Plums"],
    ["Roman numerals", '<ol style="list-style-type: upper-roman" start="4"><li>Pears</li></ol>', "IV. Pears"],
    [
      "a symbol font",
      '<p>Take 5 <span style="font-family:Symbol">m</span>g at <font face="Symbol">&lt;</font> 4.</p>',
      "Take 5 μg at < 4.",
    ],
    [
      "two figures in a cell",
      "<table><tr><th>Port<th>Dues<tr><td>Iona<td>1<br>200</table>",
      "| Port | Dues |\n| --- | --- |\n| Iona | 1; 200 |",
    ],
    ["a raised figure", '<p>About 10<span style="vertical-align:super">3</span> pears.</p>', "About 10^3 pears."],
    ["a lowered figure", '<p>Some CO<span style="vertical-align: sub">2</span> escapes.</p>', "Some CO_2 escapes."],
    [
      "figures that a style sheet shifts",
      "<style>.c5{vertical-align:super} p .c6{vertical-align: sub}</style><p>About 10<span class=c5>3</span> l of CO<span class=c6>2</span>.</p>",
      "About 10^3 l of CO_2.",
    ],
    [
      "no shift where a heavier rule takes it back",
      "<style>p .n{vertical-align:baseline} .n{vertical-align:super}</style><p>About 10<span class=n>3</span> pears.</p>",
      "About 103 pears.",
    ],
    [
      "a figure raised by its class's name",
      '<p>About 10<span class="small sup">3</span> pears.</p>',
      "About 10^3 pears.",
    ],
    [
      "raised cents",
      "<style>.sup{vertical-align:super}</style><p>It costs $19<span class=sup>99</span> now.</p>",
      "It costs $19.99 now.",
    ],
    [
      "no shift for a label",
      '<p>Pears are <span style="vertical-align:sub">ripe</span> now.</p>',
      "Pears are ripe now.",
    ],
  ]);
});
