import { TEXT_LIMIT } from "../../core/limits.js";
import { sourceText } from "../decode.js";
import { cleanText } from "../invisible.js";
import { type Reading, readingOf } from "../reading.js";
import { withoutBase64 } from "./base64.js";
import type { Format } from "./format.js";

export function readText(source: string): Reading {
  return withoutBase64(readingOf(cleanText(source)));
}

export const text: Format = {
  name: "text",
  kind: "text",
  extensions: { txt: "text/plain" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect: () => true,
  read: (request) => ({ reading: readText(sourceText(request)) }),
};
