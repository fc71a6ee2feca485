// Pi installs without dev dependencies and runs the source, so a missing build tool is no failure.
import { createRequire } from "node:module";

function installed(name) {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch {
    return false;
  }
}

if (["esbuild", "typescript", "@sinclair/typebox"].every(installed)) await import("./build.mjs");
