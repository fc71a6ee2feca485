import { type Static, Type } from "@sinclair/typebox";
import { parseDay } from "../../core/dates.js";
import type { Section } from "../../extract/compose.js";
import { fits } from "../../providers/provider.js";
import { Maybe, MaybeItems, MaybeNumber, MaybeText } from "../../providers/shapes.js";
import { expectJson, type Site } from "./site.js";

const Item = Type.Object({
  id: Type.Number(),
  type: MaybeText,
  author: MaybeText,
  title: MaybeText,
  url: MaybeText,
  text: MaybeText,
  points: MaybeNumber,
  created_at: MaybeText,
  story_id: MaybeNumber,
  children: MaybeItems,
});
type Item = Static<typeof Item>;
const Ranking = Type.Object({ kids: Maybe(Type.Array(Type.Number())) });

const repliesTo = ({ children }: Item): Item[] => (children ?? []).filter((child) => fits(Item, child));

export const hackerNews: Site<string> = {
  label: "Hacker News's API",

  match({ hostname, pathname, searchParams }) {
    const id = hostname === "news.ycombinator.com" && pathname === "/item" ? searchParams.get("id") : null;
    return id && /^\d+$/.test(id) ? id : undefined;
  },

  async read(id, api) {
    const root = expectJson(Item, await api.request(`hn.algolia.com/api/v1/items/${id}`));
    const top = repliesTo(root);
    // Algolia has the whole tree, but in order of time. The official API knows the rank, for one item a request.
    if (top.length > 1) {
      const kids = await api.optional("The comments' rank", async ({ request }) => {
        return expectJson(Ranking, await request(`hacker-news.firebaseio.com/v0/item/${id}.json`)).kids;
      });
      const ranks = new Map(kids?.map((kid, rank) => [kid, rank]));
      top.sort((a, b) => (ranks.get(a.id) ?? ranks.size) - (ranks.get(b.id) ?? ranks.size));
    }
    if (root.type === "poll") api.note("omission", "The poll's options and votes are left out.");

    const isComment = root.type === "comment";
    return api.compose({
      title: root.title ?? `Comment by ${root.author ?? "an unknown author"}`,
      author: root.author,
      published: parseDay(root.created_at),
      facts: [
        root.url && `Link: ${root.url}`,
        typeof root.points === "number" && `Points: ${root.points}`,
        isComment && root.story_id && `Story: ${api.page.origin}/item?id=${root.story_id}`,
      ],
      sections: [...(root.text ? [post(root, 0)] : []), ...flatten(top, isComment ? root : undefined)],
    });
  },
};

function post({ id, author, created_at, text }: Item, depth: number, parent?: Item): Section {
  return {
    heading: { author, date: parseDay(created_at), depth, replyTo: parent?.author, role: text ? undefined : "deleted" },
    anchors: [String(id)],
    pieces: [text && { html: text }],
  };
}

/** Each reply after what it answers. */
function flatten(top: Item[], parent: Item | undefined): Section[] {
  const sections: Section[] = [];
  const pending = top.map((item) => ({ item, parent, depth: parent ? 1 : 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { item, depth } = next;
    const replies = repliesTo(item);
    if (item.text || replies.length > 0) sections.push(post(item, depth, next.parent));
    for (const reply of replies.reverse()) pending.push({ item: reply, parent: item, depth: depth + 1 });
  }
  return sections;
}
