// Builds dist/. Silent on stdout, which `npm pack --json` callers parse.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transformSync } from "esbuild";
import { bundledLicences, listPackages, NODE } from "./bundling.mjs";
import { buildLoopengineTools } from "./loopengine/build.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies, version } = JSON.parse(readFileSync("package.json", "utf8"));
const startedAt = Date.now();

/** Every call loads these, and finding their many small files costs more than running them. */
const NEEDED_AT_START = ["@exodus/bytes", "entities", "html-encoding-sniffer", "ipaddr.js", "lru-cache"];

// Dev dependencies that the source imports are bundled; splitting keeps lazy imports lazy.
const { outputFiles, metafile } = await build({
  write: false,
  entryPoints: { index: "src/index.ts", kit: "src/kit.ts", worker: "src/work/worker.ts", cli: "src/hosts/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  ...NODE,
  external: Object.keys(dependencies).filter((name) => !NEEDED_AT_START.includes(name)),
  plugins: [listPackages],
  logLevel: "warning",
});
mkdirSync("dist", { recursive: true });
for (const { path, text } of outputFiles) {
  const inputs = Object.keys(metafile.outputs[`dist/${basename(path)}`].inputs);
  // Our own code keeps its stack traces.
  const isOthers = inputs.length > 0 && inputs.every((input) => input.includes("node_modules/"));
  writeFileSync(path, isOthers ? transformSync(text, { minify: true, keepNames: true, lineLimit: 500 }).code : text);
}
chmodSync("dist/cli.js", 0o755);
await buildLoopengineTools(version);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", bundledLicences());

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--noCheck"], { stdio: ["ignore", 2, 2] });

// Leftovers go last, so that a server running from dist/ never finds it empty.
for (const name of readdirSync("dist", { recursive: true })) {
  const stats = statSync(`dist/${name}`);
  if (stats.isFile() && stats.mtimeMs < startedAt - 2000) rmSync(`dist/${name}`);
}
