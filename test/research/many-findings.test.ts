import { appendFileSync, readFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { runInWorker } from "../../src/work/pool.js";
import { runHere } from "../../src/work/tasks.js";
import { filesIn, setUp, toolsOf } from "./helpers.js";

// A real worker would have to compile the source first.
vi.mock("../../src/work/pool.js", () => ({ MOST_WORKERS: 2, withoutIdleWorkers: vi.fn(), runInWorker: vi.fn() }));

const FACT = "The crates are weighed at the gate.";

it("recalls the best of 20,000 findings, counts the rest, and leaves their ranking to a worker", async () => {
  vi.mocked(runInWorker).mockImplementation((name, input, { diagnose }) => runHere(name, input, diagnose));
  const { record, web, url } = await setUp(FACT);
  await record(FACT);
  const log = filesIn(web.env.AGENT_WEB_STORE).find((path) => path.endsWith("findings.jsonl"));
  const recorded = JSON.parse(readFileSync(log, "utf8"));
  const claims = Array.from({ length: 19_999 }, (_, n) => `Crate ${n} holds ${n === 137 ? "quinces" : "pears"}`);
  appendFileSync(log, claims.map((claim) => `${JSON.stringify({ ...recorded, claim })}\n`).join(""));

  const { findings, notes } = await toolsOf(web.kit(), url).state("recall", { query: "crates quinces" });
  expect(findings).toHaveLength(8);
  expect(findings[0].claim).toBe("Crate 137 holds quinces");
  expect(notes).toContainEqual(expect.stringContaining("8 of 20000 findings"));
  expect(vi.mocked(runInWorker).mock.calls.map(([name]) => name)).toContain("rank");
});
