import { coerceArguments } from "./arguments.js";
import type { CallContext, Services } from "./context.js";
import { type Deadline, withDeadline } from "./deadline.js";
import { messageOf, WebError } from "./errors.js";
import { renderParts } from "./fence.js";
import { fitOutput } from "./output-limit.js";
import { mapStrings } from "./redact.js";
import { callRemote } from "./remote.js";
import { duration, stripControls } from "./text.js";
import type { Tool, ToolOutput } from "./tool.js";
import type { CallOptions, ToolResult } from "./types.js";

/** The one path that every call takes, whatever the tool and the door. `closing` fires when the kit closes. */
export async function callTool(
  tool: Tool,
  input: unknown,
  options: CallOptions,
  services: Services,
  closing: AbortSignal,
): Promise<ToolResult> {
  const clean = (text: string): string => services.redact(stripControls(text));
  const argumentNotes: string[] = [];
  const progress = (message: string): void => {
    try {
      options.onProgress?.(clean(message));
    } catch {
      // A host's broken progress display must not fail the call.
    }
  };
  const operatorLimit = tool.timeLimitMs?.(services.settings) ?? services.settings.AGENT_WEB_FETCH_TOTAL_WALL_MS;
  const limit = Math.min(operatorLimit, options.timeoutMs ?? Infinity);
  const timedOut = (): WebError => {
    const remedy = limit < operatorLimit ? "allow more time" : "raise AGENT_WEB_FETCH_TOTAL_WALL_MS";
    return new WebError(
      "timeout",
      `${tool.name} did not finish in ${duration(limit)}. Try another source, or ${remedy}.`,
    );
  };
  const cancellation = cancelOn([options.signal, closing]);

  try {
    const args = coerceArguments(tool.inputSchema, input, (text) => argumentNotes.push(text));
    return await withDeadline(cancellation, limit, timedOut, async (deadline) => {
      const owner = { scope: options.scope || "default", session: options.session || "default" };
      const run = async (toolArgs: Record<string, unknown>): Promise<ToolResult> => {
        const notes = new Set(argumentNotes);
        const context: CallContext = {
          ...services,
          ...deadline,
          ...owner,
          note: (text) => void notes.add(text),
          progress,
        };
        const remote = services.settings.WEB_ACCESS_KIT_URL;
        if (remote)
          return mapStrings(withNotes(await callRemote(remote, tool.name, toolArgs, context), [...notes]), clean);
        return render(await tool.run(toolArgs, context), [...notes], clean);
      };
      const result = await run(args);
      return options.outputLimit
        ? fitOutput(result, options.outputLimit, tool.readOnly ? { args, run } : undefined)
        : result;
    });
  } catch (error) {
    // Rebuilt without its cause or stack, either of which could hold a secret.
    if (error instanceof WebError) throw new WebError(error.code, clean(error.message));
    throw new WebError(
      "unsupported_content",
      clean(`${tool.name} failed unexpectedly (${messageOf(error)}). Try another source.`),
    );
  } finally {
    cancellation.release();
  }
}

function render(
  { parts, appendix = [], image, details }: ToolOutput,
  notes: string[],
  clean: (text: string) => string,
): ToolResult {
  const text = clean(renderParts([...parts, ...notes.map((note) => `Note: ${note}`), ...appendix]));
  return {
    content: [{ type: "text", text }, ...(image ? [image] : [])],
    details: mapStrings({ ...details, notes }, clean),
  };
}

/** A finished result with more notes at its end. */
export function withNotes({ content: [{ text }, ...images], details }: ToolResult, notes: string[]): ToolResult {
  return {
    content: [{ type: "text", text: [text, ...notes.map((note) => `Note: ${note}`)].join("\n") }, ...images],
    details: { ...details, notes: [...(details.notes ?? []), ...notes] },
  };
}

// AbortSignal.any would leak one entry per call on the kit's long-lived signal.
function cancelOn(signals: (AbortSignal | undefined)[]): Deadline & { release(): void } {
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new WebError("aborted", "The call was cancelled."));
  for (const signal of signals) {
    if (signal?.aborted) cancel();
    else signal?.addEventListener("abort", cancel, { once: true });
  }
  const release = (): void => {
    for (const signal of signals) signal?.removeEventListener("abort", cancel);
  };
  return { signal: controller.signal, remainingMs: () => Infinity, release };
}
