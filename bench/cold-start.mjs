// Start-up time of the command and the MCP server, interleaved with a bare `node -e 0`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { elapsedMs, percentile, printTable, tempFolder } from "./support.mjs";

const RUNS = 21;
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = tempFolder();
const page = join(folder, "page.html");
writeFileSync(
  page,
  `<title>Pears</title><main><h1>Pears</h1>${"<p>Pear trees are pruned in winter, while they are dormant.</p>".repeat(20)}</main>`,
);

const start = (...args) =>
  spawn(process.execPath, args, { cwd: folder, env: { AGENT_WEB_STORE: folder }, stdio: ["pipe", "pipe", "inherit"] });

async function toEnd(...args) {
  const child = start(...args);
  child.stdout.resume();
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}`);
}

async function toToolList() {
  const child = start(cli, "mcp");
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ];
  child.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  let output = "";
  for await (const chunk of child.stdout) {
    output += chunk;
    if (output.includes('"inputSchema"')) return child.kill();
  }
  throw new Error("the MCP server listed no tools");
}

const CASES = {
  "node -e 0": () => toEnd("-e", "0"),
  "web-research --version": () => toEnd(cli, "--version"),
  "web-research extract": () => toEnd(cli, "extract", page),
  "mcp, to its tool list": toToolList,
};
const times = Object.values(CASES).map(() => []);
for (let run = 0; run < RUNS; run++)
  for (const [index, task] of Object.values(CASES).entries()) times[index].push(await elapsedMs(task));
const medians = times.map((runs) => percentile(runs, 0.5));
printTable([
  ["", "median ms", "ratio"],
  ...Object.keys(CASES).map((name, index) => [
    name,
    medians[index].toFixed(0),
    `${(medians[index] / medians[0]).toFixed(1)}×`,
  ]),
]);
