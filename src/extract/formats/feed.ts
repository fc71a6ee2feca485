import { parseDay } from "../../core/dates.js";
import { segment } from "../blocks/segment.js";
import { childElements, type Element, textOf, walk } from "../html/element.js";
import { parseHtml } from "../html/parse.js";
import { cleanText } from "../invisible.js";
import { headerText } from "../metadata/metadata.js";
import { stripMarkup } from "../plain-text.js";
import { type Reading, readingOf } from "../reading.js";
import { escapeText } from "../render/escape.js";
import { resolveLink } from "../render/links.js";
import { renderBlocks } from "../render/markdown.js";

/** An RSS or Atom feed as Markdown, one section an entry. Any other XML comes back as it is. */
export function readXml(source: string, url: string | undefined): Reading {
  const isFeed = /<(?:rss|feed|rdf:RDF)[\s>]/.test(source.slice(0, 2000));
  const [root] = isFeed ? childElements(parseHtml(source, { xml: true }).body) : [];
  if (!root) return readingOf(cleanText(source).trim());
  const entries: Element[] = [];
  walk(root, (element) => (element.tag === "item" || element.tag === "entry" ? !entries.push(element) : true));
  const channel = child(root, "channel") ?? root;
  const title = line(child(channel, "title"));
  const opening = [title && `# ${escapeText(title)}`, escapeText(line(child(channel, "description", "subtitle")))];
  const text = [...opening, ...entries.map((entry) => renderEntry(entry, url))].filter(Boolean).join("\n\n");
  return readingOf(text, { title: headerText(title), language: headerText(line(child(channel, "language"))) });
}

/** The child with the first of these names that is present. */
function child(parent: Element | undefined, ...tags: string[]): Element | undefined {
  const children = parent ? childElements(parent) : [];
  return tags.map((tag) => children.find((element) => element.tag === tag)).find(Boolean);
}

function line(element: Element | undefined): string {
  return element ? stripMarkup(textOf(element)) : "";
}

function renderEntry(entry: Element, base: string | undefined): string {
  const link = childElements(entry).find(
    (element) => element.tag === "link" && /^(alternate|)$/.test(element.attribute("rel") ?? ""),
  );
  const address = link && resolveLink(link.attribute("href") ?? textOf(link), base);
  const title = escapeText(line(child(entry, "title"))) || "Untitled";
  const author = child(entry, "dc:creator", "author");
  const byline = [
    parseDay(line(child(entry, "pubdate", "published", "dc:date", "updated"))),
    line(child(author, "name") ?? author),
  ];
  const content = child(entry, "content:encoded", "content", "description", "summary");
  const body = content ? renderContent(content, address ?? base) : "";
  return [address ? `## [${title}](${address})` : `## ${title}`, byline.filter(Boolean).join(", "), body]
    .filter(Boolean)
    .join("\n\n");
}

function renderContent(content: Element, base: string | undefined): string {
  const isPlain =
    content.tag === "content" || content.tag === "summary" ? !/html/.test(content.attribute("type") ?? "") : false;
  if (isPlain) return escapeText(cleanText(textOf(content)).trim());
  const html = childElements(content).length > 0 ? toHtml(content) : textOf(content);
  return renderBlocks(segment(parseHtml(html)).blocks, { base, links: "sparing" }).markdown;
}

/** Atom may hold XHTML as elements, which the XML reading gave no meaning. */
function toHtml(parent: Element): string {
  const inner = (node: Element | string): string => {
    if (typeof node === "string") return node.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const href = node.attribute("href")?.replaceAll('"', "&quot;");
    return `<${node.tag}${href ? ` href="${href}"` : ""}>${toHtml(node)}${node.tag === "br" ? "" : `</${node.tag}>`}`;
  };
  return parent.children.map(inner).join("");
}
