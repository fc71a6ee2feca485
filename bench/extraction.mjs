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

async function speed(pages) {
  const every = Number(/--every=(\d+)/.exec(process.argv.join(" "))?.[1] ?? 1);
  const chosen = pages.filter((page) => page.read().includes("<script")).filter((_, index) => index % every === 0);
  const names = Object.keys(EXTRACTORS);
  const times = Object.fromEntries(names.map((name) => [name, []]));
  for (const page of chosen.slice(0, 20)) for (const name of names) await run(name, page.read(), page.url);
  for (const [index, page] of chosen.entries()) {
    const bytes = page.read();
    // The order turns, so that each pays equally for the others' garbage.
    for (const name of names.map((_, turn) => names[(turn + index) % names.length])) {
      const before = process.cpuUsage();
      await run(name, bytes, page.url);
      const { user, system } = process.cpuUsage(before);
      times[name].push((user + system) / 1000);
    }
  }
  console.log(
    `CPU per page, bytes to Markdown, interleaved over ${chosen.length} pages that still have their scripts:`,
  );
  const [baseMean, baseMedian] = [mean(times.Readability), percentile(times.Readability, 0.5)];
  const row = (name) => {
    const [average, median] = [mean(times[name]), percentile(times[name], 0.5)];
    return [
      name,
      average.toFixed(1),
      median.toFixed(1),
      `${(baseMean / average).toFixed(1)}×`,
      `${(baseMedian / median).toFixed(1)}×`,
    ];
  };
  printTable([["", "mean ms", "median ms", "speed by mean", "by median"], ...names.map(row)]);
}

const pages = labelledPages("wcxb");
if (!process.argv.includes("--quality")) await speed(pages);
if (!process.argv.includes("--speed")) {
  await quality(pages);
  await metadata(pages);
}
