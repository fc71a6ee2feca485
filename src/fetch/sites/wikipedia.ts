import { inDomains, percentDecode } from "../../core/url.js";
import { type Site, succeeded } from "./site.js";

const DOMAIN = "wikipedia.org";
const REST_PAGE = /^\/w\/rest\.php\/v1\/page\/([^/]+)\/html$/;
const NAMESPACE = /<meta property="mw:pageNamespace" content="(-?\d+)"/;
/** Media, Special, File and Category. Their pages are mostly built on request, and the API has only the stored text. */
const BUILT_ON_REQUEST = ["-2", "-1", "6", "14"];

export const wikipedia: Site<string> = {
  label: "Wikipedia's API",
  // Wikimedia's access policy.
  policy: { domain: DOMAIN, atOnce: 3, barsHostedReaders: true },

  match(url) {
    const title = inDomains(url.hostname, [DOMAIN]) ? /^\/wiki\/(.+)/.exec(url.pathname)?.[1] : undefined;
    // A query asks for a revision or an action.
    return title && [...url.searchParams.keys()].every((name) => /^(utm_|wprov)/.test(name)) ? title : undefined;
  },

  async read(title, { page, request }) {
    const article = await request(`${page.host}/w/rest.php/v1/page/${title.replaceAll("/", "%2F")}/html`);
    // Each language has its own names for the namespaces, but their numbers are the same everywhere.
    const namespace = NAMESPACE.exec(article.body.toString("latin1", 0, 8192))?.[1];
    const hasPrefix = /:[^_ ]/.test(percentDecode(title));
    if (namespace ? BUILT_ON_REQUEST.includes(namespace) : hasPrefix && article.status < 429) return undefined;

    const finalTitle = REST_PAGE.exec(new URL(article.finalUrl).pathname)?.[1]?.replace(/%2F/gi, "/");
    const hasMoved = finalTitle && percentDecode(finalTitle) !== percentDecode(title);
    const finalUrl = hasMoved ? new URL(`/wiki/${finalTitle}`, page).href : page.href;
    return { ...succeeded(article), isBare: true, finalUrl };
  },
};
