import type { OutlineEntry } from "../core/contract.js";
import { clip, oneLine } from "../core/text.js";
import { blocksOf } from "./structure.js";

const LONGEST_TITLE = 70;

function titleAt(text: string, start: number, end: number): string {
  const line = text.slice(start, Math.min(end, start + 600));
  return oneLine(
    line
      .replace(/^#+ /, "")
      .replace(/\[([^[\]]*)\]\((?:[^()]|\([^()]*\))*\)/g, "$1")
      .replace(/\*\*|`|\\(?=\W)/g, ""),
  );
}

/** At most `most` places to jump to, spread over the whole text. The deepest headings are the first to go. */
export function outlineOf(text: string, most: number): OutlineEntry[] {
  let entries: { start: number; end: number; level: number }[] = [];
  const landmarks: typeof entries = [];
  for (const block of blocksOf(text)) {
    if (block.kind === "heading") entries.push(block);
    else if (block.start >= (landmarks.length * text.length) / 10) landmarks.push(block);
  }
  if (entries.length < 2) entries = landmarks;
  for (let deepest = 6; deepest > 1 && entries.length > most; deepest--) {
    const shallower = entries.filter(({ level }) => level < deepest);
    if (shallower.length < Math.min(5, most)) break;
    entries = shallower;
  }
  const step = Math.ceil(entries.length / most);
  return entries
    .filter((_, index) => index % step === 0)
    .map(({ start, end, level }) => ({ offset: start, level, title: clip(titleAt(text, start, end), LONGEST_TITLE) }));
}

const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/^user-content-/, "")
    .replace(/[^\p{L}\p{N}]+/gu, "");

/** The offset that a `#fragment` opens: an element's id, else a heading of that name, else a line such as `L12`. */
export function fragmentOffset(
  text: string,
  anchors: readonly [string, number][],
  fragment: string,
): number | undefined {
  const wanted = slug(fragment);
  const anchor =
    anchors.find(([name]) => name === fragment) ??
    (wanted ? anchors.find(([name]) => slug(name) === wanted) : undefined);
  if (anchor) return anchor[1];
  if (fragment === "top") return 0;
  for (const { kind, start, end } of blocksOf(text))
    if (kind === "heading" && wanted && slug(titleAt(text, start, end)) === wanted) return start;
  const line = Number(/^L(\d{1,7})\b/.exec(fragment)?.[1]);
  if (!line) return undefined;
  let offset = 0;
  for (let number = 1; number < line; number++) {
    offset = text.indexOf("\n", offset) + 1;
    if (offset === 0) return undefined;
  }
  return offset;
}
