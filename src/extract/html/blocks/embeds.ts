import { stripInvisible } from "../../../core/invisible.js";
import { oneLine } from "../../../core/text.js";
import { type Element, findElement } from "../../markup/element.js";
import { PageBlock } from "./block.js";

/** An `iframe`, `frame`, `embed` or `object`, and how many blocks came before it. */
export interface Embed {
  element: Element;
  at: number;
}

/** Of frames that only seem to be content. Every document is named. */
const MOST_NAMED = 4;
const DOCUMENT_TYPE =
  /pdf|msword|officedocument|opendocument|ms-(?:excel|powerpoint)|epub|rtf|^text\/(?:plain|csv|markdown)/i;
const DOCUMENT_PATH = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|csv|txt|md)(?:$|[?#&])/i;
/** What else an `embed` or an `object` may hold: a picture, a player or a plugin. */
const MEDIA =
  /^(?:image|audio|video)\/|flash|java|silverlight|\.(?:svg|png|jpe?g|gif|webp|swf|mp[34]|mov|wmv|avi|wav|midi?|ogg|webm)(?:$|[?#])|youtube|vimeo/i;
/** A page with less prose than this is likely to be only the surround of its frame. */
const SURROUND_CHARS = 600;
const PAGE_HEIGHT = 600;
const NOT_CONTENT =
  /(?:^|[^a-z])(?:ads?|advert\w*|doubleclick|consent|(?:re|h)?captcha|chat|comments?|likes?|widgets?|plugins?|pixel|track\w*|sync|session|login|newsletter|subscribe)(?:$|[^a-z])/i;

/** Adds a link to each frame that seems to hold the page's content, in its place. Says whether there was one. */
export function nameEmbeds(blocks: PageBlock[], embeds: readonly Embed[], proseChars: number): boolean {
  let frames = 0;
  const named = embeds.filter(
    ({ element }) =>
      holdsDocument(element) || (holdsContent(element, proseChars < SURROUND_CHARS) && frames++ < MOST_NAMED),
  );
  for (const { element, at } of named.toReversed()) {
    const title = oneLine(stripInvisible(element.attribute("title") ?? element.attribute("name") ?? "")).slice(0, 100);
    const text = title ? `Frame: ${title}` : "Frame";
    const block = new PageBlock("text", element, undefined, text);
    block.spans = [{ text, marks: 0, href: sourceOf(element) }];
    block.isEssential = true;
    blocks.splice(at, 0, block);
  }
  return named.length > 0;
}

function sourceOf(frame: Element): string | undefined {
  const inner = frame.tag === "object" ? findElement(frame, namesSource) : undefined;
  const own = ["data-src", "src", "data"].map((name) => frame.attribute(name));
  return [...own, inner?.attribute("src") ?? inner?.attribute("value")].find(
    (source) => source?.trim() && !/^\s*(?:#|(?!https?:)[a-z]+:)/i.test(source),
  );
}

function namesSource(inner: Element): boolean {
  return inner.tag === "embed" || (inner.tag === "param" && /^(?:src|url)$/i.test(inner.attribute("name") ?? ""));
}

function holdsDocument(frame: Element): boolean {
  const source = sourceOf(frame);
  if (source === undefined || sizeOf(frame, "width") < 2 || sizeOf(frame, "height") < 2) return false;
  return DOCUMENT_TYPE.test(frame.attribute("type") ?? "") || DOCUMENT_PATH.test(source);
}

function holdsContent(frame: Element, isAlone: boolean): boolean {
  const source = sourceOf(frame)?.replace(/\?.*/s, "");
  if (source === undefined || NOT_CONTENT.test(`${source} ${frame.id} ${frame.className} ${frame.attribute("title")}`))
    return false;
  if (!frame.tag.endsWith("frame") && [frame.attribute("type") ?? "", source].some((name) => MEDIA.test(name)))
    return false;
  const [width, height] = [sizeOf(frame, "width"), sizeOf(frame, "height")];
  if (width < 300 || height < 100) return false;
  const isPlayer = frame.attribute("allowfullscreen") !== undefined || /autoplay/.test(frame.attribute("allow") ?? "");
  return isAlone || (height >= PAGE_HEIGHT && !isPlayer);
}

/** In pixels. NaN where it is not stated, or is a share of something unknown. */
function sizeOf(frame: Element, side: "width" | "height"): number {
  const styled = new RegExp(`(?:^|[;\\s])(?:min-)?${side}\\s*:([^;!]*)`).exec(frame.style ?? "")?.[1];
  const [, amount, unit] = /^(\d+)(?:\.\d+)?(px|vh|)$/.exec((styled ?? frame.attribute(side) ?? "").trim()) ?? [];
  return Number(amount) * (unit === "vh" ? 8 : 1);
}
