import { setMaxListeners } from "node:events";
import { TOOLS } from "../tools/index.js";
import { callTool } from "./core/call.js";
import type { Services } from "./core/context.js";
import { WebError } from "./core/errors.js";
import { createRedactor } from "./core/redact.js";
import { type Env, readSettings } from "./core/settings.js";
import { clip } from "./core/text.js";
import type { CallOptions, Network, ToolInfo, ToolResult } from "./core/types.js";
import { HttpClient } from "./net/client.js";
import { Robots } from "./net/robots.js";
import { openStore } from "./store/open.js";

export interface WebResearchOptions {
  /** Replaces `process.env`. */
  env?: Env;
  network?: Network;
}

export interface WebResearch {
  readonly tools: readonly ToolInfo[];
  /** Fails with a WebError, whose `code` says why. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
  /** Cancels the calls in flight and frees connections. Nothing idle keeps a process alive, even without it. */
  close(): Promise<void>;
}

export function listTools(): ToolInfo[] {
  return TOOLS.map(({ name, description, inputSchema, readOnly }) => ({
    name,
    description,
    inputSchema: structuredClone(inputSchema),
    readOnly,
  }));
}

/** Throws `invalid_config` at once if a setting is wrong. */
export function createWebResearch({ env = process.env, network }: WebResearchOptions = {}): WebResearch {
  const settings = readSettings(env);
  const http = new HttpClient(settings, network);
  const { store, pacing } = openStore(settings, env);
  const robots = settings.AGENT_WEB_ROBOTS ? new Robots(http) : undefined;
  const services: Services = { env, settings, http, robots, store, pacing, redact: createRedactor(settings) };
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  return {
    tools: listTools(),

    async call(name, args, options = {}) {
      const tool = TOOLS.find((candidate) => candidate.name === name);
      if (tool) return callTool(tool, args, options, services, closing.signal);
      const known = TOOLS.map((candidate) => candidate.name).join(", ");
      throw new WebError(
        "not_found",
        `There is no tool named ${JSON.stringify(clip(String(name), 60))}. The tools are: ${known}.`,
      );
    },

    async close() {
      closing.abort();
      await Promise.all([http.close(), store.close()]);
    },
  };
}
