import { describe, expect, it } from "vitest";
import { failureFrom, fetchFrom, watchedWeb } from "../net/helpers.js";
import { articlePage } from "../support/pages.js";
import { inTurn, rejection, send } from "../support/web.js";

const APP = '<script src="/app.js"></script>';

describe("a bot wall", () => {
  it.each([
    ["Cloudflare", 403, { "cf-mitigated": "challenge" }],
    ["AWS WAF", 202, { "x-amzn-waf-action": "challenge" }],
    ["AWS WAF", 405, { "x-amzn-waf-action": "captcha" }],
    ["DataDome", 401, { "x-dd-b": "1" }],
    ["Vercel", 429, { "x-vercel-mitigated": "challenge" }],
  ])("of %s is known by its header on a %i", async (vendor, status, headers) => {
    const error = await failureFrom(send("", { status, headers }));
    expect(error).toMatchObject({ code: "bot_wall", message: expect.stringContaining(vendor) });
  });

  it.each([
    ["Cloudflare", 503, "<script>window._cf_chl_opt = {cType: 'managed'}</script>"],
    ["Cloudflare", 403, '<div id="cf-error-details"><h1>Access denied</h1></div>'],
    ["AWS WAF", 202, "<script>window.gokuProps = {}</script>"],
    ["Anubis", 200, '<script id="anubis_challenge" type="application/json">{}</script><p>One moment'],
    ["Anubis", 200, '<script src="/.within.website/x/cmd/anubis/static/js/main.mjs"></script>'],
    ["DataDome", 403, "<script>var dd={'host':'geo.captcha-delivery.com'}</script>"],
    ["PerimeterX", 403, '<div id="px-captcha"></div>'],
    ["Fastly", 200, '<link href="/_fs-ch-1T1w/assets/styles.css" rel="stylesheet">'],
    ["challenge", 200, "<title>Just a moment...</title>"],
    ["challenge", 403, "<title>Attention Required! | Cloudflare</title>"],
    ["challenge", 403, "<title>Access to this page has been denied</title>"],
    ["challenge", 200, "<title>Client Challenge</title>"],
    ["challenge", 200, "<h1>orchard.test</h1><p>Verify you are human by completing the action below."],
  ])("of %s is known by its page on a %i: %s", async (vendor, status, page) => {
    const error = await failureFrom(send(page, { status }));
    expect(error).toMatchObject({ code: "bot_wall", message: expect.stringContaining(vendor) });
  });

  it("is not what Cloudflare shows for a site that is down", async () => {
    const page = '<div id="cf-error-details"><h1>Connection timed out</h1></div>';
    expect((await failureFrom(send(page, { status: 522 }))).code).toBe("http_status");
  });
});

describe.each(["on", "off"])("with AGENT_WEB_READABILITY %s", (AGENT_WEB_READABILITY) => {
  const settings = { AGENT_WEB_READABILITY };

  it.each([
    '<div id="root"></div>',
    "<noscript>You need to enable JavaScript to run this app.</noscript>",
    "<div>Loading…</div>",
    "<p>This site requires JavaScript. Please enable it in your browser settings.</p>",
  ])("a shell needs JavaScript: %s", async (body) => {
    expect((await failureFrom(send(`<title>App</title>${APP}${body}`), settings)).code).toBe("needs_javascript");
  });

  it.each([
    ["quotes a wall", articlePage("<p>Just a moment...</p><p>Verify you are human.</p>"), "Verify you are human."],
    ["has a wall's title", articlePage().replace("Orchard year", "Client Challenge"), "estate book"],
    ["has a vendor's sensor", articlePage("", '<script src="/_fs-ch-1T1w/script.js"></script>'), "estate book"],
    ["briefly shows a wall's code", "<pre>&lt;div id=px-captcha&gt;</pre>", "px-captcha"],
    ["briefly names a wall's sign", "<p>The block page has id=px-captcha in it.</p>", "px-captcha"],
    ["explains enabling JavaScript", articlePage("<p>Please enable JavaScript.</p>", APP), "enable JavaScript"],
    ["is short and has scripts", `${APP}<noscript>Enable JavaScript.</noscript><p>Closed today.</p>`, "Closed today."],
    ["has data but no program", '<script type="application/ld+json">{}</script><p>Loading bay 4</p>', "Loading bay"],
  ])("a page that %s is content", async (_, page, text) => {
    const headers = { "x-datadome": "protected", "set-cookie": "__cf_bm=1" };
    expect((await fetchFrom(send(page, { headers }), settings)).body).toContain(text);
  });

  describe("a meta refresh", () => {
    const refresh = (content) => `<meta http-equiv="Refresh" content="${content}">`;
    const fetchWith = (page) => fetchFrom({ "/": send(page), "/new": send("<p>Moved here") }, settings);

    it.each(["0;url=/new?a=1&amp;b=2", "3; URL='new?a=1&b=2'", "0, /new?a=1&b=2#top"])(
      "of %s is followed",
      async (to) => {
        expect(await fetchWith(`${refresh(to)}${APP}<p>Redirecting`)).toMatchObject({
          finalUrl: "http://orchard.test/new?a=1&b=2",
          body: "Moved here",
        });
      },
    );

    it.each([
      ["on a full page", articlePage("", refresh("0;url=/new"))],
      ["after a long wait", `${refresh("900;url=/new")}<p>Signed in`],
      ["to the same page", `${refresh("5")}<p>Live score`],
      ["to another scheme", `${refresh("0;url=file:///notes.txt")}<p>Local`],
      ["that is only a description", '<meta name="description" content="5 ways to refresh a pear"><p>Soon'],
    ])("%s is not followed", async (_, page) => expect((await fetchWith(page)).finalUrl).toBe("http://orchard.test/"));

    it("in a loop counts as redirects", async () => {
      const routes = { "/": send(refresh("0;url=/back")), "/back": send(refresh("0;url=/")) };
      expect((await failureFrom(routes, settings)).code).toBe("too_many_redirects");
    });
  });
});

describe("a refusal", () => {
  const refuse = (status, headers = {}) => send("<p>No", { status, headers });
  const agents = ({ requests }) =>
    requests.map(({ headers }) => /web-research|Firefox|Chrome/.exec(headers["user-agent"])[0]);

  it.each([401, 403])("with %i is retried as Firefox, then as cross-site Chrome, with a note", async (status) => {
    const web = await watchedWeb();
    const site = await web.site(inTurn(refuse(status, { "set-cookie": "seen=1" }), refuse(status), send("<p>Pears")));
    expect(await web.fetch(site.url)).toMatchObject({ body: "Pears", notes: [expect.stringContaining("Chrome")] });
    expect(agents(site)).toEqual(["web-research", "Firefox", "Chrome"]);
    expect(site.requests[2].headers).toMatchObject({ "sec-fetch-site": "cross-site", cookie: "seen=1" });
  });

  it.each([
    [403, {}, "http_status", 3],
    [403, { AGENT_WEB_FETCH_403_RETRY: "off" }, "http_status", 1],
    [404, {}, "http_status", 2],
    [410, {}, "http_status", 1],
    [429, {}, "rate_limited", 1],
    [503, {}, "http_status", 1],
  ])("with %i under %j gives %s after %i requests", async (status, settings, code, requests) => {
    const web = await watchedWeb();
    const site = await web.site(refuse(status));
    expect(await web.failure(site.url, settings)).toMatchObject({
      code,
      message: expect.stringContaining(`${status}`),
    });
    expect(site.requests).toHaveLength(requests);
  });

  it.each([
    [429, "0.05"],
    [503, "Thu, 01 Jan 2015 00:00:00 GMT"],
  ])("with %i and Retry-After: %s is waited out", async (status, wait) => {
    expect((await fetchFrom(inTurn(refuse(status, { "retry-after": wait }), send("<p>Pears")))).body).toBe("Pears");
  });

  it.each([
    ["is waited out only once", "0", 2, "0 ms"],
    ["past the deadline is passed on", "3600", 1, "60 min"],
  ])("with a Retry-After %s", async (_, wait, requests, advice) => {
    const web = await watchedWeb();
    const site = await web.site(refuse(429, { "retry-after": wait }));
    expect(await web.failure(site.url)).toMatchObject({
      code: "rate_limited",
      message: expect.stringContaining(advice),
    });
    expect(site.requests).toHaveLength(requests);
  });

  it("stops waiting on an abort", async () => {
    const web = await watchedWeb();
    const { url } = await web.site(refuse(429, { "retry-after": "45" }));
    const controller = new AbortController();
    const onProgress = (message) => message.startsWith("Waiting") && controller.abort();
    const call = web.kit().call("web_fetch", { url }, { signal: controller.signal, onProgress });
    expect((await rejection(call)).code).toBe("aborted");
  });
});
