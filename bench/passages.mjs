// Joins each XQuAD language into one page, and asks web_fetch every question with max_chars 2000.
import { readdirSync } from "node:fs";
import { createWebResearch, extractPage } from "../dist/index.js";
import { dataFolder, elapsedMs, listen, mean, percent, percentile, printTable, tempFolder, unzip } from "./support.mjs";

const SURROUNDING_CHARS = 30;
const COST_PAGE_BYTES = 200_000;
const folder = dataFolder("xquad");

const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
const toHtml = (paragraphs) =>
  `<!doctype html><meta charset="utf-8"><title>Articles</title><main><article>${paragraphs.map(({ context }) => `<p>${context.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`).join("\n")}</article></main>`;

const pages = new Map();
const site = await listen((request, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(pages.get(request.url)),
);
const kit = createWebResearch({ env: { AGENT_WEB_STORE: tempFolder(), AGENT_WEB_ALLOW_HOSTS: site.host } });
const read = async (path, args) => (await kit.call("web_fetch", { url: site.url + path, ...args })).details.body;

const recall = [];
const costs = [];
for (const file of readdirSync(folder).sort()) {
  const language = file.split(".")[1];
  const paragraphs = JSON.parse(unzip(folder, file)).data.flatMap((article) => article.paragraphs);
  const questions = paragraphs.flatMap(({ context, qas }) =>
    qas.map(({ question, answers: [{ answer_start: start, text }] }) => ({
      question,
      wanted: letters(context.slice(Math.max(0, start - SURROUNDING_CHARS), start + text.length + SURROUNDING_CHARS)),
    })),
  );
  pages.set(`/${language}`, toHtml(paragraphs));
  const found = [];
  for (const { question, wanted } of questions)
    found.push(letters(await read(`/${language}`, { query: question, max_chars: 2000 })).includes(wanted));
  const cuts = [];
  for (const max_chars of [2000, 8000]) {
    const opening = letters(await read(`/${language}`, { max_chars }));
    cuts.push(mean(questions.map(({ wanted }) => opening.includes(wanted))));
  }
  recall.push([language, mean(found), ...cuts]);

  let count = paragraphs.length;
  while (Buffer.byteLength(toHtml(paragraphs.slice(0, count))) > COST_PAGE_BYTES) count -= 1;
  const bytes = Buffer.from(toHtml(paragraphs.slice(0, count)));
  pages.set(`/${language}-cost`, bytes);
  const [queryMs, extractMs, firstMs] = [[], [], []];
  // A new budget makes the query start again from the page's text, as a page's first query does.
  for (const [index, { question }] of questions.slice(0, 50).entries())
    firstMs.push(await elapsedMs(() => read(`/${language}-cost`, { query: question, max_chars: 2001 + index })));
  for (const { question } of questions.slice(0, 300)) {
    queryMs.push(await elapsedMs(() => read(`/${language}-cost`, { query: question, max_chars: 2000 })));
    extractMs.push(await elapsedMs(() => extractPage(bytes, { url: site.url })));
  }
  const [query, extract] = [percentile(queryMs, 0.5), percentile(extractMs, 0.5)];
  costs.push([
    language,
    Math.round(bytes.length / 1000),
    query.toFixed(2),
    extract.toFixed(2),
    (query / extract).toFixed(2),
    (percentile(firstMs, 0.5) / extract).toFixed(2),
  ]);
}

console.log(`The answer with ${SURROUNDING_CHARS} characters on each side comes back:`);
recall.push(["average", ...[1, 2, 3].map((column) => mean(recall.map((row) => row[column])))]);
printTable([
  ["language", "query, 2000", "cut at 2000", "cut at 8000"],
  ...recall.map(([name, ...shares]) => [name, ...shares.map(percent)]),
]);
console.log(
  "A whole web_fetch call with a new query on a cached page, beside extracting that page (medians, interleaved):",
);
printTable([["language", "KB", "query ms", "extract ms", "ratio", "ratio, first query"], ...costs]);
await kit.close();
site.close();
