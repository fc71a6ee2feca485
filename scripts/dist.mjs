// Bundles entry points into dist/. It is handed esbuild, which an install without dev dependencies keeps elsewhere.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { listPackages, NODE } from "./bundling.mjs";

export const PI_ENTRIES = { pi: "src/hosts/pi-tools.ts", worker: "src/work/worker.ts" };

/** Every call loads these, and finding their many small files costs more than running them. */
const NEEDED_AT_START = ["@exodus/bytes", "entities", "html-encoding-sniffer", "ipaddr.js", "lru-cache"];

/** A large table is passed over far sooner as a string than as code. */
const jsonAsText = {
  name: "json-as-text",
  setup(build) {
    build.onLoad({ filter: /node_modules.*\.json$/ }, ({ path }) => ({
      contents: `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(readFileSync(path, "utf8"))))});`,
    }));
  },
};

export async function bundleDist({ build, transformSync }, entryPoints, nodePaths = []) {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  // Dev dependencies that the source imports are bundled; splitting keeps lazy imports lazy.
  const { outputFiles, metafile } = await build({
    write: false,
    absWorkingDir: process.cwd(),
    entryPoints,
    nodePaths,
    outdir: "dist",
    bundle: true,
    splitting: true,
    // Folds constants across files, which V8 cannot. Names and lines stay.
    minifySyntax: true,
    format: "esm",
    ...NODE,
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !NEEDED_AT_START.includes(name)),
    plugins: [listPackages, jsonAsText],
    logLevel: "warning",
  });
  mkdirSync("dist", { recursive: true });
  for (const { path, text } of outputFiles) {
    const inputs = Object.keys(metafile.outputs[`dist/${basename(path)}`].inputs);
    // Our own code keeps its stack traces.
    const isOthers = inputs.length > 0 && inputs.every((input) => input.includes("node_modules/"));
    writeFileSync(path, isOthers ? transformSync(text, { minify: true, keepNames: true, lineLimit: 500 }).code : text);
  }
}
