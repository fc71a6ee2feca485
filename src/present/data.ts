import type { CallContext } from "../context.js";
import type { DataDetails } from "../core/contract.js";
import { untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { isRecord } from "../core/text.js";
import { readingOf } from "../extract/reading.js";
import type { StructuredResult } from "../extract/structured/structured.js";
import { pageOf } from "./excerpt.js";

const SHOWN_CHARS = 8000;
const LONGEST_LINE = 400;
/** Larger data is only in the artifact. */
const LARGEST_DETAILS = 2_000_000;
/** What is most often wanted comes first, since the end may be cut. */
const ORDER = ["items", "tables", "jsonLd", "microdata", "meta", "embedded"];

/** JSON with a line for each row or small object, so that it can be paged and searched. */
function toLines(value: unknown, depth = 0): string {
  const compact = JSON.stringify(value);
  if (compact.length <= LONGEST_LINE || depth > 6) return compact;
  if (Array.isArray(value)) return `[\n${value.map((item) => toLines(item, depth + 1)).join(",\n")}\n]`;
  if (!isRecord(value)) return compact;
  return `{\n${Object.entries(value)
    .map(([name, item]) => `${JSON.stringify(name)}:${toLines(item, depth + 1)}`)
    .join(",\n")}\n}`;
}

/** Structured data for the model. A large result becomes an artifact. */
export async function presentData(
  { data, notes }: StructuredResult,
  finalUrl: string,
  context: CallContext,
): Promise<ToolOutput<DataDetails>> {
  for (const { kind, text } of notes) context.note(kind, text);
  const filled = ORDER.filter((name) => Object.keys(data[name] ?? {}).length > 0);
  if (filled.length === 0)
    context.note(
      "caveat",
      data.items
        ? "Nothing matches each. Check the selector against the page's HTML, which http_request shows."
        : "No structured data was found. Try each and fields, or web_fetch.",
    );
  const [first] = Array.isArray(data.items) ? (data.items as Record<string, unknown>[]) : [];
  const unmatched = Object.keys(first ?? {}).filter((name) =>
    (data.items as Record<string, unknown>[]).every((item) => item[name] === null),
  );
  if (unmatched.length > 0) context.note("caveat", `Nothing matches the field ${unmatched.join(", ")} in any item.`);

  const text = toLines(Object.fromEntries(filled.map((name) => [name, data[name]])));
  const heading = finalUrl ? `Data from ${finalUrl}` : "Data from the content given";
  const source = finalUrl ? { finalUrl } : {};
  if (text.length <= SHOWN_CHARS)
    return { parts: [heading, untrusted(text)], details: { ...source, data, truncated: false, artifact: null } };

  const draft = {
    ...readingOf(text),
    url: finalUrl,
    finalUrl,
    status: 200,
    contentType: "application/json",
    backend: "extract_structured",
    fetchedAt: new Date().toISOString(),
  };
  const artifact = await context.artifacts.save(draft, context);
  const { body, nextOffset } = pageOf(artifact, { maxChars: SHOWN_CHARS }, context);
  // Counted, since a search for the name could find a nested key.
  let offset = "{\n".length;
  const starts = filled.map((name) => {
    const start = offset;
    offset += `"${name}":,\n`.length + toLines(data[name], 1).length;
    return `${name} ${start}`;
  });
  context.note("excerpt", `Sections start at these offsets: ${starts.join(", ")}.`);
  if (text.length > LARGEST_DETAILS)
    context.note("excerpt", "The data is too large for details.data; the artifact holds all of it as JSON.");
  const details = {
    ...source,
    data: text.length > LARGEST_DETAILS ? null : data,
    truncated: true,
    totalChars: text.length,
    nextOffset,
    artifact: artifact.id,
  };
  return { parts: [heading, untrusted(body)], details };
}
