// 5,000 fetches of real pages, PDFs and workbooks through the direct API, 100 at a time, all on loopback, while
// 100 more wait on a site that hangs. Then /health is polled while a 20 MB page and a long PDF are read. Exits 1 if a requirement is missed.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { extractPage } from "../dist/index.js";
import { dataFolder, elapsedMs, labelledPages, listen, percentile, printTable, tempFolder } from "./support.mjs";

const FETCHES = 5000;
const AT_ONCE = 100;
const STAGES = 5;
const SITES = 19;
const DOCUMENT_EVERY = 20;
const MOST_MB = 500;
const SLOWEST_HEALTH_MS = 250;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// A shell or a bot wall fails rightly, which would hide a failure that load had caused.
const pages = [];
for (const { id, read } of labelledPages("wcxb")) {
  if ((await extractPage(read())).content.length > 1000)
    pages.push(readFileSync(join(dataFolder("wcxb"), "html", `${id}.html.gz`)));
}
const pdfs = readdirSync(dataFolder("pdf")).map((name) => join(dataFolder("pdf"), name));
const longPdf = readFileSync(pdfs.sort((a, b) => statSync(b).size - statSync(a).size)[0]);
const section = (n) =>
  `<h2>Row ${n}</h2><p>${`The trees of row ${n} are pruned in winter, and <a href="/t/${n}">their crop</a> is weighed in autumn. `.repeat(8)}</p>`;
const largePage = Buffer.from(
  Array.from({ length: 30_000 }, (_, n) => section(n))
    .join("")
    .slice(0, 20_000_000),
);

const filesIn = (set, ending) =>
  readdirSync(dataFolder(set))
    .filter((name) => ending.test(name))
    .map((name) => readFileSync(join(dataFolder(set), name)));
const documents = [filesIn("pdf-tables", /\.pdf$/), filesIn("office", /\.(xlsx|xls|ods)$/)];

function answer(request, response) {
  const number = Number(request.url.slice(1));
  const files = number % DOCUMENT_EVERY === 0 ? documents[(number / DOCUMENT_EVERY) % 2] : undefined;
  if (request.url === "/large") response.writeHead(200, { "content-type": "text/html" }).end(largePage);
  else if (request.url === "/long.pdf") response.writeHead(200, { "content-type": "application/pdf" }).end(longPdf);
  else if (files) response.end(files[Math.floor(number / DOCUMENT_EVERY / 2) % files.length]);
  else
    response
      .writeHead(200, { "content-type": "text/html", "content-encoding": "gzip" })
      .end(pages[number % pages.length]);
}

// Linux has all of 127.0.0.0/8 on loopback, so each site can have an address of its own.
const sites = await Promise.all(Array.from({ length: SITES }, (_, n) => listen(answer, `127.0.0.${n + 1}`)));
const hanging = await listen(() => {}, `127.0.0.${SITES + 1}`);
const env = {
  AGENT_WEB_STORE: tempFolder(),
  AGENT_WEB_ALLOW_HOSTS: [...sites, hanging].map(({ host }) => host).join(),
  AGENT_WEB_BROWSER: "off",
};
const server = fork(here("../dist/cli.js"), ["serve", "--port", "0"], {
  cwd: tempFolder(),
  env,
  execArgv: ["--import", here("load-probe.mjs")],
  stdio: ["ignore", "pipe", "ignore", "ipc"],
});
process.on("exit", () => server.kill());
const base = String((await once(server.stdout, "data"))[0]).trim();

async function probe() {
  server.send("report");
  return (await once(server, "message"))[0];
}

const failures = [];
const post = (args) => fetch(`${base}/tools/web_fetch`, { method: "POST", body: JSON.stringify(args) });
async function fetchPage(path, args = {}) {
  const response = await post({ url: sites[Number(path.slice(1)) % SITES || 0].url + path, ...args });
  const reply = await response.json();
  if (!response.ok || !reply.details.body) failures.push(`${path}: ${reply.error ?? "no text"}`);
  else if (reply.details.notes.some((note) => note.includes("its plain text")))
    failures.push(`${path}: fell back to plain text`);
}

const latencies = [];
const stages = [];
let sent = 0;
await probe();
for (let caller = 0; caller < AT_ONCE; caller++) {
  void (async () => {
    for (let turn = 0; sent < FETCHES; turn++) await (await post({ url: `${hanging.url}/${caller}/${turn}` })).text();
  })();
}
const totalMs = await elapsedMs(() =>
  Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (sent < FETCHES) {
        const path = `/${sent++}`;
        const done = latencies.push(await elapsedMs(() => fetchPage(path)));
        if (done % (FETCHES / STAGES) === 0) stages.push({ done, ...(await probe()) });
      }
    }),
  ),
);

const health = [];
let isReading = true;
const polling = (async () => {
  for (; isReading; await sleep(10)) health.push(await elapsedMs(async () => (await fetch(`${base}/health`)).json()));
})();
const heavyMs = await elapsedMs(() =>
  Promise.all([fetchPage("/large").then(() => fetchPage("/large", { query: "row 20000" })), fetchPage("/long.pdf")]),
);
isReading = false;
await polling;
const last = await probe();

console.log(
  `${FETCHES} fetches of ${pages.length} pages and ${documents.flat().length} documents, each at a new URL, ${AT_ONCE} at a time:`,
);
printTable([
  ["failures", "per second", "p50 ms", "p99 ms"],
  [
    failures.length,
    (FETCHES / (totalMs / 1000)).toFixed(0),
    percentile(latencies, 0.5).toFixed(0),
    percentile(latencies, 0.99).toFixed(0),
  ],
]);
printTable([
  ["after", "loop delay p99 ms", "longest ms", "memory MB", "peak MB"],
  ...stages.map(({ done, p99, longest, rssMb, peakMb }) => [
    done,
    ...[p99, longest, rssMb, peakMb].map((value) => value.toFixed(0)),
  ]),
]);
const slowest = Math.max(...health);
console.log(
  `A 20 MB page, a query on it and a ${(longPdf.length / 1e6).toFixed(1)} MB PDF took ${(heavyMs / 1000).toFixed(1)} s.`,
);
console.log(
  `The slowest of ${health.length} /health calls meanwhile took ${slowest.toFixed(0)} ms. Peak memory over the whole run: ${last.peakMb.toFixed(0)} MB.`,
);
for (const failure of failures.slice(0, 10)) console.log(`Failed: ${failure}`);
process.exit(failures.length === 0 && last.peakMb < MOST_MB && slowest < SLOWEST_HEALTH_MS ? 0 : 1);
