import { oneLine } from "../../../../core/text.js";
import { escapeText } from "../../../html/render/escape.js";

/** Each different page header or footer once, unless it is only a page number. */
export function marginLines(texts: readonly string[]): string[] {
  return [...new Set(texts.map(oneLine))]
    .filter((text) => !/^(?:page|of|[\d\s\p{P}|])*$/iu.test(text))
    .map((text) => `Page header or footer: ${escapeText(text)}`);
}
