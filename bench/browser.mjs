// What the browser costs: npm run bench:browser [-- --pages=200 --against=BUILT_CLONE]. Linux only, with chromium on PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createWebResearch } from "../dist/index.js";
import { elapsedMs, listen, option, percentile, printTable, tempFolder } from "./support.mjs";

const PAGES = Number(option("pages") ?? 200);
const ROUNDS = 5;
const PAIRED_ROUNDS = 12;
const PLAIN_PAGES = 100;
const TICK_MS = 10;

const sentence = (number) => `The harbour office records the depth at berth ${number}, as the port guide explains.`;
/** The usual page has 60. */
const PARAGRAPHS = { appShort: 12, appLong: 300 };
const article = (path) =>
  `<h1>Port guide ${path}</h1>${Array.from({ length: PARAGRAPHS[/app\w+/.exec(path)?.[0]] ?? 60 }, (_, number) => `<p>${sentence(number).repeat(4)}</p>`).join("")}`;
const SHELL = `<div id="app"></div><script>fetch("/text" + location.pathname).then((reply) => reply.text()).then((html) => { app.innerHTML = html; })</script>`;
const site = await listen(({ url }, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(url.startsWith("/app") ? SHELL : article(url)),
);

const env = {
  AGENT_WEB_STORE: tempFolder(),
  AGENT_WEB_ALLOW_HOSTS: site.host,
  AGENT_WEB_BROWSER: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
};
// Every process of the browser names its profile, so this folder tells ours from any other.
const profiles = tempFolder();
process.env.TMPDIR = profiles;

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // It ended while the list was read.
    return "";
  }
}
const browserProcesses = () =>
  readdirSync("/proc").filter((pid) => /^\d/.test(pid) && procFile(pid, "cmdline").includes(profiles));
const total = (measure) => browserProcesses().reduce((sum, pid) => sum + measure(pid), 0);
/** Shared pages are counted once. */
const browserMegabytes = () =>
  total((pid) => Number(/^Pss: +(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0)) / 1024;
/** Its own time, and that of its children that have ended. */
const ticksOf = (pid) =>
  procFile(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ")
    .slice(11, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0);
const ownCpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const cpuMs = () => ownCpuMs() + total(ticksOf) * TICK_MS;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const median = (values) => percentile(values, 0.5);

let visits = 0;
async function read(kit, kind) {
  const { details } = await kit.call("web_fetch", { url: `${site.url}/${kind}/${visits++}` });
  const backend = kind.startsWith("app") ? "browser" : "local";
  if (details.backend !== backend || !details.body.includes(sentence(3))) throw new Error(`/${kind} was misread`);
}

async function timeOf(kit, kind) {
  const before = cpuMs();
  const wall = await elapsedMs(() => read(kit, kind));
  // A tab closes after its call has answered.
  await pause(500);
  return { wall, cpu: cpuMs() - before };
}

async function times() {
  const samples = { "Plain fetch": [], "Rendered, cold": [], "Rendered, warm": [] };
  for (let round = 0; round < ROUNDS; round++) {
    const kit = createWebResearch({ env });
    await read(kit, "plain");
    const before = ownCpuMs();
    const wall = await elapsedMs(() => read(kit, "plain"));
    samples["Plain fetch"].push({ wall, cpu: ownCpuMs() - before });
    samples["Rendered, cold"].push(await timeOf(kit, "app"));
    samples["Rendered, warm"].push(await timeOf(kit, "app"));
    await kit.close();
  }
  const medianOf = (runs, name) => median(runs.map((run) => run[name])).toFixed(0);
  printTable([
    [`Median of ${ROUNDS}`, "Wall ms", "CPU ms"],
    ...Object.entries(samples).map(([name, runs]) => [name, medianOf(runs, "wall"), medianOf(runs, "cpu")]),
  ]);
}

/** Takes turns with another build, so that both meet the same load. */
async function sideBySide(folder) {
  const other = await import(pathToFileURL(resolve(folder, "dist/index.js")));
  const kits = [createWebResearch, other.createWebResearch].map((create) =>
    create({ env: { ...env, AGENT_WEB_STORE: tempFolder() } }),
  );
  const rows = [[`Median of ${PAIRED_ROUNDS}`, "Wall ms", "Other's", "Ratio", "CPU ms", "Other's", "Ratio"]];
  for (const kit of kits) await timeOf(kit, "app");
  for (const [name, kind] of Object.entries({ "4 KB": "appShort", "20 KB": "app", "100 KB": "appLong" })) {
    const samples = [[], []];
    for (let round = 0; round < PAIRED_ROUNDS; round++)
      for (const side of round % 2 ? [0, 1] : [1, 0]) samples[side].push(await timeOf(kits[side], kind));
    const figures = ["wall", "cpu"].flatMap((measure) => {
      const [ours, theirs] = samples.map((runs) => median(runs.map((run) => run[measure])));
      return [ours.toFixed(0), theirs.toFixed(0), (ours / theirs).toFixed(2)];
    });
    rows.push([`Rendered, ${name}`, ...figures]);
  }
  printTable(rows);
  await Promise.all(kits.map((kit) => kit.close()));
}

async function memory() {
  const kit = createWebResearch({ env });
  const rows = [["Pages rendered", "Browser MB", "Its processes", "Host MB"]];
  for (let done = 2; done <= PAGES; done += 2) {
    await Promise.all([read(kit, "app"), read(kit, "app")]);
    if (done !== 10 && done % 50 !== 0) continue;
    await pause(2000);
    rows.push([
      done,
      browserMegabytes().toFixed(0),
      browserProcesses().length,
      (process.memoryUsage.rss() / 2 ** 20).toFixed(0),
    ]);
  }
  printTable(rows);
  await kit.close();
  await pause(2000);
  console.log(`After close: ${browserProcesses().length} processes, ${readdirSync(profiles).length} files\n`);
}

async function costToPlainPages() {
  const kits = [createWebResearch({ env: { ...env, AGENT_WEB_BROWSER: "off" } }), createWebResearch({ env })];
  const samples = [[], []];
  for (let round = 0; round < 4 * ROUNDS; round++) {
    const side = round % 2;
    const before = ownCpuMs();
    for (let page = 0; page < PLAIN_PAGES; page++) await read(kits[side], "plain");
    samples[side].push((ownCpuMs() - before) / PLAIN_PAGES);
  }
  const [off, on] = samples.map(median);
  console.log(
    `A plain page: ${off.toFixed(2)} ms of CPU with the browser off, ${on.toFixed(2)} ms with it on (${(on / off).toFixed(2)}x)`,
  );
  console.log(`Browser processes started for them: ${browserProcesses().length}`);
  await Promise.all(kits.map((kit) => kit.close()));
}

console.log(`${spawnSync(env.AGENT_WEB_BROWSER, ["--version"], { encoding: "utf8" }).stdout.trim()}\n`);
if (option("against")) await sideBySide(option("against"));
else for (const part of [times, memory, costToPlainPages]) await part();
site.close();
