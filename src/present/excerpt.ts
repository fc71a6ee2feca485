import type { CallContext } from "../context.js";
import type { Assets, ExcerptDetails, OutlineEntry, PageDetails } from "../core/contract.js";
import { type Part, untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { clip } from "../core/text.js";
import type { ImageContent } from "../core/types.js";
import { fragmentOffset, outlineOf } from "../passages/outline.js";
import { pageAt } from "../passages/paging.js";
import { lineEnd, type TextBlock } from "../passages/structure.js";
import type { Artifact } from "../store/artifacts.js";
import { runTask } from "../work/run.js";

/** `query` overrides `offset`, which overrides `fragment`. */
export interface ExcerptRequest {
  maxChars: number;
  query?: string;
  also?: readonly string[];
  find?: string;
  offset?: number;
  fragment?: string;
  withAssets?: boolean;
}

export interface Excerpt extends ExcerptDetails {
  /** The header of the table that the body starts inside. */
  tableHeader?: string;
}

const LISTED_ASSETS = { links: 100, images: 30 };

/** Part of an artifact, with the header to cite it from. */
export async function presentArtifact(
  artifact: Artifact & { images?: ImageContent[] },
  request: ExcerptRequest,
  cached: boolean,
  context: CallContext,
): Promise<ToolOutput<PageDetails>> {
  const { id, url, finalUrl, status, contentType, title, author, published, fetchedAt, backend, text, offer } =
    artifact;
  // What was said of the whole page need not be paid for again on every later part.
  if (!request.offset) for (const { kind, text, retryWith } of artifact.notes) context.note(kind, text, retryWith);
  const { tableHeader, ...excerpt } = request.query
    ? await search(artifact, request.query, request.also, request.maxChars, context)
    : pageOf(artifact, request, context);
  const assets = request.withAssets ? (artifact.assets ?? { links: [], images: [] }) : undefined;

  const { nextPage } = artifact;
  if (nextPage && !request.offset)
    context.note("omission", "This is one page of several. pages: 5 joins it with those that follow.", { pages: 5 });
  const fields = {
    Title: title,
    Author: author,
    Published: published,
    Offer: offer,
    "Next page": nextPage && clip(nextPage, 500),
    "Table header": tableHeader,
  };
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
    images: artifact.images,
    recut: (maxChars) => presentArtifact(artifact, { ...request, maxChars }, cached, context),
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
      ...(nextPage && { nextPage }),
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
      "excerpt",
      `No section #${clip(encodeURI(fragment), 80)} is in this text, so it starts at the top; try query or mode "full".`,
    );
  }
  if (offset && offset >= text.length)
    context.note("excerpt", `offset ${offset} is past the end: the text has ${text.length} characters.`);

  const { start, end, startsInside, endsInside } = pageAt(text, offset ?? opened ?? 0, maxChars);
  const truncated = end < text.length;
  const name = ({ kind }: TextBlock): string => (kind === "code" ? "code block" : "table");
  if (startsInside)
    context.note("excerpt", `This starts inside a ${name(startsInside)} that begins at offset ${startsInside.start}.`);
  if (endsInside) context.note("excerpt", `The cut falls inside a ${name(endsInside)}.`);
  const shown = `Showing characters ${start} to ${end} of ${text.length}`;
  if (truncated)
    context.note(
      "excerpt",
      `${shown}. Continue with read_artifact {"id":"${id}","offset":${end}}, or give it a query.`,
    );
  else if (start > 0 && start < end) context.note("excerpt", `${shown}, which is the end.`);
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
  also: readonly string[] | undefined,
  budget: number,
  context: CallContext,
): Promise<Excerpt> {
  const { body, spans, hasOutside, cutsCode, missingWords } = await runTask(
    "passages",
    { id, text, outside, query, also, budget },
    context,
  );
  if (body === "") {
    context.note(
      "excerpt",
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
      "excerpt",
      `These are the best passages of ${text.length} characters${offsets && `, from offsets ${offsets}`}. For more, read_artifact {"id":"${id}"} takes an offset or another query.`,
    );
  if (hasOutside)
    context.note(
      "excerpt",
      `${spans.length > 0 ? "The last passages are" : "They are"} from outside the page's main content, such as its menus, comments or footer.`,
    );
  if (cutsCode) context.note("excerpt", "A code block is longer than max_chars, so only its matching lines are shown.");
  const absent = missingWords.filter((word) => word.length <= 30).slice(0, 8);
  if (absent.length > 0) context.note("excerpt", `Words of the query that are not on the page: ${absent.join(", ")}.`);
  return { body, truncated: !isWhole, nextOffset: null, passages: spans };
}

function listAssets({ links, images }: Assets, context: CallContext): string {
  if (links.length > LISTED_ASSETS.links || images.length > LISTED_ASSETS.images) {
    context.note(
      "excerpt",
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
