import { oneLine } from "../../../core/text.js";
import type { HtmlDocument } from "../parse/parse.js";

/** The first value of each `meta` tag, by its lower-case name. */
export function readMetaTags(document: HtmlDocument): Map<string, string> {
  const tags = new Map<string, string>();
  for (const meta of document.indexed("meta")) {
    const content = oneLine(meta.attribute("content") ?? "");
    for (const attribute of ["property", "name", "http-equiv"]) {
      const name = meta.attribute(attribute)?.trim().toLowerCase();
      if (name && content && !tags.has(name)) tags.set(name, content);
    }
  }
  return tags;
}
