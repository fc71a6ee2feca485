import type { CallContext } from "../core/context.js";
import { hasCode, WebError } from "../core/errors.js";
import { sniffFormat } from "../extract/formats/sniff.js";
import type { StructuredRequest, StructuredResult } from "../extract/structured/structured.js";
import { BODY_LIMIT, tooLarge } from "../net/body.js";
import { logActivity } from "../store/ledger.js";
import { runTask } from "../work/run.js";
import { ACCEPT_HTML, botWall, download } from "./download.js";

type Selection = Pick<StructuredRequest, "each" | "fields">;

export function structureOfContent(
  content: string,
  selection: Selection,
  context: CallContext,
): Promise<StructuredResult> {
  if (content.length > BODY_LIMIT) throw tooLarge("content", BODY_LIMIT);
  const source = content.replace(/^\ufeff/, "");
  return runTask("structured", { source, format: formatOf(source, selection), ...selection }, context.signal);
}

function formatOf(source: string, { fields }: Selection): StructuredRequest["format"] {
  if (/^\s*<(?:\?xml|rss|feed)/.test(source) && !/<html/i.test(source)) return "xml";
  if (/^\s*(?:\{\s*"|\[\s*[{"])/.test(source)) return "text";
  // A stray <br> does not make Markdown HTML, but selectors say that it is meant to be.
  const markup = fields.length > 0 ? /<[a-z]/i : /^\s*<[a-z!]|<(?:table|script|meta)[\s>]|\sitemscope\b/i;
  return markup.test(source) ? "html" : "text";
}

/** Always local and never cached, since it needs the page's own HTML. */
export async function structureOfPage(
  url: URL,
  selection: Selection,
  context: CallContext,
): Promise<StructuredResult & { finalUrl: string }> {
  try {
    const result = await context.http.inTurn(url, context, () => load(url, selection, context));
    await logActivity({ type: "read", url: url.href, finalUrl: result.finalUrl }, context);
    return result;
  } catch (error) {
    if (error instanceof WebError && !hasCode(error, "invalid_input", "aborted"))
      await logActivity({ type: "failed", url: url.href, code: error.code }, context);
    throw error;
  }
}

async function load(
  url: URL,
  selection: Selection,
  context: CallContext,
): Promise<StructuredResult & { finalUrl: string }> {
  context.progress(`Fetching ${url.host}`);
  const response = await download(url, { headers: { accept: ACCEPT_HTML } }, context);
  const contentType = response.headers["content-type"];
  const format = sniffFormat(response.bytes, contentType);
  if (format === "image" || format === "binary")
    throw new WebError("unsupported_content", `${url.host} sent a binary file. Give the URL of HTML, text or a PDF.`);
  const finalUrl = response.url.href;
  const result = await runTask(
    "structured",
    { source: response.bytes, format, contentType, url: finalUrl, ...selection },
    context.signal,
  );
  if (result.wall) throw botWall(response.url, result.wall);
  if (!response.complete) result.notes.push("The download broke off, so this data is incomplete.");
  return { ...result, finalUrl };
}
