import type { CallContext } from "../core/context.js";
import { type Part, untrusted } from "../core/fence.js";
import { clip } from "../core/text.js";
import type { ToolOutput } from "../core/tool.js";
import type { Assets } from "../extract/assets.js";
import { fragmentOffset, type OutlineEntry, outlineOf } from "../passages/outline.js";
import { pageAt } from "../passages/paging.js";
import { lineEnd, type TextBlock } from "../passages/structure.js";
import type { Artifact } from "../store/documents.js";
import { runTask } from "../work/run.js";

/** `query` overrides `offset`, which overrides `fragment`. */
export interface ExcerptRequest {
  maxChars: number;
  query?: string;
  offset?: number;
  fragment?: string;
  withAssets?: boolean;
}

export interface Excerpt {
  body: string;
  truncated: boolean;
  nextOffset: number | null;
  outline?: OutlineEntry[];
  /** Where a query's passages stand in the artifact. */
  passages?: { start: number; end: number }[];
  /** The header of the table that the body starts inside. */
  tableHeader?: string;
}

const LISTED_ASSETS = { links: 100, images: 30 };

/** Part of an artifact, with the header to cite it from. */
export async function presentArtifact(
  artifact: Artifact,
  request: ExcerptRequest,
  cached: boolean,
  context: CallContext,
): Promise<ToolOutput> {
  const { id, url, finalUrl, status, contentType, title, author, published, fetchedAt, backend, text, offer } =
    artifact;
  // What was said of the whole page need not be paid for again on every later part.
  if (!request.offset) for (const note of artifact.notes) context.note(note);
  const { tableHeader, ...excerpt } = request.query
    ? await search(artifact, request.query, request.maxChars, context)
    : pageOf(artifact, request, context);
  const assets = request.withAssets ? (artifact.assets ?? { links: [], images: [] }) : undefined;

  const fields = { Title: title, Author: author, Published: published, Offer: offer, "Table header": tableHeader };
  const header = Object.entries(fields)
    .flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
    .join("\n");
  const page = [header, excerpt.body, assets && listAssets(assets, context)].filter(Boolean).join("\n\n");
  const appendix: Part[] = excerpt.outline?.length
    ? [
        "Outline, with offsets:",
        untrusted(
          excerpt.outline.map((entry) => `${entry.offset} ${"#".repeat(entry.level) || "…"} ${entry.title}`).join("\n"),
        ),
      ]
    : [];
  return {
    parts: [
      `${finalUrl ? `Source: ${finalUrl}` : "Stored result"} (fetched ${fetchedAt.slice(0, 16).replace("T", " ")} UTC)`,
      untrusted(page),
    ],
    appendix,
    details: {
      url,
      finalUrl,
      status,
      contentType,
      title,
      author,
      published,
      fetchedAt,
      cached,
      backend,
      ...excerpt,
      totalChars: text.length,
      artifact: id,
      ...(offer && { offer }),
      ...(assets && { assets }),
    },
  };
}

function outlineFor(text: string, maxChars: number): OutlineEntry[] {
  return outlineOf(text, Math.max(8, Math.min(30, Math.floor(maxChars / 250))));
}

export function pageOf(
  { id, text, anchors }: Artifact,
  { offset, fragment, maxChars }: ExcerptRequest,
  context: CallContext,
): Excerpt {
  const opened = offset === undefined && fragment ? fragmentOffset(text, anchors, fragment) : undefined;
  if (offset === undefined && fragment && opened === undefined) {
    context.note(
      `No section #${clip(encodeURI(fragment), 80)} is in this text, so it starts at the top; try query or mode "full".`,
    );
  }
  if (offset && offset >= text.length)
    context.note(`offset ${offset} is past the end: the text has ${text.length} characters.`);

  const { start, end, startsInside, endsInside } = pageAt(text, offset ?? opened ?? 0, maxChars);
  const truncated = end < text.length;
  const name = ({ kind }: TextBlock): string => (kind === "code" ? "code block" : "table");
  if (startsInside)
    context.note(`This starts inside a ${name(startsInside)} that begins at offset ${startsInside.start}.`);
  if (endsInside) context.note(`The cut falls inside a ${name(endsInside)}.`);
  const shown = `Showing characters ${start} to ${end} of ${text.length}`;
  if (truncated)
    context.note(`${shown}. Continue with read_artifact {"id":"${id}","offset":${end}}, or give it a query.`);
  else if (start > 0 && start < end) context.note(`${shown}, which is the end.`);
  return {
    body: text.slice(start, end),
    truncated,
    nextOffset: truncated ? end : null,
    ...(truncated && !offset && { outline: outlineFor(text, maxChars) }),
    ...(startsInside?.kind === "table" && {
      tableHeader: clip(text.slice(startsInside.start, lineEnd(text, startsInside.start)), 500),
    }),
  };
}

async function search(
  { id, text, outside }: Artifact,
  query: string,
  budget: number,
  context: CallContext,
): Promise<Excerpt> {
  const { body, spans, hasOutside, cutsCode, missingWords } = await runTask(
    "passages",
    { id, text, outside, query, budget },
    context.signal,
  );
  if (body === "") {
    context.note(
      `No passage matches the query. Try the page's own words and language, or read_artifact {"id":"${id}"} with an offset.`,
    );
    return {
      body,
      truncated: text.length > 0,
      nextOffset: text.length > 0 ? 0 : null,
      passages: [],
      outline: outlineFor(text, Math.max(budget, 5000)),
    };
  }
  const isWhole = spans.length === 1 && spans[0]?.start === 0 && spans[0].end >= text.trimEnd().length;
  const offsets = spans
    .slice(0, 12)
    .map(({ start }) => start)
    .join(", ");
  if (!isWhole)
    context.note(
      `These are the best passages of ${text.length} characters${offsets && `, from offsets ${offsets}`}. For more, read_artifact {"id":"${id}"} takes an offset or another query.`,
    );
  if (hasOutside)
    context.note(
      `${spans.length > 0 ? "The last passages are" : "They are"} from outside the page's main content, such as its menus, comments or footer.`,
    );
  if (cutsCode) context.note("A code block is longer than max_chars, so only its matching lines are shown.");
  const absent = missingWords.filter((word) => word.length <= 30).slice(0, 8);
  if (absent.length > 0) context.note(`Words of the query that are not on the page: ${absent.join(", ")}.`);
  return { body, truncated: !isWhole, nextOffset: null, passages: spans };
}

function listAssets({ links, images }: Assets, context: CallContext): string {
  if (links.length > LISTED_ASSETS.links || images.length > LISTED_ASSETS.images) {
    context.note(
      `Of ${links.length} links and ${images.length} images, at most ${LISTED_ASSETS.links} and ${LISTED_ASSETS.images} are listed, the main content's first. extract_structured with each "a" and the attribute "href" gives every link.`,
    );
  }
  return [
    `Links:${links.length > 0 ? "" : " none"}`,
    ...links.slice(0, LISTED_ASSETS.links).map(({ text, url }) => `- [${text}](${url})`),
    `Images:${images.length > 0 ? "" : " none"}`,
    ...images.slice(0, LISTED_ASSETS.images).map(({ alt, url }) => `- ![${alt}](${url})`),
  ].join("\n");
}
