import { parseDay } from "../../core/dates.js";
import { segment } from "../html/blocks/segment.js";
import { childElements, type Element, textOf, walk } from "../html/parse/element.js";
import { parseHtml } from "../html/parse/parse.js";
import { stripMarkup } from "../html/plain-text.js";
import { escapeText } from "../html/render/escape.js";
import { resolveLink } from "../html/render/links.js";
import { renderBlocks } from "../html/render/markdown.js";
import { cleanText } from "../invisible.js";
import { headerText } from "../metadata.js";
import { type Reading, readingOf } from "../reading.js";

/** An RSS or Atom feed as Markdown, one section an entry. Any other XML comes back as it is. */
export function readXml(source: string, url: string | undefined): Reading {
  const mayBeFeed = /<(?:rss|feed|rdf:RDF)[\s>]/.test(source.slice(0, 2000));
  const [root] = mayBeFeed ? childElements(parseHtml(source, { xml: true }).body) : [];
  // Most RDF is not RSS 1.0, and other XML may have a feed element somewhere inside.
  const channel = root?.tag === "feed" && child(root, "title", "entry") ? root : child(root, "channel");
  if (!root || !channel || !/^(rss|feed|rdf:rdf)$/.test(root.tag)) return readingOf(cleanText(source).trim());
  const entries: Element[] = [];
  walk(root, (element) => (element.tag === "item" || element.tag === "entry" ? !entries.push(element) : true));
  const title = line(child(channel, "title"));
  const opening = [title && `# ${escapeText(title)}`, escapeText(line(child(channel, "description", "subtitle")))];
  const text = [...opening, ...entries.map((entry) => renderEntry(entry, url))].filter(Boolean).join("\n\n");
  return readingOf(text, { title: headerText(title), language: headerText(line(child(channel, "language"))) });
}

/** The child with the first of these names that is present and not empty. */
function child(parent: Element | undefined, ...tags: string[]): Element | undefined {
  const children = parent ? childElements(parent) : [];
  return tags
    .map((tag) => children.find((element) => element.tag === tag && element.children.length > 0))
    .find(Boolean);
}

function line(element: Element | undefined): string {
  return element ? stripMarkup(textOf(element)) : "";
}

function renderEntry(entry: Element, base: string | undefined): string {
  const link = childElements(entry).find(
    (element) => element.tag === "link" && /^(alternate|)$/.test(element.attribute("rel") ?? ""),
  );
  const guid = child(entry, "guid");
  const permalink = guid?.attribute("ispermalink") !== "false" && /^https?:/.test(line(guid)) ? guid : undefined;
  const source = link ?? permalink;
  const address = source && resolveLink(source.attribute("href") ?? textOf(source), base);
  const title = escapeText(line(child(entry, "title"))) || "Untitled";
  const author = child(entry, "dc:creator", "author");
  const byline = [
    parseDay(line(child(entry, "pubdate", "published", "dc:date", "updated"))),
    escapeText(line(child(author, "name") ?? author)),
  ];
  const content =
    child(entry, "content:encoded", "content", "description", "summary") ??
    child(child(entry, "media:group"), "media:description");
  const body = content ? renderContent(content, address ?? base) : "";
  return [address ? `## [${title}](${address})` : `## ${title}`, byline.filter(Boolean).join(", "), body]
    .filter(Boolean)
    .join("\n\n");
}

function renderContent(content: Element, base: string | undefined): string {
  const isPlain =
    /^(content|summary|media:description)$/.test(content.tag) && !/html/.test(content.attribute("type") ?? "");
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
