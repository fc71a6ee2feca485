import { cleanText } from "../../core/invisible.js";
import { lazy } from "../../core/lazy.js";
import { TEXT_LIMIT } from "../../core/limits.js";
import { sourceText } from "../decode.js";
import type { Document, Records } from "../reading.js";
import { withJsonLetters } from "./escapes.js";
import type { Format } from "./format.js";
import { syntaxOf } from "./syntax.js";
import { readText } from "./text.js";

const looseJson = lazy(() => import("../structured/loose-json.js"));

/** Past this a reader will page or query, and needs lines to do it by. */
const LONGEST_LINE = 2000;
const DEEPEST_BREAK = 3;

/**
 * JSON as it was sent, with line breaks added between the outer members of a minified text. It is never
 * parsed and printed again, which would round large numbers and reorder keys.
 */
export function readJson(source: string, forSql = false): Document {
  const text = cleanText(source.trim());
  const hasLines = forSql || text.length <= LONGEST_LINE || text.slice(0, LONGEST_LINE).includes("\n");
  const lines = hasLines ? text : withLineBreaks(text);
  // JSON that is cut short or has comments is shown as code, but has the same escapes.
  return syntaxOf(text, "application/json") === "json"
    ? readText(lines, "json")
    : readText(withJsonLetters(lines), "code");
}

/** For a format that is JSON underneath, and gives all of it as data. */
export async function jsonRecords(source: string): Promise<Records> {
  const { asRecordOrList, parseExactJson } = await looseJson();
  const value = asRecordOrList(parseExactJson(source));
  return value ? { embedded: { json: value } } : {};
}

function withLineBreaks(text: string): string {
  const lines: string[] = [];
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const sign = text[at];
    if (inString) {
      if (sign === "\\") at += 1;
      else if (sign === '"') inString = false;
    } else if (sign === '"') inString = true;
    else if (sign === "{" || sign === "[") depth += 1;
    else if (sign === "}" || sign === "]") depth -= 1;
    else if (
      sign === "," &&
      (at - start > LONGEST_LINE / 4 || depth === 1 || (depth <= DEEPEST_BREAK && text[at - 1] === "}"))
    ) {
      lines.push(text.slice(start, at + 1));
      start = at + 1;
    }
  }
  lines.push(text.slice(start));
  return lines.join("\n");
}

export const json: Format = {
  name: "JSON",
  kind: "text",
  extensions: { json: "application/json", jsonl: "application/jsonl", ndjson: "application/x-ndjson" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect({ bytes, mediaType, head, isHtmlDocument }) {
    if (isHtmlDocument) return false;
    const tail = bytes.toString("latin1", Math.max(0, bytes.length - 16));
    const hasShape = /^[[{]\s*(?:["[{\]}\d]|$)/.test(head) && /[\]}]\s*$/.test(tail);
    return mediaType.includes("json") || (hasShape && /^$|html|octet-stream/.test(mediaType));
  },
  read: (request) => ({ document: readJson(sourceText(request), request.forSql) }),
};
