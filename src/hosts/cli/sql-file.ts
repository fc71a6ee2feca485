import { createDiagnoser } from "../../core/diagnostics.js";
import { WebError } from "../../core/errors.js";
import { parseSwitch } from "../../core/text.js";
import { percentDecode } from "../../core/url.js";
import { formatOf, READABLE } from "../../extract/formats/list.js";
import { tokensOfSelect } from "../../sql/statement.js";
import { checkSize } from "../../work/read.js";
import { runSql } from "../../work/sql.js";
import { print, printJson, warn } from "./terminal.js";

/** `extract FILE --sql`. The table goes to standard output, and all that is said of it to standard error. */
export async function printSqlOfFile(
  source: Uint8Array,
  { sql, contentType, url, json }: { sql: string; contentType?: string; url?: string; json?: boolean },
): Promise<void> {
  tokensOfSelect(sql);
  const format = formatOf(source, contentType, url);
  if (!format || format.kind === "picture")
    throw new WebError("unsupported_content", `The input has no tables. Give one of: ${READABLE}.`);
  checkSize(format, source);
  const AGENT_WEB_DEBUG = parseSwitch(process.env.AGENT_WEB_DEBUG ?? "") ?? false;
  const context = {
    signal: new AbortController().signal,
    diagnose: createDiagnoser({ AGENT_WEB_DEBUG }, (text) => text),
  };
  const fragment = percentDecode(URL.parse(url ?? "")?.hash.slice(1) ?? "");
  const request = {
    source,
    format: format.name,
    contentType,
    url,
    fragment,
    fields: [],
    programPath: process.env.PATH,
  };
  const { result, markdown, notesOfFile = [], notes: own, quoted } = await runSql({ sql, file: request }, context);
  const notes = [...notesOfFile, ...own].map(({ text }) => text);
  if (json) return printJson({ content: markdown.text, details: { result, notes } });
  print(markdown.text);
  for (const line of [...quoted, ...notes.map((note) => `Note: ${note}`)]) warn(line);
}
