// Each NAME.html under these folders must give the NAME.md beside it. docs/extraction.md says how to add a pair.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { extractPage } from "../../src/index.js";

const FIXTURES = fileURLToPath(new URL("../fixtures/", import.meta.url));
const files = readdirSync(FIXTURES, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /^(?:pages|meaning)\//.test(path));
const namesOf = (ending) =>
  files.flatMap((path) => (path.endsWith(ending) ? path.slice(0, -ending.length) : [])).sort();

test("every page has its Markdown, and no Markdown is left without a page", () => {
  expect(namesOf(".html")).not.toEqual([]);
  expect(namesOf(".md")).toEqual(namesOf(".html"));
});

test.each(namesOf(".html"))("%s", async (name) => {
  const html = readFileSync(`${FIXTURES}${name}.html`);
  const url = /^<!-- (https?:\S+) -->/.exec(html.toString())?.[1] ?? "https://example.test/page";
  const { content, notes } = await extractPage(html, { url });
  // The notes count only where the expected file ends with a list of them, which may be empty.
  const [markdown, expectedNotes] = readFileSync(`${FIXTURES}${name}.md`, "utf8").split("<!-- notes -->");
  expect(content).toBe(markdown.trimEnd());
  if (expectedNotes !== undefined) expect(notes.join("\n")).toBe(expectedNotes.trim());
});
