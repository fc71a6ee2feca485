import { percentDecode } from "../../core/url.js";
import type { Artifact } from "../../store/artifacts.js";
import { isSameSite } from "./same-site.js";

/** A folder that is named for a version or a language. */
const EDITION = /^(?:v?\d\d?(?:\.[\dx]+)*|latest|stable|current|dev(?:el)?|[a-z]{2}(?:[-_][a-z]{2,4})?)$/i;

/** Whether a page's path leaves a folder's where `/docs/12/` leaves `/docs/16/`. */
export function isOtherEdition(folder: URL, url: URL): boolean {
  const [own, other] = [folder, url].map(({ pathname }) => pathname.split("/").slice(0, -1));
  const at = own.findIndex((name, place) => name !== other[place]);
  return [own, other].every((names) => EDITION.test(names[at] ?? ""));
}

/** The folder that a page is in. `/guide` is itself one where it links to pages under `/guide/`. */
export function folderOf({ finalUrl, assets }: Pick<Artifact, "finalUrl" | "assets">): URL {
  const page = new URL(finalUrl);
  const own = new URL(`${page.origin}${page.pathname}/`);
  const isBelow = ({ url }: { url: string }): boolean => url.startsWith(own.href);
  return !page.pathname.endsWith("/") && assets?.links.some(isBelow) ? own : new URL(".", page);
}

export function isInFolder(folder: URL, url: URL): boolean {
  return isSameSite(folder, url) && percentDecode(`${url.pathname}/`).startsWith(percentDecode(folder.pathname));
}
