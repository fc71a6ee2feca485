import { extractPage } from "../../src/index.js";
import { articlePage, paragraph } from "../support/pages.js";

export const URL = "https://orchard.test/guide/year";

export const extract = (html, options = {}) => extractPage(html, { url: URL, ...options });

/** The Markdown for `inner`, as the main content of an ordinary article gives it. */
export async function markdownOf(inner, head = "") {
  const { content } = await extract(articlePage(inner, head));
  return content.slice(content.indexOf(paragraph(0)) + paragraph(0).length, content.lastIndexOf(paragraph(1))).trim();
}
