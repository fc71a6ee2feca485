import { parseDay } from "../../core/dates.js";
import { clip, oneLine } from "../../core/text.js";
import { textOf } from "../html/element.js";
import type { HtmlDocument } from "../html/parse.js";
import { stripInvisible } from "../invisible.js";

/** Each is null unless the page states it. */
export interface Metadata {
  title: string | null;
  author: string | null;
  /** YYYY-MM-DD. */
  published: string | null;
  language: string | null;
}

export const NO_METADATA: Metadata = { title: null, author: null, published: null, language: null };

/** A page's own words for a header line: short, on one line, and with nothing invisible. */
export function headerText(text: string | null | undefined): string | null {
  return clip(oneLine(stripInvisible(text ?? "")), 300) || null;
}

export function readMetadata(document: HtmlDocument, meta: Map<string, string>): Metadata {
  const [title] = document.indexed("title");
  return {
    title: headerText(meta.get("og:title") ?? (title && textOf(title))),
    author: headerText(meta.get("author")),
    published: parseDay(meta.get("article:published_time")) ?? null,
    language: headerText(document.root.attribute("lang")),
  };
}
