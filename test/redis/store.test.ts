import { describe, expect, it, onTestFinished } from "vitest";
import { FINDINGS } from "../../src/store/backend.js";
import { markdown, prose, setUp, toolsOf } from "../research/helpers.js";
import { FACT, PAGE, storeSuite } from "../store/suite.js";
import { createWeb, rejection } from "../support/web.js";
import { openBackend, startRedis } from "./server.js";

storeSuite(async () => (await startRedis()).url, openBackend);

async function backendWithCap(capBytes) {
  const redis = await startRedis();
  const backend = openBackend(redis.url, capBytes);
  onTestFinished(() => backend.close());
  return { redis, backend };
}

describe("the size cap", () => {
  it("evicts the oldest documents, and never a finding", async () => {
    const settings = { AGENT_WEB_STORE: (await startRedis()).url, AGENT_WEB_STORE_MAX_MB: "1" };
    const long = prose(560);
    const one = await setUp((request, response) => markdown(`${FACT}\n\n${long}`)(request, response), settings);
    const ids = [(await one.fetch()).artifact];
    await one.record(FACT);
    for (let n = 1; n <= 5; n++) ids.push((await one.fetch({ url: `${one.url}/${n}` })).artifact);

    const other = toolsOf(one.web.kit(settings), one.url);
    const fates = ids.map((id) =>
      other.read(id).then(
        () => "kept",
        ({ code }) => code,
      ),
    );
    expect(await Promise.all(fates)).toEqual(["not_found", "not_found", "not_found", "kept", "kept", "kept"]);
    expect((await other.state("report")).findings).toMatchObject([{ quote: FACT, verified: true }]);
  });

  it("is one for all scopes, and counts a rewritten value once", async () => {
    const { backend } = await backendWithCap(35_000);
    const write = (scope, key) => backend.write(scope, "documents", key, "x".repeat(10_000));
    await backend.append("a", FINDINGS, "f".repeat(50_000));
    for (const key of ["first", "second", "second", "second", "third"]) await write("a", key);
    expect(await backend.documentKeys("a")).toEqual(["third", "second", "first"]);
    await write("b", "fourth");
    expect(await backend.documentKeys("a")).toEqual(["third", "second"]);
    expect(await backend.lines("a", FINDINGS)).toEqual(["f".repeat(50_000)]);
  });

  it("bounds empty values too", async () => {
    const { redis, backend } = await backendWithCap(5000);
    for (let n = 0; n < 100; n++) await backend.write("a", "index", `k${n}`, "");
    expect(await redis.command("KEYS", "*:index:*")).toHaveLength(10);
  });

  it("leaves sessions to expire, and findings not", async () => {
    const { redis, backend } = await backendWithCap(5000);
    for (const log of ["s", FINDINGS]) await backend.append("a", log, "line");
    expect(Math.round((await redis.command("TTL", "web-research-kit:v1:a:log:s")) / 86_400)).toBe(30);
    expect(await redis.command("TTL", "web-research-kit:v1:a:log:findings")).toBe(-1);
  });
});

describe("the URL", () => {
  it("chooses the database", async () => {
    const redis = await startRedis();
    await (await setUp(PAGE, { AGENT_WEB_STORE: `${redis.url}/3` })).record(FACT);
    expect((await redis.command("INFO", "keyspace")).match(/^db\d+/gm)).toEqual(["db3"]);
  });

  it("never falls back to database 0", async () => {
    const redis = await startRedis();
    const { record } = await setUp(PAGE, { AGENT_WEB_STORE: `${redis.url}/99` });
    expect((await rejection(record(FACT))).message).toContain("NOT recorded");
    expect(await redis.everything()).toBe("[]");
  });

  it.each([
    ["percent-encoded", ":p%40ss%2Fw%23rd", "p@ss/w#rd"],
    ["with a bare percent sign", ":100%pears", "100%pears"],
    ["after a user's name", "default:quince", "quince"],
  ])("may have a password %s", async (_, credentials, password) => {
    const { port } = await startRedis({ password });
    const { record } = await setUp(PAGE, { AGENT_WEB_STORE: `redis://${credentials}@127.0.0.1:${port}` });
    expect(await record(FACT)).toMatchObject({ verified: true, notes: [] });
  });

  it.each([
    "redis://127.0.0.1:1?password=hunter22",
    "redis://localhost:1#hunter22@127.0.0.1:1",
    "redis://:hunter22/x@127.0.0.1:1",
    "redis:/:hunter22@127.0.0.1:1",
    "redis://:hunter22@127.0.0.1:1/pears",
  ])("is refused, and not repeated, when it is %s", async (url) => {
    const web = await createWeb();
    const error = await rejection((async () => web.kit({ AGENT_WEB_STORE: url }))());
    expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining("AGENT_WEB_STORE") });
    expect(error.message).not.toContain("hunter22");
  });
});
