import type { Box, Layout } from "../layout.js";
import type { Draft } from "./draft.js";

/**
 * Where the main content is a thread, keeps every post and each post's author. The model alone tends to drop a
 * short reply, and a name.
 */
export function keepThreads(draft: Draft): void {
  const { layout, scores, kept, isThread } = draft;
  const { blocks, size, posts } = layout;
  const [first, last] = [posts[0], posts.at(-1)];
  if (!first || !last) return;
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
  else if (prose > inAll - inPosts && isThread()) isBody = likeMostProse(layout);
  else return;

  // The stretches between posts count too, since a guest's post has no author to be found by.
  for (let index = first.box.first; index < last.box.end; index++) {
    if (blocks[index]?.kind !== "image" && isBody(index)) kept[index] = true;
  }
  draft.authors = posts.flatMap(({ box, author }) => (keptSize(box.first, box.end) > 0 ? author : []));
  keepAuthors(draft);
}

/** A name set as a heading stays even with a profile between it and its post, which would else seem another's. */
export function keepAuthors({ kept, authors }: Draft): void {
  for (const author of authors) kept[author] = true;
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
