import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { paragraph } from "../support/pages.js";
import { createWeb, send } from "../support/web.js";

export const SEEDED = { seed: 20_240_607, numRuns: 200 };

export const typed = (type, body, headers = {}) => send(body, { headers: { "content-type": type, ...headers } });
export const markdown = (body, headers = {}) => typed("text/markdown; charset=utf-8", body, headers);

export const prose = (count, from = 0) => Array.from({ length: count }, (_, n) => paragraph(from + n)).join("\n\n");

/** Numbered sections of filler. `extras` adds text to the sections that it names by number. */
export const guide = (sections, extras = {}) =>
  Array.from({ length: sections }, (_, n) => [`## Part ${n}`, paragraph(n), extras[n] ?? []].flat().join("\n\n")).join(
    "\n\n",
  );

/** A kit and one site. `routes` is Markdown, a handler, or handlers by path. */
export async function setUp(routes, settings = {}) {
  const web = await createWeb();
  const site = await web.site(typeof routes === "string" ? markdown(routes) : routes);
  const url = `${site.url}/page`;
  return { web, site, url, ...toolsOf(web.kit(settings), url) };
}

/** Each tool as a function that gives its `details`, with what the model reads as `text`. */
export function toolsOf(kit, url) {
  const call = async (name, args?, options?) => {
    const { content, details } = await kit.call(name, args, options);
    return { ...details, text: content[0].text };
  };
  return {
    kit,
    call,
    fetch: (args?, options?) => call("web_fetch", { url, ...args }, options),
    read: (id, args?, options?) => call("read_artifact", { id, ...args }, options),
    state: (action, args?, options?) => call("research_state", { action, ...args }, options),
    record: (quote, args?, options?) =>
      call("research_state", { action: "record", claim: "A claim", url, quote, ...args }, options),
  };
}

/** Moves the clock on, and leaves timers alone. */
export function later(seconds) {
  vi.setSystemTime(Date.now() + seconds * 1000);
  onTestFinished(() => void vi.useRealTimers());
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const everythingIn = (folder) =>
  filesIn(folder)
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");

/** The part of a result that is in our own voice. */
export const outsideFences = (text) => text.replace(/<(untrusted-web-content-\w+)>[\s\S]*?<\/\1>/g, "");
