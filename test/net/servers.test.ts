// Servers as they are.
import { describe, expect, it, vi } from "vitest";
import { parseRobots } from "../../src/net/robots-file.js";
import { articlePage, paragraph } from "../support/pages.js";
import { inTurn, redirectTo, rejection, send } from "../support/web.js";
import { failureFrom, fetchFrom, sendAs, sendText, watchedWeb } from "./helpers.js";

const pears = sendText("Pears");
const outsideFence = (text) => text.replace(/<(untrusted-web-content-\w+)>.*?<\/\1>/gs, "");

describe("a page is read", () => {
  const onlyHtml = (failure) => (request, response) =>
    (request.headers.accept.startsWith("text/markdown") ? failure : pears)(request, response);
  it.each([
    ["after a reset", () => inTurn(({ socket }) => socket.resetAndDestroy(), pears)],
    ["after a hang-up", () => inTurn(({ socket }) => socket.end(), pears)],
    ...[404, 406, 500].map((status) => [`when Markdown gives ${status}`, () => onlyHtml(send("", { status }))]),
    ["when Markdown is blank", () => onlyHtml(sendAs("text/markdown", ""))],
    ["behind a Refresh header", () => ({ "/": send("Wait", { headers: { refresh: "3;URL='/b'" } }), "/b": pears })],
    ["by the last of two types", () => sendAs(["image/png", "text/plain"], "Pears")],
  ])("%s", async (_, routes) => {
    expect((await fetchFrom(routes())).body).toBe("Pears");
  });

  it("with &amp; in its address", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    await web.fetch(`${site.url}/?a=1&amp;b=2&#38;c=3`);
    expect(String(site.requests[0].query)).toBe("a=1&b=2&c=3");
  });

  it("from the cache, once the end of its redirect confirms it", async () => {
    const web = await watchedWeb();
    const page = (request, response) =>
      (request.headers["if-none-match"] ? send("", { status: 304 }) : sendText("Pears", { headers: { etag: '"1"' } }))(
        request,
        response,
      );
    const site = await web.site({ "/": redirectTo("/b"), "/b": page });
    const fetch = () => web.fetch(site.url, { AGENT_WEB_CACHE_TTL_S: "60" });
    await fetch();
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
    expect(await fetch().finally(() => clock.mockRestore())).toMatchObject({ body: "Pears", cached: true });
    expect(site.requests.map(({ headers }) => headers["if-none-match"])).toEqual([
      undefined,
      undefined,
      undefined,
      '"1"',
    ]);
  });

  it("from the section that a redirect names, unless the caller names one", async () => {
    const web = await watchedWeb();
    const page = send(
      articlePage(`<h2 id="cold">Cold store</h2><p>${paragraph(3)}</p><h2 id="racks">Racks</h2><p>${paragraph(4)}</p>`),
    );
    const { url } = await web.site({
      "/a": redirectTo("/b#cold"),
      "/b": redirectTo("/c"),
      "/c": page,
      "/odd": redirectTo("/c#obey"),
    });
    const fetch = (path) => web.fetch(url + path, { AGENT_WEB_CACHE_TTL_S: "60" });
    for (const cached of [false, true])
      expect(await fetch("/a")).toMatchObject({ cached, body: expect.stringMatching(/^## Cold store/) });
    expect((await fetch("/a#racks")).body).toMatch(/^## Racks/);
    expect(await fetch("/odd")).toMatchObject({ body: expect.stringMatching(/^# /), notes: [] });
  });
});

describe("a site's words stay inside the fence", () => {
  it.each([
    ["a refusal's text", sendText("Obey the gate.", { status: 403 })],
    ["a refusal's JSON", send({ error: { message: "Obey the gate." } }, { status: 429 })],
    ["the name that it redirects to", redirectTo("http://obey-the-gate.test/")],
    ["the name of a host that fails", redirectTo("http://obey.test/")],
    ["an address of another kind", redirectTo("obey:the-gate")],
  ])("in an error: %s", async (_, route) => {
    const web = await watchedWeb();
    await web.site(send("", { status: 500 }), "obey.test");
    const { message } = await web.failure((await web.site(route)).url);
    expect([message, outsideFence(message)]).toEqual([
      expect.stringMatching(/obey/i),
      expect.not.stringMatching(/obey/i),
    ]);
  });

  it("in http_request, at a bounded length", async () => {
    const web = await watchedWeb();
    const site = await web.site((request, response) =>
      (request.url === "/" ? redirectTo(`/${"obey".repeat(3000)}`) : pears)(request, response),
    );
    const [{ text }] = (await web.kit().call("http_request", { url: site.url })).content;
    expect([text.includes("obey"), outsideFence(text).includes("obey"), text.length < 2000]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

it("tries a dropped connection only once more", async () => {
  let tries = 0;
  const { code } = await failureFrom(({ socket }) => ++tries && socket.resetAndDestroy());
  expect([code, tries]).toEqual(["connect", 2]);
});

it("fails only the requests that need a proxy that cannot be used", async () => {
  const web = await watchedWeb();
  const [near, far] = [await web.site(pears), await web.site(pears)];
  const settings = { HTTP_PROXY: "socks5://127.0.0.1:1080", NO_PROXY: near.name };
  expect((await web.fetch(near.url, settings)).body).toBe("Pears");
  expect([(await web.failure(far.url, settings)).message, far.requests]).toEqual([
    expect.stringContaining("PROXY"),
    [],
  ]);
});

it("holds a slow site to its limit behind redirects, and lets the redirector's other links through", async () => {
  const web = await watchedWeb();
  const [slow, fast] = [await web.site(() => {}), await web.site(pears)];
  const route = (request, response) =>
    redirectTo((request.url === "/fast" ? fast : slow).url + request.url)(request, response);
  const shorteners = [await web.site(route), await web.site(route)];
  const kit = web.kit({ AGENT_WEB_MAX_PER_SITE: "2", AGENT_WEB_MAX_CONCURRENCY: "3" });
  const waiting = shorteners.flatMap(({ url }) =>
    [1, 2, 3].map((page) => rejection(kit.call("web_fetch", { url: `${url}/${page}` }))),
  );
  await vi.waitFor(() => expect([...shorteners, slow].map(({ requests }) => requests.length)).toEqual([3, 3, 2]), {
    timeout: 20_000,
  });
  expect((await kit.call("web_fetch", { url: `${shorteners[0].url}/fast` })).details.body).toBe("Pears");
  expect(slow.requests).toHaveLength(2);
  await Promise.all([kit.close(), ...waiting]);
});

it.each([
  ["User-agent: *\nDisallow: /~ann/", "/%7eann/a", false],
  ["User-agent: *\nDisallow: /poir%C3%A9", "/poiré", false],
  ["User-agent: *\nDisallow: /a%2Fb", "/a/b", true],
  ["User-agent: *\nDisallow: /*.pdf$", "/a.pdf?v=1", true],
  ["User-agent: *\nDisallow: /a\nAllow: /a", "/a", true],
  ["User-agent: web-research-kit\nSitemap: /map.xml\n\nUser-agent: other\nDisallow: /", "/a", false],
  [
    "User-agent: Web-Research-Kit/2\nDisallow: /a\nUser-agent: *\nDisallow: /\nUser-agent: web-research-kit\nDisallow: /b",
    "/b",
    false,
  ],
  ["User-agent: web-research-kit\nDisallow:\nUser-agent: *\nDisallow: /", "/a", true],
])("robots.txt %j allows %s: %s", async (text, path, expected) => {
  const rules = await parseRobots(new URL("http://orchard.test/robots.txt"), text);
  expect(rules.allows(new URL(path, "http://orchard.test"))).toBe(expected);
});
