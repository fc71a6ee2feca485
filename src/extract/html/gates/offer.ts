// An offer to pay or to sign in, standing where a text stops.
import { type Element, findElement, findNear, shortText, textOf } from "../../markup/element.js";
import { isOfferAddress, isSignInAddress } from "../../page-addresses.js";
import { lengthAsRead } from "../../walls.js";
import type { PageBlock } from "../blocks/block.js";
import { isButton } from "../choose/rules/companions.js";
import { readJsonLd, textValue } from "../metadata/json-ld.js";
import {
  closest,
  type Evidence,
  isChromeBox,
  isInArticle,
  isSiteChrome,
  isTypedField,
  linksOfBlocks,
} from "./evidence.js";
import { ABOUT_COMMENTS, FOR_MEMBERS, READ_ON, SUBSCRIBING } from "./pleas.js";

export const TEASER_CHARS = 3000;
export const OFFER_CHARS = 1000;
/** An offer is a heading, a few lines and its buttons. */
const OFFER_BLOCKS = 8;
/** A plea's button is this near it. In a long text, the plea is as near the end. */
const PLEA_BLOCKS = 4;
const PLEA_CHARS = 250;
/** A shorter line is a label or a button, and no part of a story. */
const PARAGRAPH_CHARS = 80;

/** Sites use these for other things too, so they count only for an offer that stands where the text stops. */
const BARRIER_NAME =
  /pay-?wall|(?:reg|login|sign-?up|subscri[a-z]+|members?|content|article)[_-]?(?:wall|gate|lock|barrier)|(?:subscribers?|members?|premium|paid)[_-]?only|upgrade[_-]?(?:cta|prompt|box)|(?:^|[\s_-])(?:locked|gated|restricted|restriction|unauthori[sz]ed|no[_-]?access|barrier|poool|tp-container|piano[_-](?:offer|inline))(?:$|[\s_-])|pmpro_content_message/i;
const FADE_NAME =
  /(?:^|[\s_-])(?:fade-?out|faded|fader|blur(?:red)?|obfuscated|truncated|(?:text|content|article|teaser)[_-]+(?:fade|gradient|mask)|bg-gradient-to-[tb])(?:$|[\s_-])/i;
const PRICE = /\p{Sc} ?\d|\d ?(?:\p{Sc}|円|元|원|zł|kr\b|руб|CHF)/u;

/** Many whole articles end in an offer too, so something must show that this text would have gone on. */
export function endsInOffer(evidence: Evidence): boolean {
  const { blocks, kept, proseChars } = evidence;
  // The offer's own lines may have been kept as content, so the text may stop a little before the content does.
  const last = kept.lastIndexOf(true);
  const isLong = proseChars >= TEASER_CHARS;
  const reach = isLong ? PLEA_BLOCKS : OFFER_BLOCKS;
  const near = blocks.slice(Math.max(0, last - reach), last + 1 + reach);
  if (near.some((_, at) => isPlea(near, at, evidence))) return true;
  // Only a line after a paragraph can stop a text, which spares the others' addresses a look.
  const first = isLong ? -1 : near.findIndex(isParagraph);
  return (
    first >= 0 && near.some((line, at) => at > first && isDoor(line, evidence) && stopsTheText(near, at, evidence))
  );
}

/** A line that says that there is more for those who pay, with something to press beside it. */
function isPlea(near: PageBlock[], at: number, evidence: Evidence): boolean {
  const { text, owner, linkChars } = near[at];
  if (text.length > PLEA_CHARS || !near.slice(at, at + PLEA_BLOCKS).some(isControl)) return false;
  const isReserved = FOR_MEMBERS.test(text);
  if (!(isReserved || READ_ON.test(text)) || closest(owner, isChromeBox)) return false;
  if (isReserved) return true;
  // A newsletter's box uses the same words of the posts that are yet to come.
  if (findElement(owner.parent ?? owner, (field) => isTypedField(field) && field.attribute("type") === "email"))
    return false;
  if (SUBSCRIBING.test(text)) return true;
  // A link that says "read on" is the way to some other story.
  return linkChars === 0 && isDoor(near.slice(at).filter(isControl)[0], evidence);
}

function isControl(line: PageBlock): boolean {
  return line.linkCount > 0 || isButton(line);
}

/** A link to pay or to sign in, or any control in a box that is named as a barrier. */
function isDoor(line: PageBlock, { url }: Evidence): boolean {
  if (!isControl(line) || ABOUT_COMMENTS.test(line.text)) return false;
  const leadsOn = (link: URL): boolean => link.href !== url?.href && (isOfferAddress(link) || isSignInAddress(link));
  return (
    (linksOfBlocks([line], url).some(leadsOn) || barrierAround(line) !== undefined) && !closest(line.owner, isChromeBox)
  );
}

function stopsTheText(near: PageBlock[], door: number, evidence: Evidence): boolean {
  const { blocks, kept, url, meta } = evidence;
  const box = boxOfOffer(near[door].owner);
  const start = near.slice(0, door).findLastIndex((line) => isParagraph(line) && !isWithin(line.owner, box));
  if (start < 0) return false;
  const ending = near[start];
  const offer = near.slice(start + 1).filter(({ owner }, at) => start + at < door + 2 && !closest(owner, isChromeBox));
  const words = offer.map(({ text }) => text).join("\n");
  if (words.length > OFFER_CHARS) return false;

  const barrier = barrierAround(near[door]);
  if (barrier && !isWithin(ending.owner, barrier)) return true;
  // Some other story's excerpt breaks off too. It has a link of its own, or is one of several.
  const isExcerpt =
    (isControl(near[start + 1]) && !isDoor(near[start + 1], evidence)) ||
    blocks.some((line, index) => kept[index] && line !== ending && breaksOff(line.text));
  if (breaksOff(ending.text) && !isExcerpt && kept[blocks.indexOf(ending)]) return true;
  if (closest(near[door].owner, isSiteChrome)) return false;
  const links = linksOfBlocks(offer, url);
  // A shop has prices and accounts too.
  const isStory = meta.get("og:type") === "article" || isInArticle(ending.owner);
  const hasPrice = links.some(isOfferAddress) || (PRICE.test(words) && isStory);
  return (hasPrice && links.some(isSignInAddress)) || isFaded(ending.owner) || isFarShortOfCount(evidence);
}

/** The widest box around a control that is still small, and has no headline in it. */
function boxOfOffer(control: Element): Element {
  const isWider = (outer: Element | undefined): boolean =>
    !outer ||
    /^(?:article|main|body)$/.test(outer.tag) ||
    shortText(outer, OFFER_CHARS / 2) === undefined ||
    findElement(outer, ({ tag }) => tag === "h1") !== undefined;
  return closest(control, ({ parent }) => isWider(parent)) ?? control;
}

function isWithin(inner: Element, outer: Element): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

function barrierAround({ owner }: PageBlock): Element | undefined {
  return closest(owner, ({ className, id }) => BARRIER_NAME.test(`${className} ${id}`));
}

function isParagraph({ kind, text, linkChars }: PageBlock): boolean {
  return kind === "text" && lengthAsRead(text) >= PARAGRAPH_CHARS && linkChars < text.length / 2;
}

function breaksOff(text: string): boolean {
  return text.length > PARAGRAPH_CHARS / 2 && /(?:…|\.{3})[\])]?$/.test(text.slice(-5));
}

/** The last lines are blurred, or fade under a gradient. */
function isFaded(paragraph: Element): boolean {
  const fades = ({ className, style = "" }: Element): boolean =>
    FADE_NAME.test(className) || /filter: ?blur|mask-image|linear-gradient\([^;]*transparent/.test(style);
  const box = paragraph.parent ?? paragraph;
  const isVeil = (element: Element): boolean =>
    fades(element) && element.tag === "div" && textOf(element).trim() === "";
  return fades(paragraph) || fades(box) || findNear(box.parent ?? box, isVeil, 100) !== undefined;
}

function isFarShortOfCount({ document, proseChars }: Evidence): boolean {
  // A word takes about six characters, so this is under a third of the text.
  return readJsonLd(document).some(({ wordCount }) => proseChars < 2 * Number(textValue(wordCount)));
}
