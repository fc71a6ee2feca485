import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Settings } from "../../core/settings.js";
import type { WebResearch } from "../../kit.js";
import { createMcpServer } from "../mcp.js";
import { ownerOf } from "./owner.js";

export interface McpRoute {
  handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void>;
  close(): Promise<void>;
}

/** MCP over Streamable HTTP. It keeps no state between requests, so replicas need no sticky routing. */
export function createMcpRoute(call: WebResearch["call"], settings: Settings): McpRoute {
  const handler = createMcpHandler(({ requestInfo }) =>
    createMcpServer(
      call,
      settings,
      ownerOf((name) => requestInfo?.headers.get(name)),
    ),
  );
  return { handle: toNodeHandler(handler), close: () => handler.close() };
}
