// Builds dist/loopengine/: one file for each tool, importing only node: modules and each other.
import { mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { listPackages, NODE } from "../bundling.mjs";
import { packFiles, packSource } from "./pack.mjs";
import { runtimeFile, toolFile } from "./templates.mjs";

const RUNTIME_HOST = "research_state";
const MOST_BYTES = 14_000_000;

/** Large, loaded on first use, and imported only by name. These are minified; the rest keeps its stack traces. */
const LARGE_PACKAGES = [
  "undici/lib/api/api-request.js",
  "undici/lib/dispatcher/agent.js",
  "tough-cookie",
  "ioredis",
  "numfmt",
  "marked",
  "yauzl",
  "yaml",
  "jschardet",
  "postal-mime",
  "hyparquet",
  "fzstd",
  "modern-tar",
  "@embedpdf/pdfium",
];

async function bundle(options) {
  const { outputFiles } = await build({
    bundle: true,
    write: false,
    format: "cjs",
    ...NODE,
    // Code compiled from a string has no loader for import(), and no URL.
    supported: { ...NODE.supported, "dynamic-import": false },
    define: { "import.meta": "{}" },
    plugins: [listPackages],
    logLevel: "warning",
    ...options,
  });
  return outputFiles[0].text;
}

async function runtimeSource() {
  const loaders = LARGE_PACKAGES.map((name) => `"${name}": () => require("${name}")`).join(", ");
  const packages = await bundle({
    stdin: { contents: `module.exports = { ${loaders} };`, resolveDir: "." },
    // PDFium's loader asks where it is, though it is handed its module.
    define: { "import.meta": "{}", __dirname: '"."', __filename: '"pdfium"' },
    minify: true,
    keepNames: true,
    lineLimit: 500,
  });
  const own = await bundle({ entryPoints: ["src/hosts/loopengine/runtime.ts"], external: LARGE_PACKAGES });
  return `// Minified copies of ${LARGE_PACKAGES.join(", ")}. The kit's own code follows them.
const largePackages = (function (module) {
${packages}
return module.exports;
})({});

(function (require) {
${own}
})((name) => (largePackages[name] ? largePackages[name]() : require(name)));
`;
}

export async function buildLoopengineTools(version) {
  const [source, files] = await Promise.all([runtimeSource().then(packSource), packFiles()]);
  const { listTools } = await import(pathToFileURL("dist/kit.js").href);
  mkdirSync("dist/loopengine", { recursive: true });
  let bytes = 0;
  for (const tool of listTools()) {
    const text = tool.name === RUNTIME_HOST ? runtimeFile(tool, version, source, files) : toolFile(tool, version);
    writeFileSync(`dist/loopengine/${tool.name}.ts`, text);
    bytes += Buffer.byteLength(text);
  }
  if (bytes > MOST_BYTES)
    throw new Error(`The loopengine tool files come to ${bytes} bytes; the limit is ${MOST_BYTES}.`);
}
