import { TEXT_LIMIT } from "../../core/limits.js";
import { sourceText } from "../decode.js";
import { cleanText } from "../invisible.js";
import { readingOf } from "../reading.js";
import type { Format } from "./format.js";

export const text: Format = {
  name: "text",
  kind: "text",
  extensions: { txt: "text/plain" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect: () => true,
  read: (request) => ({ reading: readingOf(cleanText(sourceText(request))) }),
};
