// Extraction's CPU time beside its rivals', in a process's first hundred pages and in the long run.
// Every race has a fresh process, which is this file run with --race. BENCH_BUILD names another build's index.js.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { extractor, OURS } from "./extractors.mjs";
import { dataFolder, mean, percentile, printTable, unzip } from "./support.mjs";

const UNTIMED_PAGES = 20;
const FIRST_PAGES = 100;
const SAMPLES = 5;

/** Each extractor's CPU milliseconds on each page after the first twenty, its compiler's and collector's included. */
async function race({ names, pages, folder }) {
  const extractors = await Promise.all(names.map(extractor));
  const times = names.map(() => []);
  for (const [index, { id, url }] of pages.entries()) {
    const bytes = unzip(folder, "html", `${id}.html.gz`);
    // The order turns, so that each pays equally for the other's garbage.
    for (const turn of index % 2 === 0 ? names.keys() : [...names.keys()].reverse()) {
      const before = process.cpuUsage();
      await extractors[turn](bytes, url);
      const { user, system } = process.cpuUsage(before);
      if (index >= UNTIMED_PAGES) times[turn].push((user + system) / 1000);
    }
  }
  return times;
}

function raceAfresh(names, pages) {
  const input = JSON.stringify({ names, pages: pages.map(({ id, url }) => ({ id, url })), folder: dataFolder("wcxb") });
  return JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--race"], { input }));
}

function row(label, [ours, theirs]) {
  const compare = (summary) => [
    summary(ours).toFixed(1),
    summary(theirs).toFixed(1),
    `${(summary(theirs) / summary(ours)).toFixed(1)}×`,
  ];
  return [label, ours.length, ...compare(mean), ...compare((values) => percentile(values, 0.5))];
}

export function speed(pages, { every, isShort }) {
  const scripted = pages.filter((page) => page.read().includes("<script"));
  const sample = (step, first = 0) => scripted.filter((_, index) => index % step === first);
  // Different hundreds, each spread over the whole set, since it is sorted by kind of page.
  const step = Math.floor(scripted.length / FIRST_PAGES);
  const hundreds = Array.from({ length: Math.min(SAMPLES, step) }, (_, first) =>
    sample(step, first).slice(0, FIRST_PAGES),
  );
  const rows = [];
  const measure = (label, rival, samples) => {
    const races = samples.map((some) => raceAfresh([OURS, rival], some));
    rows.push(
      row(
        `${rival}, ${label}`,
        [0, 1].map((side) => races.flatMap((times) => times[side])),
      ),
    );
    console.error(`Measured ${rows.at(-1).join("  ")}`);
  };
  measure("pages 21 to 100", "Readability", hundreds);
  // One rival at a time: beside Defuddle, Readability's mean time nearly doubles, which would flatter us.
  if (!isShort) {
    measure("long run", "Readability", [sample(every)]);
    measure("long run", "Defuddle", [sample(every * 3)]);
  }
  console.log("CPU ms per page, bytes to Markdown, over pages that still have their scripts:");
  printTable([["", "pages", "our mean", "their mean", "ratio", "our median", "their median", "ratio"], ...rows]);
}

if (process.argv[2] === "--race") {
  const chunks = await process.stdin.toArray();
  console.log(JSON.stringify(await race(JSON.parse(Buffer.concat(chunks)))));
}
