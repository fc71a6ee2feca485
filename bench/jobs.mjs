// What whole jobs cost: CPU, peak memory and the longest hold on the main thread, each at a size and a tenth of it.
// Names as arguments pick some of the jobs, and --rounds=N sets how often each runs. Exits 1 if a requirement is missed.
import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { siteJobs } from "./jobs-site.mjs";
import { sqlJobs } from "./jobs-sql.mjs";
import { textJobs } from "./jobs-texts.mjs";
import { listen, option, percentile, printTable, tempFolder } from "./support.mjs";

/**
 * A job has a `name`, a `size`, and `mostCpuMs` and `mostMb` if it is held to them. `make(size)` gives
 * `{ handler, call(url): [tool, args], isRight(details) }`, and perhaps `prepare(url, env)`, which is not measured.
 * A job that `isRefused` must fail with `too_large`.
 */
const JOBS = [...sqlJobs, ...textJobs, ...siteJobs];

const ROUNDS = Number(option("rounds") ?? 3);
const MOST_HOLD_MS = 250;
/** Ten times the input may cost this many times the CPU. */
const MOST_GROWTH = 12;

const folder = tempFolder();
const probe = fileURLToPath(new URL("jobs-probe.mjs", import.meta.url));

/** In a new process, whose figures include its start-up and its worker threads, but not the server. */
async function measure(job, size) {
  const { handler, prepare, call, isRight } = await job.make(size);
  const site = await listen(handler);
  const env = {
    AGENT_WEB_STORE: mkdtempSync(join(folder, "store-")),
    AGENT_WEB_ALLOW_HOSTS: site.host,
    // On a busy machine, the deadline must not end a job.
    AGENT_WEB_FETCH_TOTAL_WALL_MS: "600000",
  };
  await prepare?.(site.url, env);
  const args = [probe, JSON.stringify(call(site.url))];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 26 }).finally(site.close);
  const { details, code, ...costs } = JSON.parse(stdout);
  return { ...costs, isRight: job.isRefused ? code === "too_large" : !code && isRight(details) };
}

/** The median CPU time, since one run can be a quarter off, and the worst of the rest. */
async function measureRounds(job, size) {
  const runs = [];
  while (runs.length < ROUNDS) runs.push(await measure(job, size));
  const all = (name) => runs.map((run) => run[name]);
  return {
    cpuMs: percentile(all("cpuMs"), 0.5),
    slowestMs: Math.max(...all("cpuMs")),
    peakMb: Math.max(...all("peakMb")),
    holdMs: Math.max(...all("holdMs")),
    isRight: all("isRight").every(Boolean),
  };
}

const wanted = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const rows = [["Job", "CPU s", "slowest", "at a tenth", "growth", "peak MB", "longest hold ms", "missed"]];
for (const job of JOBS.filter(({ name }) => wanted.length === 0 || wanted.some((word) => name.includes(word)))) {
  const { cpuMs, slowestMs, peakMb, holdMs, isRight } = await measureRounds(job, job.size);
  const tenth = job.isRefused ? undefined : await measureRounds(job, job.size / 10);
  const growth = tenth && cpuMs / tenth.cpuMs;
  const missed = Object.entries({
    answer: !isRight || tenth?.isRight === false,
    CPU: cpuMs > job.mostCpuMs,
    growth: growth > MOST_GROWTH,
    memory: peakMb > job.mostMb,
    hold: holdMs > MOST_HOLD_MS,
  }).flatMap(([name, isMissed]) => (isMissed ? name : []));
  if (missed.length > 0) process.exitCode = 1;
  const seconds = (ms) => (ms ? (ms / 1000).toFixed(2) : "");
  const costs = [
    seconds(cpuMs),
    seconds(slowestMs),
    seconds(tenth?.cpuMs),
    growth?.toFixed(1) ?? "",
    Math.round(peakMb),
    Math.round(holdMs),
  ];
  rows.push([job.name, ...costs, missed.join(", ")]);
}
printTable(rows);
