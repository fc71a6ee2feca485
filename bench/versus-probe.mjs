// One build's side of versus.mjs: does each step that it is sent, and answers with the process's CPU time so far.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzip } from "./support.mjs";

const { createWebResearch, extractPage } = await import(pathToFileURL(join(process.argv[2], "dist/index.js")));
const artifacts = new Map();
let kit;

const STEPS = {
  extract: ({ file, url }) => extractPage(unzip(file), { url, contentType: "text/html" }),
  async fetch({ served }) {
    kit ??= createWebResearch();
    const { details } = await kit.call("web_fetch", { url: served });
    if (details.totalChars > 0) artifacts.set(served, details.artifact);
  },
  query: ({ served, question }) =>
    artifacts.has(served) && kit.call("read_artifact", { id: artifacts.get(served), query: question }),
  rest() {},
};

process.on("message", async ({ step, page }) => {
  try {
    await STEPS[step](page);
  } catch (error) {
    // A wall or an empty shell is refused by both builds.
    if (!error.code || error.code === "internal") throw error;
  }
  const { user, system } = process.cpuUsage();
  process.send((user + system) / 1000);
});
process.on("disconnect", () => process.exit());
process.send(0);
