const HOST = /^(?:https?:)?\/\/(?:www\.)?([^/?#]+)/;
const RELATIVE = /^[^#:]+(?:$|[#?])/;

/** A test for whether a link leads to another page of the site at `address`. */
export function onSiteTest(address: string): (href: string | undefined) => boolean {
  const site = HOST.exec(address)?.[1];
  return (href) => {
    if (href === undefined) return false;
    const host = HOST.exec(href)?.[1];
    return host === undefined ? RELATIVE.test(href) : host === site;
  };
}
