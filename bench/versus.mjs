// The CPU that HTML and a page's first query cost, beside a built checkout of another version: --against=FOLDER.
// Name --html or --query for one of them, and --rounds=N for how often. Exits 1 if a requirement is missed.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { dataFolder, labelledPages, listen, option, printTable, tempFolder } from "./support.mjs";

/** Longer than what a query returns, so that it must be ranked. */
const LEAST_QUERIED_CHARS = 10_000;
/** One pair of processes can be a tenth apart with the same build in both. */
const ROUNDS = Number(option("rounds") ?? 3);

if (!option("against")) throw new Error("Name a built checkout of another version with --against=FOLDER.");
const builds = [fileURLToPath(new URL("..", import.meta.url)), resolve(option("against"))];
const folder = tempFolder();
const labelled = labelledPages("wcxb");
const site = await listen((request, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(labelled[request.url.slice(1)].read()),
);
const pages = labelled.map(({ id, url, title, text }, index) => ({
  url,
  chars: text.length,
  question: title || text.slice(0, 60),
  file: join(dataFolder("wcxb"), "html", `${id}.html.gz`),
  served: `${site.url}/${index}`,
}));

/** Each build's CPU milliseconds in a fresh process. They take turns page by page, so both meet the same machine. */
async function race(sample, { step, preparation, untimed }) {
  const runners = builds.map((build) =>
    fork(new URL("versus-probe.mjs", import.meta.url), [build], {
      env: {
        AGENT_WEB_STORE: mkdtempSync(join(folder, "store-")),
        AGENT_WEB_ALLOW_HOSTS: site.host,
        AGENT_WEB_BROWSER: "off",
        AGENT_WEB_RANKER: "words",
      },
    }).on("exit", (code) => code && process.exit(code)),
  );
  await Promise.all(runners.map((runner) => once(runner, "message")));
  const run = async (name, some) => {
    const totals = [];
    // Going first costs more.
    for (const [turn, page] of some.entries())
      for (const side of turn % 2 ? [1, 0] : [0, 1]) {
        runners[side].send({ step: name, page });
        [totals[side]] = await once(runners[side], "message");
      }
    return totals;
  };
  if (preparation) await run(preparation, sample);
  await run(step, sample.slice(0, untimed));
  // V8 goes on compiling after a call returns, which the rest gives it time for.
  const rested = () => new Promise((done) => setTimeout(done, 300)).then(() => run("rest", [{}]));
  const before = await rested();
  await run(step, sample.slice(untimed));
  const after = await rested();
  for (const runner of runners) runner.disconnect();
  return after.map((total, side) => total - before[side]);
}

/** The most is against commit 7b7a2ab. */
const HTML = { flag: "--html", pages, step: "extract", untimed: 20, most: 1.05 };
const MEASURES = [
  { ...HTML, name: "HTML, in one process", samples: 1 },
  { ...HTML, name: "HTML, in six short ones", samples: 6 },
  {
    flag: "--query",
    name: "first query on a page",
    pages: pages.filter(({ chars }) => chars >= LEAST_QUERIED_CHARS),
    preparation: "fetch",
    step: "query",
    untimed: 2,
    samples: 6,
    most: 1,
  },
];
const named = MEASURES.filter(({ flag }) => process.argv.includes(flag));
const rows = [];
for (const measure of named.length > 0 ? named : MEASURES) {
  const races = [];
  for (let turn = 0; turn < measure.samples * ROUNDS; turn++) {
    const sample = measure.pages.filter((_, index) => index % measure.samples === turn % measure.samples);
    races.push(await race(sample, measure));
  }
  const timed = measure.pages.length - measure.samples * measure.untimed;
  const [own, other] = [0, 1].map((side) => races.reduce((sum, totals) => sum + totals[side], 0) / timed / ROUNDS);
  const ratios = races.map(([ours, theirs]) => ours / theirs);
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  rows.push([measure.name, timed, own.toFixed(1), other.toFixed(1), (own / other).toFixed(3), range]);
  if (own / other > measure.most) process.exitCode = 1;
}
printTable([["", "pages", "CPU ms a page", "other build", "ratio", "by process"], ...rows]);
site.close();
