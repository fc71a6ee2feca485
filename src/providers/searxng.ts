import { Type } from "@sinclair/typebox";
import { count } from "../core/text.js";
import { ProviderFailure, parseItems, parseReply, type SearchProvider } from "./provider.js";
import { quoteCommands, withSiteOperators } from "./query.js";
import { Items, MaybeItems, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ results: Items, unresponsive_engines: MaybeItems });
const Result = Type.Object({ url: Type.String(), title: MaybeText, content: MaybeText, publishedDate: MaybeText });

export const searxng: SearchProvider = {
  name: "searxng",
  label: "SearXNG",
  urlSetting: "AGENT_WEB_SEARXNG_URL",

  async search(request, call) {
    const query = quoteCommands(request.query, /^[!:<]/);
    const q = withSiteOperators({ ...request, query }, { label: "SearXNG", chars: Infinity }, "-", call);
    const reply = await call.send({ path: "/search", query: { q, format: "json", time_range: request.recency } });
    if (reply.status === 403)
      throw new ProviderFailure(
        "key",
        "JSON is switched off; add json to search.formats on the instance at AGENT_WEB_SEARXNG_URL",
      );
    const { results, unresponsive_engines: failed } = parseReply(SearchBody, reply);
    // It answers 200 even when every engine failed.
    if (results.length === 0 && failed?.length)
      throw new ProviderFailure("other", `no results, and ${count(failed.length, "engine")} failed`);
    return {
      hits: parseItems(Result, results).map(({ url, title, content, publishedDate }) => ({
        url,
        title,
        snippet: content,
        date: publishedDate,
      })),
    };
  },
};
