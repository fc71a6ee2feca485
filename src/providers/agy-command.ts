// How agy is started. On Windows it may be a batch file, which only cmd.exe can run.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../core/settings.js";
import { ProviderFailure } from "./provider.js";

export interface AgyTask {
  flags: string[];
  schema: string;
  /** Our own prose, and then the request as JSON. */
  prompt: string;
}

export interface AgyCommand {
  program: string;
  args: string[];
  /** The program is cmd.exe, the arguments are quoted already, and the schema must be put in `SCHEMA_FILE`. */
  isBatch: boolean;
}

export const SCHEMA_FILE = "schema.json";
const LONGEST_CMD_LINE = 8000;
const WINDOWS_ENDINGS = ["", ".exe", ".com", ".cmd", ".bat"];

export function agyCommand(path: string, { flags, schema, prompt }: AgyTask, env: Env, platform: string): AgyCommand {
  const isBare = !/[\\/]/.test(path);
  const named = isBare ? path : resolve(path);
  const program = platform === "win32" ? (findOnWindows(named, isBare, env) ?? named) : named;
  const isBatch = platform === "win32" && /\.(?:cmd|bat)$/i.test(program);
  // `--print` takes the next argument, so it goes last.
  const args = [...flags, "--json-schema", isBatch ? SCHEMA_FILE : schema, "--print", prompt];
  if (!isBatch) return { program, args, isBatch };

  const line = [program, ...args.map(inert)].map((word) => `"${word}"`).join(" ");
  if (line.length > LONGEST_CMD_LINE)
    throw new ProviderFailure("other", "the request is too long for a batch file; shorten the query and its filters");
  return { program: variable(env, "COMSPEC") ?? "cmd.exe", args: ["/d", "/v:off", "/s", "/c", `"${line}"`], isBatch };
}

/** Windows spells its variables in any case. */
function variable(env: Env, name: string): string | undefined {
  return Object.entries(env).find(([own]) => own.toUpperCase() === name)?.[1];
}

/** Node looks only for `.exe` and `.com`. The file with no ending that npm leaves beside them is for other shells. */
function findOnWindows(name: string, isBare: boolean, env: Env): string | undefined {
  const folders = (variable(env, "PATH") ?? "").split(";").filter(Boolean);
  return (isBare ? folders.map((folder) => join(folder.replaceAll('"', ""), name)) : [name])
    .flatMap((stem) => WINDOWS_ENDINGS.map((ending) => stem + ending))
    .find((file) => /\.(?:exe|com|cmd|bat)$/i.test(file) && existsSync(file));
}

/**
 * No escaping survives every batch file, since each `%*` is parsed again. So nothing that cmd.exe acts on is sent:
 * such a character becomes a JSON escape, which a model reads as well, and the JSON's own quotes become single.
 */
function inert(text: string): string {
  return text.replace(/\\.|["'%!^&|<>\n\uff01-\uff0f\uff1c\uff1e\uff5c]/g, (found) => {
    if (found === "\n") return " ";
    if (found === '"') return "'";
    const character = found.slice(-1);
    const isHarmlessEscape = found.length === 2 && /[\w\\]/.test(character);
    return isHarmlessEscape ? found : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
