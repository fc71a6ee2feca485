// Real apps, as their packages ship them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, it } from "vitest";
import { send } from "../support/web.js";
import { MODULES } from "./setup.js";
import { after, FACT, sendAs, setUp, TEXT } from "./support.js";

const TYPES = { js: "text/javascript; charset=utf-8", css: "text/css", html: "text/html" };
const filesOf = (folder, names) =>
  Object.fromEntries(
    names.map((name) => [`/${name}`, sendAs(TYPES[name.split(".").at(-1)], readFileSync(join(MODULES, folder, name)))]),
  );
const SLOW_MACHINE = { AGENT_WEB_FETCH_TIMEOUT_MS: "50000" };

it("Swagger UI is read from its OpenAPI file, or drawn", async () => {
  const initializer = readFileSync(join(MODULES, "swagger-ui-dist/swagger-initializer.js"), "utf8");
  const files = [
    "index.html",
    "index.css",
    "swagger-ui.css",
    "swagger-ui-bundle.js",
    "swagger-ui-standalone-preset.js",
  ];
  const paths = {
    "/crates": { post: { summary: "Weigh a crate of pears", responses: { 200: { description: "Its weight" } } } },
  };
  const { fetch, paths: asked } = await setUp(
    {
      ...filesOf("swagger-ui-dist", files),
      "/swagger-initializer.js": sendAs(TYPES.js, initializer.replace(/url: ".*"/, 'url: "/orchard.json"')),
      "/orchard.json": send({
        openapi: "3.0.0",
        info: { title: "Orchard API", version: "1", description: TEXT },
        paths,
      }),
    },
    SLOW_MACHINE,
  );
  const operation = expect.stringMatching(/POST.*\/crates.*Weigh a crate of pears/s);
  expect(await fetch("/index.html")).toMatchObject({ backend: "local", body: operation });
  expect(asked()).toEqual(["/index.html", "/swagger-initializer.js", "/orchard.json"]);
  expect(await fetch("/index.html", { render: true })).toMatchObject({ backend: "browser", body: operation });
});

it("docsify's routes are read from their Markdown, or drawn", async () => {
  const shell =
    '<!doctype html><meta charset="utf-8"><div id="app"></div><script>window.$docsify = { name: "Orchard" }</script><script src="/docsify.min.js"></script>';
  const markdown = (text) => sendAs("text/markdown", text);
  const { site, fetch } = await setUp(
    {
      "/": send(shell),
      ...filesOf("docsify/dist", ["docsify.min.js"]),
      "/README.md": markdown(`# Welcome\n\n${TEXT.replace(FACT, "See [how to store them](guide/storing.md).")}`),
      "/guide/storing.md": markdown(`# Storing\n\n${TEXT}`),
    },
    SLOW_MACHINE,
  );
  for (const [render, backend] of [
    [false, "local"],
    [true, "browser"],
  ]) {
    const [home, storing] = [await fetch("/", { render }), await fetch("/#/guide/storing", { render })];
    expect(home).toMatchObject({ backend, body: expect.stringContaining(`(${site.url}/#/guide/storing)`) });
    expect(home.body).not.toContain(FACT);
    expect((await fetch("/", { render, pages: 3, query: "how long to store comice" })).body).toContain(FACT);
    expect(storing).toMatchObject({
      backend,
      finalUrl: `${site.url}/#/guide/storing`,
      body: expect.stringContaining(FACT),
    });
  }
});

it("a React page is drawn once its data has come", async () => {
  const contents = `
    import { Suspense, use } from "react";
    import { createRoot } from "react-dom/client";
    const loading = fetch("/api/page", { method: "POST" }).then((reply) => reply.json());
    const Page = () => <article><h1>Pears</h1><p>{use(loading).text}</p></article>;
    createRoot(document.getElementById("root")).render(<><nav><a href="/">Home</a></nav><Suspense fallback="One moment"><Page /></Suspense></>);`;
  const options = { bundle: true, minify: true, write: false, jsx: "automatic" };
  const [{ text: script }] = buildSync({
    ...options,
    stdin: { contents, loader: "jsx", resolveDir: MODULES },
  }).outputFiles;
  const { fetch } = await setUp({
    "/": send(
      '<!doctype html><title>Orchard</title><noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div><script src="/main.js"></script>',
    ),
    "/main.js": sendAs(TYPES.js, script),
    "/api/page": after(800, send({ text: TEXT })),
  });
  expect(await fetch()).toMatchObject({ backend: "browser", body: `# Pears\n\n${TEXT}` });
});
