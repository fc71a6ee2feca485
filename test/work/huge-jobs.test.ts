import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { keepHugeJobsApart, runApart } from "../../src/work/huge-jobs.js";

let started = [];
let endings = {};

beforeEach(() => {
  vi.useFakeTimers();
  keepHugeJobsApart();
  [started, endings] = [[], {}];
});

afterEach(async () => {
  await vi.advanceTimersByTimeAsync(60_000);
  for (const end of Object.values(endings)) end();
  await vi.advanceTimersByTimeAsync(0);
  vi.useRealTimers();
});

const run = (name, signal = new AbortController().signal) =>
  runApart(name.startsWith("huge"), signal, () => {
    started.push(name);
    return new Promise((resolve) => (endings[name] = resolve));
  });

test("long jobs run beside each other", async () => {
  void Promise.all([run("one"), run("two")]);
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual(["one", "two"]);
});

test.each([
  ["huge", "long"],
  ["long", "huge"],
])("a %s job has ended before a %s one starts", async (first, second) => {
  void Promise.all([run(first), run(second)]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(started).toEqual([first]);
  endings[first]();
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual([first, second]);
});

test("a job that has run for five seconds holds up no other", async () => {
  void Promise.all([run("huge"), run("waiting")]);
  await vi.advanceTimersByTimeAsync(5000);
  void run("later");
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual(["huge", "waiting", "later"]);
});

test("a job that is cancelled while it waits never starts, and holds up no other", async () => {
  const cancel = new AbortController();
  void run("first");
  const cancelled = run("huge", cancel.signal);
  void run("last");
  cancel.abort(new Error("cancelled"));
  await expect(cancelled).rejects.toThrow("cancelled");
  await vi.advanceTimersByTimeAsync(0);
  expect(started).toEqual(["first", "last"]);
});
