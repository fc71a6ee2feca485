import { inDomains, percentDecode } from "../../core/url.js";
import type { Site } from "./site.js";

const DOMAIN = "wikipedia.org";
const REST_PAGE = /^\/w\/rest\.php\/v1\/page\/([^/]+)\/html$/;

export const wikipedia: Site<{ url: URL; title: string }> = {
  label: "Wikipedia's API",
  // Wikimedia's access policy.
  policy: { domain: DOMAIN, atOnce: 3, barsHostedReaders: true },

  match(url) {
    const title = inDomains(url.hostname, [DOMAIN]) ? /^\/wiki\/(.+)/.exec(url.pathname)?.[1] : undefined;
    // A query asks for a revision or an action, and these namespaces are built when they are asked for.
    const hasQuery = [...url.searchParams.keys()].some((name) => !/^(utm_|wprov)/.test(name));
    return !title || hasQuery || /^(Special|Category|File):/i.test(percentDecode(title)) ? undefined : { url, title };
  },

  async read({ url, title }, api) {
    const article = await api.get(new URL(`/w/rest.php/v1/page/${title.replaceAll("/", "%2F")}/html`, url));
    const finalTitle = REST_PAGE.exec(new URL(article.finalUrl).pathname)?.[1]?.replace(/%2F/gi, "/");
    const hasMoved = finalTitle && percentDecode(finalTitle) !== percentDecode(title);
    return { ...article, isBare: true, finalUrl: hasMoved ? new URL(`/wiki/${finalTitle}`, url).href : url.href };
  },
};
