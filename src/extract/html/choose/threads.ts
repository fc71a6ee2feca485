import type { Block } from "../blocks/block.js";
import { jsonLdSources } from "../metadata/json-ld.js";
import type { HtmlDocument } from "../parse/parse.js";
import type { Box, Layout } from "./layout.js";

const PROFILE_LINK = /(?:^|\/)(?:u|users?|members?|profiles?|people)(?:\/|\.php|\?)|memberlist\.php|\/@\w/i;
const THREAD_ADDRESS =
  /[/.](?:forums?|threads?|discussions?)[/.]|showthread|viewtopic|\/(?:questions|issues|topic)\/\d|\/r\/\w+\/comments\//i;
const THREAD_TYPE = /"(?:DiscussionForumPosting|QAPage)"/;
const LONGEST_BYLINE = 120;
/** An author's name stands among a post's first or last few blocks. */
const BYLINE_REACH = 10;

export interface Post {
  box: Box;
  author: number;
}

/**
 * Where the main content is a thread, keeps every post and each post's author. The model alone tends to drop a
 * short reply, and a name. Returns the authors' blocks.
 */
export function keepThreads(
  layout: Layout,
  scores: Float32Array,
  kept: boolean[],
  isDeclared: () => boolean,
): number[] {
  const { blocks, size, posts } = layout;
  const [first, last] = [posts[0], posts.at(-1)];
  if (!first || !last) return [];
  const keptSize = (from: number, end: number): number => {
    let total = 0;
    for (let index = from; index < end; index++) if (kept[index]) total += size.between(index, index + 1);
    return total;
  };
  const inPosts = posts.reduce((sum, { box }) => sum + keptSize(box.first, box.end), 0);
  const inAll = keptSize(0, blocks.length);
  const prose = posts.reduce((sum, { box }) => sum + layout.prose.in(box), 0);
  let isBody: (index: number) => boolean;
  if (inPosts > 0 && inPosts >= inAll * 0.4) isBody = likeSureText(layout, scores, kept);
  // Some forums mark up their replies just as a blog does its comments. Beside longer answers, they are comments.
  else if (prose > inAll - inPosts && isDeclared()) isBody = likeMostProse(layout);
  else return [];

  // The stretches between posts count too, since a guest's post has no author to be found by.
  for (let index = first.box.first; index < last.box.end; index++) {
    if (blocks[index]?.kind !== "image" && isBody(index)) kept[index] = true;
  }
  const authors = posts.flatMap(({ box, author }) => (keptSize(box.first, box.end) > 0 ? author : []));
  for (const author of authors) kept[author] = true;
  return authors;
}

/** Knows a post's text by the templates that the surest text in any post has. */
function likeSureText(
  { posts, size, templates }: Layout,
  scores: Float32Array,
  kept: readonly boolean[],
): (index: number) => boolean {
  const sure = new Set<number>();
  for (const { box } of posts) {
    for (let index = box.first; index < box.end; index++) {
      if (kept[index] && (scores[index] as number) > 0.5 && size.between(index, index + 1) > 60)
        sure.add(templates[index] as number);
    }
  }
  return (index) => sure.has(templates[index] as number);
}

/** Knows a post's text by the kind of box that holds most of the posts' prose. */
function likeMostProse({ boxes, owners, prose, posts }: Layout): (index: number) => boolean {
  const bySignature = new Map<number, number>();
  for (const { box } of posts) {
    for (let index = box.first; index < box.end; index++) {
      const owner = owners[index] as Box;
      const { signature } = (owner.element.className === "" ? (owner.parent ?? owner) : owner).naming;
      bySignature.set(signature, (bySignature.get(signature) ?? 0) + prose.between(index, index + 1));
    }
  }
  const [body] = [...bySignature].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const inBody = new Uint8Array(boxes.length);
  for (const { index, parent, naming } of boxes) {
    if (naming.signature === body || (parent && inBody[parent.index])) inBody[index] = 1;
  }
  return (index) => inBody[(owners[index] as Box).index] === 1;
}

/** Whether a page's address or its schema.org type says that it is a discussion. */
export function declaresThread(document: HtmlDocument, address: string): boolean {
  return THREAD_ADDRESS.test(address) || jsonLdSources(document).some((source) => THREAD_TYPE.test(source));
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
  return best.map(({ box, author }) => ({ box, author: nameAbove(layout, author, box) }));
}

/** A rank such as "Senior Member" is marked up much as a name is, and stands just under it. */
function nameAbove({ blocks, owners }: Layout, index: number, post: Box): number {
  const above = index > post.first ? blocks[index - 1] : undefined;
  const isRank = above && !linksToProfile(blocks[index] as Block) && namesAuthor(above, owners[index - 1] as Box);
  return isRank ? index - 1 : index;
}

function linksToProfile({ spans }: Block): boolean {
  for (const { href } of spans) if (href !== undefined && href.length < 300 && PROFILE_LINK.test(href)) return true;
  return false;
}

function namesAuthor(block: Block, owner: Box): boolean {
  if (block.text.length < 2 || block.text.length > LONGEST_BYLINE || block.kind === "code") return false;
  if (linksToProfile(block)) return true;
  for (let box: Box | undefined = owner; box && box.end - box.first === 1; box = box.parent) {
    if (box.naming.namesAuthor) return true;
  }
  return false;
}
