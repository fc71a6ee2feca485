import type { ToolOutput } from "../core/output.js";
import { characterBoundary } from "../core/text.js";
import type { CallOptions, ToolResult } from "../core/types.js";
import { noteLine, type ResultWriter } from "./result.js";

type Limit = NonNullable<CallOptions["outputLimit"]>;

const MOST_RECUTS = 3;
const LEAST_CHARS = 200;
/** Room for the fence's end and the notes that follow a cut. */
const MARGIN = 0.85;

/** How many times over the limit a text is. */
function overrun(text: string, { bytes, lines }: Limit): number {
  return Math.max(Buffer.byteLength(text) / bytes, text.split("\n").length / lines);
}

/** Brings an output within a host's limit: by a shorter excerpt, so that paging stays exact, or else by a cut. */
export async function fitOutput(first: ToolOutput, limit: Limit, writer: ResultWriter): Promise<ToolResult> {
  let result = writer.write(first);
  for (let recuts = 0; first.recut && recuts < MOST_RECUTS; recuts++) {
    const [{ text }] = result.content;
    const body = String(result.details.body ?? "");
    // What lies around the body, such as a list of links, may be too long alone. Then a shorter one only loses text.
    if (overrun(text, limit) <= 1 || overrun(text, limit) - overrun(body, limit) > 1) break;
    writer.forget("excerpt");
    const shorter = Math.floor((body.length * MARGIN) / overrun(text, limit));
    result = writer.write(await first.recut(Math.max(LEAST_CHARS, shorter)));
  }
  return cutResult(result, limit);
}

/** The last resort, which says that it was used. */
export function cutResult(result: ToolResult, limit: Limit): ToolResult {
  const { details, content } = result;
  const [{ text }, ...images] = content;
  if (overrun(text, limit) <= 1) return result;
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
  const lines = [kept, ...(isOpen ? [`</${tag}>`] : []), ...notes.map(noteLine)];
  return { content: [{ type: "text", text: lines.join("\n") }, ...images], details: { ...details, notes } };
}
