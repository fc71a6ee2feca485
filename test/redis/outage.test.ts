import { describe, expect, it, vi } from "vitest";
import { PATIENTLY } from "../hosts/support/world.js";
import { markdown, setUp, toolsOf } from "../research/helpers.js";
import { FACT, PAGE } from "../store/suite.js";
import { inTurn, rejection, send, serve } from "../support/web.js";
import { startRedis } from "./server.js";

const CARRYING_ON = expect.stringMatching(/^Carrying on in memory.*Redis/);
const HIT = { title: "Ferries", url: "https://ferries.test/", description: "Timetables" };

async function kitOnRedis() {
  const redis = await startRedis();
  const brave = await serve(send({ web: { results: [HIT] } }));
  const settings = { AGENT_WEB_STORE: redis.url, AGENT_WEB_BRAVE_URL: brave.url, BRAVE_API_KEY: "brave-secret" };
  const one = await setUp(PAGE, settings);
  return { redis, one, another: () => toolsOf(one.web.kit(settings), one.url) };
}

async function expectToCarryOn(tools, url) {
  const found = await tools.call("web_search", { query: "ferries" });
  expect(found).toMatchObject({ provider: "brave", results: [{ url: HIT.url }], notes: [CARRYING_ON] });
  const page = await tools.fetch({ url, max_chars: 40_000 });
  expect(page).toMatchObject({ body: PAGE, notes: [CARRYING_ON] });
  expect((await tools.read(page.artifact, { query: "Brodick" })).body).toContain(FACT);
  expect(await rejection(tools.record(FACT, { claim: "During", url }))).toMatchObject({
    code: "connect",
    message: expect.stringContaining("The finding was NOT recorded"),
  });
}

describe("when Redis", () => {
  it.each([
    ["is stopped", (redis) => redis.stop(), (redis) => redis.restart()],
    ["hangs", (redis) => redis.freeze(), (redis) => redis.thaw()],
    [
      "is out of memory",
      (redis) => redis.command("CONFIG", "SET", "maxmemory", "1"),
      (redis) => redis.command("CONFIG", "SET", "maxmemory", "0"),
    ],
  ])("%s, search and fetch go on and record fails, until it is back", async (_, fail, recover) => {
    const { redis, one, another } = await kitOnRedis();
    await one.record(FACT, { claim: "Before" });

    await fail(redis);
    // One kit loses its connection, and the other has yet to make one.
    await Promise.all([one, another()].map((tools) => expectToCarryOn(tools, `${one.url}/during`)));

    await recover(redis);
    await vi.waitFor(() => one.record(FACT, { claim: "After" }), { ...PATIENTLY, interval: 250 });
    const { artifact, notes } = await one.fetch({ url: `${one.url}/after`, max_chars: 40_000 });
    expect(notes).toEqual([]);
    const other = another();
    expect((await other.read(artifact, { max_chars: 40_000 })).body).toBe(PAGE);
    expect((await other.state("report")).findings.map(({ claim }) => claim)).toEqual(["Before", "After"]);
  });

  it("is back, a replica's memory does not hide the newer copy that another has stored", async () => {
    const redis = await startRedis();
    const settings = { AGENT_WEB_STORE: redis.url };
    const one = await setUp(inTurn(markdown("The fee is 5."), markdown("The fee is 7.")), settings);
    await redis.stop();
    await one.fetch();
    await redis.restart();
    await toolsOf(one.web.kit(settings), one.url).fetch();
    await vi.waitFor(async () => expect((await one.fetch()).body).toBe("The fee is 7."), PATIENTLY);
  });

  it("is down, an error keeps the note that says so", async () => {
    const { redis, one, another } = await kitOnRedis();
    const { artifact } = await one.fetch();
    await redis.stop();
    expect((await rejection(another().read(artifact))).message).toContain("Redis");
  });

  it("is still loading its data, no call waits for it", async () => {
    const { redis, one } = await kitOnRedis();
    await redis.command("EVAL", "for n = 1, 5000 do redis.call('SET', n, string.rep('x', 1024)) end", 0);
    await redis.command("CONFIG", "SET", "rdbcompression", "no");
    await redis.command("SAVE");
    await redis.stop();
    // Redis's own switches for testing: 20 ms a key, with clients answered along the way.
    const slowly = { appendonly: "no", "key-load-delay": 20_000, "loading-process-events-interval-bytes": 1024 };
    await redis.restart(slowly, /Loading RDB/);
    await expectToCarryOn(one, one.url);
    expect(await redis.command("INFO", "persistence")).toContain("loading:1");
  });

  it("is away, a report says that it may be incomplete", async () => {
    const { redis, one } = await kitOnRedis();
    await one.record(FACT);
    await redis.stop();
    expect((await one.state("report")).notes).toEqual([expect.stringMatching(/^This may be incomplete.*Redis/)]);
  });

  it("is away, a process still rests a provider by itself", async () => {
    const redis = await startRedis();
    await redis.stop();
    const brave = await serve(send({}, { status: 402 }));
    const { call } = await setUp(PAGE, {
      AGENT_WEB_STORE: redis.url,
      AGENT_WEB_BRAVE_URL: brave.url,
      BRAVE_API_KEY: "brave-secret",
      AGENT_WEB_SEARCH_FALLBACK: "off",
    });
    for (const query of ["one", "two"])
      expect((await rejection(call("web_search", { query }))).message).toContain("out of credits");
    expect(brave.requests).toHaveLength(1);
  });
});
