import { Type } from "@sinclair/typebox";
import { choice, defineTool } from "../src/call/tool.js";
import { lazy } from "../src/core/lazy.js";

const recordModule = lazy(() => import("../src/findings/record.js"));
const recallModule = lazy(() => import("../src/findings/recall.js"));
const reportModule = lazy(() => import("../src/findings/report.js"));
const statusModule = lazy(() => import("../src/findings/status.js"));

export const researchState = defineTool({
  name: "research_state",
  description:
    "Keep track of research. status: this session's queries and sources. record: save a claim, and check that its quote is really on the page at url. recall: search earlier findings and pages by query, offline. report: this session's findings with numbered sources.",
  readOnly: false,
  input: Type.Object({
    action: choice(["status", "record", "recall", "report"], { default: "status" }),
    claim: Type.Optional(Type.String()),
    url: Type.Optional(Type.String()),
    quote: Type.Optional(Type.String({ description: "The page's exact words" })),
    query: Type.Optional(Type.String()),
  }),

  async run(args, context) {
    switch (args.action) {
      case "record":
        return (await recordModule()).recordFinding(args, context);
      case "recall":
        return (await recallModule()).recall(args.query, context);
      case "report":
        return (await reportModule()).report(context);
      default:
        if (args.claim || args.quote) context.note("argument", 'Nothing was recorded: that takes action "record".');
        return (await statusModule()).researchStatus(context);
    }
  },
});
