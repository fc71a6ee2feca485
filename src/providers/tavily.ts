import { Type } from "@sinclair/typebox";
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
} from "./provider.js";
import { fitQuery, listOrOmit } from "./query.js";
import { Items, MaybeItems, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ answer: MaybeText, results: Items });
const Result = Type.Object({ url: Type.String(), title: MaybeText, content: MaybeText, published_date: MaybeText });
const ExtractBody = Type.Object({ results: Items, failed_results: MaybeItems });
const Extracted = Type.Object({ url: MaybeText, title: MaybeText, raw_content: MaybeText });
const KeylessCap = Type.Object({
  error: Type.Object({ code: Type.String(), retry_after_seconds: Type.Optional(Type.Unknown()) }),
});

const MOST_INCLUDED = 300;
const MOST_EXCLUDED = 150;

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

  async search({ query, limit, recency, domains, excludeDomains }, call) {
    if (domains.length > MOST_INCLUDED)
      call.note("argument", `Tavily searched only the first ${MOST_INCLUDED} domains.`);
    const request = {
      query: fitQuery(query, { label: "Tavily", chars: 1500 }, call),
      max_results: limit,
      include_answer: true,
      include_published_date: true,
      time_range: recency,
      // Without this, undated pages pass the time range.
      filter_by_published_date: recency ? true : undefined,
      include_domains: listOrOmit(domains.slice(0, MOST_INCLUDED)),
      // The rest are enforced on the results.
      exclude_domains: listOrOmit(excludeDomains.slice(0, MOST_EXCLUDED)),
    };
    const { answer, results } = parseReply(SearchBody, await post("/search", request, call));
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
    const { results } = parseReply(
      ExtractBody,
      await post("/extract", { urls: [url.href], format: "markdown", timeout }, call),
    );
    // A page that failed is listed under `failed_results`, inside a 200.
    const [page] = parseItems(Extracted, results);
    if (!page) throw new ProviderFailure("other", "could not read the page");
    return { markdown: page.raw_content ?? "", title: page.title, finalUrl: page.url };
  },
};

export const tavilyKeyless: SearchProvider = {
  ...tavily,
  name: "tavily-keyless",
  label: "Tavily (keyless)",
  keySetting: undefined,
};
