import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { articlePage } from "../support/pages.js";
import { createWeb, redirectTo, rejection, send, serve } from "../support/web.js";

const SECRET = "orchard-secret-7";
const FACT = "The cellar code is quince.";
const ROWS = Array.from({ length: 900 }, (_, row) => `<tr><td>${row}<td>${FACT}`).join("");
const PAGE = articlePage(`<p>${FACT}</p><table><tr><th>Row<th>Note${ROWS}</table>`);
const SIGNED_IN = { AGENT_WEB_CREDENTIALS: `# The wiki\nhttp://wiki.test X-Key: ${SECRET}` };
const behindKey = (request, response) =>
  (request.headers["x-key"] ? send(PAGE) : send("", { status: 401 }))(request, response);
const keysOf = ({ requests }) => requests.map(({ headers }) => headers["x-key"]);

function storedText({ env: { AGENT_WEB_STORE: folder } }) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.map((path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : "")).join();
}

describe("a credential", () => {
  it.each([
    ["a redirect", (url) => redirectTo(url)],
    ["a meta refresh", (url) => send(`<meta http-equiv="refresh" content="0; url=${url}">`)],
    ["a Refresh header", (url) => send("Moved", { headers: { refresh: `0; url=${url}` } })],
  ])("is chosen again after %s", async (_, moveTo) => {
    const web = await createWeb();
    const wiki = await web.site({ "/": moveTo("http://files.wiki.test/"), "/back": behindKey }, "wiki.test");
    const files = await web.site(moveTo("http://wiki.test/back"), "files.wiki.test");
    expect((await web.kit(SIGNED_IN).call("web_fetch", { url: wiki.url })).details.body).toContain(FACT);
    expect([keysOf(wiki), keysOf(files)]).toEqual([[SECRET, SECRET], [undefined]]);
  });

  it("goes to no other port, and with no write", async () => {
    const web = await createWeb();
    const wiki = await web.site(send({}), "wiki.test");
    const kit = web.kit({ ...SIGNED_IN, AGENT_WEB_HTTP_WRITE: "on" });
    const requests = [
      { method: "HEAD" },
      { url: "http://wiki.test:8080" },
      { method: "POST" },
      { headers: ["X-HTTP-Method-Override: DELETE"] },
    ];
    for (const request of requests) await kit.call("http_request", { url: wiki.url, ...request });
    expect(keysOf(wiki)).toEqual([SECRET, undefined, undefined, undefined]);
  });

  it("keeps its page from a hosted reader, also after a redirect to it fails", async () => {
    const web = await createWeb();
    const [tavily, short] = [await serve(send({})), await web.site(redirectTo("http://wiki.test/"))];
    await web.site(send("", { status: 403 }), "wiki.test");
    const vendor = { ...SIGNED_IN, TAVILY_API_KEY: "tavily-key", AGENT_WEB_TAVILY_URL: tavily.url };
    const error = await rejection(web.kit(vendor).call("web_fetch", { url: "http://wiki.test" }));
    await rejection(
      web.kit({ ...vendor, AGENT_WEB_FETCH_PROVIDER: "local,tavily" }).call("web_fetch", { url: short.url }),
    );
    expect([error.message, tavily.requests]).toEqual([expect.stringContaining("AGENT_WEB_CREDENTIALS"), []]);
  });

  it("is not passed over for the copy that a stranger was shown", async () => {
    const web = await createWeb();
    const { url } = await web.site(
      (request, response) => send(request.headers["x-key"] ? PAGE : articlePage())(request, response),
      "wiki.test",
    );
    await web.kit().call("web_fetch", { url });
    expect((await web.kit(SIGNED_IN).call("web_fetch", { url })).details.body).toContain(FACT);
  });

  it.each([
    `wiki.test X-Key: ${SECRET}`,
    `https://wiki.test/docs X-Key: ${SECRET}`,
    `https://*.wiki.test X-Key: ${SECRET}`,
    `https://wiki.test ${SECRET}`,
    `https://wiki.test Host: ${SECRET}`,
  ])("written as %j is refused, and not repeated", async (line) => {
    const web = await createWeb();
    expect(() => web.kit({ AGENT_WEB_CREDENTIALS: line })).toThrow(/^AGENT_WEB_CREDENTIALS (?!.*secret).*line 1/);
  });
});

describe.each([
  ["with a credential", behindKey, SIGNED_IN],
  ["marked no-store", send(PAGE, { headers: { "cache-control": "private, no-store" } }), {}],
])("a page read %s", (_, page, settings) => {
  it.each(["web_fetch", "http_request", "extract_structured"])("by %s stays in its own kit's memory", async (tool) => {
    const web = await createWeb();
    const { url } = await web.site(page, "wiki.test");
    const kit = web.kit(settings);
    const { artifact: id } = (await kit.call(tool, { url })).details;
    expect((await kit.call("read_artifact", { id, query: "cellar code" })).details.body).toContain(FACT);
    expect(storedText(web).includes(FACT)).toBe(false);
    expect((await rejection(web.kit().call("read_artifact", { id }))).code).toBe("not_found");
  });
});
