// What the benchmarks share. They measure the built package, so run `npm run build` first.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

/** The value of `--name=value`. */
export const option = (name) =>
  process.argv.find((argument) => argument.startsWith(`--${name}=`))?.slice(name.length + 3);

/** The data folder: the first argument, or ../shared/data. */
export function dataFolder(set) {
  const folder = join(process.argv.slice(2).find((argument) => !argument.startsWith("-")) ?? "../shared/data", set);
  if (existsSync(folder)) return folder;
  console.error(
    `${folder} does not exist. Pass the folder that holds ${set}/ as an argument; docs/benchmarks.md describes it.`,
  );
  process.exit(2);
}

export const unzip = (...path) => gunzipSync(readFileSync(join(...path)));

/** A labelled set's pages. Each one's bytes are read when asked for. */
export function labelledPages(set) {
  const folder = dataFolder(set);
  const lines = unzip(folder, "truth.jsonl.gz").toString().trim().split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .map((page) => ({ ...page, read: () => unzip(folder, "html", `${page.id}.html.gz`) }));
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "web-research-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function listen(handler, address = "127.0.0.1") {
  const server = createServer(handler);
  await once(server.listen(0, address), "listening");
  const host = `${address}:${server.address().port}`;
  return { host, url: `http://${host}`, close: () => server.close().closeAllConnections() };
}

export function indexWithCli(url, env) {
  const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  return promisify(execFile)(process.execPath, [cli, "index", url], { env, cwd: env.AGENT_WEB_STORE });
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const percent = (share) => `${(share * 100).toFixed(1)}%`;

export async function elapsedMs(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => (column === 0 ? String(cell).padEnd(widths[0]) : String(cell).padStart(widths[column])))
        .join("  "),
    );
  console.log();
}
