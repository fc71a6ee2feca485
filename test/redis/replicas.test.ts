// Separate processes, run from dist/, with nothing in common but Redis.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { addAbility, createProject, loopengineDoor } from "../hosts/support/loopengine-installer.js";
import { ROOT } from "../hosts/support/processes.js";
import { BRAVE_KEY, createWorld, PAGE_FACT, post, startServer } from "../hosts/support/world.js";
import { send, serve, tempFolder } from "../support/web.js";
import { startRedis } from "./server.js";

const PASSWORD = "s3cret/of the-store";
const NO_HITS = { type: "search" };

async function replicas(settings = {}) {
  const [redis, world] = await Promise.all([startRedis(), createWorld()]);
  const servers = await Promise.all([0, 1].map(() => startServer(world, { AGENT_WEB_STORE: redis.url, ...settings })));
  const [one, other] = servers.map(
    ({ base }) =>
      (tool, args) =>
        post(base, tool, args),
  );
  return { redis, world, one, other };
}

describe("two replicas of serve", () => {
  it("read and quote on one a page that was fetched on the other", async () => {
    const { world, one, other } = await replicas();
    const url = `${world.site.url}/pears`;
    const { artifact, body } = (await one("web_fetch", { url })).details;
    expect(body).toContain(PAGE_FACT);

    expect((await other("read_artifact", { id: artifact })).details).toMatchObject({ body, url, notes: [] });
    expect((await other("web_fetch", { url })).details).toMatchObject({ artifact, cached: true });
    const finding = { claim: "Pears keep", url, quote: PAGE_FACT };
    expect((await other("research_state", { action: "record", ...finding })).details.verified).toBe(true);
    expect((await one("research_state", { action: "report" })).details.findings).toMatchObject([finding]);
    expect(world.site.requests).toHaveLength(1);
  });

  it("queue for a provider together, at the rate that one of them learned", async () => {
    // One request in 100 seconds, so the next free turn is beyond any call's patience.
    const brave = await serve(send(NO_HITS, { headers: { "x-ratelimit-limit": "0.01, 2000" } }));
    const { one, other } = await replicas({ AGENT_WEB_BRAVE_URL: brave.url, AGENT_WEB_SEARCH_FALLBACK: "off" });
    expect((await one("web_search", { query: "pears" })).status).toBe(200);
    expect((await other("web_search", { query: "quince" })).error).toContain("rate limited, with a long queue");
    expect(brave.requests).toHaveLength(1);
  });

  it("both rest a provider whose credits one of them found spent", async () => {
    const brave = await serve(send({}, { status: 402 }));
    const searxng = await serve(send({ results: [{ title: "Pears", url: "https://pears.test/" }] }));
    const { redis, one, other } = await replicas({
      AGENT_WEB_BRAVE_URL: brave.url,
      AGENT_WEB_SEARXNG_URL: searxng.url,
    });
    for (const replica of [one, other]) {
      expect((await replica("web_search", { query: "pears" })).details).toMatchObject({
        provider: "searxng",
        notes: ["Brave failed (out of credits); fell back to SearXNG."],
      });
    }
    expect(brave.requests).toHaveLength(1);
    expect(await redis.everything()).not.toContain(BRAVE_KEY);
  });
});

describe("the command line", () => {
  it("exits by itself, with its work stored", async () => {
    const [redis, world] = await Promise.all([startRedis(), createWorld()]);
    const fetch = () => world.cli(["fetch", `${world.site.url}/pears`, "--json"], { AGENT_WEB_STORE: redis.url });
    for (const cached of [false, true]) {
      const { code, stdout } = await fetch();
      expect([code, JSON.parse(stdout).details.cached]).toEqual([0, cached]);
    }
  });

  it("exits by itself while Redis hangs", async () => {
    const [redis, world] = await Promise.all([startRedis(), createWorld()]);
    redis.freeze();
    const { code, stdout } = await world.cli(["fetch", `${world.site.url}/pears`], { AGENT_WEB_STORE: redis.url });
    expect(code).toBe(0);
    expect(stdout).toContain(PAGE_FACT);
    expect(stdout).toContain("Note: Carrying on in memory");
  });

  it.each([
    ["right", PASSWORD, 0, "No likely mistakes found"],
    ["wrong", "another password", 1, "The store cannot be written (WRONGPASS"],
  ])("never shows or stores a password that is %s", async (_, password, recordCode, diagnosis) => {
    const redis = await startRedis({ password });
    const world = await createWorld({ "/echo": send(`<p>${PAGE_FACT} The password is ${PASSWORD}.</p>`) });
    const settings = { AGENT_WEB_STORE: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${redis.port}` };
    const finding = { action: "record", claim: "Pears keep", url: `${world.site.url}/echo`, quote: PAGE_FACT };
    const commands = [["doctor"], ["fetch", finding.url], ["call", "research_state", JSON.stringify(finding)]];
    const [doctor, fetched, recorded] = await Promise.all(commands.map((args) => world.cli(args, settings)));

    expect(doctor.stdout).toContain(`Store: redis://***@127.0.0.1:${redis.port}`);
    expect(doctor.stdout).toContain(diagnosis);
    expect(fetched.stdout).toContain("The password is [redacted]");
    expect(recorded.code).toBe(recordCode);
    expect(JSON.stringify([doctor, fetched, recorded, await redis.everything()])).not.toContain("s3cret");
  });
});

describe("the loopengine bundle", () => {
  it("shares pages and findings between hosts, which exit without closing it", async () => {
    const [redis, world] = await Promise.all([startRedis({ password: PASSWORD }), createWorld()]);
    const project = createProject(tempFolder());
    const manifest = JSON.parse(readFileSync(join(ROOT, "loopengine.ability.json"), "utf8"));
    addAbility({ folder: ROOT, manifest }, project, "ann");
    const host = loopengineDoor(project, "ann", { ...world.env, AGENT_WEB_STORE: redis.url });
    const url = `${world.site.url}/pears`;

    expect(await host([["web_fetch", { url }]])).toEqual([{ failed: false, text: expect.stringContaining(PAGE_FACT) }]);
    expect(await host([["research_state", { action: "record", claim: "Pears keep", url, quote: PAGE_FACT }]])).toEqual([
      { failed: false, text: expect.stringContaining("Recorded and verified") },
    ]);
    expect(world.site.requests).toHaveLength(1);
    expect(await redis.everything()).toContain("Pears keep");
  });
});
