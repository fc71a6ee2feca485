import { oneLine } from "../../../core/text.js";
import { percentDecode } from "../../../core/url.js";
import { BOLD, CODE, CONTROL, ITALIC, STRUCK, SUBSCRIPT, SUPERSCRIPT } from "../../../document/spans.js";
import {
  type Element,
  findNear,
  HAS_STYLE,
  IS_LOWERED_BY_RULE,
  IS_RAISED_BY_RULE,
  IS_STRUCK_BY_RULE,
  shortText,
  textOf,
} from "../../markup/element.js";

const MARKS = new Map<string, number>([
  ["b", BOLD],
  ["strong", BOLD],
  ["i", ITALIC],
  ["em", ITALIC],
  ["code", CODE],
  ["kbd", CODE],
  ["samp", CODE],
  ["tt", CODE],
  ["del", STRUCK],
  ["s", STRUCK],
  ["strike", STRUCK],
  ["sup", SUPERSCRIPT],
  ["sub", SUBSCRIPT],
  ["button", CONTROL],
  ["label", CONTROL],
]);

export const KEEPS_LINES_CLASS = /(?:^|\s)whitespace-pre/;

/** Whether the line ends in its text are shown, as in a post that was typed into a box. */
export function keepsLines(element: Element): boolean {
  return KEEPS_LINES_CLASS.test(element.className) || /white-space\s*:\s*(?:pre|break)/.test(element.style ?? "");
}

export function marksOf(element: Element): number {
  const { tag, has, className } = element;
  const isStruck =
    has & IS_STRUCK_BY_RULE || className.includes("line-through") || element.style?.includes("line-through");
  const mayShift = (tag === "span" || tag === "font") && (has & MAY_SHIFT || className.includes("su"));
  return (MARKS.get(tag) ?? 0) | (isStruck ? STRUCK : 0) | (mayShift ? shiftOf(element) : 0);
}

const MAY_SHIFT = HAS_STYLE | IS_RAISED_BY_RULE | IS_LOWERED_BY_RULE;
/** Their rules are mostly in a sheet that is not read. `sub` alone is more often a subtitle. */
const SHIFTING_CLASS = /(?:^|\s)(?:(sup|super|superscript|align-super)|subscript|align-sub)(?:\s|$)/;
const LONGEST_SHIFTED = 12;

/** The same property lines a label up with its icon, so it counts only for a few characters that touch the text before. */
function shiftOf(element: Element): number {
  const { parent } = element;
  const shift = declaredShift(element);
  if (!shift || !parent || parent.children.length > 500 || !shortText(element, LONGEST_SHIFTED)) return 0;
  const before = parent.children[parent.children.indexOf(element) - 1] ?? "";
  return /\S/.test(textOf(before).slice(-1)) ? shift : 0;
}

function declaredShift({ style = "", has, className }: Element): number {
  const own = /vertical-align\s*:\s*(\w{3})/i.exec(style)?.[1].toLowerCase();
  if (own) return own === "sup" ? SUPERSCRIPT : own === "sub" ? SUBSCRIPT : 0;
  if (has & (IS_RAISED_BY_RULE | IS_LOWERED_BY_RULE)) return has & IS_RAISED_BY_RULE ? SUPERSCRIPT : SUBSCRIPT;
  const named = SHIFTING_CLASS.exec(className);
  return named ? (named[1] ? SUPERSCRIPT : SUBSCRIPT) : 0;
}

export const FORMER_PRICE_CLASS =
  /(?:old|was|original|compare(?:-at)?)[-_]{0,2}[pP]rice|rice[-_]{1,2}(?:old|was|original|compare|rrp|msrp|non-sale)|strike/;

/** An amount that a style sheet strikes out, going by its name and by the other amount that stands beside it. */
export function isFormerPrice(element: Element): boolean {
  const own = FORMER_PRICE_CLASS.test(element.className) ? shortText(element, 20) : undefined;
  if (!own || !/^\D{0,4}\d[\d., ]*\D{0,4}$/.test(own) || !/\p{Sc}/u.test(own)) return false;
  const digits = (text: string): string => text.replace(/\D/g, "");
  return [element.parent, element.parent?.parent].some((box) =>
    (box && shortText(box, 150))
      ?.match(/\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}(?! ?\d)/gu)
      ?.some((price) => digits(price) !== digits(own)),
  );
}

/** The id that a link on the same page points at. */
function localTarget(link: Element): string | undefined {
  const href = link.attribute("href") ?? "";
  const hash = href.indexOf("#");
  // Wikipedia's API writes its own title before the fragment.
  return hash === 0 || (hash > 0 && href.startsWith("./")) ? percentDecode(href.slice(hash + 1)) : undefined;
}

/** The label and the target of a footnote mark, if this `sup` or link is one. */
export function footnoteReference(element: Element): { label: string; target: string } | undefined {
  const link = element.tag === "a" ? element : findNear(element, ({ tag }) => tag === "a");
  const target = link && localTarget(link);
  if (!target) return undefined;
  const isMark =
    link !== element ||
    link.role === "doc-noteref" ||
    /footnote-ref/.test(link.className) ||
    link.children.some((child) => typeof child !== "string" && child.tag === "sup");
  const label = isMark
    ? /^[[(]?\s*((?:\p{L}{1,5} ?)?\d{1,4}|\p{L}|[*†‡]{1,3})\s*[\])]?$/u.exec(shortText(element, 16) ?? "")?.[1]
    : undefined;
  return label ? { label: label.replace(" ", "-"), target } : undefined;
}

export const SIDE_NOTE_CLASS = /(?:side|margin|foot)-?note/;

/** A note that stands in the middle of its sentence in the markup, and in the margin or a bubble on the screen. */
export function isSideNote(element: Element): boolean {
  return (
    (element.tag === "span" || element.tag === "small") &&
    SIDE_NOTE_CLASS.test(element.className) &&
    shortText(element, 12) === undefined &&
    !findNear(
      element,
      ({ tag, className }) => tag === "span" && SIDE_NOTE_CLASS.test(className) && !/num|ref/.test(className),
    )
  );
}

const CALLOUT_CLASS = /(?:^|\s)(?:note|tip|warning|caution|important|admonition|callout|alert)(?:\s|$)/;

/** The heading of a note's box starts no section: the text after the box is not under it. */
export function labelsCallout({ tag, parent }: Element): boolean {
  return tag > "h2" && parent !== undefined && CALLOUT_CLASS.test(parent.className.slice(0, 200));
}

export const FURNITURE_CLASS =
  /(?:^|\s)(?:mw-editsection|mw-cite-backlink|headerlink|material-(?:icons|symbols)[\w-]*)(?:\s|$)/;

/** Permalink signs, footnote back-links, icon names and copy buttons: on the page, but not part of its text. */
export function isFurniture(element: Element): boolean {
  if (element.className.length > 9 && FURNITURE_CLASS.test(element.className)) return true;
  if (element.tag === "label")
    return (
      /note|margin/.test(element.className + element.parent?.className.slice(0, 100)) &&
      shortText(element, 4) !== undefined
    );
  if (element.tag === "button")
    return /^(?:copy|copied!?)(?: (?:code|to clipboard|link))?$/i.test(shortText(element, 20) ?? "");
  if (element.tag !== "a" || !element.attribute("href")?.includes("#")) return false;
  return (
    element.children.length < 4 && /^\s*(?:[#¶§^↑↩⚓🔗◆]\ufe0e?\ufe0f?|\u200b)\s*$/u.test(shortText(element, 5) ?? "")
  );
}

/** An image worth a mention: described, and not an icon or a tracker. Emoji and ticks are returned as text. */
export function describeImage(image: Element, inCell: boolean): { alt: string; source?: string } | undefined {
  const alt = oneLine(image.attribute("alt") ?? "");
  if (alt === "") return undefined;
  if (image.className.includes("emoji") || (inCell && alt.length < 25)) return { alt };
  const isTiny = isIconSide(image.attribute("width")) || isIconSide(image.attribute("height"));
  const source = imageSource(image);
  return isTiny || !source || alt.length < 4 || /avatar|icon|logo/i.test(image.className) ? undefined : { alt, source };
}

function isIconSide(pixels = ""): boolean {
  return Number.parseInt(pixels, 10) <= 64;
}

const PLACEHOLDER = /^\s*data:|\/(?:loading|placeholder|spacer|blank)\.(?:svg|gif)$/i;
const SOURCE_ATTRIBUTES = ["data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset"];

/** Lazy loaders keep the real address in a data attribute, with a placeholder in `src`. */
export function imageSource(image: Element): string | undefined {
  for (const name of SOURCE_ATTRIBUTES) {
    const source = image.attribute(name);
    if (source && !PLACEHOLDER.test(source)) return name.endsWith("srcset") ? /\S+/.exec(source)?.[0] : source;
  }
  return undefined;
}

/** What a drawn icon, such as a tick in a table, says that it means. */
export function iconLabel(svg: Element): string {
  const label = oneLine(svg.attribute("aria-label") ?? textOf(svg));
  return (label.length < 25 && label) || iconSign(svg);
}

/** A tick or a cross that an icon font draws in an empty element. */
export function iconSign({ className }: Element): string {
  if (/(?:^|[\s_-])(?:check|checkmark|tick|yes)(?:$|[\s_-])/.test(className)) return "✓";
  return /(?:^|[\s_-])(?:times|cross|xmark|close)(?:$|[\s_-])|(?:icon|bi|lucide)-x(?:$|[\s-])/.test(className)
    ? "✗"
    : "";
}
