import { count } from "../../../core/text.js";
import type { Block } from "../blocks/block.js";
import type { Box } from "./layout.js";
import { isPrice } from "./listing.js";
import { firstOf } from "./regions.js";
import { contentRoot } from "./rules/companions.js";
import { type Draft, keptSize } from "./rules/draft.js";
import { canBound } from "./rules/holes.js";
import { inherit, sweep } from "./sweeps.js";

const nameOf = firstOf([
  ["reader comments", "comments"],
  ["reviews", "reviews"],
  ["related links", "related"],
  ["pop-ups and promotions", "overlay", "promotion"],
  ["sidebars", "asideTag", "sidebar"],
  ["menus and footers", "navTag", "navigation", "footerTag", "footer"],
]);
const OTHER = "other text";
const CHROME = new Set(["menus and footers", "pop-ups and promotions"]);

/** A note on what the choice left out, unless that was only the site's chrome. */
export function describeOmissions(draft: Draft): string | undefined {
  const { kept, posts, items } = draft;
  const bounds = (_: boolean, index: number): boolean => canBound(draft, index);
  const isBounded = posts.length + items.length === 0 && kept.some(bounds);
  const first = isBounded ? kept.findIndex(bounds) : kept.indexOf(true);
  const end = (isBounded ? kept.findLastIndex(bounds) : kept.lastIndexOf(true)) + 1;
  const parts = [describeWithin(draft, first, end), describeBeyond(draft, first, end)].filter(Boolean);
  return parts.length > 0 ? `Left out ${parts.join(", and ")}; mode: "full" keeps them.` : undefined;
}

/** Nobody misses a few of these, so by themselves they are not worth a note's tokens. */
const TRIFLES: ReadonlySet<string> = new Set(["control", "profile line", "repeat", "byline"]);
const COUNTED_BY_LINE: ReadonlySet<string> = new Set(["price", "link", "item detail", "other line"]);
const KINDS_NAMED = 5;

/** Between the content's two ends, where a reader would least expect a gap. */
function describeWithin(draft: Draft, first: number, end: number): string | undefined {
  const { layout, kept, reasons, titleIndex } = draft;
  const tally = new Map<string, { number: number; chars: number }>();
  let previous: string | undefined;
  const addUp = (index: number, { length }: string): string => {
    const reason = reasons[index];
    const isLostPrice = reason !== "repeat" && reason !== "control" && length < 80 && isPrice(layout, index);
    const name = isLostPrice ? "price" : (reason ?? "other line");
    const entry = tally.get(name) ?? { number: 0, chars: 0 };
    tally.set(name, entry);
    // A share bar of five buttons is one share bar.
    if (name !== previous || COUNTED_BY_LINE.has(name)) entry.number += 1;
    entry.chars += length;
    return name;
  };
  sweep(first + 1, end, (index) => {
    const { text, kind } = layout.blocks[index] as Block;
    if (kind !== "image" && index !== titleIndex) previous = kept[index] ? undefined : addUp(index, text);
  });
  const isTrifle = ([name, { chars }]: [string, { chars: number }]): boolean =>
    name === "profile line" || (TRIFLES.has(name) && chars < 40 + keptSize(draft) / 25);
  if ([...tally].every(isTrifle)) return undefined;
  const weight = ([name, { chars }]: [string, { chars: number }]): number =>
    name === "price" ? Infinity : TRIFLES.has(name) ? 0 : chars;
  const kinds = [...tally].sort((a, b) => weight(b) - weight(a)).map(([name, { number }]) => count(number, name));
  return `from within the content ${kinds.slice(0, KINDS_NAMED).join(", ")}${kinds.length > KINDS_NAMED ? " and more" : ""}`;
}

function describeBeyond({ layout, kept, titleIndex }: Draft, first: number, end: number): string | undefined {
  const names = inherit<Box, string>(layout.boxes, (box, above) => {
    if (above === "reader comments" || above === "reviews") return above;
    // Page-wide wrappers have such names too, as in `has-sidebar`.
    return (box.end - box.first < kept.length * 0.95 ? nameOf(box.naming) : undefined) ?? above;
  });
  const left = new Map<string, number>();
  const root = contentRoot(layout, kept);
  let keptChars = 0;
  /** Unnamed text in the content's own box, before it starts or after it ends. */
  let beside = 0;
  layout.blocks.forEach(({ text, linkChars }, index) => {
    if (kept[index]) keptChars += text.length;
    if (kept[index] || (index >= first && index < end)) return;
    const name = names[(layout.owners[index] as Box).index] ?? OTHER;
    const chars = text.length - (name === OTHER ? linkChars / 2 : linkChars);
    if (name === OTHER && root && index >= root.first && index < root.end && index !== titleIndex)
      beside += text.length;
    left.set(name, (left.get(name) ?? 0) + chars);
  });
  const content = [...left].reduce((chars, [name, own]) => chars + (CHROME.has(name) ? 0 : own), 0);
  const all = [...left.values()].reduce((chars, own) => chars + own, 0);
  const hasVoices = (left.get("reader comments") ?? 0) + (left.get("reviews") ?? 0) > 80;
  if (
    !hasVoices &&
    beside < Math.min(200, 10 + keptChars / 30) &&
    content < Math.min(1500, Math.max(150, keptChars / 4)) &&
    all < Math.max(300, keptChars)
  )
    return undefined;
  const parts = [...left]
    .filter(
      ([name, chars]) =>
        chars > all / 10 || (name === OTHER && beside > 0) || (chars > 80 && /comments|reviews/.test(name)),
    )
    .sort((a, b) => b[1] - a[1]);
  return `about ${Number(all.toPrecision(2))} characters beyond the main content (${parts.map(([name]) => name).join(", ")})`;
}
