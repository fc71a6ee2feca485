// Builds dist/. Silent on stdout, which `npm pack --json` callers parse.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });

// Dev dependencies that the source imports are bundled; splitting keeps lazy imports lazy.
await build({
  entryPoints: { index: "src/index.ts", cli: "src/hosts/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly", "--noCheck"], { stdio: ["ignore", 2, 2] });
