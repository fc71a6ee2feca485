import { posix } from "node:path";
import { noteOf } from "../../../../core/notes.js";
import { count } from "../../../../core/text.js";
import { percentDecode } from "../../../../core/url.js";
import { type Links, resolveLink } from "../../../../document/links.js";
import { type Block, heading } from "../../../../document/model.js";
import { wordsOf } from "../../../../document/spans.js";
import { readFragment } from "../../../html/fragment.js";
import { withPaintAsTags } from "../../../markup/painted.js";
import { attributeNamed, elementsNamed } from "../../../markup/xml-tree.js";
import type { Document } from "../../../reading.js";
import type { Zip } from "../../archives/zip.js";
import { locked, malformed } from "../../failures.js";
import { metadataOf, outsideAddress, xmlOf } from "../containers/parts.js";
import type { Manuscript } from "../text/manuscript.js";

const HIDDEN = noteOf("omission", "Left out text that the book hides.");
const OUTSIDE_LINKS: Links = { address: (href) => resolveLink(outsideAddress(href) ?? "", undefined) };

/** A book is a list of web pages. */
export function readEpub(zip: Zip, manuscript: Manuscript): Document {
  // A free book may list its fonts there too.
  if (/URI="[^"]*\.x?html?"/i.test(zip.text("META-INF/encryption.xml"))) throw locked();
  const contents =
    attributeNamed(elementsNamed(xmlOf(zip, "META-INF/container.xml"), "rootfile")[0], "full-path") ?? "";
  const book = xmlOf(zip, contents);
  const files = new Map(elementsNamed(book, "item").map((item) => [item.id, partAt(item.attribute("href"), contents)]));
  const chapters = [
    ...new Set(elementsNamed(book, "itemref").map((entry) => files.get(entry.attribute("idref") ?? "") ?? "")),
  ];
  const missing = chapters.filter((part) => !zip.has(part)).length;
  if (missing === chapters.length) throw malformed();
  if (missing > 0)
    manuscript.notes.push(noteOf("omission", `The book lacks ${count(missing, "part")} that its contents list.`));
  const metadata = metadataOf(zip);
  const blocks = chapters.flatMap((part) => blocksOfChapter(part, zip, manuscript));
  const [first] = blocks;
  const isTitled = first?.kind === "heading" && wordsOf(first.content) === metadata.title;
  return manuscript.document(metadata.title && !isTitled ? [heading(1, metadata.title), ...blocks] : blocks, metadata);
}

const partAt = (href: string | undefined, from: string): string =>
  posix.resolve("/", posix.dirname(from), percentDecode(href ?? "")).slice(1);

function blocksOfChapter(part: string, zip: Zip, manuscript: Manuscript): Block[] {
  const attributeIn = (tag: string, name: string): string | undefined =>
    new RegExp(`\\s${name}=(["'])(.*?)\\1`, "s").exec(tag)?.[2];
  // Its style sheets say what is struck or hidden, and its pictures have no address to give.
  const html = zip.text(part).replace(/<(link|img|image)\s[^<>]*>/g, (tag, name) => {
    if (name !== "link") return manuscript.picture(attributeIn(tag, "alt"));
    const sheet = partAt(attributeIn(tag, "href"), part);
    return sheet.endsWith(".css") ? `<style>${zip.text(sheet)}</style>` : "";
  });
  const { blocks, hiddenChars } = readFragment(withPaintAsTags(html), { keepsAllLinks: true });
  if (hiddenChars > 0 && !manuscript.notes.includes(HIDDEN)) manuscript.notes.push(HIDDEN);
  return blocks.map((block) => ({ ...block, links: OUTSIDE_LINKS }));
}
