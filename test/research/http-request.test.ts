import { describe, expect, it } from "vitest";
import { redirectTo, rejection, send } from "../support/web.js";
import { everythingIn, outsideFences, prose, setUp, typed } from "./helpers.js";

const WRITE = { AGENT_WEB_HTTP_WRITE: "on" };

async function api(routes, settings = {}) {
  const tools = await setUp(routes, settings);
  return { ...tools, request: (args?) => tools.call("http_request", { url: tools.url, ...args }) };
}

describe("http_request", () => {
  it.each([200, 403, 404, 429, 500])("gives a %i as a result, with no retry and no cache", async (status) => {
    const { request, site, url } = await api(send("<p>Raw</p>", { status, headers: { "x-berth": "seven" } }));
    await request();
    const result = await request();
    expect(result).toMatchObject({
      status,
      finalUrl: url,
      headers: { "x-berth": "seven" },
      body: "<p>Raw</p>",
      truncated: false,
    });
    expect(result.text).toContain("x-berth: seven");
    expect(outsideFences(result.text).trim()).toBe(`HTTP ${status} from ${url}`);
    expect(site.requests).toHaveLength(2);
  });

  it("sends headers given as a list or a map, but not those that route the request", async () => {
    const { request, site } = await api(send({}));
    const { notes } = await request({ headers: ["X-Tag: a:1", "x-tag: b", "Host: other.test"] });
    await request({ headers: { "X-Tag": "c" } });
    expect(site.requests.map(({ headers }) => [headers["x-tag"], headers.host])).toEqual([
      ["a:1, b", site.name],
      ["c", site.name],
    ]);
    expect(notes).toEqual(["Ignored the header host, which the client sets itself."]);
  });

  it.each([
    [{ headers: ["Bearer hunter22"] }, "invalid_input"],
    [{ headers: ["A: hunter22\r\nB: c"] }, "invalid_input"],
    [{ body: "x" }, "invalid_input"],
    [{ method: "TRACE" }, "invalid_input"],
    [{ method: "POST" }, "not_allowed"],
    [{ headers: ["X-HTTP-Method-Override: DELETE"] }, "not_allowed"],
  ])("refuses %j before sending anything", async (args, code) => {
    const { request, site } = await api(send({}));
    const error = await rejection(request(args));
    expect([error.code, error.message.includes("hunter22"), site.requests]).toEqual([code, false, []]);
  });

  it("writes where the operator allows it, up to 1 MB", async () => {
    const { request, site } = await api(send({}), WRITE);
    await request({ method: "put", body: { berth: 7 } });
    expect(site.requests).toMatchObject([
      { method: "PUT", body: '{"berth":7}', headers: { "content-type": "application/json" } },
    ]);
    expect((await rejection(request({ method: "POST", body: "é".repeat(600_000) }))).code).toBe("too_large");
  });

  it("drops credentials at another origin, and obeys the guard and policy on every hop", async () => {
    const routes = { "/page": redirectTo("http://other.test/"), "/blocked": redirectTo("http://blocked.test/") };
    const { request, web, site } = await api(routes, { AGENT_WEB_BLOCK_DOMAINS: "blocked.test" });
    const other = await web.site(send({}), "other.test");
    const { finalUrl } = await request({ headers: ["Authorization: Bearer hunter22", "X-Api-Key: hunter22"] });
    expect([finalUrl, JSON.stringify(other.requests).includes("hunter22")]).toEqual(["http://other.test/", false]);
    expect((await rejection(request({ url: `${site.url}/blocked` }))).code).toBe("not_allowed");
    expect((await rejection(request({ url: `http://127.0.0.1:${site.port}/` }))).code).toBe("blocked_address");
  });

  it("cuts a long body, and read_artifact has the rest", async () => {
    const { request, read } = await api(typed("text/plain", prose(10)));
    const { body, truncated, artifact, nextOffset } = await request({ max_chars: 500 });
    expect(truncated).toBe(true);
    expect(body + (await read(artifact, { offset: nextOffset })).body).toBe(prose(10));
  });

  it.each([{ headers: ["Authorization: Bearer abc"] }, { method: "POST", body: "user=me" }])(
    "keeps the reply to %j off the disk",
    async (args) => {
      const { request, read, web } = await api(send({ token: "hunter22" }), WRITE);
      expect((await read((await request(args)).artifact)).body).toContain("hunter22");
      expect(everythingIn(web.env.AGENT_WEB_STORE)).not.toContain("hunter22");
    },
  );

  it("gives no body for HEAD or for binary data", async () => {
    const { request } = await api(typed("application/zip", Buffer.from([80, 75, 3, 4, 0, 0, 0, 0])));
    expect(await request({ method: "HEAD" })).toMatchObject({ status: 200, body: "", notes: [] });
    expect(await request()).toMatchObject({ body: "", notes: [expect.stringContaining("8 bytes of binary data")] });
  });
});
