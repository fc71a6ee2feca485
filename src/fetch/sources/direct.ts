import { ACCEPT_HTML, ACCEPT_MARKDOWN, deliveryOf, download } from "../download.js";
import type { Attempt, Delivery, PageRequest, Source } from "./source.js";

/** Downloads the page from its own site. */
export const direct: Source = {
  name: "local",
  label: "local reading",
  isThirdParty: false,
  accepts: () => true,

  async get({ url, needsHtml, previous, isUnnamed }, attempt) {
    const accept = needsHtml || !attempt.settings.AGENT_WEB_READABILITY ? ACCEPT_HTML : ACCEPT_MARKDOWN;
    const conditions = previous && {
      url: previous.finalUrl,
      headers: {
        ...(previous.etag && { "if-none-match": previous.etag }),
        ...(previous.lastModified && { "if-modified-since": previous.lastModified }),
      },
    };
    const options = { headers: { accept }, conditions, staysOnOrigin: isUnnamed, handsOver: attempt.handsOver };
    const response = await download(url, options, attempt);
    return response.status === 304 ? "unchanged" : deliveryOf(response);
  },
};

/** A page's own HTML, whatever we hold of it already. */
export async function downloadPage(url: URL, { isUnnamed }: PageRequest, attempt: Attempt): Promise<Delivery> {
  return deliveryOf(await download(url, { headers: { accept: ACCEPT_HTML }, staysOnOrigin: isUnnamed }, attempt));
}
