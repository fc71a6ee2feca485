// The pool's choices, with threads that answer when told to and a clock that moves when told to.
import { EventEmitter } from "node:events";
import { setImmediate as settle } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MOST_WORKERS, runInWorker, withoutIdleWorkers } from "../../src/work/pool.js";

const threads = vi.hoisted(() => []);

vi.mock("../../src/work/start.js", () => ({
  WORKER_HEAP_MB: 1,
  startWorker() {
    const jobs = [];
    const thread = Object.assign(new EventEmitter(), {
      jobs,
      ref() {},
      unref() {},
      terminate: async () => 0,
      postMessage: ({ input }) => jobs.push(input),
      answer: () => thread.emit("message", { output: jobs.at(-1), isLean: true }),
    });
    threads.push(thread);
    return thread;
  },
}));

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));

afterEach(async () => {
  for (const thread of threads.splice(0)) thread.answer();
  await settle();
  await withoutIdleWorkers(async () => {});
  vi.useRealTimers();
});

const run = (job, signal = new AbortController().signal) => runInWorker("read", job, { signal, diagnose() {} });

async function fillPool() {
  for (let job = 0; job < MOST_WORKERS; job++) void run(`first ${job}`);
  await settle();
}

test("a burst of short jobs starts no spare thread, and is served in order", async () => {
  await fillPool();
  const results = Promise.all(["a", "b", "c"].map((job) => run(job)));
  for (let turn = 0; turn < 4; turn++) {
    await vi.advanceTimersByTimeAsync(900);
    threads[0].answer();
    await settle();
  }
  expect(await results).toEqual(["a", "b", "c"]);
  expect(threads.map(({ jobs }) => jobs.length)).toEqual([4, ...Array(MOST_WORKERS - 1).fill(1)]);
});

test("a job gets the spare thread once every other has run for a second", async () => {
  await fillPool();
  await vi.advanceTimersByTimeAsync(800);
  void run("short");
  await vi.advanceTimersByTimeAsync(200);
  expect(threads[MOST_WORKERS].jobs).toEqual(["short"]);
});

test("a job that is cancelled while it waits starts nothing", async () => {
  await fillPool();
  const cancel = new AbortController();
  const result = run("short", cancel.signal);
  await settle();
  cancel.abort(new Error("cancelled"));
  await expect(result).rejects.toThrow("cancelled");
  await vi.advanceTimersByTimeAsync(2000);
  expect(threads).toHaveLength(MOST_WORKERS);
});

test("the thread that was used last is used next, so that the others can retire", async () => {
  await fillPool();
  for (const thread of threads) thread.answer();
  await settle();
  void run("next");
  await settle();
  expect(threads.at(-1).jobs.at(-1)).toBe("next");
});

test("a thread that falls idle beside a huge job is soon ended, and otherwise waits for work", async () => {
  const isReusedAfterPause = async () => {
    void run("before");
    await settle();
    const thread = threads.at(-1);
    thread.answer();
    await vi.advanceTimersByTimeAsync(1000);
    void run("after");
    await settle();
    threads.at(-1).answer();
    await settle();
    return thread.jobs.includes("after");
  };
  expect([await withoutIdleWorkers(isReusedAfterPause), await isReusedAfterPause()]).toEqual([false, true]);
});
