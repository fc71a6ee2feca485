import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemCode } from "../core/errors.js";
import { type AgyCommand, type AgyTask, agyCommand, SCHEMA_FILE } from "./agy-command.js";
import { type ProviderCall, ProviderFailure } from "./provider.js";

export interface AgyOutput {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

const MOST_OUTPUT_CHARS = 1_000_000;
const LAST_OUTPUT_MS = 500;

/** Runs agy in a folder of its own, and without our secrets in its environment. */
export async function runAgy(task: AgyTask, call: ProviderCall): Promise<AgyOutput> {
  const env = call.programEnv();
  const command = agyCommand(call.settings.AGENT_WEB_AGY_PATH, task, env, process.platform);
  const cwd = await mkdtemp(join(tmpdir(), "web-research-agy-"));
  try {
    if (command.isBatch) await writeFile(join(cwd, SCHEMA_FILE), task.schema);
    return await run(command, { cwd, env }, call);
  } finally {
    await rm(cwd, { recursive: true, force: true }).catch((error: unknown) =>
      call.diagnose("agy's folder stayed", error),
    );
  }
}

function run(
  { program, args, isBatch }: AgyCommand,
  options: { cwd: string; env: NodeJS.ProcessEnv },
  { signal, diagnose }: ProviderCall,
): Promise<AgyOutput> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      ...options,
      windowsVerbatimArguments: isBatch,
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
      // Ending cmd.exe alone would leave agy running.
      if (isBatch && child.pid && child.exitCode === null)
        spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on(
          "error",
          (cause) => {
            diagnose("agy could not be ended", cause);
            child.kill("SIGKILL");
          },
        );
      else child.kill("SIGKILL");
      closePipes();
      reject(error);
    };
    const abort = (): void => fail(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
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
      fail(new ProviderFailure("other", `${reason}; check AGENT_WEB_AGY_PATH`, undefined, { cause: error }));
    });
    child.on("exit", () => setTimeout(closePipes, LAST_OUTPUT_MS).unref());
    child.on("close", (exitCode) => {
      signal.removeEventListener("abort", abort);
      resolve({ exitCode, ...output });
    });
  });
}
