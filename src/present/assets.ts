import type { CallContext } from "../context.js";
import type { Assets } from "../core/contract.js";
import { clip } from "../core/text.js";

const MOST_LINKS = 100;
const MOST_IMAGES = 30;
const LONGEST_LABEL = 200;
/** Links get this much even under a smaller `max_chars`, since they were asked for. */
const LEAST_CHARS = 2000;

/** The first lines that fit. One that is too long gives way to those after it. */
function fitting(lines: string[], most: number, chars: number): string[] {
  let room = chars;
  return lines.slice(0, most).filter(({ length }) => {
    const fits = length < room;
    if (fits) room -= length + 1;
    return fits;
  });
}

export function listAssets({ links, images }: Assets, url: string, maxChars: number, context: CallContext): string {
  const chars = Math.max(LEAST_CHARS, maxChars);
  const linkLines = fitting(
    links.map((link) => `- [${clip(link.text, LONGEST_LABEL)}](${link.url})`),
    MOST_LINKS,
    chars,
  );
  const imageLines = fitting(
    images.map((image) => `- ![${clip(image.alt, LONGEST_LABEL)}](${image.url})`),
    MOST_IMAGES,
    chars / 2,
  );
  if (linkLines.length < links.length || imageLines.length < images.length) {
    const everyLink = context.phrase("extract_structured", {
      url,
      each: "a",
      fields: [{ name: "href", attribute: "href" }],
    });
    context.note(
      "excerpt",
      `Of ${links.length} links and ${images.length} images, ${linkLines.length} and ${imageLines.length} are listed, the main content's first. For every link: ${everyLink}`,
    );
  }
  return [
    `Links:${links.length > 0 ? "" : " none"}`,
    ...linkLines,
    `Images:${images.length > 0 ? "" : " none"}`,
    ...imageLines,
  ].join("\n");
}
