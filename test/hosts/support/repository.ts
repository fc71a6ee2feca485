import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { mustRun, npmEnv, ROOT } from "./processes.js";

export const git = (args, cwd) =>
  mustRun("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    env: { ...npmEnv(), GIT_CONFIG_GLOBAL: "/dev/null" },
  });

/** The working tree as the one commit of a new repository, so that uncommitted changes are tested too. */
export async function snapshotRepository(folder) {
  mkdirSync(folder, { recursive: true });
  const files = (await git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT)).split("\0");
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path))))
    cpSync(join(ROOT, file), join(folder, file));
  await git(["init", "--initial-branch=main"], folder);
  await git(["add", "."], folder);
  await git(["commit", "-m", "Snapshot"], folder);
  await git(["update-server-info"], folder);
  return folder;
}
