// Loopback stand-ins for the vendors, and the smallest reply of each.
import { vi } from "vitest";
import { createWeb, rejection, send, serve } from "../support/web.js";

export const PAGE = "https://orchard.test/pears";

const KEY_SETTINGS = {
  tavily: "TAVILY_API_KEY",
  brave: "BRAVE_API_KEY",
  firecrawl: "FIRECRAWL_API_KEY",
  serper: "AGENT_SERPER_API_KEY",
  serper_scrape: "AGENT_SERPER_API_KEY",
  exa: "EXA_API_KEY",
};

export const duckResult = ({ href = PAGE, title = "Pears", snippet = "", extras = "", kind = "web-result" } = {}) =>
  `<div class="result ${kind}"><h2><a class="result__a" href="${href}">${title}</a></h2>
<div class="result__extras__url"><span class="result__icon"></span><a class="result__url">a.test</a>${extras}</div>
<a class="result__snippet">${snippet}</a></div>`;
export const duckPage = (...results) => `<html><body><div id="links">${results.join("")}</div></body></html>`;

export const ONE_HIT = {
  tavily: { answer: null, images: [], results: [{ url: PAGE, title: "Pears", content: "Pick early." }] },
  brave: { type: "search", web: { results: [{ url: PAGE, title: "Pears", description: "Pick early." }] } },
  firecrawl: { success: true, data: { web: [{ url: PAGE, title: "Pears", description: "Pick early." }] } },
  serper: { organic: [{ link: PAGE, title: "Pears", snippet: "Pick early." }] },
  exa: { results: [{ url: PAGE, title: "Pears", highlights: ["Pick early."] }] },
  searxng: { results: [{ url: PAGE, title: "Pears", content: "Pick early." }] },
  duckduckgo: duckPage(duckResult({ snippet: "Pick early." })),
};

export const hang = () => {};
export const refuse = (status, body = {}, headers = {}) => send(body, { status, headers });
export const jsonOf = ({ body }) => JSON.parse(body);

/** A vendor, and the settings that point at it. `reply` is a handler, or the body of a 200. */
export async function standIn(name, reply = ONE_HIT[name]) {
  const api = await serve(typeof reply === "function" ? reply : send(reply));
  const keyless = { [`AGENT_WEB_${name.toUpperCase()}_URL`]: api.url };
  const key = KEY_SETTINGS[name] && { [KEY_SETTINGS[name]]: `${name.split("_")[0]}-secret` };
  return { ...api, keyless, settings: { ...keyless, ...key } };
}

export async function searcher(settings, web?) {
  const kit = (web ?? (await createWeb())).kit(settings);
  const call = (args?, options?) => kit.call("web_search", { query: "pears", ...args }, options);
  return {
    call,
    search: async (args?) => (await call(args)).details,
    /** What the error of a failed search gives in brackets after the provider's name. */
    async reason(args?) {
      const { message } = await rejection(call(args));
      return /^Every search provider failed: \w+(?: \(keyless\))? \((.*)\)\. /.exec(message)?.[1] ?? message;
    },
  };
}

/** One provider with no fallback. */
export async function alone(provider, reply?, settings = {}) {
  const [name, isKeyless] = provider.split("-");
  const api = await standIn(name, reply);
  const only = { AGENT_WEB_SEARCH_PROVIDER: provider, AGENT_WEB_SEARCH_FALLBACK: "off" };
  return { ...api, ...(await searcher({ ...(isKeyless ? api.keyless : api.settings), ...only, ...settings })) };
}

/** The reason for a failure, which a second search must repeat, and whether that search left the vendor alone. */
export async function failureOf(provider, reply) {
  const { reason, requests } = await alone(provider, reply);
  const first = await reason();
  const asked = requests.length;
  const second = await reason();
  return { reason: first === second ? first : [first, second], rests: requests.length === asked };
}

/** The vendors' SDKs would take a developer's own key and proxy from the environment. Returns the undoing. */
export function isolateSdk() {
  for (const name of ["TAVILY_API_KEY", "TAVILY_HTTP_PROXY", "TAVILY_HTTPS_PROXY"]) vi.stubEnv(name, undefined);
  vi.stubEnv("no_proxy", "*");
  return () => vi.unstubAllEnvs();
}
