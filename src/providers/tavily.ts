import { Type } from "@sinclair/typebox";
import { countryName, type Locale, noteUnusedLocale } from "./locale.js";
import {
  type ApiReply,
  badKey,
  fits,
  type PageReader,
  type ProviderCall,
  ProviderFailure,
  parseItems,
  parseReply,
  type SearchProvider,
  type SearchRequest,
} from "./provider.js";
import { byHosts, fitQuery, listOrOmit, type RequestForm, sendFirstAccepted } from "./query.js";
import { Items, MaybeItems, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ answer: MaybeText, results: Items });
const Result = Type.Object({ url: Type.String(), title: MaybeText, content: MaybeText, published_date: MaybeText });
const ExtractBody = Type.Object({ results: Items, failed_results: MaybeItems });
const Extracted = Type.Object({ url: MaybeText, title: MaybeText, raw_content: MaybeText });
const Failed = Type.Object({ error: Type.String() });
const KeylessCap = Type.Object({
  error: Type.Object({ code: Type.String(), retry_after_seconds: Type.Optional(Type.Unknown()) }),
});

const MOST_INCLUDED = 300;
const MOST_EXCLUDED = 150;
/** Reports differ on the limit, so a refused query is sent again within the lower one. */
const QUERY_CHARS = 1500;
const OLDER_QUERY_CHARS = 400;
/** It takes a country by its English name, and has older names for some. Hong Kong it does not know. */
const COUNTRY_NAMES: Record<string, string> = { TR: "turkey", CZ: "czech republic", MM: "myanmar", HK: "" };

function searchForm(request: SearchRequest, chars: number, withLocale: boolean): RequestForm {
  return (note) => {
    const { query, recency, locale } = request;
    const { domains, excludeDomains, limit } = byHosts(request);
    if (domains.length > MOST_INCLUDED) note("argument", `Tavily searched only the first ${MOST_INCLUDED} domains.`);
    const place = withLocale && locale ? inItsTerms(locale) : {};
    noteUnusedLocale("Tavily", locale, place, note);
    return {
      query: fitQuery(query, { label: "Tavily", chars }, { note }),
      max_results: limit,
      include_answer: true,
      include_published_date: true,
      time_range: recency,
      // Without this, undated pages pass the time range.
      filter_by_published_date: recency ? true : undefined,
      include_domains: listOrOmit(domains.slice(0, MOST_INCLUDED)),
      // The rest are enforced on the results.
      exclude_domains: listOrOmit(excludeDomains.slice(0, MOST_EXCLUDED)),
      ...place,
    };
  };
}

function inItsTerms({ language, country }: Locale): { language?: string; country?: string } {
  const name = country && (COUNTRY_NAMES[country] ?? countryName(country)?.toLowerCase().replace("&", "and"));
  return { language: language.length === 2 ? language : undefined, country: name || undefined };
}

async function post(path: string, json: object, { key, send }: ProviderCall): Promise<ApiReply> {
  const reply = await send({
    path,
    json,
    headers: key ? { authorization: `Bearer ${key}` } : { "x-tavily-access-mode": "keyless" },
  });
  if (!key && fits(KeylessCap, reply.json) && (reply.status === 429 || reply.json.error.code.includes("cap_reached"))) {
    const seconds = Number(reply.json.error.retry_after_seconds);
    throw new ProviderFailure(
      "quota",
      "keyless allowance used up; set TAVILY_API_KEY",
      seconds > 0 ? seconds * 1000 : undefined,
    );
  }
  if (reply.status === 401)
    throw key ? badKey("TAVILY_API_KEY") : new ProviderFailure("key", "keyless use refused; set TAVILY_API_KEY");
  if (reply.status === 432) throw new ProviderFailure("quota", "out of credits on this plan");
  if (reply.status === 433) throw new ProviderFailure("quota", "out of credits: pay-as-you-go limit reached");
  return reply;
}

export const tavily: SearchProvider & PageReader = {
  name: "tavily",
  label: "Tavily",
  keySetting: "TAVILY_API_KEY",
  urlSetting: "AGENT_WEB_TAVILY_URL",
  hasMarkdownSnippets: true,

  async search(request, call) {
    const reply = await sendFirstAccepted(
      [
        searchForm(request, QUERY_CHARS, true),
        searchForm(request, OLDER_QUERY_CHARS, true),
        searchForm(request, OLDER_QUERY_CHARS, false),
      ],
      (json) => post("/search", json, call),
      call,
    );
    const { answer, results } = parseReply(SearchBody, reply);
    const hits = parseItems(Result, results).map(({ url, title, content, published_date }) => ({
      url,
      title,
      snippet: content,
      date: published_date,
    }));
    return { answer, hits };
  },

  async read(url, call) {
    const timeout = Math.max(1, Math.min(60, Math.floor(call.remainingMs() / 1000)));
    const { results, failed_results: failures } = parseReply(
      ExtractBody,
      await post("/extract", { urls: [url.href], format: "markdown", timeout }, call),
    );
    // A page that failed is listed under `failed_results`, inside a 200.
    const [page] = parseItems(Extracted, results);
    const quoted = failures?.find((failure) => fits(Failed, failure))?.error;
    if (!page) throw new ProviderFailure("other", "could not read the page", undefined, { quoted });
    return { markdown: page.raw_content ?? "", title: page.title, finalUrl: page.url };
  },
};

export const tavilyKeyless: SearchProvider = {
  ...tavily,
  name: "tavily-keyless",
  label: "Tavily (keyless)",
  keySetting: undefined,
};
