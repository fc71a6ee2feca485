import { segment } from "../html/blocks/segment.js";
import { parseHtml } from "../html/parse/parse.js";
import { renderBlocks } from "../html/render/markdown.js";

/** All of some HTML that another format carries, as Markdown. */
export function htmlFragmentMarkdown(html: string, base: string | undefined): string {
  return html && renderBlocks(segment(parseHtml(html)).blocks, { base, links: "sparing" }).markdown;
}
