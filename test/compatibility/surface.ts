// Lists what a program can depend on, one fact a line, by using a built package as that program would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { mustRun, start } from "../hosts/support/processes.js";
import { articlePage, paragraph } from "../support/pages.js";
import { createWeb, send, serve } from "../support/web.js";

const COMMANDS = ["", "search", "fetch", "extract", "call", "serve", "mcp", "doctor"];
const ROUTES = ["GET /health", "GET /openapi.json", "GET /tools/web_fetch", "POST /tools/web_fetch_page", "POST /mcp"];

/** Each path through a value, with the type that it ends in. */
function shapeOf(value, path) {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value === undefined) return [];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([name, item]) => shapeOf(item, `${path}.${name}`));
}

function argumentsOf({ type, properties = {}, items, required = [], enum: choices = [], ...rest }, path) {
  return [
    `${path}: ${type}`,
    ...choices.map((choice) => `${path} takes ${choice}`),
    ...["default", "minimum", "maximum"].flatMap((name) => (name in rest ? `${path} ${name} ${rest[name]}` : [])),
    ...(type === "object" ? [`${path} requires [${required}]`] : []),
    ...(items ? argumentsOf(items, `${path}[]`) : []),
    ...Object.entries(properties).flatMap(([name, schema]) => argumentsOf(schema, `${path}.${name}`)),
  ];
}

async function results({ createWebResearch, extractPage }, web) {
  const head = `<meta name="author" content="Ida Marsh"><meta name="date" content="2025-03-04">
<meta property="product:price:amount" content="4.50"><script type="application/ld+json">{"@type":"Thing"}</script>`;
  const sections = [2, 3, 4, 5].map((number) => `<h2>Part ${number}</h2><p>${paragraph(number)}</p>`).join("");
  const table = "<table><tr><th>Pear<th>Week<tr><td>Comice<td>40<tr><td>Beth<td>35</table>";
  const site = await web.site({ "/": send(articlePage(`${sections}${table}<img src="/a.png" alt="A pear">`, head)) });
  const { url } = site;
  const hits = [`${url}/`, `${url}/gone`, `${url}/unread`].map((address) => ({
    url: address,
    title: "Pears",
    description: "On pears.",
    page_age: "2025-03-04",
  }));
  const brave = await serve(send({ web: { results: hits } }));
  const env = { ...web.env, BRAVE_API_KEY: "brave-secret", AGENT_WEB_BRAVE_URL: brave.url };
  const kit = createWebResearch({ env, network: web.network });
  const { artifact } = (await kit.call("web_fetch", { url })).details;
  const calls = {
    search: ["web_search", { query: "deer fence", read: 2 }],
    fetch: ["web_fetch", { url, max_chars: 500, include_assets: true }],
    query: ["web_fetch", { url, max_chars: 500, query: "Comice" }],
    artifact: ["read_artifact", { id: artifact, offset: 300, max_chars: 500 }],
    raw: ["http_request", { url, max_chars: 500 }],
    data: ["extract_structured", { url }],
    items: ["extract_structured", { url, each: "h2" }],
    record: ["research_state", { action: "record", claim: "Fences", url, quote: "mends the deer fence" }],
    status: ["research_state", {}],
    recall: ["research_state", { action: "recall", query: "deer fence" }],
    report: ["research_state", { action: "report" }],
  };
  const facts = kit.tools.flatMap(({ name, inputSchema, readOnly }) => [
    `tool ${name} readOnly ${readOnly}`,
    ...argumentsOf(inputSchema, `argument ${name}`),
  ]);
  for (const [name, call] of Object.entries(calls)) facts.push(...shapeOf(await kit.call(...call), `result ${name}`));
  await kit.close();
  return [...facts, ...shapeOf(await extractPage(articlePage("", head)), "result extractPage")];
}

async function flags(cli) {
  const helps = COMMANDS.map(async (command) => {
    const help = await mustRun(process.execPath, [cli, ...(command ? [command] : []), "--help"]);
    return [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, ...names]) =>
      names.filter(Boolean).map((name) => `flag ${command} ${name}`),
    );
  });
  return (await Promise.all(helps)).flat();
}

async function routes(cli, env) {
  const base = await start(process.execPath, [cli, "serve", "--port", "0"], { env }).nextLine();
  const { paths } = await (await fetch(`${base}/openapi.json`)).json();
  const tools = Object.keys(paths).flatMap((path) => (path.startsWith("/tools/") ? `POST ${path}` : []));
  const answers = [...ROUTES, ...tools].map(async (route) => {
    const [method, path] = route.split(" ");
    const headers = { "content-type": "application/json" };
    const reply = await fetch(base + path, { method, headers, body: method === "POST" ? "{}" : undefined });
    return `route ${route} ${reply.status} ${(await reply.json()).code ?? ""}`.trim();
  });
  return Promise.all(answers);
}

export async function surfaceOf(root) {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const library = await import(pathToFileURL(join(root, "dist/index.js")).href);
  const { SETTINGS } = await import(join(root, "src/core/settings.generated.ts"));
  const { ERROR_CODES } = await import(join(root, "src/core/errors.ts"));
  const [web, cli] = [await createWeb(), join(root, "dist/cli.js")];
  const exported = [...read("dist/types/src/index.d.ts").matchAll(/\{([^}]*)\}/g)].flatMap(([, names]) =>
    names.replaceAll("type ", "").match(/\w+/g),
  );
  const facts = [
    ...exported.map((name) => `export ${name}`),
    ...Object.entries(library).map(([name, value]) => `export ${name}: ${typeof value}`),
    ...ERROR_CODES.map((code) => `error ${code}`),
    ...Object.entries(SETTINGS).flatMap(([name, { type, default: value, choices = [] }]) => [
      `setting ${name}: ${type}, default ${value}`,
      ...choices.map((choice) => `setting ${name} takes ${choice}`),
    ]),
    ...(await results(library, web)),
    ...(await flags(cli)),
    ...(await routes(cli, web.env)),
  ];
  return [...new Set(facts)].sort();
}
