import { hasCode } from "../core/errors.js";
import { tooLarge } from "../core/limits.js";
import { noteOf } from "../core/notes.js";
import type { Format, ReadOutcome, ReadRequest } from "../extract/formats/format.js";
import { runTask, type TaskContext } from "./run.js";

export function checkSize({ name, maxBytes }: Format, source: Uint8Array | string): void {
  if (source.length > maxBytes) throw tooLarge(`The ${name}`, maxBytes);
}

/** Reads some bytes in their format, wherever that is safe to do. */
export async function readAs(
  format: Format,
  input: Omit<ReadRequest, "format">,
  context: TaskContext,
): Promise<ReadOutcome> {
  checkSize(format, input.source);
  const request = { ...input, format: format.name };
  try {
    return await runTask("read", request, context);
  } catch (error) {
    if (!hasCode(error, "too_large") || format.markup !== "html" || request.plainText) throw error;
    const outcome = await runTask("read", { ...request, plainText: true }, context);
    outcome.reading.notes.push(
      noteOf(
        "fallback",
        "The page has too many elements to extract, so this is its plain text, with menus and any hidden text left in.",
      ),
    );
    return outcome;
  }
}
