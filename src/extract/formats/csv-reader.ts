import { cleanText } from "../invisible.js";
import { type Reading, readingOf } from "../reading.js";
import { withoutBase64 } from "./base64.js";
import { parseDelimited } from "./tables/delimited.js";
import { sheetMarkdown } from "./tables/markdown.js";

export function readCsv(source: string): Reading {
  return withoutBase64(readingOf(sheetMarkdown(parseDelimited(cleanText(source)))));
}
