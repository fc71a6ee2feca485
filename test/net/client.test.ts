import { createServer, Socket } from "node:net";
import { describe, expect, it, vi } from "vitest";
import { retryAfterMs } from "../../src/net/headers.js";
import { inTurn, redirectTo, rejection, send, serve } from "../support/web.js";
import { listen, NO_DEADLINE, sendText, watchedWeb } from "./helpers.js";

const pears = sendText("Pears");
const paths = (site) => site.requests.map(({ path }) => path);

describe("the guard on the way out", () => {
  it("dials the address that it checked, and names the URL's host", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    expect((await web.fetch(`${site.url}:8080/a?b=c`)).body).toBe("Pears");
    expect(web.dialled).toEqual([`${site.address}:8080`]);
    expect(site.requests[0].headers.host).toBe(`${site.name}:8080`);
  });

  it.each(["10.0.0.1", "::1", "::ffff:192.168.0.1"])("refuses a name that also resolves to %s", async (address) => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    web.addresses.set(site.name, [site.address, address]);
    expect((await web.failure(site.url)).code).toBe("blocked_address");
    expect(web.dialled).toEqual([]);
  });

  describe.each([
    ["a redirect", (target) => redirectTo(target)],
    ["a meta refresh", (target) => send(`<meta http-equiv="refresh" content="0; url=${target}">`)],
  ])("after %s", (_, leadTo) => {
    it.each([
      ["http://10.0.0.1/", "blocked_address"],
      ["http://0xa000001/", "blocked_address"],
      ["http://inner.test/", "blocked_address"],
      ["http://banned.test/", "not_allowed"],
      ["http://me:secret@inner.test/", "invalid_input"],
    ])("refuses %s", async (target, code) => {
      const web = await watchedWeb();
      web.addresses.set("inner.test", ["192.168.0.1"]);
      const site = await web.site({ "/": redirectTo("/next"), "/next": leadTo(target) });
      expect((await web.failure(site.url, { AGENT_WEB_BLOCK_DOMAINS: "banned.test" })).code).toBe(code);
      expect(new Set(web.dialled)).toEqual(new Set([`${site.address}:80`]));
    });
  });

  it("checks a name again for each connection, since its answer may change", async () => {
    const web = await watchedWeb();
    const site = await web.site(redirectTo("/again", 302, { connection: "close" }));
    const answers = [[site.address], ["10.0.0.1"]];
    web.network.resolve = async () => answers.shift();
    expect((await web.failure(site.url)).code).toBe("blocked_address");
    expect(web.dialled).toEqual([`${site.address}:80`]);
    expect(paths(site)).toEqual(["/"]);
  });

  it("reaches a private port that the operator allows, and no other", async () => {
    const web = await watchedWeb();
    const other = await serve(pears);
    const inner = await serve({ "/": pears, "/away": redirectTo(other.url) });
    const settings = { AGENT_WEB_ALLOW_HOSTS: `127.0.0.1:${inner.port}` };
    expect((await web.fetch(inner.url, settings)).body).toBe("Pears");
    expect((await web.failure(`${inner.url}/away`, settings)).code).toBe("blocked_address");
    expect(other.requests).toEqual([]);
  });

  it("never lends the operator's own connection to a guarded request", async () => {
    const web = await watchedWeb();
    const inner = await serve(pears);
    web.addresses.set("inner.test", ["127.0.0.1"]);
    const [client, url] = [web.client(), new URL(`http://inner.test:${inner.port}`)];
    expect((await client.send({ url, trusted: true }, NO_DEADLINE)).status).toBe(200);
    expect((await rejection(client.send({ url }, NO_DEADLINE))).code).toBe("blocked_address");
  });

  it("trusts the operator's origin, but not where it redirects to", async () => {
    const web = await watchedWeb();
    const other = await serve(pears);
    const inner = await serve({ "/": redirectTo("/next"), "/next": redirectTo(other.url) });
    const error = await rejection(web.client().follow({ url: new URL(inner.url), trusted: true }, NO_DEADLINE));
    expect(error.code).toBe("blocked_address");
    expect([paths(inner), paths(other)]).toEqual([["/", "/next"], []]);
  });
});

describe("connections", () => {
  it("gives dns for a name with no address", async () => {
    const web = await watchedWeb();
    web.addresses.set("empty.test", []);
    expect((await web.failure("http://missing.test")).code).toBe("dns");
    expect((await web.failure("http://empty.test")).code).toBe("dns");
  });

  it("gives connect for a closed port", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    const server = createServer();
    web.ports.set(site.address, await listen(server));
    server.close();
    expect(await web.failure(site.url)).toMatchObject({
      code: "connect",
      message: expect.stringContaining("ECONNREFUSED"),
    });
  });

  it("moves on from an address that stays silent, and lets go of it", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    const silent = Object.assign(new Socket(), { connecting: true });
    const { dial } = web.network;
    web.addresses.set(site.name, ["2606:4700::1", site.address]);
    web.network.dial = (address, port) => (address === site.address ? dial(address, port) : silent);
    expect((await web.fetch(site.url)).body).toBe("Pears");
    expect(silent.destroyed).toBe(true);
  });

  it("keeps a connection for later requests, until the kit closes", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    const kit = web.kit();
    for (const path of ["/1", "/2", "/3"]) {
      await kit.call("web_fetch", { url: site.url + path });
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    expect(web.dialled).toHaveLength(1);
    await kit.close();
    await web.expectNoOpenSocket();
  });

  describe.each(["destroy", "resetAndDestroy"])("when the server drops a kept connection (%s)", (drop) => {
    async function sendOnStale(method) {
      const web = await watchedWeb();
      const site = await web.site(inTurn(pears, (request) => request.socket[drop](), pears));
      const [client, url] = [web.client(), new URL(site.url)];
      await client.send({ url }, NO_DEADLINE);
      await new Promise((resolve) => setTimeout(resolve, 10));
      return client.send({ url, method }, NO_DEADLINE);
    }

    it("asks again on a new one", async () => expect((await sendOnStale("GET")).status).toBe(200));
    it("never repeats a POST", async () => expect((await rejection(sendOnStale("POST"))).code).toBe("connect"));
  });

  it("names itself honestly, with the operator's contact", async () => {
    const web = await watchedWeb();
    const site = await web.site(pears);
    await web.fetch(site.url, { AGENT_WEB_CONTACT: "ops@orchard.test" });
    expect(site.requests[0].headers["user-agent"]).toMatch(/^web-research-kit\/[\d.]+ \(ops@orchard\.test\)$/);
  });
});

describe("redirects", () => {
  it("follows ten, and refuses an eleventh", async () => {
    const web = await watchedWeb();
    const site = await web.site((request, response, { path }) =>
      (path === "/0" ? pears : redirectTo(`/${Number(path.slice(1)) - 1}`))(request, response),
    );
    expect(await web.fetch(`${site.url}/10`)).toMatchObject({ finalUrl: `${site.url}/0`, body: "Pears" });
    expect((await web.failure(`${site.url}/11`)).code).toBe("too_many_redirects");
  });

  it.each([
    ["a relative path", "../pears?ripe=1#top", "/pears?ripe=1"],
    ["raw UTF-8", Buffer.from("/poiré").toString("latin1"), "/poir%C3%A9"],
    ["a repeated header", ["/pears", "/pears"], "/pears"],
  ])("reads a Location with %s", async (_, location, path) => {
    const web = await watchedWeb();
    const site = await web.site(inTurn(redirectTo(location), pears));
    expect((await web.fetch(`${site.url}/a/b`)).finalUrl).toBe(site.url + path);
  });

  it.each([
    ["file:///notes.txt", "invalid_input"],
    ["http://[", "http_status"],
    ["", "http_status"],
  ])("fails on a Location of %j", async (location, code) => {
    const web = await watchedWeb();
    expect((await web.failure((await web.site(redirectTo(location))).url)).code).toBe(code);
  });

  it.each([
    [301, "POST", "GET"],
    [302, "POST", "GET"],
    [302, "PUT", "PUT"],
    [303, "PUT", "GET"],
    [307, "POST", "POST"],
    [308, "POST", "POST"],
  ])("after a %i turns %s into %s", async (status, method, next) => {
    const web = await watchedWeb();
    const site = await web.site(inTurn(redirectTo("/next", status), pears));
    const headers = { "content-type": "text/plain", "content-length": "4" };
    await web.client().follow({ url: new URL(site.url), method, headers, body: "ripe" }, NO_DEADLINE);
    const seen = site.requests[1];
    expect([seen.method, seen.body, seen.headers["content-type"]]).toEqual(
      next === "GET" ? ["GET", "", undefined] : [next, "ripe", "text/plain"],
    );
  });

  it.each(["http://other.test/", "http://home.test:8080/away"])(
    "keeps credentials within their origin, and loses them for good at %s",
    async (away) => {
      const web = await watchedWeb();
      const back = redirectTo("http://home.test/back");
      const other = await web.site(back, "other.test");
      const routes = { "/": redirectTo("/next"), "/next": redirectTo(away), "/away": back, "/back": pears };
      const home = await web.site(routes, "home.test");
      const secrets = { authorization: "Bearer s3cret", cookie: "id=s3cret", "x-api-key": "s3cret" };
      const headers = { ...secrets, accept: "text/plain" };
      await web.client().follow({ url: new URL(home.url), headers }, NO_DEADLINE);
      const [, sameOrigin, ...later] = [...home.requests, ...other.requests].map((seen) => seen.headers);
      expect(sameOrigin).toMatchObject(secrets);
      expect(later.map(({ accept }) => accept)).toEqual(["text/plain", "text/plain"]);
      expect(JSON.stringify(later)).not.toContain("s3cret");
    },
  );
});

describe("cookies", () => {
  it("last for one call, and obey their path and expiry", async () => {
    const web = await watchedWeb();
    const cookies = ["seen=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "deep=1; Path=/deep", "old=1; Max-Age=0"];
    const site = await web.site({ "/": redirectTo("/page", 302, { "set-cookie": cookies }), "/page": pears });
    const kit = web.kit();
    await kit.call("web_fetch", { url: site.url });
    await kit.call("web_fetch", { url: `${site.url}/page` });
    expect(site.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, "seen=1", undefined]);
  });

  it("reach the domain that they name, and no other", async () => {
    const web = await watchedWeb();
    const login = await web.site(redirectTo("http://shop.example.com/back"), "login.example.com");
    const leave = redirectTo(login.url, 302, {
      "set-cookie": ["id=7; Domain=example.com", "own=1", "all=1; Domain=com"],
    });
    const shop = await web.site({ "/": leave, "/back": pears }, "shop.example.com");
    await web.fetch(shop.url);
    expect([login.requests[0].headers.cookie, shop.requests[1].headers.cookie]).toEqual(["id=7", "id=7; own=1"]);
  });
});

describe("limits on work at once", () => {
  /** Fetches every URL from sites that answer only once `expected` requests are waiting, and returns the peak. */
  async function peak(urls, expected, settings) {
    const web = await watchedWeb();
    const held = [];
    let most = 0;
    const hold = (request, response) => {
      most = Math.max(
        most,
        held.push(() => pears(request, response)),
      );
      if (held.length === expected) setTimeout(() => held.splice(0).map((answer) => answer()), 30);
    };
    for (const name of new Set(urls.map((url) => new URL(url).hostname))) await web.site(hold, name);
    const kit = web.kit(settings);
    await Promise.all(urls.map((url) => kit.call("web_fetch", { url })));
    return most;
  }
  const six = (url) => Array.from({ length: 6 }, (_, index) => url(index));

  it("holds one site to AGENT_WEB_MAX_PER_SITE", async () => {
    const urls = six((n) => `http://one.test/${n}`);
    expect(await peak(urls, 2, { AGENT_WEB_MAX_PER_SITE: "2" })).toBe(2);
  });

  it("holds all sites to AGENT_WEB_MAX_CONCURRENCY", async () => {
    const urls = six((n) => `http://site${n}.test/`);
    expect(await peak(urls, 3, { AGENT_WEB_MAX_CONCURRENCY: "3" })).toBe(3);
  });

  it("holds all of Wikipedia to three", async () => {
    const urls = six((n) => `http://${n % 2 ? "en" : "de"}.wikipedia.org/wiki/Pear_${n}`);
    expect(await peak(urls, 3, {})).toBe(3);
  });

  it("lets no stalled site take every place", async () => {
    const web = await watchedWeb();
    const [stalled, quick] = [await web.site(() => {}), await web.site(pears)];
    const kit = web.kit({ AGENT_WEB_MAX_PER_SITE: "1", AGENT_WEB_MAX_CONCURRENCY: "2" });
    const waiting = six((n) => rejection(kit.call("web_fetch", { url: `${stalled.url}/${n}` })));
    await vi.waitFor(() => expect(stalled.requests).toHaveLength(1));
    expect((await kit.call("web_fetch", { url: quick.url })).details.body).toBe("Pears");
    await kit.close();
    expect((await Promise.all(waiting)).map(({ code }) => code)).toEqual(six(() => "aborted"));
  });
});

describe("robots.txt", () => {
  const OBEY = { AGENT_WEB_ROBOTS: "on" };
  const RULES = "\ufeffUser-agent: web-research-kit\nDisallow: /shed\nAllow: /shed/open\n\nUser-agent: *\nDisallow: /";
  const routes = { "/robots.txt": sendText(RULES), "/shed": pears, "/shed/open": pears, "/in": redirectTo("/shed") };

  it("is not asked for by default", async () => {
    const web = await watchedWeb();
    const site = await web.site(routes);
    await web.fetch(`${site.url}/shed`);
    expect(paths(site)).toEqual(["/shed"]);
  });

  it("is read once, and its rules for us hold on every hop", async () => {
    const web = await watchedWeb();
    const site = await web.site(routes);
    const kit = web.kit(OBEY);
    const fetch = (path) => kit.call("web_fetch", { url: site.url + path });
    expect((await fetch("/shed/open")).details.body).toBe("Pears");
    expect((await rejection(fetch("/shed"))).code).toBe("not_allowed");
    expect((await rejection(fetch("/in"))).code).toBe("not_allowed");
    expect(paths(site)).toEqual(["/robots.txt", "/shed/open", "/in"]);
  });

  it.each([
    ["is missing", send("", { status: 404 }), "Pears"],
    ["is forbidden", send("", { status: 403 }), "Pears"],
    ["redirects for ever", redirectTo("/robots.txt"), "Pears"],
    ["fails", send("", { status: 503 }), "not_allowed"],
    ["leads to a private address", redirectTo("http://10.0.0.1/robots.txt"), "blocked_address"],
  ])("that %s", async (_, robots, expected) => {
    const web = await watchedWeb();
    const site = await web.site({ "/robots.txt": robots, "/": pears });
    const outcome = await web.fetch(site.url, OBEY).catch((error) => error);
    expect(outcome.body ?? outcome.code).toBe(expected);
  });
});

it.each([
  ["120", 120_000],
  ["0.5", 500],
  ["Thu, 01 Jan 2015 00:00:00 GMT", 0],
  ["soon", undefined],
  ["-1", undefined],
])("reads Retry-After: %s", (value, ms) => expect(retryAfterMs({ "retry-after": value })).toBe(ms));
