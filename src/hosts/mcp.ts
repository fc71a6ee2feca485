import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  type jsonSchemaValidator,
  McpServer,
} from "@modelcontextprotocol/server";
import { WebError } from "../core/errors.js";
import { VERSION } from "../core/settings.generated.js";
import type { Settings } from "../core/settings.js";
import type { CallOptions, ToolResult } from "../core/types.js";
import type { WebResearch } from "../kit.js";
import { listedTools } from "./listing.js";
import { instructions, offerSkill } from "./mcp-skill.js";

/** The core checks arguments, and forgives more than a schema can say. */
const passThrough: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

type McpCall = (
  tool: string,
  args: unknown,
  request: { requestId: string | number; signal: AbortSignal; onProgress(message: string): void },
) => Promise<ToolResult>;

export function createMcpServer(settings: Settings, call: McpCall): McpServer {
  const server = new McpServer(
    { name: "web-research-kit", version: VERSION },
    { instructions: instructions(settings.AGENT_WEB_TOOL_PREFIX) },
  );
  offerSkill(server, settings.AGENT_WEB_TOOL_PREFIX);
  for (const { name, listedName, title, description, inputSchema, readOnly } of listedTools(settings)) {
    const annotations = {
      readOnlyHint: readOnly,
      destructiveHint: name === "http_request",
      openWorldHint: name !== "read_artifact",
    };
    const schema = fromJsonSchema(inputSchema as JsonSchemaType, passThrough);
    server.registerTool(
      listedName,
      { title, description, inputSchema: schema, annotations },
      async (args, { mcpReq }): Promise<CallToolResult> => {
        const progressToken = mcpReq._meta?.progressToken;
        let progress = 0;
        const onProgress = (message: string): void => {
          if (progressToken === undefined) return;
          mcpReq
            .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
            .catch(() => {});
        };
        try {
          // No structured content: clients that show it to the model would pay for the text twice.
          const { content } = await call(name, args, { requestId: mcpReq.id, signal: mcpReq.signal, onProgress });
          return { content };
        } catch (error) {
          if (!(error instanceof WebError)) throw error;
          return { content: [{ type: "text", text: `${error.code}: ${error.message}` }], isError: true };
        }
      },
    );
  }
  return server;
}

/** Serves one client until it closes standard input. The process is one conversation unless told otherwise. */
export async function serveMcpOverStdio(
  kit: WebResearch,
  settings: Settings,
  { scope, session = randomUUID() }: CallOptions,
): Promise<void> {
  listedTools(settings);
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(() =>
    createMcpServer(settings, (tool, args, { signal, onProgress }) =>
      kit.call(tool, args, { scope, session, signal, onProgress }),
    ),
  );
  process.stdin.once("end", () => void kit.close());
}
