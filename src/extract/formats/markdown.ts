import { parseDay } from "../../core/dates.js";
import { TEXT_LIMIT } from "../../core/limits.js";
import { unquote } from "../../core/text.js";
import { sourceText } from "../decode.js";
import { resolveLink } from "../html/render/links.js";
import { cleanText } from "../invisible.js";
import { headerText } from "../metadata.js";
import { type Reading, readingOf } from "../reading.js";
import type { Format } from "./format.js";

const FRONT_MATTER = /^---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)---\n+/;
/** Code comes first, so that a link, a link's definition or a comment inside it is passed over. */
const CODE_OR_TARGET =
  /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]{1,300}`|(\]\(|^\[(?!\^)[^[\]\n]{1,200}\]: +(?=<?\.{0,2}\/))(data:[^)\s]*|<[^<>\n]{1,2000}>|(?:[^()\s]|\([^()\s]{0,200}\)){1,2000})(?=[)\s]|$)|<!--[\s\S]*?(?:-->|(?![\s\S]))/gm;

/** Markdown as a site or a hosted reader sent it, with absolute links and without front matter or comments. */
export function readMarkdown(source: string, url: string | undefined): Reading {
  const clean = cleanText(source);
  const [frontMatter = "", fields = ""] = FRONT_MATTER.exec(clean) ?? [];
  const field = (name: string): string | undefined => {
    const value = new RegExp(`^(?:${name}):[ \\t]*([^\\s>|].*)$`, "im").exec(fields)?.[1];
    return value && unquote(value);
  };
  const text = clean
    .slice(frontMatter.length)
    .replace(CODE_OR_TARGET, (found: string, _fence?: string, opening?: string, target?: string) => {
      if (found.startsWith("<!--")) return found.endsWith("-->") ? "" : found;
      if (target === undefined) return found;
      if (target.startsWith("data:")) return opening ?? "";
      return opening + (resolveLink(target.replace(/^<(.*)>$/, "$1"), url) ?? target);
    })
    .trim();
  return readingOf(text, {
    title: headerText(field("title") ?? /^# +(.+)/m.exec(text.slice(0, 2000))?.[1]),
    author: headerText(field("author")),
    published: parseDay(field("date|published")) ?? null,
  });
}

export const markdown: Format = {
  name: "Markdown",
  kind: "text",
  extensions: { md: "text/markdown", markdown: "text/markdown" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect: ({ mediaType, isHtmlDocument }) => mediaType.includes("markdown") && !isHtmlDocument,
  read: (request) => ({ reading: readMarkdown(sourceText(request), request.url) }),
};
