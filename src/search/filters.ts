// A search's `domains` and `exclude_domains`: each is a host, with a path where only part of the site is meant.
import { unquote } from "../core/text.js";
import { inDomains, parseDomain, percentDecode } from "../core/url.js";

/** `github.com/nodejs` from that, from `site:github.com/nodejs/*` or from a whole URL. Undefined if it names no host. */
export function parseFilter(input: string): string | undefined {
  const host = parseDomain(input);
  const address = unquote(input)
    .replace(/^.*\]\(|^<|[>)]$/g, "")
    .replace(/^site:/i, "")
    .replace(/^https?:\/\//i, "");
  const path = /^[^/?#]*(\/[^?#*]*)/.exec(address)?.[1] ?? "";
  return host && host + new URL(`http://host${path}`).pathname.replace(/\/+$/, "");
}

/** A path counts by whole names and in any case, so `/docs` has `/Docs/a` and `/docs.html` but not `/docsify`. */
export function matchesFilter(url: URL, filters: readonly string[]): boolean {
  const comparable = (path: string): string => percentDecode(path).toLowerCase();
  const own = comparable(url.pathname);
  return filters.some((filter) => {
    const [host = ""] = filter.split("/");
    const path = comparable(filter.slice(host.length));
    return (
      inDomains(url.hostname, [host]) && own.startsWith(path) && /^(?:$|\/|\.[a-z]+$)/.test(own.slice(path.length))
    );
  });
}
