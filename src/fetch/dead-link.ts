import { type Note, noteOf } from "../core/notes.js";

/** A front page may sit under a language, or be a file. */
const FRONT_PAGE = /^(?:\/[a-z]{2}(?:[_-][a-z]{2,4})?)?(?:\/(?:index|home|default)(?:\.\w{3,4})?)?\/?$/i;

const siteOf = ({ hostname }: URL): string => hostname.replace(/^www\./, "");
const foldersOf = ({ pathname }: URL): string[] =>
  pathname
    .replace(/\/(?:index|default)\.\w+$/i, "")
    .split("/")
    .filter(Boolean);

/** Many sites send a dead link to their front page, or to the top of its section, and report success. */
export function deadLinkNote(asked: URL, final: URL): Note | undefined {
  if (FRONT_PAGE.test(asked.pathname)) return undefined;
  const [from, to] = [foldersOf(asked), foldersOf(final)];
  // A short link, or a section that became a site of its own, rightly leads to a front page.
  const isFront =
    FRONT_PAGE.test(final.pathname) &&
    !final.search.includes(from.at(-1) ?? "") &&
    (siteOf(asked) === siteOf(final) || from.length > 1);
  const isAbove =
    siteOf(asked) === siteOf(final) &&
    !final.search &&
    to.length < from.length &&
    to.every((name, depth) => name === from[depth]) &&
    // What went may be only a page number, or a form of the same page.
    from.slice(to.length).some((name) => name.length > 8);
  if (!isFront && !isAbove) return undefined;
  return noteOf(
    "warning",
    `The address redirected to the site's ${isFront ? "home page" : "page above it"}, so this is probably not the page asked for, which may be gone. Look for it with web_search.`,
  );
}
