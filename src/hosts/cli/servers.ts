import { WebError } from "../../core/errors.js";
import { type Env, readSettings } from "../../core/settings.js";
import type { CallOptions } from "../../core/types.js";
import { print, warn } from "./terminal.js";

export interface ServeFlags {
  host: string;
  port: string;
  prefix: string;
}

export async function serve(env: Env, { host, port, prefix }: ServeFlags): Promise<void> {
  if (!/^\d{1,5}$/.test(port.trim()) || Number(port) > 65_535)
    throw new WebError("invalid_input", "--port must be a number from 0 to 65535.");
  const { ApiServer } = await import("../http/server.js");
  const server = new ApiServer({ env, host: host.trim(), port: Number(port), prefix: prefix.trim(), log: warn });
  (await import("./memory.js")).keepMemoryLevel();
  const base = await server.listen();
  // Once each, so that a second signal ends the process at once.
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void server.stop());
  print(base);
}

export async function serveMcp(env: Env, owner: CallOptions): Promise<void> {
  const [{ createWebResearch }, { serveMcpOverStdio }] = await Promise.all([
    import("../../kit.js"),
    import("../mcp.js"),
  ]);
  await serveMcpOverStdio(createWebResearch({ env }), readSettings(env), owner);
}
