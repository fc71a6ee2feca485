import { oneLine } from "../../../core/text.js";
import type { HtmlDocument } from "../parse/parse.js";

const NAMED_BY = ["property", "name", "http-equiv"];

/** The first value of each `meta` tag, by its lower-case name. */
export function readMetaTags(document: HtmlDocument): Map<string, string> {
  const tags = new Map<string, string>();
  document.indexed("meta").forEach((meta) => {
    const content = oneLine(meta.attribute("content") ?? "");
    NAMED_BY.forEach((attribute) => {
      const name = meta.attribute(attribute)?.trim().toLowerCase();
      if (name && content && !tags.has(name)) tags.set(name, content);
    });
  });
  return tags;
}
