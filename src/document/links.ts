import { apart } from "../core/optimiser.js";
import { unmaskLink } from "./masked.js";

const PLAIN_ABSOLUTE = /^https?:\/\/[a-z\d.-]+\/[\w\-./~%?=&#+,:;@]*$/;
/** Another page of an app, where any other fragment is a place in this one. */
const ROUTE = /^#(?:!\/?|\/)\w/;
export const LONGEST_ADDRESS = 2000;

export interface Links {
  /** The address to show for a link or an image, or undefined for none. */
  address(href: string): string | undefined;
}

export const NO_LINKS: Links = { address: () => undefined };

export function linksFrom(base: string | undefined): Links {
  const known = new Map<string, string | undefined>();
  return {
    address(href) {
      if (!known.has(href)) known.set(href, resolveLink(href, base));
      return known.get(href);
    },
  };
}

/** An absolute address that is safe inside a Markdown link, or undefined where a link would be of no use. */
export const resolveLink = apart((href: string, base: string | undefined): string | undefined => {
  if (href.length > LONGEST_ADDRESS) return undefined;
  if (href.includes("/cdn-cgi/") && unmaskLink(href) !== href) return resolveLink(unmaskLink(href), base);
  if (PLAIN_ABSOLUTE.test(href)) return href;
  const trimmed = href.trim();
  if (trimmed === "" || (trimmed.startsWith("#") && !(base && ROUTE.test(trimmed)))) return undefined;
  const url = URL.parse(trimmed, base);
  // With no base to resolve against, a relative address is still better than none.
  const address = url
    ? url.href
    : base === undefined && !trimmed.includes(":")
      ? encodeURI(trimmed.toWellFormed())
      : undefined;
  if (!address || address.length > LONGEST_ADDRESS || (url && !/^(https?|mailto|tel|ftp):$/.test(url.protocol)))
    return undefined;
  const isBalanced = /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(address);
  return address.replace(
    isBalanced ? /[ |<>\\`]/g : /[ |<>\\`()]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
});
