import type { Assets } from "../../core/contract.js";
import { stripInvisible } from "../../core/invisible.js";
import { clip, oneLine } from "../../core/text.js";
import { resolveLink } from "../../document/links.js";
import { findElement, textOf, walk } from "../markup/element.js";
import { imageSource } from "./blocks/inline.js";
import type { AnalysedPage } from "./page.js";

const MOST_OF_EACH = 2000;

/** The page's visible links and images, each address once. Those in `preferred` come first. */
export function assetsOfPage(
  { document, judge }: AnalysedPage,
  base: string | undefined,
  preferred: ReadonlySet<string>,
): Assets {
  const found = {
    a: new Map<string, { label: string; rank: number }>(),
    img: new Map<string, { label: string; rank: number }>(),
  };
  walk(document.body, (element) => {
    const { tag } = element;
    if (tag === "template" || judge.judge(element, undefined) === "hidden") return false;
    if ((tag !== "a" && tag !== "img") || found[tag].size >= MOST_OF_EACH) return true;
    const href =
      tag === "a" ? element.attribute("href") : element.attribute("width") === "1" ? undefined : imageSource(element);
    const url = href === undefined ? undefined : resolveLink(href, base);
    if (href === undefined || !url || found[tag].get(url)?.label) return true;
    const text =
      tag === "a"
        ? oneLine(textOf(element)) ||
          element.attribute("aria-label") ||
          findElement(element, (inner) => inner.tag === "img")?.attribute("alt") ||
          element.attribute("title")
        : element.attribute("alt");
    found[tag].set(url, { label: clip(oneLine(stripInvisible(text ?? "")), 100), rank: preferred.has(href) ? 0 : 1 });
    return true;
  });
  const ranked = (tag: "a" | "img"): [string, { label: string }][] =>
    [...found[tag]].sort(([, a], [, b]) => a.rank - b.rank);
  return {
    links: ranked("a").map(([url, { label }]) => ({ url, text: label })),
    images: ranked("img").map(([url, { label }]) => ({ url, alt: label })),
  };
}
