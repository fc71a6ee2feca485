import { clip } from "../../core/text.js";
import { percentDecode } from "../../core/url.js";
import { type Site, SiteRefusal } from "./site.js";

/** Two letters are a language, or `np`. */
const HOSTS = /^(?:(?:www|old|new|amp|i|m|[a-z]{2}(?:-[a-z]{2})?)\.)?reddit\.com$|^redd\.it$/;

export const reddit: Site<true> = {
  label: "Reddit",
  alsoAnswers: ["data", "markup"],
  match: ({ hostname, pathname }) => (HOSTS.test(hostname) && !/^\/(oembed|robots\.txt)/.test(pathname)) || undefined,

  async read(_match, { page, isCallers, phrase }) {
    // A thread's address ends in its title.
    const title = isCallers && /\/comments\/\w+\/([^/]+)/.exec(page.pathname)?.[1];
    const query = title && title !== "comment" ? clip(percentDecode(title).replaceAll("_", " "), 100) : "TOPIC";
    throw new SiteRefusal(
      "bot_wall",
      `Reddit bars automated reading of its pages, JSON and feeds. Ask the user to paste the thread, or use the snippets of a search: ${phrase("web_search", { query, domains: ["reddit.com"] })}`,
    );
  },
};
