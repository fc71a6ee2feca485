import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs a test folder's own packages, unless they are as new as its lock file and `proof` is among them. */
export function installPackages(folder, proof, ...flags) {
  const installedAt = changedAt(proof) && changedAt(join(folder, "node_modules/.package-lock.json"));
  if (installedAt >= changedAt(join(folder, "package-lock.json"))) return;
  execFileSync("npm", ["ci", "--prefix", folder, "--prefer-offline", "--no-audit", "--loglevel=error", ...flags], {
    stdio: "inherit",
  });
}
