import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { keepMemoryLevel } from "../../src/hosts/cli/memory.js";
import { startWorker, startWorkersFrom } from "../../src/work/start.js";

vi.mock("node:v8", () => ({ setFlagsFromString: vi.fn() }));

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

it("gives the server's workers a smaller young generation than other hosts' workers", async () => {
  startWorkersFrom(
    'const threads = require("node:worker_threads"); threads.parentPort.postMessage(threads.resourceLimits)',
    undefined,
  );
  const youngGeneration = async () => (await once(startWorker(), "message"))[0].maxYoungGenerationSizeMb;
  const usual = await youngGeneration();
  keepMemoryLevel();
  expect(await youngGeneration()).toBeLessThan(usual);
});

it("trades speed for memory only while the process is large", () => {
  keepMemoryLevel();
  const flagsSetAt = (megabytes) => {
    vi.mocked(setFlagsFromString).mockClear();
    vi.spyOn(process, "memoryUsage").mockReturnValue({ rss: megabytes * 2 ** 20, external: 0 });
    vi.advanceTimersByTime(1000);
    return vi.mocked(setFlagsFromString).mock.calls.flat();
  };
  expect([200, 450, 460, 300].map(flagsSetAt)).toEqual([[], ["--optimize-for-size"], [], ["--no-optimize-for-size"]]);
});
