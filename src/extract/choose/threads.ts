import type { Block } from "../blocks/block.js";
import type { Box, Layout } from "./layout.js";

const PROFILE_LINK = /(?:^|\/)(?:u|users?|members?|profiles?|people)(?:\/|\.php|\?)|memberlist\.php|\/@\w/i;
const LONGEST_BYLINE = 120;
/** An author's name stands among a post's first or last few blocks. */
const BYLINE_REACH = 10;

export interface Post {
  box: Box;
  author: number;
}

/**
 * Where the main content is a thread, keeps every post and each post's author. The model alone tends to drop a
 * short reply, and a name.
 */
export function keepThreads(layout: Layout, scores: Float32Array, kept: boolean[]): void {
  const { blocks, size, templates, posts } = layout;
  const keptSize = (first: number, end: number): number => {
    let total = 0;
    for (let index = first; index < end; index++) if (kept[index]) total += size.between(index, index + 1);
    return total;
  };
  const inPosts = posts.map(({ box }) => keptSize(box.first, box.end));
  if (posts.length < 2 || inPosts.reduce((sum, chars) => sum + chars, 0) < keptSize(0, blocks.length) * 0.4) return;

  // A post's text is known by the template that the surest text in any post has.
  const bodyTemplates = new Set<number>();
  for (const { box } of posts) {
    for (let index = box.first; index < box.end; index++) {
      if (kept[index] && (scores[index] as number) > 0.5 && size.between(index, index + 1) > 60)
        bodyTemplates.add(templates[index] as number);
    }
  }
  for (const { box, author } of posts) {
    let hasText = false;
    for (let index = box.first; index < box.end; index++) {
      if (bodyTemplates.has(templates[index] as number) && blocks[index]?.kind !== "image") kept[index] = true;
      hasText ||= kept[index] === true;
    }
    if (hasText) kept[author] = true;
  }
}

/** The largest boxes that each hold one author's name, with some text, and come from one template. */
export function findPosts(layout: Layout): Post[] {
  const { blocks, owners, templates } = layout;
  const byTemplate = new Map<number, number[]>();
  blocks.forEach((block, index) => {
    if (!namesAuthor(block, owners[index] as Box)) return;
    const template = templates[index] as number;
    if (!byTemplate.has(template)) byTemplate.set(template, []);
    byTemplate.get(template)?.push(index);
  });
  let best: Post[] = [];
  let bestProse = 0;
  for (const authors of byTemplate.values()) {
    if (authors.length < 2) continue;
    const posts = authors.flatMap((author, position): Post[] => {
      const [before, after] = [authors[position - 1] ?? -1, authors[position + 1] ?? blocks.length];
      let box = owners[author] as Box;
      while (box.wider !== box && box.wider.first > before && box.wider.end <= after) box = box.wider;
      return box.end - box.first > 1 && Math.min(author - box.first, box.end - author) <= BYLINE_REACH
        ? [{ box, author }]
        : [];
    });
    const prose = posts.reduce((sum, { box }) => sum + layout.prose.in(box), 0);
    if (prose > bestProse * 1.05 && posts.length >= 2) [best, bestProse] = [posts, prose];
  }
  return best;
}

function namesAuthor({ text, spans, kind }: Block, owner: Box): boolean {
  if (text.length < 2 || text.length > LONGEST_BYLINE || kind === "code") return false;
  for (const { href } of spans) if (href !== undefined && href.length < 300 && PROFILE_LINK.test(href)) return true;
  for (let box: Box | undefined = owner; box && box.end - box.first === 1; box = box.parent) {
    if (box.naming.namesAuthor) return true;
  }
  return false;
}
