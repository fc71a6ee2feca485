// How a discussion is written, whether it came from a page's HTML or from a site's API.
import { oneLine } from "../core/text.js";
import { escapeText } from "./html/render/escape.js";

export interface Byline {
  author?: string | null;
  /** YYYY-MM-DD where it is known, or else as the page words it. */
  date?: string | null;
  score?: number | null;
  isAccepted?: boolean;
  /** What the post is, where that is not plain: "answer", "review: approved". */
  role?: string;
  /** Whose post it answers. */
  replyTo?: string | null;
  /** 0 for a post that answers the thread itself. */
  depth?: number;
}

export interface Post extends Byline {
  markdown: string;
}

const TOP_LEVEL = 2;

/** A heading, so that a post is a section: an outline lists it, and a passage comes under its author. */
export function bylineHeading({ author, date, score, isAccepted, role, replyTo, depth = 0 }: Byline): string {
  const facts = [
    author || "Unknown author",
    role,
    replyTo && `reply to ${replyTo}`,
    date,
    typeof score === "number" && `score ${score}`,
    isAccepted && "accepted",
  ];
  return `${"#".repeat(Math.min(6, TOP_LEVEL + depth))} ${escapeText(oneLine(facts.filter(Boolean).join(" · ")))}`;
}

/** Posts in reading order, each reply after what it answers. */
export function renderThread(posts: readonly Post[]): string {
  return posts.map((post) => `${bylineHeading(post)}\n\n${post.markdown.trim()}`.trimEnd()).join("\n\n");
}
