// What the browser costs: npm run bench:browser [-- --pages=200]. Linux only, with chromium on PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createWebResearch } from "../dist/index.js";
import { elapsedMs, listen, percentile, printTable, tempFolder } from "./support.mjs";

const PAGES = Number(process.argv.find((argument) => argument.startsWith("--pages="))?.slice(8) ?? 200);
const ROUNDS = 5;
const PLAIN_PAGES = 100;
const TICK_MS = 10;

const sentence = (number) => `The harbour office records the depth at berth ${number}, as the port guide explains.`;
const article = (path) =>
  `<h1>Port guide ${path}</h1>${Array.from({ length: 60 }, (_, number) => `<p>${sentence(number).repeat(4)}</p>`).join("")}`;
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
  const backend = kind === "app" ? "browser" : "local";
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
await times();
await memory();
await costToPlainPages();
site.close();
