import { randomBytes } from "node:crypto";

const TAG = "untrusted-web-content";

/** Our own words, or text from the web. */
export type Part = string | { untrusted: string };

export function untrusted(text: string): Part {
  return { untrusted: text };
}

/**
 * Joins parts, with web text inside a fence. The tag is new for every result, so a page cannot know how to
 * close it, and the text inside needs no escaping.
 */
export function renderParts(parts: readonly Part[]): string {
  const tag = `${TAG}-${randomBytes(5).toString("hex")}`;
  return parts
    .map((part) => (typeof part === "string" ? part : part.untrusted && `<${tag}>\n${part.untrusted}\n</${tag}>`))
    .filter(Boolean)
    .join("\n");
}

/** For a summary shown to a person, who has no use for the fence. */
export function isFenceLine(line: string): boolean {
  return line.startsWith(`<${TAG}-`);
}
