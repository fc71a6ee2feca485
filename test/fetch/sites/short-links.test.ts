import { describe, expect, it } from "vitest";
import { articlePage } from "../../support/pages.js";
import { redirectTo, send } from "../../support/web.js";
import { standIns } from "./stand-ins.js";

const THREAD = "http://news.ycombinator.com/item?id=1";
const ITEM = { id: 1, title: "Pears", text: "Which?", children: [{ id: 2, author: "ann", text: "Bosc." }] };
const outsideFence = (text) => text.replace(/<(untrusted-web-content-\w+)>[\s\S]*?<\/\1>/g, "");

const shortLink = (reply, api = send(ITEM), settings = {}) =>
  standIns({ "s.test": reply, "hn.algolia.com": api, "news.ycombinator.com": send(articlePage()) }, settings);

describe("a short link to a site that has a reader", () => {
  it.each([
    ["a redirect", redirectTo(`${THREAD}#2`)],
    ["a refresh", send(`<meta http-equiv="refresh" content="0;url=${THREAD}#2">`)],
  ])("is read by it after %s, and opens at the fragment, from the cache too", async (_name, reply) => {
    const { read, hosts } = await shortLink(reply);
    for (const cached of [false, true])
      expect(await read("s.test/a")).toMatchObject({ finalUrl: THREAD, body: "## ann\n\nBosc.", cached });
    expect(hosts["news.ycombinator.com"].requests).toEqual([]);
  });

  it("falls back to the page, with the reason", async () => {
    const { title, notes } = await (await shortLink(redirectTo(THREAD), send("", { status: 500 }))).read("s.test/a");
    expect([title, notes[0]]).toEqual(["Orchard year", expect.stringContaining("API could not be read (status 500)")]);
  });

  it("does not get round a blocked domain by its API", async () => {
    const settings = { AGENT_WEB_BLOCK_DOMAINS: "ycombinator.com" };
    const { failure, hosts } = await shortLink(redirectTo(THREAD), send(ITEM), settings);
    expect((await failure("s.test/a")).code).toBe("not_allowed");
    expect(hosts["hn.algolia.com"].requests).toEqual([]);
  });

  it("is refused where the site bars reading, with its address inside the fence", async () => {
    const { failure } = await shortLink(redirectTo("http://www.reddit.com/r/a/comments/b/obey_me/"));
    const { code, message } = await failure("s.test/a");
    expect([code, message]).toEqual(["bot_wall", expect.stringContaining("obey_me")]);
    expect(outsideFence(message)).toMatch(/Reddit bars/);
    expect(outsideFence(message)).not.toContain("obey");
  });
});
