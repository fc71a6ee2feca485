import { coerceArguments } from "./arguments.js";
import type { CallContext, Services } from "./context.js";
import { type Deadline, withDeadline } from "./deadline.js";
import { messageOf, WebError } from "./errors.js";
import { renderParts } from "./fence.js";
import { mapStrings } from "./redact.js";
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
  const notes = new Set<string>();
  const note = (text: string): void => void notes.add(text);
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
    const args = coerceArguments(tool.inputSchema, input, note);
    const output = await withDeadline(cancellation, limit, timedOut, (deadline) => {
      const scope = options.scope || "default";
      const session = options.session || "default";
      const context: CallContext = { ...services, ...deadline, scope, session, note, progress };
      return tool.run(args, context);
    });
    return render(output, [...notes], clean);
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
