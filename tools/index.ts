import type { Tool } from "../src/call/tool.js";
import { extractStructured } from "./extract_structured.js";
import { httpRequest } from "./http_request.js";
import { readArtifact } from "./read_artifact.js";
import { researchState } from "./research_state.js";
import { webFetch } from "./web_fetch.js";
import { webSearch } from "./web_search.js";

/** The one list that every door takes its tools from. */
export const TOOLS: readonly Tool[] = [
  webSearch,
  webFetch,
  readArtifact,
  httpRequest,
  extractStructured,
  researchState,
];
