import { setMaxListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { processPacing, waitForTurn } from "../../src/core/pacing.js";
import { agyCommand } from "../../src/providers/agy-command.js";
import { rejection, send, tempFolder } from "../support/web.js";
import {
  alone,
  duckPage,
  duckResult,
  failureOf,
  jsonOf,
  ONE_HIT,
  PAGE,
  refuse,
  searcher,
  standIn,
} from "./stand-ins.js";

const FENCED = /<(untrusted-web-content-\w+)>\n(.*)\n<\/\1>/s;

describe("a result about markup keeps it", () => {
  const [title, text] = ["<a>: The Anchor element", "Use <span>, &amp; and **x** in `y`."];
  const escaped = (plain) => plain.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

  it.each([
    ["serper", { organic: [{ link: PAGE, title, snippet: text }] }],
    ["searxng", { results: [{ url: PAGE, title, content: text }] }],
    ["firecrawl", { data: { web: [{ url: PAGE, title, description: text }] } }],
    ["brave", { web: { results: [{ url: PAGE, title, description: `<strong>${escaped(text)}</strong>` }] } }],
    ["duckduckgo", duckPage(duckResult({ title: escaped(title), snippet: `<b>${escaped(text)}</b>` }))],
  ])("from %s", async (provider, reply) => {
    const { results } = await (await alone(provider, reply)).search();
    expect(results).toEqual([{ url: PAGE, title, snippet: text }]);
  });
});

describe("a vendor's own reason", () => {
  const REASON = "Field q is odd";

  it.each([
    ["tavily", refuse(400, { detail: { error: REASON } })],
    ["tavily", refuse(422, { detail: [{ loc: ["body"], msg: REASON }] })],
    ["brave", refuse(422, { type: "ErrorResponse", error: { code: "VALIDATION", detail: REASON } })],
    ["firecrawl", send({ success: false, error: REASON })],
    ["serper", refuse(400, { message: REASON, statusCode: 400 })],
    ["exa", refuse(403, { error: REASON, tag: "X" })],
    ["searxng", refuse(500, REASON, { "content-type": "text/plain" })],
  ])("stands inside the fence of the error: %s (%#)", async (provider, reply) => {
    const { message } = await rejection((await alone(provider, reply)).call());
    expect(FENCED.exec(message)[2]).toMatch(/^\w+ said: Field q is odd$/);
    expect(message.replace(FENCED, "")).not.toContain(REASON);
  });

  it("is short, and shows no part of a key", async () => {
    const error = `${"x".repeat(192)}exa-secret${" and more".repeat(500)}`;
    const { message } = await rejection((await alone("exa", refuse(400, { error }))).call());
    expect(FENCED.exec(message)[2]).toMatch(/^Exa said: x{192}[^e]?.{0,8}…$/);
    expect(message).not.toContain("exa-");
  });

  it("stands inside the fence of the next provider's results", async () => {
    const [brave, exa] = [await standIn("brave", refuse(422, { error: { detail: REASON } })), await standIn("exa")];
    const [{ text }] = (await (await searcher({ ...brave.settings, ...exa.settings })).call()).content;
    expect(FENCED.exec(text)[2]).toContain(`Brave said: ${REASON}`);
    expect(text.replace(FENCED, "")).not.toContain(REASON);
  });
});

it("warns if Brave searches for another spelling all the same", async () => {
  const { search } = await alone("brave", { ...ONE_HIT.brave, query: { original: "pears", altered: "bears" } });
  expect((await search()).notes).toEqual([expect.stringContaining("another spelling")]);
});

describe("a refused request is sent again in a plainer form", () => {
  const takes = (provider, isAccepted) =>
    alone(provider, (request, response, seen) =>
      (isAccepted(jsonOf(seen)) ? send(ONE_HIT[provider]) : refuse(400))(request, response),
    );

  it("within Tavily's lower limit, with one note on the cut", async () => {
    const { search, requests } = await takes("tavily", ({ query }) => query.length <= 400);
    const { notes } = await search({ query: "pear ".repeat(500) });
    expect(requests.map((seen) => jsonOf(seen).query.length)).toEqual([1499, 399]);
    expect(notes).toEqual([expect.stringContaining("first 399 characters")]);
  });

  it("but not where nothing could be plainer", async () => {
    const { reason, requests } = await takes("tavily", () => false);
    expect([await reason(), requests.length]).toEqual(["status 400", 1]);
  });

  it("with none of the fields that an older Firecrawl lacks", async () => {
    const { search, requests } = await takes("firecrawl", (json) => !("highlights" in json || json.includeDomains));
    expect((await search({ domains: ["orchard.test"] })).results).toHaveLength(1);
    expect(jsonOf(requests[1])).toEqual({ query: "pears site:orchard.test", limit: 5 });
  });

  it("and Firecrawl gets a top-level domain as an operator from the start", async () => {
    const { search, requests } = await takes("firecrawl", () => true);
    await search({ domains: [".test"] });
    expect(requests.map(jsonOf)).toEqual([{ query: "pears site:test", limit: 5, highlights: false }]);
  });
});

describe("SearXNG", () => {
  it("is sent the headers that its limiter wants", async () => {
    const { search, requests } = await alone("searxng");
    await search();
    expect(requests[0].headers).toMatchObject({ accept: expect.stringContaining("text/html"), "accept-language": "*" });
  });

  it("rests once its limiter refuses, and says how to pass it", async () => {
    expect(await failureOf("searxng", refuse(429, "Too Many Requests"))).toEqual({
      reason: expect.stringContaining("pass_ip"),
      rests: true,
    });
  });

  it("gives infoboxes as results, and answers of either shape", async () => {
    const infoboxes = [
      { infobox: "Pear", id: "Q434", content: "A fruit.", urls: [{ title: "Wiki", url: PAGE }] },
      { infobox: "Perry", content: "A drink." },
    ];
    const answers = ["42", { answer: "Autumn", url: "https://a.test/" }, { template: "weather" }];
    expect(await (await alone("searxng", { results: [], infoboxes, answers })).search()).toMatchObject({
      results: [{ url: PAGE, title: "Pear", snippet: "A fruit." }],
      answer: "42\nAutumn (https://a.test/)\nPerry: A drink.",
    });
  });

  it("does not pass off an answer as all there is when its engines failed", async () => {
    const reply = { results: [], answers: ["42"], unresponsive_engines: [["brave", "timeout"]] };
    expect((await (await alone("searxng", reply)).search()).notes).toEqual([
      expect.stringContaining("1 engine failed"),
    ]);
  });
});

describe("a provider's queue", () => {
  const HOUR = 3_600_000;
  const wait = (key, patienceMs, signal = new AbortController().signal) =>
    waitForTurn(processPacing, { key, intervalMs: HOUR, patienceMs }, { signal, remainingMs: () => Infinity });

  it("has the places of cancelled requests free again", async () => {
    await wait("cancelled", HOUR);
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const waiting = Array.from({ length: 30 }, () => wait("cancelled", 100 * HOUR, stop.signal));
    expect(await wait("cancelled", 10 * HOUR)).toContain("long queue");
    stop.abort();
    await Promise.allSettled(waiting);
    // Only the first of them had booked a moment.
    expect((await processPacing.take("cancelled", HOUR, -1)).waitMs).toBeLessThanOrEqual(2 * HOUR);
    const next = new AbortController();
    const admitted = wait("cancelled", 10 * HOUR, next.signal);
    setImmediate(() => next.abort(new Error("still waiting")));
    await expect(admitted).rejects.toThrow("still waiting");
  });
});

describe("agy on Windows", () => {
  function installed(...names) {
    const folder = tempFolder();
    for (const name of names) writeFileSync(join(folder, name), "");
    const env = { Path: `${tempFolder()};${folder}`, ComSpec: "C:\\Windows\\cmd.exe" };
    return {
      folder,
      start: (prompt) => agyCommand("agy", { flags: ["--sandbox"], schema: "{}", prompt }, env, "win32"),
    };
  }

  it("is started directly where it is a program", () => {
    const { folder, start } = installed("agy.cmd", "agy.exe");
    const args = ["--sandbox", "--json-schema", "{}", "--print", "a & b"];
    expect(start("a & b")).toEqual({ program: join(folder, "agy.exe"), args, isBatch: false });
  });

  it("is started by cmd.exe where it is a batch file, with the request whole but inert", () => {
    const request = { query: `"R&D" 100% it's %PATH% !x! ^ a|b <c> C:\\dir\\ \\" 梨 ＂` };
    const { folder, start } = installed("agy", "agy.cmd");
    const { program, args } = start(`Find:\n${JSON.stringify(request)}`);
    expect([program, ...args.slice(0, -1)]).toEqual(["C:\\Windows\\cmd.exe", "/d", "/v:off", "/s", "/c"]);
    const words = args.at(-1).slice(2, -2).split('" "');
    expect(words.slice(0, -1)).toEqual([
      join(folder, "agy.cmd"),
      "--sandbox",
      "--json-schema",
      "schema.json",
      "--print",
    ]);
    expect(words.at(-1)).not.toMatch(/["%!^&|<>\n＂]/);
    expect(JSON.parse(words.at(-1).replace("Find: ", "").replaceAll("'", '"'))).toEqual(request);
  });

  it("refuses a request that is too long for cmd.exe", () => {
    expect(() => installed("agy.cmd").start("x".repeat(9000))).toThrow("too long");
  });
});
