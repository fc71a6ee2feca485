// What a gate is judged by.
import { type Element, findElement, findNear, walk } from "../../markup/element.js";
import type { Reading } from "../../reading.js";
import { lengthAsRead } from "../../walls.js";
import type { PageBlock } from "../blocks/block.js";
import type { ChosenPage } from "../page.js";

export interface Evidence extends ChosenPage {
  reading: Reading;
  /** The main content's length, counted no further than `LONG_PAGE_CHARS`. */
  proseChars: number;
  url: URL | null;
  /** The address that was asked for, if a redirect led from it to another page. */
  redirectedFrom: URL | undefined;
}

/** A gate has a form and a few lines. A page with more than this has something of its own to say. */
export const GATE_CHARS = 700;
/** For a page whose address, too, says that it is a gate: it may have terms, or an offer's small print. */
export const WORDY_GATE_CHARS = 3000;
export const LONG_PAGE_CHARS = 3500;

export function gatherEvidence(page: ChosenPage, reading: Reading, address?: string, askedAddress?: string): Evidence {
  const proseChars = openingChars(page);
  const url = URL.parse(address ?? "");
  const asked = askedAddress === address ? null : URL.parse(askedAddress ?? "");
  const placeOf = ({ hostname, pathname }: URL): string => hostname.replace(/^www\./, "") + pathname.replace(/\/$/, "");
  const redirectedFrom = asked && url && placeOf(asked) !== placeOf(url) ? asked : undefined;
  return { ...page, reading, proseChars, url, redirectedFrom };
}

function openingChars({ blocks, kept }: ChosenPage): number {
  const hasContent = kept.includes(true);
  const next = (from: number): number => (hasContent ? kept.indexOf(true, from) : from < blocks.length ? from : -1);
  let opening = "";
  for (let index = next(0); index >= 0 && opening.length < LONG_PAGE_CHARS; index = next(index + 1))
    opening += blocks[index].text;
  return opening.length < LONG_PAGE_CHARS ? lengthAsRead(opening) : opening.length;
}

/** How many elements into a wrapper its page's content is looked for. */
const WRAPPER_REACH = 300;
/** Frameworks' classes that hide a box, in a style sheet that is not read. One for wider screens may undo it. */
const SHEET_HIDES = /^(?!.*(?::|\bd-[a-z]{2}-)(?:block|flex|grid))(?:.*\s)?(?:hidden|d-none|(?:[a-z]+-)?hide)(?:\s|$)/;
const CHROME_NAME =
  /(?:^|[\s_-])(?:modal|popup|dropdown|drawer|flyout|offcanvas|sidebar|widget|navbar|nav|menu|comments?|respond)(?:$|[\s_-])/i;

/** The site's header, menus, sidebars, footer, dialogs and comments. An article's own `aside` is not. */
export function isSiteChrome(element: Element): boolean {
  return isChromeBox(element) || (element.tag === "aside" && !isInArticle(element));
}

/** As `isSiteChrome`, less an `aside` that nothing else shows to be a sidebar. */
export function isChromeBox(element: Element): boolean {
  const { tag, role, className, id } = element;
  if (/^(?:header|nav|dialog|template)$/.test(tag) || role === "dialog") return true;
  if (SHEET_HIDES.test(className.slice(0, 200))) return true;
  if (tag === "footer") return !isInArticle(element);
  const isNamed = /^(?:div|form|section|aside)$/.test(tag) && CHROME_NAME.test(`${className} ${id}`);
  // A page-wide wrapper may be named for its layout, as in `has-sidebar`.
  return isNamed && !findNear(element, (inner) => inner.tag === "main" || inner.tag === "h1", WRAPPER_REACH);
}

export function isInArticle(element: Element): boolean {
  return closest(element, ({ tag }) => tag === "article") !== undefined;
}

export function closest(element: Element | undefined, matches: (element: Element) => boolean): Element | undefined {
  let at = element;
  while (at && !matches(at)) at = at.parent;
  return at;
}

/** The visible elements that match, outside the site's chrome. */
export function inContent({ document, judge }: Evidence, matches: (element: Element) => boolean): Element[] {
  if (!findElement(document.body, matches)) return [];
  const found: Element[] = [];
  walk(document.body, (element) => {
    if (judge.judge(element, undefined) !== "visible" || isSiteChrome(element)) return false;
    return !(matches(element) && found.push(element));
  });
  return found;
}

/** A field that a person types into. */
export function isTypedField(element: Element): boolean {
  const type = element.attribute("type")?.toLowerCase() ?? "text";
  return (
    element.tag === "textarea" || (element.tag === "input" && /^(?:text|search|email|password|number|tel)$/.test(type))
  );
}

export function isSubmitButton(element: Element): boolean {
  return element.tag === "button" || (element.tag === "input" && element.attribute("type") === "submit");
}

/** Where the links in some blocks lead. */
export function linksOfBlocks(blocks: readonly PageBlock[], url: URL | null): URL[] {
  const hrefs = new Set(blocks.flatMap(({ spans }) => spans.flatMap(({ href }) => href ?? [])));
  return [...hrefs].flatMap((href) => URL.parse(href, url?.href ?? "https://page.invalid/") ?? []);
}
