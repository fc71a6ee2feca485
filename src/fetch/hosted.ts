import type { CallContext } from "../core/context.js";
import { isWebUrl } from "../core/url.js";
import { mediaType } from "../extract/formats/sniff.js";
import { headerText } from "../extract/metadata/metadata.js";
import { isShellText, wallInPage } from "../extract/walls.js";
import { askProvider } from "../providers/ask.js";
import { type PageReader, ProviderFailure } from "../providers/provider.js";
import { runTask } from "../work/run.js";
import type { LoadedPage } from "./loaded.js";

/** Has a vendor read the page. An error page, an empty one or a challenge is a failure, as it is locally. */
export async function loadThrough(
  reader: PageReader,
  url: URL,
  hasFallback: boolean,
  context: CallContext,
): Promise<LoadedPage> {
  const page = await askProvider(reader, context, hasFallback, (call) => reader.read(url, call));
  const status = page.status ?? 200;
  if (status >= 400) throw new ProviderFailure("other", `the site answered it ${status}`);
  const reported = URL.parse(page.finalUrl ?? "");
  const final = reported && isWebUrl(reported) ? reported : url;
  context.http.guard.checkUrl(final);

  const { reading } = await runTask(
    "read",
    { source: page.markdown, format: "markdown", url: final.href },
    context.signal,
  );
  reading.title = headerText(page.title) ?? reading.title;
  if (wallInPage({ ...reading, visibleChars: reading.text.length }))
    throw new ProviderFailure("other", "it met a bot check");
  if (isShellText(reading.text)) throw new ProviderFailure("other", "no text");
  const contentType = mediaType(page.contentType ?? undefined) || "text/markdown";
  return {
    reading,
    finalUrl: final.href,
    status,
    contentType,
    backend: reader.name,
    hops: [url.href],
    caching: "allowed",
  };
}
