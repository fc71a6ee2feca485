import { Type } from "@sinclair/typebox";
import type { Locale } from "./locale.js";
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
import { withSiteOperators } from "./query.js";
import { Items, MaybeText } from "./shapes.js";

const SearchBody = Type.Object({ organic: Items });
const Result = Type.Object({ link: Type.String(), title: MaybeText, snippet: MaybeText, date: MaybeText });
const ScrapeBody = Type.Object({ text: MaybeText, markdown: MaybeText, metadata: Type.Optional(Type.Unknown()) });
const Titled = Type.Object({ title: Type.String() });
const ErrorBody = Type.Object({ message: Type.String() });

const PAGE_SIZE = 10;

/** Serper tells its 400s apart only by their wording. */
function refusedFor(reply: ApiReply, wording: RegExp): boolean {
  return reply.status === 400 && fits(ErrorBody, reply.json) && wording.test(reply.json.message);
}

function googleLanguage({ language, isTraditional }: Locale): string {
  if (language === "zh") return isTraditional ? "zh-tw" : "zh-cn";
  return language === "nb" ? "no" : language;
}

async function post(path: string, json: object, { key, send }: ProviderCall): Promise<ApiReply> {
  const reply = await send({ path, json, headers: { "x-api-key": key } });
  if (reply.status === 403 || reply.status === 401) throw badKey("AGENT_SERPER_API_KEY");
  if (refusedFor(reply, /not enough credits/i)) throw outOfCredits();
  return reply;
}

export const serper: SearchProvider = {
  name: "serper",
  label: "Serper",
  keySetting: "AGENT_SERPER_API_KEY",
  urlSetting: "AGENT_WEB_SERPER_URL",
  intervalMs: 210,

  async search(request, call) {
    const gl = request.locale?.country ?? call.settings.AGENT_SERPER_GL;
    const hl = request.locale ? googleLanguage(request.locale) : call.settings.AGENT_SERPER_HL;
    const q = withSiteOperators(request, { label: "Serper", chars: Infinity }, "-", call);
    // No `num`: free accounts are refused when it comes with operators or quotes.
    const reply = await post(
      "/search",
      { q, gl: gl.toLowerCase(), hl: hl.toLowerCase(), tbs: request.recency && `qdr:${request.recency[0]}` },
      call,
    );
    if (refusedFor(reply, /query pattern not allowed/i))
      throw new ProviderFailure("other", "its free plan refuses quotes and operators");
    const results = parseItems(Result, parseReply(SearchBody, reply).organic);
    if (request.limit > PAGE_SIZE && results.length > 0)
      call.note("argument", `Serper gives about ${PAGE_SIZE} results a search.`);
    return { hits: results.map(({ link, title, snippet, date }) => ({ url: link, title, snippet, date })) };
  },
};

export const serperReader: PageReader = {
  name: "serper",
  label: "Serper",
  keySetting: "AGENT_SERPER_API_KEY",
  urlSetting: "AGENT_WEB_SERPER_SCRAPE_URL",
  intervalMs: 210,

  async read(url, call) {
    const { text, markdown, metadata } = parseReply(
      ScrapeBody,
      await post("/", { url: url.href, includeMarkdown: true }, call),
    );
    return { markdown: markdown || text || "", title: fits(Titled, metadata) ? metadata.title : undefined };
  },
};
