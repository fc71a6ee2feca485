// What documents cost: CPU for each PDF page, peak memory for a long PDF and a large workbook, and the start-up that
// HTML pays. With --against=FOLDER, a built checkout of another version is measured beside this one.
// With --peer=FOLDER, so is the native @llamaindex/liteparse that is installed in that folder.
// --rounds=N sets how often. Exits 1 if a requirement is missed.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { deflateSync } from "node:zlib";
import { init } from "@embedpdf/pdfium";
import { strToU8, zipSync } from "fflate";
import { dataFolder, option, percentile, printTable, tempFolder, unzip } from "./support.mjs";

/** Against commit 7b7a2ab. */
const MOST_CPU_RATIO = { "single pages": 0.35, filings: 0.55 };
const MOST_MB = 400;
const MOST_START_RATIO = 1.1;
const ROUNDS = Number(option("rounds") ?? 3);
const START_ROUNDS = 5 * ROUNDS;

const ours = fileURLToPath(new URL("..", import.meta.url));
const against = option("against");
const peer = option("peer");
const builds = against ? [ours, resolve(against)] : [ours];
const folder = tempFolder();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Fetches the files in a new process, whose CPU time and memory include its start-up and its worker threads'. */
async function measure(build, files, script = "documents-probe.mjs") {
  const probe = fileURLToPath(new URL(script, import.meta.url));
  const env = { AGENT_WEB_STORE: mkdtempSync(join(folder, "store-")) };
  return JSON.parse((await promisify(execFile)(process.execPath, [probe, build, ...files], { env })).stdout);
}

/** Each build's median CPU time, and the median of the rounds' ratios. The builds run at once, under the same load. */
async function compare(files, rounds, peerFolder) {
  const runs = [];
  while (runs.length < rounds)
    runs.push(
      await Promise.all([
        ...builds.map((build) => measure(build, files)),
        ...(peerFolder ? [measure(resolve(peerFolder), files, "documents-peer.mjs")] : []),
      ]),
    );
  const median = (value) => percentile(runs.map(value), 0.5);
  return {
    cpuMs: builds.map((_, index) => median((round) => round[index].cpuMs)),
    ratio: against && median(([own, other]) => own.cpuMs / other.cpuMs),
    peerRatio: peerFolder && median((round) => round[0].cpuMs / round.at(-1).cpuMs),
  };
}

/** Each page has 30 lines of prose and a ruled table of 10 rows. */
function longPdf(pages) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages}/Kids[${times(pages, (page) => `${4 + 2 * page} 0 R `)}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  for (let page = 0; page < pages; page++) {
    const line = (index) =>
      `(Entry ${page * 30 + index} records that the keeper pruned the oldest trees on the south slope before the sap rose.) Tj T* `;
    const cell = (row, column) =>
      `${60 + column * 120} ${280 - row * 18} 120 18 re S BT /F 9 Tf ${64 + column * 120} ${285 - row * 18} Td (${row && column ? page + row * column : `Row ${row} of plot ${column}`}) Tj ET `;
    const drawing = `BT /F 10 Tf 60 740 Td 13 TL ${times(30, line)}ET ${times(10, (row) => times(4, (column) => cell(row, column)))}`;
    const stream = deflateSync(drawing).toString("latin1");
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * page} 0 R>>`,
      `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`,
    );
  }
  let body = "%PDF-1.4\n";
  const entries = times(objects.length, (index) => {
    const entry = `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${objects[index]}\nendobj\n`;
    return entry;
  });
  const trailer = `trailer<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(`${body}xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${entries}${trailer}`, "latin1");
}

/** Ten columns: a shared string, then numbers. */
function workbook(rows) {
  const schemas = "http://schemas.openxmlformats.org";
  const [main, relations] = [
    `xmlns="${schemas}/spreadsheetml/2006/main"`,
    `${schemas}/officeDocument/2006/relationships`,
  ];
  const links = (...targets) =>
    `<Relationships xmlns="${schemas}/package/2006/relationships">${targets.map(([type, target]) => `<Relationship Id="${type}" Type="${relations}/${type}" Target="${target}"/>`).join("")}</Relationships>`;
  const cell = (row, column) =>
    `<c r="${"ABCDEFGHIJ"[column]}${row + 1}"${column ? "" : ' t="s"'}><v>${column ? (row * column) / 4 : row}</v></c>`;
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${schemas}/package/2006/content-types"/>`,
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": links(["worksheet", "worksheets/sheet1.xml"], ["sharedStrings", "sharedStrings.xml"]),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${relations}"><sheets><sheet name="Crop" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    "xl/sharedStrings.xml": `<sst ${main}>${times(rows, (row) => `<si><t>Tree ${row}</t></si>`)}</sst>`,
    "xl/worksheets/sheet1.xml": `<worksheet ${main}><sheetData>${times(rows, (row) => `<row r="${row + 1}">${times(10, (column) => cell(row, column))}</row>`)}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const filesIn = (set, ending) =>
  readdirSync(dataFolder(set))
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(dataFolder(set), name));
const filings = filesIn("questions/documents", ".pdf.gz").filter((_, index) => index % 13 === 0);
const SETS = {
  "single pages": filesIn("pdf-layout", ".pdf"),
  "short reports": filesIn("pdf-tables", ".pdf"),
  filings: filings.map((path, index) => saved(`${index}.pdf`, unzip(path))),
};
const engine = await init({ wasmBinary: readFileSync(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))) });
engine.PDFiumExt_Init();

function pagesIn(file) {
  const bytes = readFileSync(file);
  const pointer = engine.pdfium.wasmExports.malloc(bytes.length);
  engine.pdfium.HEAPU8.set(bytes, pointer);
  return engine.FPDF_GetPageCount(engine.FPDF_LoadMemDocument(pointer, bytes.length, ""));
}

const misses = [];
const costs = [];
for (const [name, files] of Object.entries(SETS)) {
  const { cpuMs, ratio, peerRatio } = await compare(files, ROUNDS, peer);
  const pages = files.reduce((sum, file) => sum + pagesIn(file), 0);
  if (ratio > MOST_CPU_RATIO[name]) misses.push(`The ${name} cost over ${MOST_CPU_RATIO[name]} of the CPU.`);
  const ratios = [ratio, peerRatio].filter(Boolean).map((value) => value.toFixed(2));
  costs.push([name, pages, ...cpuMs.map((ms) => (ms / pages).toFixed(1)), ...ratios]);
}
printTable([
  ["PDFs", "pages", "CPU ms a page", ...(against ? ["other build", "ratio"] : []), ...(peer ? ["to liteparse"] : [])],
  ...costs,
]);

const LARGE = [
  ["1,000-page PDF", saved("long.pdf", longPdf(1000)), /\b1026 \|/],
  ["500,000-cell workbook", saved("large.xlsx", workbook(50_000)), /Tree 49999/],
];
const peaks = [];
for (const [name, file, ending] of LARGE) {
  const result = await measure(ours, [file]);
  if (!ending.test(result.tail)) misses.push(`The ${name} was not read whole.`);
  if (result.peakMb >= MOST_MB) misses.push(`The ${name} took ${MOST_MB} MB or more.`);
  peaks.push([name, result.peakMb.toFixed(0), (result.cpuMs / 1000).toFixed(1)]);
}
printTable([["", "peak MB", "CPU s"], ...peaks]);

const page = saved(
  "page.html",
  `<title>Pears</title><main>${times(20, () => "<p>Pear trees are pruned in winter.</p>")}</main>`,
);
const start = await compare([page], START_ROUNDS);
if (start.ratio > MOST_START_RATIO)
  misses.push(`Starting and reading HTML costs over ${MOST_START_RATIO} times the CPU.`);
printTable([
  ["", "CPU ms", ...(against ? ["other build", "ratio"] : [])],
  ["start and read one HTML page", ...start.cpuMs.map(Math.round), ...(against ? [start.ratio.toFixed(2)] : [])],
]);

for (const miss of misses) console.error(miss);
process.exitCode = misses.length > 0 ? 1 : 0;
