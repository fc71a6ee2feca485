// Extraction's CPU time beside its rivals', in a process's first hundred pages and in the long run.
// Each has a fresh process of its own, which is this file run with --run. BENCH_BUILD names another build's index.js.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readSync, writeSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { extractor, OURS } from "./extractors.mjs";
import { dataFolder, mean, percentile, printTable, unzip } from "./support.mjs";

const UNTIMED_PAGES = 20;
const FIRST_PAGES = 100;
const SAMPLES = 5;

/** Says something to the race, and sleeps until it answers. */
function exchange(message) {
  const buffer = Buffer.alloc(10_000);
  writeSync(1, JSON.stringify(message));
  const length = readSync(0, buffer);
  return length > 0 ? JSON.parse(buffer.toString("utf8", 0, length)) : undefined;
}

/**
 * Extracts each page that it is sent. V8 compiles and collects on other threads, and goes on after a call returns,
 * so a page is charged with all the process's CPU time until the next is sent, and that time is the next answer.
 */
async function run(name) {
  const extract = await extractor(name);
  let lastMs = 0;
  for (let page = exchange(lastMs); page; ) {
    const bytes = unzip(page.folder, "html", `${page.id}.html.gz`);
    const before = process.cpuUsage();
    await extract(bytes, page.url);
    page = exchange(lastMs);
    const { user, system } = process.cpuUsage(before);
    lastMs = (user + system) / 1000;
  }
  writeSync(1, JSON.stringify(lastMs));
}

/** Each extractor's CPU milliseconds on each page after the first twenty. They take turns, so both meet the same machine. */
async function race(names, pages) {
  const folder = dataFolder("wcxb");
  const runners = names.map((name) =>
    spawn(process.execPath, [fileURLToPath(import.meta.url), "--run", name], { stdio: ["pipe", "pipe", "inherit"] }),
  );
  const answer = async ({ stdout }) => JSON.parse((await once(stdout, "data"))[0]);
  for (const runner of runners) runner.on("exit", (code) => code && process.exit(code));
  await Promise.all(runners.map(answer));
  const times = names.map(() => []);
  for (const page of [...pages, undefined]) {
    for (const [side, runner] of runners.entries()) {
      if (page) runner.stdin.write(JSON.stringify({ folder, id: page.id, url: page.url }));
      else runner.stdin.end();
      times[side].push(await answer(runner));
    }
  }
  return times.map((own) => own.slice(1 + UNTIMED_PAGES));
}

function row(label, [ours, theirs]) {
  const compare = (summary) => [
    summary(ours).toFixed(1),
    summary(theirs).toFixed(1),
    `${(summary(theirs) / summary(ours)).toFixed(1)}×`,
  ];
  return [label, ours.length, ...compare(mean), ...compare((values) => percentile(values, 0.5))];
}

export async function speed(pages, { every, isShort }) {
  const scripted = pages.filter((page) => page.read().includes("<script"));
  const sample = (step, first = 0) => scripted.filter((_, index) => index % step === first);
  // Different hundreds, each spread over the whole set, since it is sorted by kind of page.
  const step = Math.floor(scripted.length / FIRST_PAGES);
  const hundreds = Array.from({ length: Math.min(SAMPLES, step) }, (_, first) =>
    sample(step, first).slice(0, FIRST_PAGES),
  );
  const rows = [];
  const measure = async (label, rival, samples) => {
    const races = [];
    for (const some of samples) races.push(await race([OURS, rival], some));
    rows.push(
      row(
        `${rival}, ${label}`,
        [0, 1].map((side) => races.flatMap((times) => times[side])),
      ),
    );
    console.error(`Measured ${rows.at(-1).join("  ")}`);
  };
  await measure("pages 21 to 100", "Readability", hundreds);
  if (!isShort) {
    await measure("long run", "Readability", [sample(every)]);
    await measure("long run", "Defuddle", [sample(every * 3)]);
  }
  console.log("CPU ms per page, bytes to Markdown, over pages that still have their scripts:");
  printTable([["", "pages", "our mean", "their mean", "ratio", "our median", "their median", "ratio"], ...rows]);
}

if (process.argv[2] === "--run") await run(process.argv[3]);
