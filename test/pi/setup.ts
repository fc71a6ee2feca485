import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));

export const MODULES = join(HERE, "node_modules");
export const NODE_22 = join(MODULES, "node/bin/node");

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs this folder's packages, unless they are as new as its lock file. */
export function setup() {
  const installedAt = changedAt(NODE_22) && changedAt(join(MODULES, ".package-lock.json"));
  if (installedAt >= changedAt(join(HERE, "package-lock.json"))) return;
  execFileSync("npm", ["ci", "--prefix", HERE, "--prefer-offline", "--no-audit", "--loglevel=error"], {
    stdio: "inherit",
  });
}
