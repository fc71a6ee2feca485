import { execFileSync } from "node:child_process";
import { paragraph } from "../support/pages.js";
import { createWeb, send } from "../support/web.js";

const found = execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome || true"], {
  encoding: "utf8",
});
if (!found) throw new Error("These tests need chromium or google-chrome on PATH.");

export const WITH_BROWSER = { AGENT_WEB_BROWSER: found.trim() };
export const FACT = "Comice pears keep for eleven weeks.";
export const TEXT = `${paragraph(1)} ${FACT}`;

export const sendAs = (type, body, headers = {}) => send(body, { headers: { "content-type": type, ...headers } });
export const after =
  (ms, handler) =>
  (...args) =>
    setTimeout(handler, ms, ...args);

/** A shell. Its script may await, and call `show` with the page's text. */
export const app = (script, { markup = "", headers = {} } = {}) =>
  send(
    `<!doctype html><title>Orchard</title>${markup}<div id="app"></div><script type="module">
const show = (text = ${JSON.stringify(TEXT)}) => { app.innerHTML = "<h1>Pears</h1><p>" + text + "</p>"; };
const get = (...args) => fetch(...args).then((reply) => reply.text(), () => "refused");
${script}</script>`,
    { headers },
  );

/** One site, and a kit with the browser on. */
export async function setUp(routes, settings = {}) {
  const web = await createWeb();
  const site = await web.site(routes, "www.orchard.test");
  const kit = web.kit({ ...WITH_BROWSER, ...settings });
  const fetch = async (path = "/", args = {}, options = {}) =>
    (await kit.call("web_fetch", { url: site.url + path, ...args }, options)).details;
  return { web, site, kit, fetch, paths: () => site.requests.map(({ path }) => path) };
}
