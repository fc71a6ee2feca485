import { Type } from "@sinclair/typebox";
import { parseDay } from "../../core/dates.js";
import { stripMarkup } from "../../extract/html/plain-text.js";
import { authorLine } from "../../extract/papers/paper.js";
import { Maybe, MaybeText } from "../../providers/shapes.js";
import { expectJson, type Site } from "./site.js";

/** Registries differ on whether these are lists. */
const Texts = Maybe(Type.Union([Type.String(), Type.Array(Type.String())]));
const Work = Type.Object({
  title: Texts,
  subtitle: Texts,
  "container-title": Texts,
  publisher: MaybeText,
  abstract: MaybeText,
  author: Maybe(Type.Array(Type.Object({ given: MaybeText, family: MaybeText, name: MaybeText, literal: MaybeText }))),
  issued: Maybe(Type.Object({ "date-parts": Maybe(Type.Array(Type.Array(Type.Unknown()))) })),
});

const first = (texts: string | string[] | null | undefined): string => stripMarkup([texts].flat()[0] ?? "");

export const doi: Site<string> = {
  label: "The DOI's metadata",
  standsInFor: [
    "bot_wall",
    "needs_javascript",
    "http_status",
    "rate_limited",
    "too_many_redirects",
    "connect",
    "timeout",
  ],
  // Crossref, where most of these requests end, takes five a second and one at a time.
  policy: { domain: "crossref.org", atOnce: 1 },
  intervalMs: 200,
  match: ({ hostname, pathname }) =>
    /^(?:dx\.|www\.)?doi\.org$/.test(hostname) && /^\/10\.\d+(?:\.\d+)*(?:\/|%2f)./i.test(pathname)
      ? pathname
      : undefined,

  async read(path, { page, request, note, compose }) {
    const headers = { accept: "application/vnd.citationstyles.csl+json" };
    const reply = await request(page.host + path, { headers });
    if (reply.status === 404) return undefined;
    const work = expectJson(Work, reply);
    const title = [first(work.title), first(work.subtitle)].filter(Boolean).join(": ");
    if (!title) return undefined;

    const authors = (work.author ?? []).map(
      ({ given, family, name, literal }) => name ?? literal ?? [given, family].filter(Boolean).join(" "),
    );
    const issued = (work.issued?.["date-parts"]?.[0] ?? [])
      .filter(Boolean)
      .map((part) => String(part).padStart(2, "0"));
    const journal = first(work["container-title"]);
    note(
      "warning",
      `The publisher's page could not be read, so this is only the DOI's metadata${work.abstract ? " and abstract" : ""}, not the work itself. web_search for the title may find an open copy.`,
    );
    return compose({
      title,
      author: authorLine(authors),
      published: parseDay(issued.join("-")),
      facts: [
        authors.length > 0 && `Authors: ${authors.join(", ")}`,
        journal && `In: ${journal}`,
        work.publisher && `Publisher: ${work.publisher}`,
        issued.length > 0 && `Issued: ${issued.join("-")}`,
      ],
      sections: work.abstract ? [{ heading: { title: "Abstract", level: 2 }, pieces: [{ jats: work.abstract }] }] : [],
    });
  },
};
