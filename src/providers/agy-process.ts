import { spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { systemCode } from "../core/errors.js";
import { type ProviderCall, ProviderFailure } from "./provider.js";

export interface AgyOutput {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

const MOST_OUTPUT_CHARS = 1_000_000;
const LAST_OUTPUT_MS = 500;

/** Runs agy with no shell, in an empty folder, and without our secrets in its environment. */
export async function runAgy(args: string[], call: ProviderCall): Promise<AgyOutput> {
  const env = call.programEnv();
  const path = call.settings.AGENT_WEB_AGY_PATH;
  const cwd = await mkdtemp(join(tmpdir(), "web-research-agy-"));
  try {
    return await run(/[\\/]/.test(path) ? resolve(path) : path, args, { cwd, env }, call.signal);
  } finally {
    await rm(cwd, { recursive: true, force: true }).catch((error: unknown) =>
      call.diagnose("agy's folder stayed", error),
    );
  }
}

function run(
  command: string,
  args: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  signal: AbortSignal,
): Promise<AgyOutput> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, {
      ...options,
      signal,
      killSignal: "SIGKILL",
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    const output = { stdout: "", stderr: "" };
    // A grandchild could hold the pipes open, and with them the call and our process.
    const closePipes = (): void => {
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const fail = (error: unknown): void => {
      child.kill("SIGKILL");
      closePipes();
      reject(error);
    };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (chunk: string) => {
        output[name] += chunk;
        // Signed out, it says so and then waits a minute for a login.
        if (/^\W*(?:error: )?Authentication required/im.test(output[name].slice(0, 500)))
          fail(new ProviderFailure("key", "signed out; run agy once to sign in"));
        else if (output[name].length > MOST_OUTPUT_CHARS) fail(new ProviderFailure("other", "too much output"));
      });
    }
    child.on("error", (error) => {
      const reason = systemCode(error) === "ENOENT" ? "not installed" : `could not start: ${systemCode(error)}`;
      fail(signal.aborted ? signal.reason : new ProviderFailure("other", `${reason}; check AGENT_WEB_AGY_PATH`));
    });
    child.on("exit", () => setTimeout(closePipes, LAST_OUTPUT_MS).unref());
    child.on("close", (exitCode) => resolve({ exitCode, ...output }));
  });
}
