import { Type } from "@sinclair/typebox";
import { MaybeText } from "../../providers/shapes.js";
import { expectJson, type Site, SiteRefusal } from "./site.js";

const HOSTS = /^(?:(?:www|m|music)\.)?youtube(?:-nocookie)?\.com$/;
const LISTING = /^\/(?:@|(?:channel|c|user|clip|post|hashtag|feed)\/|playlist|results)/;
const BARRED = "YouTube bars automated reading";
const INSTEAD = "Look for a transcript or a write-up with web_search, or ask the user to paste one.";

const Video = Type.Object({ title: Type.String(), author_name: MaybeText });

function videoId({ hostname, pathname, searchParams }: URL): string | undefined {
  if (/^(?:www\.)?youtu\.be$/.test(hostname)) return pathname.split("/")[1];
  if (!HOSTS.test(hostname)) return undefined;
  return /^\/watch\/?$/.test(pathname)
    ? (searchParams.get("v") ?? undefined)
    : /^\/(?:shorts|live|embed|v)\/([^/]+)/.exec(pathname)?.[1];
}

export const youtube: Site<{ id?: string }> = {
  label: "YouTube's oEmbed",
  alsoAnswers: ["data", "markup"],

  match(url) {
    const id = videoId(url);
    if (id && /^[\w-]+$/.test(id)) return { id };
    return HOSTS.test(url.hostname) && LISTING.test(url.pathname) ? {} : undefined;
  },

  async read({ id }, api) {
    if (!id)
      throw new SiteRefusal(
        "bot_wall",
        `${BARRED}. Find videos with a search: ${api.phrase("web_search", { query: "TOPIC", domains: ["youtube.com"] })}`,
      );
    const watch = encodeURIComponent(`${api.page.protocol}//www.youtube.com/watch?v=${id}`);
    const video = await api.optional("The title", async ({ request }) =>
      expectJson(Video, await request(`www.youtube.com/oembed?format=json&url=${watch}`)),
    );
    if (!video) throw new SiteRefusal("bot_wall", `${BARRED}, and gave no title for this video. ${INSTEAD}`);
    const { title, author_name: author } = video;
    api.note("warning", `${BARRED}, so this is only the video's title and channel, not what it says. ${INSTEAD}`);
    return api.compose({ title, author, facts: [author && `Channel: ${author}`], sections: [] });
  },
};
