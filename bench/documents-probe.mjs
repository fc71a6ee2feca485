// Serves some files on loopback, reads each with one build's web_fetch, and reports what the process has used.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { listen } from "./support.mjs";

const [build, ...files] = process.argv.slice(2);
const { createWebResearch } = await import(pathToFileURL(join(build, "dist/index.js")));
const site = await listen((request, response) => response.end(readFileSync(files[request.url.slice(1)])));
const kit = createWebResearch({
  env: {
    ...process.env,
    AGENT_WEB_ALLOW_HOSTS: site.host,
    // On a busy machine, the deadline must not cut a file short.
    AGENT_WEB_FETCH_TOTAL_WALL_MS: "600000",
  },
});
let last;
for (const index of files.keys())
  last = await kit.call("web_fetch", { url: `${site.url}/${index}` }).catch((error) => {
    // Earlier versions refuse a scan.
    if (error.code !== "unsupported_content") throw error;
  });
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
const { artifact: id, totalChars } = last.details;
const { details } = await kit.call("read_artifact", { id, offset: Math.max(0, totalChars - 300) });
console.log(JSON.stringify({ cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024, tail: details.body }));
await kit.close();
site.close();
