import { existsSync } from "node:fs";
import { messageOf, WebError } from "../../core/errors.js";
import type { ToolResult } from "../../core/types.js";
import type { Mode } from "../../extract/reading.js";
import type { FileQuestion } from "./ask-file.js";
import { loadEnvironment } from "./environment.js";
import { decodeSaved, readInput, typeOfFile } from "./input.js";
import { asCommand, asCommandOnFile } from "./phrase.js";
import { fail, print, printJson, showProgress, warn } from "./terminal.js";

const IMAGE_NOTE = "The image itself is left out. --json gives it in base64, as content[1].data.";

export interface GlobalFlags {
  json?: boolean;
  settings?: string;
  scope?: string;
  session?: string;
}

/** Makes the calls side by side, and prints their results in order. One that fails does not stop the others. */
export async function runCalls(
  tool: string,
  calls: unknown[],
  { json, settings, scope, session }: GlobalFlags,
): Promise<void> {
  const { env } = await loadEnvironment(settings);
  const [{ createWebResearch }, { textOnly }] = await Promise.all([import("../../kit.js"), import("../listing.js")]);
  const kit = createWebResearch({ env });
  const phraseCall = asCommand({ settings, scope, session });
  const isKnown = kit.tools.some(({ name }) => name === tool);
  const outcomes = calls.map((args) =>
    kit.call(tool, args, { scope, session, phraseCall, onProgress: showProgress }).catch((error: WebError) => error),
  );
  for (const [index, pending] of outcomes.entries()) {
    const outcome: ToolResult | WebError = await pending;
    showProgress("");
    // Several results are one JSON value a line, so that a script can read them as they come.
    if (json && calls.length > 1)
      print(JSON.stringify(outcome instanceof Error ? { error: outcome.message, code: outcome.code } : outcome));
    if (outcome instanceof Error)
      fail(isKnown ? outcome : new WebError("invalid_input", outcome.message), json && calls.length === 1);
    else if (!json) print(`${index > 0 ? "\n" : ""}${textOnly(outcome, IMAGE_NOTE)}`);
    else if (calls.length === 1) printJson(outcome);
  }
  await kit.close();
}

export async function fetchUrls(
  urls: string[],
  { together, ...flags }: { together?: boolean },
  globals: GlobalFlags,
): Promise<void> {
  await runCalls("web_fetch", together ? [{ urls, ...flags }] : urls.map((url) => ({ url, ...flags })), globals);
  // Only after a failure, since a saved copy is often named after its site.
  if (process.exitCode && urls.some((url) => existsSync(url)))
    warn("Note: fetch takes web addresses. Use `web-research extract` for a file.");
}

export async function checkFile(path: string, globals: GlobalFlags): Promise<void> {
  const text = await decodeSaved(await readInput(path));
  await runCalls("research_state", [{ action: "check", text }], globals);
}

export async function parseArguments(source: string): Promise<unknown> {
  const text = (source === "-" ? await decodeSaved(await readInput("-")) : source).trim();
  try {
    // cmd.exe passes single quotes on.
    return text === "" ? {} : JSON.parse(text.replace(/^(?:'|```(?:json)?)(.*?)(?:'|```)$/is, "$1"));
  } catch (error) {
    const causes = [
      [/,\s*[}\]]/, "a comma before a closing bracket"],
      [/^\s*(?:\/[/*]|#)/m, "a comment"],
      [/[“”]/, "curly quotes"],
    ] as const;
    const place = causes.find(([sign]) => sign.test(text))?.[1] ?? /position \d+/.exec(messageOf(error))?.[0];
    throw new WebError(
      "invalid_input",
      `The arguments are not JSON${place ? ` (at ${place})` : ""}. Write them like '{"query": "tides"}', with straight double quotes, or pass - and pipe them in.`,
      { cause: error },
    );
  }
}

export async function extractFile(
  path: string,
  flags: GlobalFlags &
    FileQuestion & { url?: string; mode?: Mode; contentType?: string; explain?: boolean; sql?: string },
): Promise<void> {
  const [bytes, { extractPage }] = await Promise.all([readInput(path), import("../../extract-page.js")]);
  const contentType = flags.contentType ?? typeOfFile(path, bytes);
  if (flags.sql)
    return (await import("./sql-file.js")).printSqlOfFile(bytes, { ...flags, sql: flags.sql, contentType });
  if (flags.explain) {
    const { text, blocks } = await (await import("./explain.js")).explainPage(bytes, { url: flags.url, contentType });
    return flags.json ? printJson({ blocks }) : print(text);
  }
  const { query, also, find, section, offset, maxChars, url, mode, json } = flags;
  const question = { query, also, find, section, offset, maxChars };
  if (Object.values(question).some((value) => value !== undefined)) {
    const phraseCall = asCommandOnFile(path, { url, mode, content_type: flags.contentType });
    const how = { json, options: { url, mode, contentType }, phraseCall };
    return (await import("./ask-file.js")).askFile(path, bytes, question, how);
  }
  const { content, ...details } = await extractPage(bytes, { url: flags.url, mode: flags.mode, contentType });
  if (content === "") details.notes.push("The input has no readable text.");
  if (flags.json) printJson({ content, details });
  else {
    print(content);
    for (const note of details.notes) warn(`Note: ${note}`);
  }
}
