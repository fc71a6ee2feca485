import { PRODUCT_TOKEN } from "../../net/headers.js";
import { type Site, SiteFailure } from "./site.js";

const RECORD = /^(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov(?:\/m)?\/pubmed)\/(\d+)\/?$/;
const ARTICLE =
  /^(?:pmc\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov(?:\/labs)?\/pmc)\/articles\/(?:PMC)?(\d+)(?:\/pdf(?:\/[^/]+)?)?\/?$/i;

/** PubMed's records and PMC's articles, which share one API and its limit. */
export const pubmed: Site<{ db: "pubmed" | "pmc"; id: string }> = {
  label: "NCBI's API",
  intervalMs: 350,

  match({ hostname, pathname }) {
    const [record, article] = [RECORD, ARTICLE].map((pattern) => pattern.exec(hostname + pathname)?.[1]);
    if (record) return { db: "pubmed", id: record };
    return article ? { db: "pmc", id: article } : undefined;
  },

  async read({ db, id }, api) {
    const email = api.contact?.split(/[\s<>():;,]/).find((word) => word.includes("@"));
    const query = new URLSearchParams({ db, id, retmode: "xml", tool: PRODUCT_TOKEN, ...(email && { email }) });
    const paper = await api.readPaper(await api.request(`eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi?${query}`));
    if (!paper) throw new SiteFailure("it gave no record");
    if (paper.isRetracted) api.note("warning", "This paper has been retracted.");
    if (api.page.pathname.includes("/pdf"))
      api.note("fallback", "PMC allows automated reading only through its API, so this is from there and not the PDF.");
    if (db === "pubmed" || paper.hasBody) return api.compose(paper);

    const copy = await api.optional("Europe PMC's copy", async (own) =>
      own.readPaper(await own.request(`www.ebi.ac.uk/europepmc/webservices/rest/PMC${id}/fullTextXML`)),
    );
    if (copy?.hasBody) {
      api.note("fallback", "PMC's API does not give this article's full text, so this is Europe PMC's copy.");
      return api.compose(copy);
    }
    api.note("warning", "This is only the abstract: PMC's API does not give this article's full text.");
    return api.compose(paper);
  },
};
