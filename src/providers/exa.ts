import { Type } from "@sinclair/typebox";
import { noteUnusedLocale } from "./locale.js";
import { badKey, outOfCredits, parseItems, parseReply, type Recency, type SearchProvider } from "./provider.js";
import { byHosts, listOrOmit } from "./query.js";
import { Items, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ results: Items });
const Result = Type.Object({
  url: Type.String(),
  title: MaybeText,
  publishedDate: MaybeText,
  text: MaybeText,
  highlights: Type.Optional(Type.Union([Type.Array(Type.String()), Type.Null()])),
});

const DAYS: Record<Recency, number> = { day: 1, week: 7, month: 31, year: 366 };

export const exa: SearchProvider = {
  name: "exa",
  label: "Exa",
  keySetting: "EXA_API_KEY",
  urlSetting: "AGENT_WEB_EXA_URL",
  intervalMs: 105,
  hasMarkdownSnippets: true,

  async search(request, { key, send, note }) {
    const { query, recency, locale } = request;
    const { domains, excludeDomains, limit } = byHosts(request);
    noteUnusedLocale("Exa", locale, { country: locale?.country }, note);
    const json = {
      query,
      numResults: limit,
      includeDomains: listOrOmit(domains),
      excludeDomains: listOrOmit(excludeDomains),
      startPublishedDate: recency && new Date(Date.now() - DAYS[recency] * 86_400_000).toISOString(),
      userLocation: locale?.country,
      contents: { highlights: true },
    };
    const reply = await send({ path: "/search", json, headers: { "x-api-key": key } });
    if (reply.status === 401) throw badKey("EXA_API_KEY");
    if (reply.status === 402) throw outOfCredits();
    const results = parseItems(Result, parseReply(SearchBody, reply).results);
    return {
      hits: results.map(({ url, title, highlights, text, publishedDate }) => ({
        url,
        title,
        snippet: highlights?.join(" … ") || text,
        date: publishedDate,
      })),
    };
  },
};
