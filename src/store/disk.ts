import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { type FileHandle, mkdir, open, readdir, rename, rm, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Diagnose } from "../core/diagnostics.js";
import { systemCode } from "../core/errors.js";
import { type Backend, FINDINGS, FORMAT, MOST_SESSION_LINES, type Shelf } from "./backend.js";

interface StoredFile {
  name: string;
  path: string;
  size: number;
  modified: number;
}

// Those of `fs/promises` make a handle for each file, which doubles what a small one costs.
const [readFile, writeFile, appendFile] = [promisify(fs.readFile), promisify(fs.writeFile), promisify(fs.appendFile)];

const OWNER_ONLY = { file: 0o600, folder: 0o700 };
const EVICTABLE_FOLDERS = ["documents", "index", "sessions"];
const UNFINISHED = ".tmp";
/** An unfinished file this old was left by a writer that was killed. */
const ABANDONED_MS = 600_000;
const LONGEST_RENAME_WAIT_MS = 500;
const FIRST_TAIL_BYTES = 2_000_000;

/** Undefined where the file is not there; any other failure stands. */
function ifPresent<T>(action: Promise<T>): Promise<T | undefined> {
  return action.catch((error: unknown) =>
    /^(ENOENT|ENOTDIR)$/.test(systemCode(error) ?? "") ? undefined : Promise.reject(error),
  );
}

/** In pieces, so that other calls get their turns while a long log is read. It closes the file. */
async function allLines(file: FileHandle): Promise<string[]> {
  const lines: string[] = [];
  for await (const line of file.readLines()) if (line) lines.push(line);
  return lines;
}

/** Reads only the file's end, and more of it where the lines are long. */
async function lastLines(file: FileHandle, most: number, bytes = FIRST_TAIL_BYTES): Promise<string[]> {
  const { size } = await file.stat();
  const start = Math.max(0, size - bytes);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(size - start), 0, size - start, start);
  const lines = buffer
    .toString("utf8", 0, bytesRead)
    .split("\n")
    .slice(start > 0 ? 1 : 0)
    .filter(Boolean);
  return start > 0 && lines.length < most ? lastLines(file, most, 2 * bytes) : lines.slice(-most);
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open, which is seldom for long. */
async function replace(from: string, to: string, waitMs = 10): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (!/^(EPERM|EACCES|EBUSY)$/.test(systemCode(error) ?? "") || waitMs > LONGEST_RENAME_WAIT_MS) throw error;
    await sleep(waitMs);
    await replace(from, to, waitMs * 2);
  }
}

/** Plain files, safe for several processes with no locks: values are renamed into place, and logs only appended to. */
export class DiskBackend implements Backend {
  readonly #root: string;
  readonly #folder: string;
  readonly #capBytes: number;
  readonly #untidy: (error: unknown) => void;
  #bytesUntilSweep: number;

  constructor(root: string, capBytes: number, diagnose?: Diagnose) {
    this.#untidy = (error) => diagnose?.("The store could not be tidied", error);
    this.#root = root;
    this.#folder = join(root, FORMAT);
    this.#capBytes = capBytes;
    // A random start gives many short-lived processes the same rate of sweeps as one long-lived one.
    this.#bytesUntilSweep = (Math.random() * capBytes) / 10;
  }

  async read(scope: string, shelf: Shelf, key: string): Promise<string | undefined> {
    // Given an encoding, Node decodes a large file in pieces, which then have to be copied together.
    return (await ifPresent(readFile(join(this.#folder, scope, shelf, key))))?.toString();
  }

  async write(scope: string, shelf: Shelf, key: string, value: string): Promise<void> {
    const path = join(this.#folder, scope, shelf, key);
    const draft = `${path}.${randomUUID()}${UNFINISHED}`;
    const bytes = Buffer.from(value);
    try {
      await this.#inFolder(path, () => writeFile(draft, bytes, { mode: OWNER_ONLY.file }));
      await replace(draft, path);
    } catch (error) {
      await rm(draft, { force: true }).catch(this.#untidy);
      throw error;
    }
    await this.#count(bytes.length, path);
  }

  async documentKeys(scope: string): Promise<string[]> {
    const files = await listFiles(join(this.#folder, scope, "documents"));
    return files.sort((a, b) => b.modified - a.modified).flatMap(({ name }) => (name.endsWith(UNFINISHED) ? [] : name));
  }

  async clear(only?: string): Promise<number> {
    let removed = 0;
    for (const scope of only ? [only] : ((await ifPresent(readdir(this.#folder))) ?? [])) {
      const documents = await ifPresent(readdir(join(this.#folder, scope, "documents")));
      removed += documents?.length ?? 0;
      for (const shelf of ["index", "documents"] satisfies Shelf[])
        await ifPresent(rm(join(this.#folder, scope, shelf), { recursive: true, maxRetries: 3 }));
    }
    return removed;
  }

  async append(scope: string, log: string, line: string): Promise<void> {
    const path = this.#logPath(scope, log);
    // The newline in front keeps a line that a kill or a full disk cut short from spoiling this one.
    const bytes = Buffer.from(`\n${line}\n`);
    await this.#inFolder(path, () => appendFile(path, bytes, { mode: OWNER_ONLY.file, flush: log === FINDINGS }));
    if (log !== FINDINGS) await this.#count(bytes.length, path);
  }

  async lines(scope: string, log: string): Promise<string[]> {
    const file = await ifPresent(open(this.#logPath(scope, log)));
    if (!file) return [];
    if (log === FINDINGS) return allLines(file);
    try {
      return await lastLines(file, MOST_SESSION_LINES);
    } finally {
      await file.close();
    }
  }

  async close(): Promise<void> {}

  #logPath(scope: string, log: string): string {
    return join(this.#folder, scope, log === FINDINGS ? "" : "sessions", `${log}.jsonl`);
  }

  /** Makes the folders only when they turn out to be missing, which also copes with a store deleted under us. */
  async #inFolder<T>(path: string, action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      if (systemCode(error) !== "ENOENT") throw error;
    }
    await mkdir(dirname(path), { recursive: true, mode: OWNER_ONLY.folder });
    // A folder that holds anything else is not ours to hide from git.
    const isOurs = (await readdir(this.#root)).every((name) => name === FORMAT || name === ".gitignore");
    // The inner one is always written, since the root may have someone else's that ignores nothing.
    for (const folder of isOurs ? [this.#folder, this.#root] : [this.#folder])
      await writeFile(join(folder, ".gitignore"), "*\n", { flag: "wx", mode: OWNER_ONLY.file }).catch(
        (error: unknown) => systemCode(error) === "EEXIST" || this.#untidy(error),
      );
    return action();
  }

  async #count(bytes: number, justWritten: string): Promise<void> {
    this.#bytesUntilSweep -= bytes;
    if (this.#bytesUntilSweep > 0) return;
    this.#bytesUntilSweep = this.#capBytes / 10;
    // The write itself has succeeded, whatever becomes of the sweep.
    await this.#sweep(justWritten).catch(this.#untidy);
  }

  /** Evicts the oldest files until there is room under the cap for all that is written before the next sweep. */
  async #sweep(spared: string): Promise<void> {
    let files: StoredFile[] = [];
    for (const scope of await readdir(this.#folder)) {
      for (const folder of EVICTABLE_FOLDERS) files = files.concat(await listFiles(join(this.#folder, scope, folder)));
    }
    const emptied = new Set<string>();
    let excess = files.reduce((total, { size }) => total + size, 0) - this.#capBytes * 0.9;
    for (const { path, size, modified } of files.sort((a, b) => a.modified - b.modified)) {
      const isDue = path.endsWith(UNFINISHED) ? modified < Date.now() - ABANDONED_MS : excess > 0 && path !== spared;
      if (!isDue) continue;
      await rm(path, { force: true });
      excess -= size;
      emptied.add(dirname(path));
    }
    for (const folder of emptied) await removeIfEmpty(folder).then(() => removeIfEmpty(dirname(folder)));
  }
}

function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch((error: unknown) => {
    if (!/^(ENOTEMPTY|EEXIST|ENOENT)$/.test(systemCode(error) ?? "")) throw error;
  });
}

async function listFiles(folder: string): Promise<StoredFile[]> {
  const names = (await ifPresent(readdir(folder))) ?? [];
  const files: StoredFile[] = [];
  const describe = async (name: string): Promise<void> => {
    const path = join(folder, name);
    const stats = await ifPresent(stat(path));
    if (stats?.isFile()) files.push({ name, path, size: stats.size, modified: stats.mtimeMs });
  };
  // In batches, so that a large store does not crowd other work out of the thread pool.
  for (let start = 0; start < names.length; start += 64)
    await Promise.all(names.slice(start, start + 64).map(describe));
  return files;
}
