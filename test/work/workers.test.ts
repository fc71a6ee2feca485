// Real threads, in a process of their own that runs from dist/.
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { run } from "../hosts/support/processes.js";
import { createWorld, PDF, PDF_FACT } from "../hosts/support/world.js";
import { typed } from "../research/helpers.js";
import { pdfOf } from "../support/pages.js";
import { redirectTo, send } from "../support/web.js";

const CHILD = fileURLToPath(new URL("calls-in-child.mjs", import.meta.url));
const READ = { body: expect.stringContaining(PDF_FACT), notes: [] };

/** Small, yet one page of two million words. With a page finished in time, a deadline would return it instead. */
function slowPdf() {
  const words = Array.from({ length: 20_000 }, () => [72, 700, 12, "pear"]);
  // Of two entries with one key the last counts, so the page shows its stream a hundred times.
  return typed("application/pdf", pdfOf([words], { page: `/Contents[${"5 0 R ".repeat(100)}]` }));
}

/** Every run also shows that nothing but the report was printed, and that the process ended by itself. */
async function fetchInChild(routes, calls, flags = []) {
  const { site, env } = await createWorld(routes);
  const list = JSON.stringify(calls.map(({ path, ...rest }) => ({ url: site.url + path, ...rest })));
  const { code, stdout, stderr } = await run(process.execPath, [...flags, CHILD, list], { env, timeout: 25_000 });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

describe("a worker thread", () => {
  it.each([
    ["a deadline", { timeoutMs: 1000 }, "timeout"],
    ["an abort", { abortOn: "Reading" }, "aborted"],
  ])("is ended in mid-parse by %s, and the next call works", async (_, ending, code) => {
    const calls = [{ path: "/harvest.pdf" }, { path: "/slow.pdf", ...ending }, { path: "/harvest.pdf?again" }];
    const { outcomes, workers, resources } = await fetchInChild({ "/slow.pdf": slowPdf() }, calls);
    expect(outcomes).toEqual([READ, { code }, READ]);
    expect(workers.at(-2).ended).toBe(true);
    expect(workers.reduce((sum, { answers }) => sum + answers, 0)).toBe(2);
    expect(resources).toEqual([]);
  });

  it("is used again, and keeps no process alive while idle", async () => {
    const page = send(`<p>${PDF_FACT}</p><!-- ${"x".repeat(3_000_000)} -->`);
    const { outcomes, workers } = await fetchInChild({ "/large": page }, [
      { path: "/large" },
      { path: "/large?again" },
    ]);
    expect(outcomes).toEqual([READ, READ]);
    expect(workers).toEqual([{ answers: 2, ended: false }]);
  });

  it("prints nothing about a damaged PDF", async () => {
    const mended = Buffer.from(PDF.toString("latin1").replace(/startxref\n\d+/, "startxref\n7"), "latin1");
    const routes = {
      "/mended": typed("application/pdf", mended),
      "/cut": typed("application/pdf", PDF.subarray(0, 60)),
    };
    const { outcomes } = await fetchInChild(routes, [{ path: "/mended" }, { path: "/cut" }]);
    expect(outcomes).toEqual([READ, { code: "unsupported_content" }]);
  });

  // V8 puts this flag before a thread's own limit, so that memory runs out quickly.
  const SMALL_HEAP = ["--max-old-space-size=48"];

  it("that runs out of memory on HTML gives its plain text, with a note", async () => {
    const routes = { "/many": send(`<p>${PDF_FACT}</p>${`<p>${"<b><i>a</i></b>".repeat(50)}</p>`.repeat(5000)}`) };
    const { outcomes, workers } = await fetchInChild(routes, [{ path: "/many" }], SMALL_HEAP);
    expect(workers[0]).toEqual({ answers: 0, ended: true, error: "ERR_WORKER_OUT_OF_MEMORY" });
    expect(outcomes[0].body).toContain(PDF_FACT);
    expect(outcomes[0].notes).toContainEqual(expect.stringContaining("too many elements to extract"));
  });

  it("that runs out of memory on anything else gives too_large, and the next call works", async () => {
    const routes = {
      "/feed": typed("application/rss+xml", `<rss><channel>${"<item><a>a</a></item>".repeat(400_000)}`),
    };
    const { outcomes } = await fetchInChild(routes, [{ path: "/feed" }, { path: "/harvest.pdf" }], SMALL_HEAP);
    expect(outcomes).toEqual([{ code: "too_large" }, READ]);
  });
});

describe("failed and aborted calls", () => {
  it("leave no timer or socket", async () => {
    const routes = {
      "/reset": (request) => request.socket.resetAndDestroy(),
      "/loop": redirectTo("/loop"),
      "/stalled": (_, response) => response.writeHead(200, { "content-type": "text/html" }).write("<p>Pears"),
    };
    const { outcomes, resources } = await fetchInChild(routes, [
      { path: "/missing" },
      { path: "/reset" },
      { path: "/loop" },
      { path: "/held", timeoutMs: 200 },
      { path: "/stalled", abortOn: "Fetching" },
    ]);
    const codes = ["http_status", "connect", "too_many_redirects", "timeout", "aborted"];
    expect(outcomes).toEqual(codes.map((code) => ({ code })));
    expect(resources).toEqual([]);
  });
});
