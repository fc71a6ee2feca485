import { parseDay } from "../../core/dates.js";
import { cleanText } from "../../core/invisible.js";
import { oneLine } from "../../core/text.js";
import { resolveLink } from "../../document/links.js";
import { type Block, heading, paragraph, type Table } from "../../document/model.js";
import { blocksAsData } from "../../document/plain.js";
import { span } from "../../document/spans.js";
import { tableOfRecords } from "../../document/tables/records.js";
import { readFragment, xhtmlOf } from "../html/fragment.js";
import { childElements, type Element, textOf } from "../markup/element.js";
import { stripMarkup } from "../markup/strip.js";
import { elementsNamed, localName, parseXml } from "../markup/xml-tree.js";
import { headerText } from "../metadata.js";
import type { Document } from "../reading.js";
import { withXmlLetters } from "./escapes.js";
import { childrenCalled, decodedText, feedNameOf, filledChild, lineIn } from "./feed-elements.js";
import { readText } from "./text.js";
import { xmlRecords } from "./xml-records.js";

/** What is read by name, or is only for programs. An entry's other elements are its data, such as a price or a place. */
const NOT_FIELDS =
  /^(?:(?:dc|dcterms|media|itunes|content|wfw|slash|thr|feedburner|podcast|googleplay|yt|app|gd|psc):.*|title|link|guid|id|author|contributor|category|comments|source|enclosure|description|summary|content|pubdate|published|updated|issued|modified|created|post-id)$/;
const EXCERPT_LETTERS = 30;
/** RSS cannot say that a description is plain text, whose lines and `<` would be lost as HTML. */
const MARKUP = /<\/[a-z]|<(?:br|hr|p|li|img|div|a|!--)(?![\w@])|\/>|&#?\w+;/i;

interface Entry {
  title: string;
  address: string | undefined;
  day: string | undefined;
  /** With its time of day, and when it was changed. */
  dating: string;
  author: string;
  body: Block[];
  fields: [name: string, value: string][];
  enclosures: string;
}

/** An RSS or Atom feed, one section an entry. Any other XML comes back as it is. */
export function readXml(source: string, url: string | undefined): Document {
  const mayBeFeed = /<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]/.test(source.slice(0, 2000));
  const [root] = mayBeFeed ? childElements(parseXml(source)) : [];
  // Most RDF is not RSS 1.0, and other XML may have a feed element somewhere inside.
  const channel =
    root && feedNameOf(root) === "feed" && filledChild(root, "title", "entry") ? root : filledChild(root, "channel");
  if (!root || !channel || !/^(rss|feed|rdf)$/.test(localName(root)))
    return { ...readText(withXmlLetters(source.trim()), "code"), records: () => xmlRecords(source) };
  const title = titleOf(channel);
  const read = elementsNamed(root, "item", "entry").map((entry) => readEntry(entry, baseOf(entry, url)));
  const about = paragraph(lineIn(filledChild(channel, "description", "subtitle", "tagline", "dc:description")));
  return {
    blocks: [heading(1, title), about, ...read.flatMap(blocksOfEntry)],
    title: headerText(title),
    language: headerText(lineIn(filledChild(channel, "language", "dc:language")) || channel.attribute("xml:lang")),
    records: () => ({ tables: [tableOfEntries(title, read)] }),
  };
}

function blocksOfEntry({ title, address, dating, author, body, fields, enclosures }: Entry): Block[] {
  const byline = [dating, author].filter(Boolean).join(", ");
  const facts = fields.map(([name, value]) => `${name}: ${value}`).join("\n");
  const top = [heading(2, [span(title || "Untitled", 0, address)]), paragraph(byline)];
  return [...top, ...body, paragraph(facts), paragraph(enclosures)];
}

function tableOfEntries(caption: string, entries: readonly Entry[]): Table {
  const others = tableOfRecords(entries.map(({ fields, enclosures }) => [["files", enclosures], ...fields]));
  const rows = entries.map(({ title, address = "", day = "", author, body }, at) => [
    ...[title, address, day, author, blocksAsData(body)],
    ...others.rows[at],
  ]);
  return { kind: "table", caption, header: ["title", "url", "date", "author", "text", ...others.header], rows };
}

function baseOf(element: Element, url: string | undefined): string | undefined {
  const outer = element.parent ? baseOf(element.parent, url) : url;
  const own = element.attribute("xml:base");
  return (own && resolveLink(own, outer)) || outer;
}

/** Atom says when a title is HTML. RSS cannot, so there it is HTML if it has an entity or closes a tag. */
function titleOf(parent: Element): string {
  const title = filledChild(parent, "title", "dc:title", "dcterms:title", "media:title", "itunes:title");
  const text = title ? oneLine(cleanText(decodedText(title))) : "";
  const isAtom = /^(?:feed|entry)$/.test(feedNameOf(parent));
  const isHtml = isAtom ? /^(?:text\/)?html$/.test(title?.attribute("type") ?? "") : /<\/\w|&#?\w+;/.test(text);
  return isHtml ? stripMarkup(text) : text;
}

/** An episode's audio, and any other file or transcript that comes with an entry. */
function enclosuresOf(entry: Element, base: string | undefined, own: string | undefined): string {
  const lines = new Map<string, string>();
  for (const element of [entry, filledChild(entry, "media:group") ?? []].flat().flatMap(childElements)) {
    const tag = feedNameOf(element);
    const type = /^[\w.+-]+\/[\w.+-]+/.exec(element.attribute("type") ?? "")?.[0];
    const isFile =
      /^(?:enclosure|podcast:transcript)$/.test(tag) ||
      (tag === "content" && element.children.length === 0) ||
      (tag === "link" && element.attribute("rel") === "enclosure") ||
      (tag === "media:content" && /^(?:audio|video)/.test(type ?? element.attribute("medium") ?? ""));
    const href = element.attribute("url") ?? element.attribute("href") ?? element.attribute("src") ?? "";
    const address = isFile && resolveLink(href, base);
    const label = tag === "podcast:transcript" ? "Transcript" : "Enclosure";
    if (address && (tag !== "content" || address !== own) && !lines.has(address))
      lines.set(address, `${label}: ${address}${type ? ` (${type})` : ""}`);
  }
  return [...lines.values()].join("\n");
}

function readEntry(entry: Element, base: string | undefined): Entry {
  const link = childrenCalled(entry, "link").find((element) => /^(alternate|)$/.test(element.attribute("rel") ?? ""));
  const guid = filledChild(entry, "guid");
  const permalink = guid?.attribute("ispermalink") !== "false" && /^https?:/.test(lineIn(guid)) ? guid : undefined;
  const source = link ?? permalink;
  const address = resolveLink(
    source ? (source.attribute("href") ?? textOf(source)) : (entry.attribute("rdf:about") ?? ""),
    base,
  );
  const authors = ["dc:creator", "author", "itunes:author"]
    .map((name) => childrenCalled(entry, name))
    .find(({ length }) => length > 0);
  const content = filledChild(entry, "content:encoded", "content");
  const summary =
    filledChild(
      entry,
      "description",
      "summary",
      "dc:description",
      "dcterms:abstract",
      "itunes:summary",
      "media:description",
    ) ?? filledChild(filledChild(entry, "media:group"), "media:description");
  // Content of another type is a record or a file, which the summary describes.
  const isProse = content && /^(?:|text(?:\/.*)?|.*html.*)$/.test(content.attribute("type") ?? "");
  const isRecord = content && !isProse && childElements(content).length > 0;
  const data = [
    ...childElements(entry).filter((element) => !NOT_FIELDS.test(feedNameOf(element))),
    ...(isRecord ? [content] : []),
  ];
  const baseFor = (element: Element): string | undefined =>
    resolveLink(element.attribute("xml:base") ?? "", base) ?? address ?? base;
  const [lead, rest] = [summary, isRecord ? undefined : content].map((element) =>
    element ? readContent(element, baseFor(element)) : [],
  );
  const published = lineIn(
    filledChild(entry, "pubdate", "published", "issued", "dc:date", "dcterms:issued", "updated", "modified"),
  );
  const updated = lineIn(filledChild(entry, "updated", "modified"));
  const isChanged = (parseDay(updated) ?? "") > (parseDay(published) ?? "");
  const categories = childrenCalled(entry, "category").map(
    (category) => lineIn(category) || (category.attribute("label") ?? category.attribute("term") ?? ""),
  );
  return {
    title: titleOf(entry),
    address,
    day: parseDay(published),
    dating: momentOf(published) + (isChanged ? ` (updated ${momentOf(updated)})` : ""),
    author: (authors ?? []).flatMap((author) => lineIn(filledChild(author, "name") ?? author) || []).join(", "),
    body: isProse && isExcerpt(lead, rest) ? rest : [...lead, ...rest],
    fields: [...data.flatMap(fieldsIn), ...fieldOf("category", categories.filter(Boolean).join(", "))],
    enclosures: enclosuresOf(entry, base, address),
  };
}

function fieldsIn(element: Element): Entry["fields"] {
  const children = childElements(element);
  if (children.length > 0) return children.flatMap(fieldsIn);
  // Some give their data as attributes alone, as a forecast does.
  const attributes = element
    .attributeNames()
    .flatMap((name) => (name.startsWith("xmlns") ? [] : `${name}=${element.attribute(name)}`));
  return fieldOf(localName(element), lineIn(element) || attributes.join(", "));
}

const fieldOf = (name: string, value: string): Entry["fields"] => (value ? [[name, value]] : []);

/** In its writer's zone. A date that cannot be read stays as it is written. */
function momentOf(written: string): string {
  const [, time, zone] = /(?<![\d:+-])(\d\d:\d\d)(?::[\d.]+)? ?([A-Z]{1,4}|[-+][\d:]{4,5})?$/.exec(written) ?? [];
  const day = parseDay(written);
  if (!day) return written;
  // Midnight is what is written for a time that is not known.
  if (!time || time === "00:00") return day;
  return [day, time, zone?.replace(/^(?:Z|\+00:?00)$/, "UTC")].filter(Boolean).join(" ");
}

/** Most summaries are only the start of their content. */
function isExcerpt(summary: readonly Block[], content: readonly Block[]): boolean {
  const letters = (blocks: readonly Block[]): string => blocksAsData(blocks).replace(/[^\p{L}\p{N}]+/gu, "");
  return summary.length === 0 || letters(content).includes(letters(summary).slice(0, EXCERPT_LETTERS));
}

function readContent(content: Element, base: string | undefined): Block[] {
  const isPlain =
    /^(content|summary|media:description)$/.test(feedNameOf(content)) && !/html/.test(content.attribute("type") ?? "");
  if (isPlain) return [paragraph(decodedText(content).trim())];
  const html = childElements(content).length > 0 ? xhtmlOf(content) : decodedText(content);
  if (!MARKUP.test(html))
    return cleanText(html)
      .split(/\n\s*\n/)
      .map((part) => paragraph(part.split("\n").map(oneLine).join("\n").trim()));
  return readFragment(html, { base, under: 2 }).blocks;
}
