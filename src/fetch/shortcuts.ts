import { inDomains, percentDecode } from "../core/url.js";

/** A better address to read a page from. It holds the content alone, with no site chrome to choose from. */
export interface Shortcut {
  label: string;
  url: URL;
  /** The address to cite, given where the shortcut's redirects ended. */
  pageUrl(final: URL): string;
}

const REST_PAGE = /^\/w\/rest\.php\/v1\/page\/([^/]+)\/html$/;

export function isWikipediaPage(url: URL): boolean {
  return inDomains(url.hostname, ["wikipedia.org"]) && url.pathname.startsWith("/wiki/");
}

export function shortcutFor(url: URL): Shortcut | undefined {
  return wikipedia(url) ?? githubFile(url);
}

function wikipedia(url: URL): Shortcut | undefined {
  const title = url.pathname.slice("/wiki/".length);
  // A query asks for a revision or an action, and these namespaces are built when they are asked for.
  const hasQuery = [...url.searchParams.keys()].some((name) => !/^(utm_|wprov)/.test(name));
  if (!isWikipediaPage(url) || !title || hasQuery || /^(Special|Category|File):/i.test(percentDecode(title)))
    return undefined;
  return {
    label: "Wikipedia's API",
    url: new URL(`/w/rest.php/v1/page/${title.replaceAll("/", "%2F")}/html`, url),
    pageUrl(final) {
      const finalTitle = REST_PAGE.exec(final.pathname)?.[1]?.replace(/%2F/gi, "/");
      return finalTitle && percentDecode(finalTitle) !== percentDecode(title)
        ? new URL(`/wiki/${finalTitle}`, url).href
        : url.href;
    },
  };
}

function githubFile(url: URL): Shortcut | undefined {
  const match = /^(www\.)?github\.com$/.test(url.hostname)
    ? /^(\/[^/]+\/[^/]+)\/blob(\/[^/]+\/.+)$/.exec(url.pathname)
    : null;
  if (!match) return undefined;
  return {
    label: "GitHub's raw file",
    url: new URL(`${url.protocol}//raw.githubusercontent.com${match[1]}${match[2]}`),
    pageUrl: () => url.href,
  };
}
