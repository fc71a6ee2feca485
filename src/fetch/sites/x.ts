import { type Site, SiteRefusal } from "./site.js";

const HOSTS = /^(?:(?:www|mobile|m)\.)?(?:x|twitter)\.com$/;

export const x: Site<true> = {
  label: "X",
  alsoAnswers: ["data", "markup"],
  match: ({ hostname, pathname }) => (HOSTS.test(hostname) && pathname !== "/robots.txt") || undefined,

  async read(_match, { phrase }) {
    throw new SiteRefusal(
      "bot_wall",
      `X (Twitter) bars automated reading. Ask the user to paste the post, look for an article that quotes it, or use the snippets of a search: ${phrase("web_search", { query: "TOPIC", domains: ["x.com"] })}`,
    );
  },
};
