// Extraction quality and CPU time, beside Readability + linkedom + Turndown and Defuddle.
// Flags: --speed or --quality for one half; --every=N to time every Nth page instead of all.
import { readFileSync } from "node:fs";
import { Readability } from "@mozilla/readability";
import { Defuddle } from "defuddle/node";
import { parseHTML } from "linkedom";
import TurndownService from "turndown";
import { extractPage } from "../dist/index.js";
import { scorePage, summarize } from "./score.mjs";
import { labelledPages, mean, percent, percentile, printTable } from "./support.mjs";

const FALLBACK_URL = "https://example.com/";
const turndown = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced" });

/** Each takes bytes and gives Markdown. */
const EXTRACTORS = {
  "web-research-kit": async (bytes, url) => (await extractPage(bytes, { url })).content,
  Readability: async (bytes) =>
    turndown.turndown(new Readability(parseHTML(bytes.toString()).document).parse()?.content ?? ""),
  // `useAsync` would let it call other services.
  Defuddle: async (bytes, url) =>
    (await Defuddle(parseHTML(bytes.toString()).document, url ?? FALLBACK_URL, { markdown: true, useAsync: false }))
      .content,
};

async function run(name, bytes, url) {
  const { log, warn, error } = console;
  Object.assign(console, { log() {}, warn() {}, error() {} });
  try {
    return await EXTRACTORS[name](bytes, url ?? undefined).catch(() => "");
  } finally {
    Object.assign(console, { log, warn, error });
  }
}

async function scoresOf(name, pages) {
  const scores = [];
  for (const page of pages) scores.push(scorePage(await run(name, page.read(), page.url), page));
  return summarize(scores);
}

function printFigures(title, columns) {
  console.log(title);
  const figures = Object.values(columns);
  printTable([
    ["", ...Object.keys(columns)],
    ...Object.keys(figures[0]).map((row) => [row, ...figures.map((column) => column[row].toFixed(3))]),
  ]);
}

async function quality(pages) {
  const heldOut = JSON.parse(readFileSync(new URL("cross-validation.json", import.meta.url), "utf8"));
  printFigures(
    `WCXB, ${pages.length} pages. The model was trained on these, so its accuracy is the held-out column, which \`npm run train\` writes.`,
    {
      "ours, held out": heldOut,
      "ours, trained on (not accuracy)": await scoresOf("web-research-kit", pages),
      Readability: await scoresOf("Readability", pages),
    },
  );
  const multilingual = labelledPages("multilingual");
  printFigures(`Multilingual, ${multilingual.length} pages, never trained on. Readability is given UTF-8.`, {
    ours: await scoresOf("web-research-kit", multilingual),
    Readability: await scoresOf("Readability", multilingual),
  });
}

async function metadata(pages) {
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const results = [];
  for (const page of pages) results.push({ page, got: await extractPage(page.read(), { url: page.url ?? undefined }) });
  const rows = ["title", "author", "published"].map((field) => {
    const isRight = ({ page, got }) =>
      got[field] !== null &&
      letters(got[field]) === letters(field === "published" ? page[field].slice(0, 10) : page[field]);
    const [labelled, unlabelled] = [
      results.filter(({ page }) => page[field]),
      results.filter(({ page }) => !page[field]),
    ];
    const given = ({ got }) => got[field] !== null;
    return [
      field,
      labelled.length,
      percent(mean(labelled.map(isRight))),
      percent(mean(labelled.map((result) => given(result) && !isRight(result)))),
      percent(mean(labelled.map((result) => !given(result)))),
      `${unlabelled.filter(given).length} of ${unlabelled.length}`,
    ];
  });
  console.log(
    "Metadata against WCXB's labels: the same letters and digits, in any case. The set has no language labels.",
  );
  printTable([["", "labelled", "same", "different", "null", "given where unlabelled"], ...rows]);
}

/** CPU time on each page, for ours and for one rival. */
async function race(rival, pages) {
  const names = ["web-research-kit", rival];
  const times = names.map(() => []);
  for (const page of pages.slice(0, 20)) for (const name of names) await run(name, page.read(), page.url);
  for (const [index, page] of pages.entries()) {
    const bytes = page.read();
    // The order turns, so that each pays equally for the other's garbage.
    for (const turn of index % 2 === 0 ? [0, 1] : [1, 0]) {
      const before = process.cpuUsage();
      await run(names[turn], bytes, page.url);
      const { user, system } = process.cpuUsage(before);
      times[turn].push((user + system) / 1000);
    }
  }
  const compare = (summary) => {
    const [ours, theirs] = times.map(summary);
    return [ours.toFixed(1), theirs.toFixed(1), `${(theirs / ours).toFixed(1)}×`];
  };
  return [rival, pages.length, ...compare(mean), ...compare((values) => percentile(values, 0.5))];
}

async function speed(pages) {
  const every = Number(/--every=(\d+)/.exec(process.argv.join(" "))?.[1] ?? 1);
  const scripted = pages.filter((page) => page.read().includes("<script"));
  const sample = (step) => scripted.filter((_, index) => index % step === 0);
  // One rival at a time: beside Defuddle, Readability's mean time nearly doubles, which would flatter us.
  const rows = [await race("Readability", sample(every)), await race("Defuddle", sample(every * 3))];
  console.log("CPU ms per page, bytes to Markdown, interleaved over pages that still have their scripts:");
  printTable([["", "pages", "our mean", "their mean", "ratio", "our median", "their median", "ratio"], ...rows]);
}

const pages = labelledPages("wcxb");
if (!process.argv.includes("--quality")) await speed(pages);
if (!process.argv.includes("--speed")) {
  await quality(pages);
  await metadata(pages);
}
