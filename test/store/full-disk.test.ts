import { beforeEach, describe, expect, it, vi } from "vitest";
import { filesIn, setUp, toolsOf } from "../research/helpers.js";
import { FACT, PAGE } from "./suite.js";

const disk = vi.hoisted(() => ({ state: "roomy" }));

// A full disk takes the first bytes of a write and then fails. One that is packed cannot even open a file to write.
vi.mock("node:fs", async (importOriginal) => {
  const real = await importOriginal();
  const noSpace = Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  const partly = (write) => (path, data, options, done) => {
    if (disk.state === "roomy") write(path, data, options, done);
    else if (disk.state === "packed") done(noSpace);
    else write(path, data.slice(0, 20), options, (error) => done(error ?? noSpace));
  };
  return {
    ...real,
    default: { ...real.default, writeFile: partly(real.writeFile), appendFile: partly(real.appendFile) },
  };
});

beforeEach(() => {
  disk.state = "roomy";
});

const claimsOf = async ({ state }) => (await state("report")).findings.map(({ claim }) => claim);

describe("a full disk", () => {
  it("leaves pages readable from memory, with a note and no half-written file", async () => {
    const { fetch, read, web } = await setUp(PAGE);
    disk.state = "full";
    const { artifact, notes } = await fetch();
    expect(notes[0]).toMatch(/^Carrying on in memory.*ENOSPC/);
    expect((await read(artifact, { max_chars: 40_000 })).body).toBe(PAGE);
    expect(filesIn(web.env.AGENT_WEB_STORE).filter((path) => /\/(documents|index)\//.test(path))).toEqual([]);
  });

  it.each([
    ["the next one is recorded", ({ record }) => record(FACT, { claim: "After" }), ["After"]],
    ["the kit closes", ({ kit }) => kit.close(), []],
  ])("holds a finding in memory, and saves it when there is room and %s", async (_, next, more) => {
    const tools = await setUp(PAGE);
    await tools.record(FACT, { claim: "Before" });
    disk.state = "full";
    expect((await tools.record(FACT, { claim: "During" })).notes).toEqual([expect.stringContaining("ENOSPC")]);
    expect(await claimsOf(tools)).toEqual(["Before", "During"]);
    disk.state = "roomy";
    await next(tools);
    expect(await claimsOf(toolsOf(tools.web.kit(), tools.url))).toEqual(["Before", "During", ...more]);
  });

  it("loses none of the findings that are recorded at once", async () => {
    const tools = await setUp(PAGE);
    disk.state = "packed";
    await tools.fetch();
    const claims = Array.from({ length: 10 }, (_, n) => `Claim ${n}`);
    await Promise.all(claims.map((claim) => tools.record(FACT, { claim })));
    expect((await claimsOf(tools)).sort()).toEqual(claims);
  });
});
