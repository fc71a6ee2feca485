import { Type } from "@sinclair/typebox";
import { retryAfterMs } from "../net/headers.js";
import {
  type ApiReply,
  badKey,
  fits,
  outOfCredits,
  type PageReader,
  type ProviderCall,
  ProviderFailure,
  parseItems,
  parseReply,
  type SearchProvider,
} from "./provider.js";
import { fitQuery, listOrOmit } from "./query.js";
import { MaybeItems, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ data: Type.Object({ web: MaybeItems }) });
const Result = Type.Object({ url: Type.String(), title: MaybeText, description: MaybeText });
const Metadata = Type.Object({
  title: Type.Optional(Type.Union([Type.String(), Type.Array(Type.String()), Type.Null()])),
  url: MaybeText,
  contentType: MaybeText,
  statusCode: Type.Optional(Type.Union([Type.Number(), Type.Null()])),
});
const ScrapeBody = Type.Object({ data: Type.Object({ markdown: MaybeText, metadata: Type.Optional(Metadata) }) });
const Unsuccessful = Type.Object({ success: Type.Literal(false) });

async function post(path: string, json: object, { key, send }: ProviderCall): Promise<ApiReply> {
  const reply = await send({ path, json, headers: key ? { authorization: `Bearer ${key}` } : {} });
  const { status } = reply;
  if (status === 401)
    throw key ? badKey("FIRECRAWL_API_KEY") : new ProviderFailure("key", "keyless use refused; set FIRECRAWL_API_KEY");
  if (status === 402) throw outOfCredits();
  // A 403 is about one site when scraping, so it must not rest the provider.
  if (status === 403 && path.endsWith("scrape")) throw new ProviderFailure("other", "does not read this site");
  if (status === 200 && fits(Unsuccessful, reply.json)) throw new ProviderFailure("other", "reported a failure");
  return reply;
}

export const firecrawl: SearchProvider & PageReader = {
  name: "firecrawl",
  label: "Firecrawl",
  keySetting: "FIRECRAWL_API_KEY",
  urlSetting: "AGENT_WEB_FIRECRAWL_URL",
  selfHostable: true,

  async search({ query, limit, recency, domains, excludeDomains }, call) {
    const request = {
      query: fitQuery(query, { label: "Firecrawl", chars: 500 }, call),
      limit,
      tbs: recency && `qdr:${recency[0]}`,
      // It refuses both lists at once; the other is enforced on the results.
      includeDomains: listOrOmit(domains),
      excludeDomains: domains.length > 0 ? undefined : listOrOmit(excludeDomains),
      highlights: false,
    };
    const { data } = parseReply(SearchBody, await post("/v2/search", request, call));
    return {
      hits: parseItems(Result, data.web).map(({ url, title, description }) => ({ url, title, snippet: description })),
    };
  },

  async read(url, call) {
    const request = {
      url: url.href,
      formats: ["markdown"],
      onlyMainContent: true,
      timeout: Math.max(1000, Math.min(300_000, Math.floor(call.remainingMs()))),
      // Its default is a copy up to two days old, which we would report as just fetched.
      maxAge: 0,
    };
    const { markdown, metadata = {} } = parseReply(ScrapeBody, await post("/v2/scrape", request, call)).data;
    const { title, url: finalUrl, statusCode: status, contentType } = metadata;
    return { markdown: markdown ?? "", title: Array.isArray(title) ? title[0] : title, finalUrl, status, contentType };
  },
};

export const firecrawlKeyless: SearchProvider = {
  name: "firecrawl-keyless",
  label: "Firecrawl (keyless)",
  urlSetting: "AGENT_WEB_FIRECRAWL_URL",

  search(request, call) {
    const send: ProviderCall["send"] = async (apiRequest) => {
      const reply = await call.send(apiRequest);
      if (reply.status === 403)
        throw new ProviderFailure("key", "keyless use refused from this address; set FIRECRAWL_API_KEY");
      if (reply.status === 429)
        throw new ProviderFailure(
          "quota",
          "keyless allowance used up; set FIRECRAWL_API_KEY",
          retryAfterMs(reply.headers),
        );
      return reply;
    };
    return firecrawl.search(request, { ...call, send });
  },
};
