import type { Box, Layout } from "./layout.js";
import { anyOf, type Naming } from "./regions.js";
import { contentRoot } from "./rules/companions.js";

const NAMED: [name: string, matches: (naming: Naming) => boolean][] = [
  ["reader comments", anyOf("comments")],
  ["reviews", anyOf("reviews")],
  ["related links", anyOf("related")],
  ["pop-ups and promotions", anyOf("overlay", "promotion")],
  ["sidebars", anyOf("asideTag", "sidebar")],
  ["menus and footers", anyOf("navTag", "navigation", "footerTag", "footer")],
];
const OTHER = "other text";
const CHROME = new Set(["menus and footers", "pop-ups and promotions"]);

function nameOf(naming: Naming): string | undefined {
  for (const named of NAMED) if (named[1](naming)) return named[0];
  return undefined;
}

/** A note on what the choice left out, unless that was only the site's chrome. */
export function describeOmissions(layout: Layout, kept: readonly boolean[]): string | undefined {
  const names: string[] = [];
  for (const box of layout.boxes) {
    const above = box.parent && names[box.parent.index];
    // Page-wide wrappers have such names too, as in `has-sidebar`.
    const own =
      box.end - box.first < kept.length * 0.95 && box.naming.kinds.length > 0 ? nameOf(box.naming) : undefined;
    names.push(above === "reader comments" || above === "reviews" ? above : (own ?? above ?? OTHER));
  }
  const left = new Map<string, number>();
  const root = contentRoot(layout, kept);
  let keptChars = 0;
  /** Unnamed text left out from within the content, where a reader would least expect it. */
  let within = 0;
  layout.blocks.forEach(({ text, linkChars, kind }, index) => {
    const name = names[(layout.owners[index] as Box).index] ?? OTHER;
    if (!kept[index] && name === OTHER && root && index >= root.first && index < root.end && kind !== "heading")
      within += text.length - linkChars;
    if (kept[index]) keptChars += text.length;
    else
      left.set(name, (left.get(name) ?? 0) + (name === OTHER ? text.length - linkChars / 2 : text.length - linkChars));
  });
  const content = [...left].reduce((chars, [name, own]) => chars + (CHROME.has(name) ? 0 : own), 0);
  const all = [...left.values()].reduce((chars, own) => chars + own, 0);
  const hasVoices = (left.get("reader comments") ?? 0) + (left.get("reviews") ?? 0) > 80;
  if (
    !hasVoices &&
    within < Math.min(200, 20 + keptChars / 50) &&
    content < Math.min(1500, Math.max(150, keptChars / 4)) &&
    all < Math.max(300, keptChars)
  )
    return undefined;
  const parts = [...left]
    .filter(
      ([name, chars]) =>
        chars > all / 10 || (name === OTHER && within > 0) || (chars > 80 && /comments|reviews/.test(name)),
    )
    .sort((a, b) => b[1] - a[1]);
  return `Left out about ${Number(all.toPrecision(2))} characters beyond the main content (${parts.map(([name]) => name).join(", ")}); mode: "full" keeps them.`;
}
