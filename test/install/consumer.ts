// A user's program. It is copied beside the installed package, where `tsc` checks it, so it has types.
import { createWebResearch, extractPage, type ToolResult, WebError } from "web-research-kit";

const kit = createWebResearch();
const calls: [string, object][] = JSON.parse(process.argv[2] ?? "[]");

const outcomes = await Promise.all(
  calls.map(async ([tool, args]) => {
    try {
      const result: ToolResult = await kit.call(tool, args, { session: "consumer" });
      return { failed: false, text: result.content[0].text };
    } catch (error) {
      if (!(error instanceof WebError)) throw error;
      return { failed: true, text: `${error.code}: ${error.message}` };
    }
  }),
);
console.log(JSON.stringify(outcomes));

// @ts-expect-error The types are real: were they `any`, this line would pass.
export const misuse = () => extractPage("<p>Pears</p>", { mode: "everything" });
