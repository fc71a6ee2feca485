import { Type } from "@sinclair/typebox";
import { decodeHTMLStrict } from "entities/decode";
import { retryAfterMs } from "../net/headers.js";
import { type Locale, noteUnusedLocale } from "./locale.js";
import {
  type ApiReply,
  badKey,
  fits,
  outOfCredits,
  ProviderFailure,
  parseItems,
  parseReply,
  type SearchProvider,
} from "./provider.js";
import { withSiteOperators } from "./query.js";
import { MaybeItems, MaybeText } from "./shapes.js";

// Brave omits `web` when nothing matches, so an empty reply is known by its other fields.
const SearchBody = Type.Union([
  Type.Object({ web: Type.Object({ results: MaybeItems }) }),
  Type.Object({ type: Type.Literal("search"), web: Type.Optional(Type.Null()) }),
]);
const Result = Type.Object({
  url: Type.String(),
  title: MaybeText,
  description: MaybeText,
  page_age: MaybeText,
  age: MaybeText,
});
const Respelt = Type.Object({ query: Type.Object({ altered: Type.String({ minLength: 1 }) }) });
const ErrorBody = Type.Object({ error: Type.Object({ code: Type.String() }) });

/** Both lists are closed: any other value fails the search. */
const COUNTRIES =
  "AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US";
const LANGUAGES =
  "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi";

function inItsTerms({ language, country, isTraditional }: Locale): { language?: string; country?: string } {
  const ownSpellings: Record<string, string> = {
    ja: "jp",
    no: "nb",
    zh: isTraditional ? "zh-hant" : "zh-hans",
    pt: country === "PT" ? "pt-pt" : "pt-br",
  };
  return {
    language: ownSpellings[language] ?? LANGUAGES.split(" ").find((code) => code === language),
    country: COUNTRIES.split(" ").find((code) => code === country),
  };
}

/** Its only markup is the highlighting of the query's words. */
function withoutMarkup(html: string | null | undefined): string {
  return decodeHTMLStrict(html?.replace(/<\/?strong>/g, "") ?? "");
}

/** Brave's limit headers are pairs: per second, then per month. */
function pair({ headers }: ApiReply, name: string): number[] {
  return (headers[`x-ratelimit-${name}`]?.split(",") ?? []).map(Number);
}

function checkStatus(reply: ApiReply): void {
  const code = fits(ErrorBody, reply.json) ? reply.json.error.code : undefined;
  if (code === "SUBSCRIPTION_TOKEN_INVALID" || reply.status === 401) throw badKey("BRAVE_API_KEY");
  if (reply.status === 402) throw outOfCredits();
  if (reply.status !== 429) return;
  const [secondReset = 1, monthReset] = pair(reply, "reset");
  // A monthly limit of 0 means that there is none.
  const isMonthSpent = (pair(reply, "limit")[1] ?? 0) > 0 && pair(reply, "remaining")[1] === 0;
  if (code === "QUOTA_LIMITED" || isMonthSpent)
    throw new ProviderFailure("quota", "monthly quota used up", monthReset ? monthReset * 1000 : undefined);
  throw new ProviderFailure("rate", "rate limited", retryAfterMs(reply.headers) ?? (secondReset || 1) * 1000);
}

export const brave: SearchProvider = {
  name: "brave",
  label: "Brave",
  keySetting: "BRAVE_API_KEY",
  urlSetting: "AGENT_WEB_BRAVE_URL",

  async search(request, call) {
    const place = request.locale && inItsTerms(request.locale);
    noteUnusedLocale("Brave", request.locale, place ?? {}, call.note);
    const reply = await call.send({
      path: "/res/v1/web/search",
      headers: { "x-subscription-token": call.key },
      query: {
        q: withSiteOperators(request, { label: "Brave", chars: 400, words: 50 }, "NOT ", call),
        count: request.limit,
        freshness: request.recency && `p${request.recency[0]}`,
        result_filter: "web",
        // Otherwise it searches for what it takes a rare word to mean, and gives those results instead.
        spellcheck: "false",
        // Its default is the United States.
        country: place && (place.country ?? "ALL"),
        search_lang: place?.language,
      },
    });
    const [perSecond = 0] = pair(reply, "limit");
    // A little slower than the limit, since requests do not arrive as evenly as they leave.
    if (perSecond > 0) call.pace(1050 / perSecond);
    checkStatus(reply);
    if (fits(Respelt, reply.json))
      call.note(
        "warning",
        "Brave searched for another spelling of the query. Put a word in quotes to keep it as it is.",
      );
    const results = parseItems(Result, parseReply(SearchBody, reply).web?.results);
    return {
      hits: results.map(({ url, title, description, page_age, age }) => ({
        url,
        title: withoutMarkup(title),
        snippet: withoutMarkup(description),
        date: page_age ?? age,
      })),
    };
  },
};
