import { characterBoundary } from "./text.js";
import type { CallOptions, ToolResult } from "./types.js";

type Limit = NonNullable<CallOptions["outputLimit"]>;

/** A call that is safe to make again. */
interface Repeatable {
  args: Record<string, unknown>;
  run(args: Record<string, unknown>): Promise<ToolResult>;
}

const MOST_REPEATS = 3;
const LEAST_CHARS = 200;
/** Room for the fence's end and the notes that follow a cut. */
const MARGIN = 0.85;

/** How many times over the limit a text is. */
function overrun(text: string, { bytes, lines }: Limit): number {
  return Math.max(Buffer.byteLength(text) / bytes, text.split("\n").length / lines);
}

/** Brings a result within a host's limit: by asking for less, so that paging stays exact, or else by a cut that says so. */
export async function fitOutput(first: ToolResult, limit: Limit, call: Repeatable | undefined): Promise<ToolResult> {
  let result = first;
  for (let repeats = 0; overrun(result.content[0].text, limit) > 1; repeats++) {
    const { body } = result.details;
    if (!call || typeof body !== "string" || repeats === MOST_REPEATS) return cut(result, limit);
    // What lies around the body, such as a list of links, may be too long alone. Then asking for less only loses text.
    if (overrun(result.content[0].text.replace(body, ""), limit) > 1) return cut(result, limit);
    const shorter = Math.floor((body.length * MARGIN) / overrun(result.content[0].text, limit));
    result = await call.run({ ...call.args, max_chars: Math.max(LEAST_CHARS, shorter), fresh: undefined });
  }
  return result;
}

function cut({ content: [{ text }, ...images], details }: ToolResult, limit: Limit): ToolResult {
  let kept = text;
  while (overrun(kept, limit) > MARGIN)
    kept = kept.slice(0, characterBoundary(kept, Math.floor((kept.length * MARGIN * 0.98) / overrun(kept, limit))));
  // The first fence in the text has this result's own tag, which no page can know.
  const tag = /^<(untrusted-web-content-\w+)>$/m.exec(text)?.[1];
  const isOpen = tag !== undefined && kept.lastIndexOf(`<${tag}>`) > kept.lastIndexOf(`</${tag}>`);
  const artifact =
    typeof details.artifact === "string" ? ` read_artifact with id "${details.artifact}" has all of it.` : "";
  const notes = [
    ...details.notes,
    `This host's output limit cut the text above, so any offset given for what follows is too late.${artifact}`,
  ];
  const lines = [kept, ...(isOpen ? [`</${tag}>`] : []), ...notes.map((note) => `Note: ${note}`)];
  return { content: [{ type: "text", text: lines.join("\n") }, ...images], details: { ...details, notes } };
}
