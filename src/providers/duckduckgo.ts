import { lazy } from "../core/lazy.js";
import { inDomains } from "../core/url.js";
import { type Element, textOf } from "../extract/html/parse/element.js";
import { type Hit, ProviderFailure, type SearchProvider, statusFailure } from "./provider.js";
import { quoteCommands, withSiteOperators } from "./query.js";

const parser = lazy(() => import("../extract/html/parse/parse.js"));
const selectors = lazy(() => import("../extract/html/parse/select.js"));

const PAGE_SIZE = 10;

/** Unwraps DuckDuckGo's redirect link. Undefined for an advertisement. */
function targetOf(href: string): string | undefined {
  let url = URL.parse(href, "https://duckduckgo.com/");
  const isOwn = (): boolean => url !== null && inDomains(url.hostname, ["duckduckgo.com"]);
  if (isOwn() && url?.pathname === "/l/") url = URL.parse(url.searchParams.get("uddg") ?? "");
  return isOwn() && url?.pathname === "/y.js" ? undefined : url?.href;
}

export const duckduckgo: SearchProvider = {
  name: "duckduckgo",
  label: "DuckDuckGo",
  urlSetting: "AGENT_WEB_DUCKDUCKGO_URL",
  // It blocks an address after a burst.
  intervalMs: 500,

  async search(request, call) {
    const query = quoteCommands(request.query, /^[!\\]./);
    const q = withSiteOperators({ ...request, query }, { label: "DuckDuckGo", chars: 499 }, "-", call);
    const reply = await call.send({
      path: "/html/",
      form: { q, b: "", kl: "wt-wt", df: request.recency?.[0] },
      headers: { accept: "text/html" },
    });
    const [{ parseHtml }, { selector }] = await Promise.all([parser(), selectors()]);
    const { root } = parseHtml(reply.text);
    const first = (css: string, within: Element = root): Element | undefined => selector(css).first(within);
    // Later cleaning decodes entities, which this text has been through once already.
    const text = (element: Element | undefined): string =>
      element ? textOf(element).replaceAll("&", "&amp;").replaceAll("<", "&lt;") : "";

    // The page echoes the query, so only elements can tell a challenge or an empty result.
    if (reply.status === 202 || first("form#challenge-form, .anomaly-modal__title"))
      throw new ProviderFailure("blocked", "answered with a bot challenge");
    if (reply.status !== 200) throw statusFailure(reply);
    const hits = selector("div.web-result:not(.result--ad, .result--no-result)")
      .all(root)
      .flatMap((result): Hit[] => {
        const link = first("a.result__a", result);
        const url = link && targetOf(link.attribute("href") ?? "");
        const date = text(first(".result__extras__url > span:not(.result__icon)", result));
        return url ? [{ url, title: text(link), snippet: text(first(".result__snippet", result)), date }] : [];
      });
    if (hits.length === 0 && !first(".result--no-result, .no-results__message"))
      throw new ProviderFailure("other", "unreadable reply");
    if (request.limit > PAGE_SIZE && hits.length >= PAGE_SIZE)
      call.note("argument", `DuckDuckGo gives about ${PAGE_SIZE} results a search.`);
    return { hits };
  },
};
