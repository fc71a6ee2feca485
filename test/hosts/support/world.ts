// What a door's process may reach: a site, a search vendor, and a server that the guard must keep it from.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { listTools } from "../../../src/kit.js";
import { articlePage, paragraph, pdfOf, pdfTable } from "../../support/pages.js";
import { createWeb, send, serve, tempFolder } from "../../support/web.js";
import { CLI, ROOT, run, start } from "./processes.js";

export const TOOLS = listTools();
export const TOOL_NAMES = TOOLS.map(({ name }) => name);

export const PAGE_FACT = "Comice pears keep for eleven weeks in a cold store.";
export const PDF_FACT = "The quince harvest came to 412 crates.";
export const SNIPPET = "Pick pears while they are still firm.";
export const BRAVE_KEY = "brave-key-of-the-world";
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
export const PDF = pdfOf([[[72, 700, 12, PDF_FACT]]]);
const TABLE_PDF = pdfOf([
  pdfTable([
    ["Tree", "Rows", "Crates"],
    ["Pear", "4", "310"],
    ["Plum", "", "120"],
  ]),
]);
export const PDF_TABLE = "| Tree | Rows | Crates |\n| --- | --- | --- |\n| Pear | 4 | 310 |\n| Plum |  | 120 |";
export const DOCX_FACT = "The tenants' dues are paid in perry.";
const OOXML = "http://schemas.openxmlformats.org";
const DOCX = Buffer.from(
  zipSync({
    "[Content_Types].xml": strToU8(`<Types xmlns="${OOXML}/package/2006/content-types"/>`),
    "word/document.xml": strToU8(
      `<w:document xmlns:w="${OOXML}/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>${DOCX_FACT}</w:t></w:r></w:p></w:body></w:document>`,
    ),
  }),
);
export const PAGE = articlePage(`<p>${PAGE_FACT}</p><p>See the <a href="/racks">plan of the racks</a> for more.</p>`);

const LONG_PAGE = articlePage(Array.from({ length: 40 }, (_, index) => `<p>${paragraph(index + 2)}</p>`).join(""));

export async function createWorld(routes = {}) {
  /** Requests to /held, which get no answer until `release` is called. */
  const held = [];
  const site = await serve({
    "/pears": send(PAGE),
    "/long": send(LONG_PAGE),
    "/harvest.pdf": send(PDF, { headers: { "content-type": "application/pdf" } }),
    "/crates.pdf": send(TABLE_PDF, { headers: { "content-type": "application/pdf" } }),
    "/dues": send(DOCX, { headers: { "content-type": "application/octet-stream" } }),
    "/dot.png": send(PNG, { headers: { "content-type": "image/png" } }),
    "/held": (request, response) => held.push({ response, release: () => send(PAGE)(request, response) }),
    ...routes,
  });
  const hit = { title: "Keeping pears", url: `${site.url}/pears`, description: SNIPPET };
  const brave = await serve(send({ type: "search", web: { results: [hit] } }));
  const forbidden = await serve(send("The private admin page"));

  const home = tempFolder();
  const cwd = join(home, "project");
  mkdirSync(cwd);
  const fence = join(home, "loopback-only.mjs");
  copyFileSync(join(ROOT, "test/support/loopback-only.ts"), fence);
  const env = {
    ...(await createWeb()).env,
    PATH: process.env.PATH,
    HOME: home,
    NODE_OPTIONS: `--import=${pathToFileURL(fence)}`,
    AGENT_WEB_ALLOW_HOSTS: `127.0.0.1:${site.port}`,
    AGENT_WEB_BRAVE_URL: brave.url,
    BRAVE_API_KEY: BRAVE_KEY,
  };
  const options = (settings) => ({ cwd, env: { ...env, ...settings } });

  return {
    site,
    brave,
    forbidden,
    held,
    home,
    cwd,
    env,
    cli: (args, settings?, input?) => run(process.execPath, [CLI, ...args], { ...options(settings), input }),
    startCli: (args, settings?) => start(process.execPath, [CLI, ...args], options(settings)),
  };
}

/** `web-research serve` on a free port. */
export async function startServer(world, settings?, flags = []) {
  const server = world.startCli(["serve", "--port", "0", ...flags], settings);
  return { ...server, base: await server.nextLine() };
}

export async function post(base, tool, body, headers = {}, signal?) {
  const response = await fetch(`${base}/tools/${tool}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  });
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

/** For `expect.poll` and `vi.waitFor`, whose one second is too short for a process to start on a busy machine. */
export const PATIENTLY = { timeout: 25_000 };
