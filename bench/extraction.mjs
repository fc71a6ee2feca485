// Extraction quality and CPU time, beside Readability + linkedom + Turndown and Defuddle.
// Flags: --speed or --quality for one half; --every=N for a long run of every Nth page; --first for no long run.
import { readFileSync } from "node:fs";
import { extractPage } from "../dist/index.js";
import { extractor, OURS } from "./extractors.mjs";
import { scorePage, summarize } from "./score.mjs";
import { speed } from "./speed.mjs";
import { labelledPages, mean, percent, printTable } from "./support.mjs";

async function scoresOf(name, pages) {
  const [scores, extract] = [[], await extractor(name)];
  for (const page of pages) scores.push(scorePage(await extract(page.read(), page.url), page));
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
      "ours, trained on (not accuracy)": await scoresOf(OURS, pages),
      Readability: await scoresOf("Readability", pages),
    },
  );
  const multilingual = labelledPages("multilingual");
  printFigures(`Multilingual, ${multilingual.length} pages, never trained on. Readability is given UTF-8.`, {
    ours: await scoresOf(OURS, multilingual),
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

const pages = labelledPages("wcxb");
const every = Number(/--every=(\d+)/.exec(process.argv.join(" "))?.[1] ?? 1);
if (!process.argv.includes("--quality")) await speed(pages, { every, isShort: process.argv.includes("--first") });
if (!process.argv.includes("--speed")) {
  await quality(pages);
  await metadata(pages);
}
