// What documents cost: CPU for each PDF page, peak memory for a long PDF and a large workbook, and the start-up that
// HTML pays. With --against=FOLDER, a built checkout of another version is measured in turn with this one.
// Exits 1 if a requirement is missed.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { dataFolder, percentile, printTable, tempFolder, unzip } from "./support.mjs";

const MOST_CPU_RATIO = 1.6;
const MOST_MB = 400;
const MOST_START_RATIO = 1.1;
const ROUNDS = 3;
const START_ROUNDS = 15;

const ours = fileURLToPath(new URL("..", import.meta.url));
const against = process.argv.find((argument) => argument.startsWith("--against="))?.slice("--against=".length);
const builds = against ? [ours, resolve(against)] : [ours];
const folder = tempFolder();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Reads the files in a new process. Its CPU time and memory include its worker threads' and its start-up. */
function measure(build, files) {
  const script = `
    import { readFileSync } from "node:fs";
    import { extractPage } from ${JSON.stringify(pathToFileURL(join(build, "dist/index.js")))};
    let [pages, lines] = [0, 0];
    for (const file of process.argv.slice(1)) {
      const { content } = await extractPage(readFileSync(file)).catch((error) => {
        if (error.code !== "unsupported_content") throw error;
        return { content: "" };
      });
      pages += content.match(/^## Page \\d+$/gm)?.length ?? 0;
      lines += content.match(/\\n/g)?.length ?? 0;
    }
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    console.log(JSON.stringify({ pages, lines, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 }));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script, ...files], { env: {} }));
}

/** Each build's median CPU time, and the median of the rounds' ratios. */
function compare(files, rounds) {
  const runs = Array.from({ length: rounds }, () => builds.map((build) => measure(build, files)));
  const median = (value) => percentile(runs.map(value), 0.5);
  return {
    pages: runs[0][0].pages,
    cpuMs: builds.map((_, index) => median((round) => round[index].cpuMs)),
    ratio: against && median(([own, other]) => own.cpuMs / other.cpuMs),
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
const filings = filesIn("questions/documents", ".pdf.gz").filter((_, index) => index % 8 === 0);
const SETS = {
  "single pages": filesIn("pdf-layout", ".pdf"),
  "short reports": filesIn("pdf-tables", ".pdf"),
  filings: filings.map((path, index) => saved(`${index}.pdf`, unzip(path))),
};
const misses = [];

const costs = Object.entries(SETS).map(([name, files]) => {
  const { pages, cpuMs, ratio } = compare(files, ROUNDS);
  if (ratio > MOST_CPU_RATIO) misses.push(`A page of the ${name} costs over ${MOST_CPU_RATIO} times the CPU.`);
  return [name, pages, ...cpuMs.map((ms) => (ms / pages).toFixed(1)), ...(against ? [ratio.toFixed(2)] : [])];
});
printTable([["PDFs", "pages", "CPU ms a page", ...(against ? ["other build", "ratio"] : [])], ...costs]);

const LARGE = [
  ["1,000-page PDF", saved("long.pdf", longPdf(1000)), ({ pages }) => pages === 1000],
  ["500,000-cell workbook", saved("large.xlsx", workbook(50_000)), ({ lines }) => lines >= 50_000],
];
const peaks = LARGE.map(([name, file, isWhole]) => {
  const result = measure(ours, [file]);
  if (!isWhole(result)) misses.push(`The ${name} was not read whole.`);
  if (result.peakMb >= MOST_MB) misses.push(`The ${name} took ${MOST_MB} MB or more.`);
  return [name, result.peakMb.toFixed(0), (result.cpuMs / 1000).toFixed(1)];
});
printTable([["", "peak MB", "CPU s"], ...peaks]);

const page = saved(
  "page.html",
  `<title>Pears</title><main>${times(20, () => "<p>Pear trees are pruned in winter.</p>")}</main>`,
);
const start = compare([page], START_ROUNDS);
if (start.ratio > MOST_START_RATIO)
  misses.push(`Starting and reading HTML costs over ${MOST_START_RATIO} times the CPU.`);
printTable([
  ["", "CPU ms", ...(against ? ["other build", "ratio"] : [])],
  ["start and read one HTML page", ...start.cpuMs.map(Math.round), ...(against ? [start.ratio.toFixed(2)] : [])],
]);

for (const miss of misses) console.error(miss);
process.exitCode = misses.length > 0 ? 1 : 0;
