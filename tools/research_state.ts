import { Type } from "@sinclair/typebox";
import { choice, defineTool } from "../src/core/tool.js";
import { researchStatus } from "../src/research/status.js";

export const researchState = defineTool({
  name: "research_state",
  description: "This session's queries and sources.",
  readOnly: false,
  input: Type.Object({ action: choice(["status"], { default: "status" }) }),
  run: (_args, context) => researchStatus(context),
});
