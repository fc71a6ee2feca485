export type { ToolArguments, ToolDetails, ToolName } from "./core/contract.js";
export { type ErrorCode, WebError } from "./core/errors.js";
export type {
  CallOptions,
  Diagnostic,
  ImageContent,
  JsonSchema,
  Network,
  TextContent,
  ToolInfo,
  ToolResult,
} from "./core/types.js";
export { type ExtractedPage, type ExtractOptions, extractPage } from "./extract-page.js";
export { createWebResearch, type WebResearch, type WebResearchOptions } from "./kit.js";
