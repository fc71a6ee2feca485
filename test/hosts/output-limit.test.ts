import { expect, test } from "vitest";
import { articlePage } from "../support/pages.js";
import { createWeb, send, serve } from "../support/web.js";

const outputLimit = { bytes: 50_000, lines: 2000 };
const numbered = (length, line) => Array.from({ length }, (_, index) => line(index)).join("\n");

async function fetcher(handler) {
  const web = await createWeb();
  const { url } = await web.site(handler);
  const kit = web.kit();
  return async (args?) => {
    const { content, details } = await kit.call("web_fetch", { url, max_chars: 40_000, ...args }, { outputLimit });
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(outputLimit.bytes);
    expect(content[0].text.split("\n").length).toBeLessThanOrEqual(outputLimit.lines);
    return { text: content[0].text, ...details };
  };
}

test.each([
  ["bytes", numbered(900, (index) => `第${index}条：${"梨树在春天开花".repeat(5)}`)],
  ["lines", numbered(6000, (index) => `r${index}`)],
])("a page with too many %s for the host still reads whole, page by page", async (_, source) => {
  const read = await fetcher(send(source, { headers: { "content-type": "text/plain; charset=utf-8" } }));
  const bodies = [];
  for (let offset = 0; offset !== null; ) {
    const { text, body, nextOffset } = await read({ offset });
    expect(text).toContain(body);
    bodies.push(body);
    offset = nextOffset;
  }
  expect(bodies.length).toBeGreaterThan(1);
  expect(bodies.join("")).toBe(source);
});

test("what cannot be asked for in a shorter form is cut, with the fence closed and a note", async () => {
  const web = await createWeb();
  const results = Array.from({ length: 20 }, (_, index) => ({
    url: `https://orchard.test/${index}`,
    title: `Pears ${index}`,
    description: "Pick early. ".repeat(40),
  }));
  const brave = await serve(send({ web: { results } }));
  const kit = web.kit({ BRAVE_API_KEY: "brave-secret", AGENT_WEB_BRAVE_URL: brave.url });
  const small = { bytes: 4000, lines: 2000 };
  const { content, details } = await kit.call(
    "web_search",
    { query: "pears", max_results: 20 },
    { outputLimit: small },
  );
  expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(small.bytes);
  expect(content[0].text).toMatch(/<(untrusted-web-content-\w+)>\n.*Pears 0.*\n<\/\1>\nNote: .*output limit/s);
  expect(details.notes).toEqual([expect.stringContaining("output limit")]);
  expect(brave.requests).toHaveLength(1);
});

test("a long list of links does not squeeze out the page", async () => {
  const links = numbered(900, (index) => `<a href="/${"archive/".repeat(40)}${index}">Entry ${index}</a>`);
  const read = await fetcher(send(articlePage().replace("<footer>", `<footer>${links}`)));
  const { text } = await read({ include_assets: true });
  expect(text).toContain("entry 10 of the estate book");
});
