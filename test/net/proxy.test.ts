import { createServer } from "node:net";
import { describe, expect, it } from "vitest";
import { readSettings } from "../../src/core/settings.js";
import { destinationOf } from "../../src/net/connector.js";
import { createProxyChooser } from "../../src/net/proxy.js";
import { listen, sendText, startProxy, watchedWeb } from "./helpers.js";

const chosen = (url, env) => createProxyChooser(readSettings(env))(destinationOf(new URL(url)))?.hostname;

describe("choosing a proxy", () => {
  it.each([
    ["http://a.test", { HTTP_PROXY: "plain:3128", HTTPS_PROXY: "secure:3128" }, "plain"],
    ["https://a.test", { http_proxy: "plain:3128", https_proxy: "secure:3128" }, "secure"],
    ["https://a.test", { HTTP_PROXY: "plain:3128" }, "plain"],
    ["http://a.test", { HTTPS_PROXY: "secure:3128" }, undefined],
    ["http://localhost", { HTTP_PROXY: "plain:3128" }, undefined],
    ["http://[::1]", { HTTP_PROXY: "plain:3128" }, undefined],
  ])("sends %s under %j to %s", (url, env, proxy) => expect(chosen(url, env)).toBe(proxy));

  it.each([
    ["*", "http://a.test", true],
    ["A.test", "http://www.a.test", true],
    [".a.test", "http://a.test", true],
    ["a.test", "http://nota.test", false],
    ["a.test:8080", "http://a.test:8080", true],
    ["a.test:8080", "http://a.test", false],
    ["<local>, 10.0.0.0/8", "http://10.2.3.4", true],
    ["10.0.0.0/8", "http://11.2.3.4", false],
    ["fd00::1", "http://[fd00::1]", true],
  ])("with NO_PROXY=%s, goes directly to %s: %s", (NO_PROXY, url, isDirect) => {
    expect(chosen(url, { HTTP_PROXY: "plain:3128", NO_PROXY })).toBe(isDirect ? undefined : "plain");
  });
});

describe("through a proxy", () => {
  async function setUp(refusal = undefined) {
    const web = await watchedWeb();
    const site = await web.site(sendText("Pears"));
    const proxy = await startProxy(site.port, refusal);
    return { web, site, proxy, settings: { HTTP_PROXY: proxy.url.replace("//", "//me:p%40ssword@") } };
  }

  it("forwards plain http, with the proxy's credentials as its own", async () => {
    const { web, site, proxy, settings } = await setUp();
    expect((await web.fetch(`${site.url}/a?b`, settings)).body).toBe("Pears");
    const headers = { host: site.name, "proxy-authorization": `Basic ${btoa("me:p@ssword")}` };
    expect(proxy.requests).toMatchObject([{ method: "GET", target: `${site.url}/a?b`, headers }]);
    expect(proxy.requests[0].headers.authorization).toBeUndefined();
    expect(web.dialled).toEqual([`127.0.0.1:${proxy.port}`]);
  });

  it("sends a NO_PROXY site neither through it nor its credentials", async () => {
    const { web, site, proxy, settings } = await setUp();
    await web.fetch(site.url, { ...settings, NO_PROXY: site.name });
    expect(proxy.requests).toEqual([]);
    expect(site.requests[0].headers["proxy-authorization"]).toBeUndefined();
  });

  it("leaves it a name that does not resolve here", async () => {
    const { web, settings } = await setUp();
    expect((await web.fetch("http://far.test", settings)).body).toBe("Pears");
  });

  it("does not open the proxy's own address to fetches", async () => {
    const { web, proxy, settings } = await setUp();
    expect((await web.failure(proxy.url, settings)).code).toBe("blocked_address");
  });

  describe.each(["http", "https"])("for %s", (scheme) => {
    it.each(["inner.test", "10.0.0.1", "app.localhost"])("still refuses %s", async (host) => {
      const { web, settings } = await setUp();
      web.addresses.set("inner.test", ["10.0.0.1"]);
      expect((await web.failure(`${scheme}://${host}`, settings)).code).toBe("blocked_address");
      expect(web.dialled).toEqual([]);
    });

    it("reports a 407 once, without the password", async () => {
      const { web, site, proxy, settings } = await setUp(() => 407);
      const { code, message } = await web.failure(`${scheme}://${site.name}`, settings);
      expect([code, proxy.requests.length]).toEqual(["connect", 1]);
      expect(message).toContain("407");
      expect(message).not.toMatch(/p(@|%40)ssword/);
      await web.expectNoOpenSocket();
    });

    it("blames a proxy that is down, and does not go round it", async () => {
      const { web, site } = await setUp();
      const server = createServer();
      const port = await listen(server);
      server.close();
      const { code, message } = await web.failure(`${scheme}://${site.name}`, { HTTP_PROXY: `127.0.0.1:${port}` });
      expect([code, web.dialled]).toEqual(["connect", [`127.0.0.1:${port}`]]);
      expect(message).toContain("HTTP_PROXY");
    });
  });
});
