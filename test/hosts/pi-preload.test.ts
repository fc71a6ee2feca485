import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/processes.js";

function imported(file, pattern) {
  const matches = readFileSync(join(ROOT, file), "utf8").matchAll(pattern);
  return [...matches].map(([, specifier]) => relative("src", join(dirname(file), specifier)));
}

test("src/hosts/pi-preload.ts lists every module that the core imports lazily", () => {
  const lazy = ["src", "tools"]
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".ts") && !file.startsWith("src/hosts/"))
    .flatMap((file) => imported(file, /\bimport\(\s*"(\.[^"]+)"/g));
  expect(lazy).toContain("search/search.js");
  expect(imported("src/hosts/pi-preload.ts", /^import "(.+)";$/gm).sort()).toEqual([...new Set(lazy)].sort());
});
