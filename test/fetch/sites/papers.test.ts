import { describe, expect, it } from "vitest";
import { sendAs } from "../../net/helpers.js";
import { articlePage } from "../../support/pages.js";
import { redirectTo, send } from "../../support/web.js";
import { headingsOf, standIns } from "./stand-ins.js";

const xml = (body) => sendAs("text/xml", `<?xml version="1.0"?>${body}`);

describe("arXiv", () => {
  const tags = { title: "Pears &amp; Frost", author: "Bosc, Ann", date: "2024/01/02" };
  const head = Object.entries(tags).map(([name, text]) => `<meta name="citation_${name}" content="${text}" />`);
  const ABSTRACT = {
    "/abs/2401.01234": send(
      `${head.join("")}<title>Abstract</title><p>Only the abstract of the paper is on this page.</p>`,
    ),
  };
  const drawing = "BT /F 12 Tf 50 700 Td (Frost harms the blossom.) Tj ET";
  const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${drawing.length}>> stream
${drawing}
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`;

  it.each([
    ["html", send(articlePage()), "Orchard year"],
    ["pdf", sendAs("application/pdf", PDF), "Frost harms the blossom."],
  ])("gives the whole paper from /%s, cited as the page", async (form, paper, text) => {
    const { read } = await standIns({ "arxiv.org": { ...ABSTRACT, [`/${form}/2401.01234`]: paper } });
    const { notes, ...page } = await read("arxiv.org/abs/2401.01234");
    expect(page).toMatchObject({
      title: "Pears & Frost",
      author: "Ann Bosc",
      published: "2024-01-02",
      finalUrl: "http://arxiv.org/abs/2401.01234",
      body: expect.stringContaining(text),
    });
    expect(notes).toContain(`This is the full paper, from arxiv.org/${form}/2401.01234.`);
  });

  it("says that it gives only the page when there is no full text", async () => {
    const { read } = await standIns({ "arxiv.org": ABSTRACT });
    expect((await read("arxiv.org/abs/2401.01234")).notes).toEqual([
      expect.stringContaining("full text could not be read (status 404)"),
    ]);
  });
});

describe("NCBI", () => {
  const API = "eutils.ncbi.nlm.nih.gov";
  const record = (type) => `<PubmedArticleSet><PubmedArticle><MedlineCitation><Article>
<Journal><JournalIssue><Volume>3</Volume><PubDate><Year>2020</Year><Month>Mar</Month><Day>4</Day></PubDate></JournalIssue><Title>Fruit</Title></Journal>
<ArticleTitle>Frost in <i>Pyrus</i></ArticleTitle>
<Abstract><AbstractText Label="AIM">Cold.</AbstractText><AbstractText Label="RESULT">Losses fell (p &lt; 0.05).</AbstractText></Abstract>
<AuthorList><Author><LastName>Bosc</LastName><ForeName>Ann</ForeName></Author></AuthorList>
<PublicationTypeList><PublicationType>${type}</PublicationType></PublicationTypeList></Article></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList></PubmedData></PubmedArticle></PubmedArticleSet>`;
  const article = (
    body = "",
  ) => `<pmc-articleset><article><front><article-meta><title-group><article-title>Frost</article-title></title-group>
<abstract><p>Cold.</p></abstract></article-meta></front>${body}</article></pmc-articleset>`;
  const BODY = `<body><sec><title>Methods</title><p>We used <italic>Pyrus</italic> [<xref ref-type="bibr">1</xref>].</p><sec><title>Sites of <italic>Pyrus</italic></title>
<table-wrap><label>Table 1</label><caption><p>Yield</p></caption><table><tr><th>Site</th><th>Tonnes</th></tr><tr><td>Hill</td><td>4</td></tr></table></table-wrap></sec></sec></body>
<back><ref-list><ref><label>1</label><element-citation><person-group><name><surname>Comice</surname><given-names>B</given-names></name></person-group><source>Trees</source></element-citation></ref></ref-list></back>`;

  it("gives a PubMed record with each part of its abstract, and says who asks", async () => {
    const { read, hosts } = await standIns({ [API]: xml(record("Review")) }, { AGENT_WEB_CONTACT: "ann@orchard.test" });
    const page = await read("pubmed.ncbi.nlm.nih.gov/12/");
    expect(page).toMatchObject({ title: "Frost in Pyrus", author: "Ann Bosc", published: "2020-03-04", notes: [] });
    expect(page.body).toMatch(/articles\/PMC9\/.*### AIM\n\nCold\.\n\n### RESULT\n\nLosses fell \(p < 0\.05\)\./s);
    expect(Object.fromEntries(hosts[API].requests[0].query)).toMatchObject({
      db: "pubmed",
      id: "12",
      retmode: "xml",
      tool: "web-research-kit",
      email: "ann@orchard.test",
    });
  });

  it("warns of a retraction before anything else", async () => {
    const { call } = await standIns({ [API]: xml(record("Retracted Publication")) });
    expect((await call("pubmed.ncbi.nlm.nih.gov/12")).content[0].text).toMatch(/^Note: This paper has been retracted/);
  });

  it("gives a PMC article's sections, tables and references", async () => {
    const page = await (await standIns({ [API]: xml(article(BODY)) })).read("pmc.ncbi.nlm.nih.gov/articles/PMC9/");
    expect(headingsOf(page)).toEqual([
      "# Frost",
      "## Abstract",
      "## Methods",
      expect.stringMatching(/^### Sites of \*?Pyrus/),
      "## References",
    ]);
    expect(page.body).toMatch(/Table 1.*Yield.*\| Hill \| 4 \|.*1 Comice B\. Trees/s);
  });

  it.each([
    [xml(article(BODY)), /Europe PMC's copy/, true],
    [send("", { status: 404 }), /only the abstract/, false],
  ])("tries Europe PMC for a body that the publisher bars (%#)", async (copy, note, hasBody) => {
    const { read } = await standIns({
      [API]: xml(article()),
      "www.ebi.ac.uk": { "/europepmc/webservices/rest/PMC9/fullTextXML": copy },
    });
    const { notes, body } = await read("pmc.ncbi.nlm.nih.gov/articles/PMC9");
    expect([notes[0], body.includes("Methods")]).toEqual([expect.stringMatching(note), hasBody]);
  });

  it("does not pass off half an article as the whole", async () => {
    const half = (_request, response) =>
      response
        .writeHead(200, { "content-length": 99_999 })
        .write(article(BODY).slice(0, 330), () => response.destroy());
    const { read } = await standIns({ [API]: half, "pmc.ncbi.nlm.nih.gov": send(articlePage()) });
    expect((await read("pmc.ncbi.nlm.nih.gov/articles/PMC9")).notes).toEqual([expect.stringContaining("broke off")]);
  });
});

describe("a DOI", () => {
  const WORK = {
    title: "Frost in <i>Pyrus</i>",
    author: [{ given: "Ann", family: "Bosc" }],
    "container-title": ["Fruit"],
    issued: { "date-parts": [[2020, 3]] },
    abstract: "<jats:p>Cold harms it.</jats:p>",
  };
  const resolver = (request, response) =>
    (request.headers.accept.includes("csl+json") ? send(WORK) : redirectTo("http://journal.test/a"))(request, response);

  it("is read from its publisher where that is open", async () => {
    const { read, hosts } = await standIns({ "doi.org": resolver, "journal.test": send(articlePage()) });
    expect([(await read("doi.org/10.1000/x")).title, hosts["doi.org"].requests.length]).toEqual(["Orchard year", 1]);
  });

  it("gives its metadata where the publisher drops the connection", async () => {
    const { read } = await standIns({ "doi.org": resolver, "journal.test": (request) => request.socket.destroy() });
    expect((await read("doi.org/10.1000/x")).title).toBe("Frost in Pyrus");
  });

  it("gives its metadata where it leads to a site whose API and page both refuse", async () => {
    const refusal = send("", { status: 403 });
    const { read } = await standIns({
      "doi.org": (request, response) =>
        (request.headers.accept.includes("csl+json") ? send(WORK) : redirectTo("http://arxiv.org/abs/2401.01234"))(
          request,
          response,
        ),
      "arxiv.org": refusal,
    });
    expect(await read("doi.org/10.1000/x")).toMatchObject({
      title: "Frost in Pyrus",
      finalUrl: "http://doi.org/10.1000/x",
    });
  });

  it("gives its metadata, with a warning, where the publisher is walled", async () => {
    const wall = send("", { status: 403, headers: { "cf-mitigated": "challenge" } });
    const { content, details } = await (await standIns({ "doi.org": resolver, "journal.test": wall })).call(
      "doi.org/10.1000/x",
    );
    expect(content[0].text).toMatch(/^Note: .*only the DOI's metadata and abstract/);
    expect(details.body).toBe(
      "# Frost in Pyrus\n\n- Authors: Ann Bosc\n- In: Fruit\n- Issued: 2020-03\n\n## Abstract\n\nCold harms it.",
    );
  });

  it("that is unknown is an error", async () => {
    expect((await (await standIns({ "doi.org": {} })).failure("doi.org/10.1000/x")).code).toBe("http_status");
  });
});

it("marks a formula that a PMC article has only as a picture, and says that its PDF was not read", async () => {
  const formulas = "<p>So <inline-graphic/> and <alternatives><graphic/><tex-math>$x$</tex-math></alternatives>.</p>";
  const { read } = await standIns({ "eutils.ncbi.nlm.nih.gov": send(`<article><body>${formulas}</body></article>`) });
  const { body, notes } = await read("pmc.ncbi.nlm.nih.gov/articles/PMC12/pdf/main.pdf");
  expect([body, notes]).toEqual([
    expect.stringContaining("So (image) and $x$."),
    [expect.stringContaining("not the PDF")],
  ]);
});
