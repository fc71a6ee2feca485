import { expect, onTestFinished, test, vi } from "vitest";
import { json } from "../../src/extract/formats/json.js";
import { createWebResearch, extractPage } from "../../src/index.js";
import { pdfOf } from "../support/pages.js";
import { createWeb, rejection, send } from "../support/web.js";

const KEY = "brave-secret-key";

async function brokenFetch(settings = {}) {
  const web = await createWeb();
  const { url } = await web.site(send({ pears: 3 }));
  const diagnostics = [];
  const env = { ...web.env, BRAVE_API_KEY: KEY, ...settings };
  const kit = createWebResearch({ env, network: web.network, onDiagnostic: (one) => diagnostics.push(one) });
  vi.spyOn(json, "read").mockImplementation(() => {
    throw new TypeError("a slip", { cause: new Error(`deep inside, with ${KEY}`) });
  });
  const printed = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  const error = await rejection(kit.call("web_fetch", { url }));
  await kit.close();
  return { error, diagnostics, printed: printed.mock.calls.join("") };
}

test("a defect has the code internal, and onDiagnostic gets its causes with secrets masked", async () => {
  const { error, diagnostics, printed } = await brokenFetch();
  expect([error.name, error.code, error.cause, printed]).toEqual(["WebError", "internal", undefined, ""]);
  expect(diagnostics.at(-1).cause).toMatch(
    /^TypeError: a slip\n +at .*Caused by Error: deep inside, with \[redacted\]/s,
  );
});

test("AGENT_WEB_DEBUG prints the same on standard error", async () => {
  const { printed } = await brokenFetch({ AGENT_WEB_DEBUG: "on" });
  expect(printed).toMatch(/web_fetch failed\nTypeError: a slip.*deep inside/s);
  expect(printed).not.toContain(KEY);
});

test("extractPage stops a document's reading at its signal", async () => {
  const stop = new AbortController();
  const reading = extractPage(pdfOf([[[72, 700, 12, "Pears"]]]), { signal: stop.signal });
  stop.abort();
  expect((await rejection(reading)).code).toBe("aborted");
});
