// Gets what extract_structured reads, and takes its data or its tables.
import type { CallContext } from "../context.js";
import { hasCode, WebError } from "../core/errors.js";
import { MEGABYTE, TEXT_LIMIT, tooLarge } from "../core/limits.js";
import { type Note, noteOf } from "../core/notes.js";
import { duration } from "../core/text.js";
import { parseWebUrl, percentDecode, withoutFragment } from "../core/url.js";
import { csv } from "../extract/formats/csv.js";
import type { Format } from "../extract/formats/format.js";
import { html } from "../extract/formats/html.js";
import { text } from "../extract/formats/text.js";
import { xml } from "../extract/formats/xml.js";
import type { StructuredRequest } from "../extract/structured/structured.js";
import { checkSize } from "../work/read.js";
import { runTask } from "../work/run.js";
import type { Tasks } from "../work/tasks.js";
import { askSources } from "./ask-sources.js";
import { confirmDelivery, findDelivery, keepDelivery } from "./kept-deliveries.js";
import { checkPolicy } from "./page.js";
import { formatOfDelivery, readDelivery, readRequestOf } from "./read-delivery.js";
import { fetchSeveral, type Several } from "./several.js";
import { type Delivery, type PageRequest, type Source, staysInMemory } from "./sources/source.js";

type Selection = Pick<StructuredRequest, "each" | "fields" | "query" | "sourceCount">;
/** `tables` takes only what sql needs. */
type Taking = "structured" | "tables";
type Taken<Name extends Taking> = Tasks[Name][1] & DataSource;

export interface DataSource {
  /** Undefined for content that the caller gave. */
  finalUrl?: string;
  /** In its place, for a result that draws on several addresses. */
  madeFrom?: string[];
  title: string | null;
  inMemoryOnly?: boolean;
  /** A large data file that is the only source of a statement. Its tables are left for the statement's worker to read. */
  unread?: StructuredRequest;
  notes: Note[];
}

/** Above this a page is no sign-in form or teaser, and reading it a second time to find out is costly. */
const LARGEST_GATE_BYTES = 2 * MEGABYTE;

const LARGE_FILE_BYTES = MEGABYTE;

/** From `content` if there is any, and else from one address or from a list of them. */
export function takeData<Name extends Taking>(
  name: Name,
  {
    content,
    addresses,
    isList,
    fresh = false,
  }: { content?: string; addresses: string[]; isList: boolean; fresh?: boolean },
  selection: Selection,
  context: CallContext,
): Promise<Taken<Name> | Several<Taken<Name>>> {
  if (content !== undefined) return takeFromContent(name, content, selection, context);
  const take = (address: string, own: CallContext): Promise<Taken<Name>> =>
    takeFromPage(
      name,
      parseWebUrl(address),
      { ...selection, sourceCount: isList ? addresses.length : undefined },
      fresh,
      own,
    );
  return isList ? fetchSeveral(addresses, take, context) : take(addresses[0], context);
}

function takeFromContent<Name extends Taking>(
  name: Name,
  content: string,
  selection: Selection,
  context: CallContext,
): Promise<Taken<Name>> {
  if (content.length > TEXT_LIMIT) throw tooLarge("content", TEXT_LIMIT);
  const source = content.replace(/^\ufeff/, "");
  return runTask<Taking>(
    name,
    { source, format: guessFormat(source, selection).name, ...selection },
    context,
  ) as Promise<Taken<Name>>;
}

/** Pasted content comes with no type, and is often a fragment. */
function guessFormat(source: string, { fields }: Selection): Format {
  if (/^\s*<(?:\?xml|rss|feed)/.test(source) && !/<html/i.test(source)) return xml;
  if (/^\s*(?:\{\s*"|\[\s*[{"])/.test(source)) return text;
  if (/^"?sep=/i.test(source)) return csv;
  // A stray <br> does not make Markdown HTML, but selectors say that it is meant to be.
  const markup = fields.length > 0 ? /<[a-z]/i : /^\s*<[a-z!]|<(?:table|script|meta)[\s>]|\sitemscope\b/i;
  return markup.test(source) ? html : text;
}

/** Never through a hosted reader, since it needs the page's own bytes. */
async function takeFromPage<Name extends Taking>(
  name: Name,
  address: URL,
  selection: Selection,
  isFresh: boolean,
  context: CallContext,
): Promise<Taken<Name>> {
  const url = withoutFragment(address);
  const fragment = percentDecode(address.hash.slice(1)) || undefined;
  const wants = selection.fields.length > 0 ? "markup" : "data";
  const request: PageRequest = { url, fragment, wants, mode: "main", withAssets: false, needsHtml: true, isFresh };
  const take = (delivery: Delivery, own: CallContext): Promise<Taken<Name>> =>
    takeFromDelivery(name, delivery, request, selection, own) as Promise<Taken<Name>>;
  try {
    const taken = await takeFromCacheOrWeb(request, take, context);
    await context.ledger.log({ type: "read", url: url.href, finalUrl: taken.finalUrl ?? url.href }, context);
    return taken;
  } catch (error) {
    if (error instanceof WebError && !hasCode(error, "invalid_input", "aborted"))
      await context.ledger.log({ type: "failed", url: url.href, code: error.code }, context);
    throw error;
  }
}

async function takeFromCacheOrWeb<Result extends Taken<Taking>>(
  request: PageRequest,
  take: (delivery: Delivery, context: CallContext) => Promise<Result>,
  context: CallContext,
): Promise<Result> {
  context.http.guard.checkUrl(request.url);
  const kept = request.isFresh ? undefined : await findDelivery(request, context);
  if (kept?.ageMs !== undefined) {
    await checkPolicy(
      { artifact: { url: request.url.href, finalUrl: kept.delivery.finalUrl }, entry: kept.entry },
      context,
    );
    context.note(
      "cache",
      `This is from a cached copy, ${duration(Math.max(1000, kept.ageMs))} old; fresh: true gets a new one.`,
    );
    context.meter?.page(true);
    return take(kept.delivery, context);
  }
  const interpret = async (
    delivery: Delivery,
    source: Source,
    own: CallContext,
  ): Promise<Result & { caveats: Note[] }> => {
    const taken = await take(delivery, own);
    const mayBeGate =
      formatOfDelivery(delivery).markup === "html" && !taken.wall && delivery.body.length < LARGEST_GATE_BYTES;
    return { ...taken, caveats: mayBeGate ? await pageCaveats(delivery, source, request, own) : [] };
  };
  const previous = kept && { ...kept.entry, finalUrl: kept.delivery.finalUrl };
  const answer = await askSources({ ...request, previous }, interpret, context);
  context.meter?.page("confirmed" in answer);
  if ("delivery" in answer) {
    const { delivery, source, outcome } = answer;
    const caveats = outcome.caveats.map(withoutRetry);
    await keepDelivery(
      { ...delivery, notes: [...caveats, ...(delivery.notes ?? [])] },
      !source.isSite,
      request,
      context,
    );
    return { ...outcome, notes: [...caveats, ...outcome.notes] };
  }
  if (!kept) throw new WebError("http_status", `${request.url.host} answered 304 unasked. Try again with fresh: true.`);
  await confirmDelivery(kept, answer, context);
  context.note("cache", "This is from a cached copy, which the site has just confirmed to be current.");
  return take(kept.delivery, context);
}

/** A call that a note suggests is web_fetch's. */
const withoutRetry = ({ kind, text }: Note): Note => noteOf(kind, text);

async function takeFromDelivery(
  name: Taking,
  delivery: Delivery,
  request: PageRequest,
  selection: Selection,
  context: CallContext,
): Promise<Taken<Taking>> {
  const format = formatOfDelivery(delivery);
  if (format.kind === "picture")
    throw new WebError("unsupported_content", `${request.url.host} sent an image, which web_fetch can show.`);
  checkSize(format, delivery.body);
  const input = { ...readRequestOf(delivery, request, context), format: format.name, ...selection };
  const isLeftUnread =
    name === "tables" &&
    !selection.sourceCount &&
    !format.markup &&
    !format.needsWorker &&
    delivery.body.length > LARGE_FILE_BYTES;
  const result = isLeftUnread
    ? { tables: [], title: null, notes: [], unread: input }
    : await runTask(name, input, context);
  const notes = [...(delivery.notes ?? []), ...result.notes].map(withoutRetry);
  if (!delivery.complete) notes.push(noteOf("cut", "The download broke off, so this data is incomplete."));
  return { ...result, notes, finalUrl: delivery.finalUrl, inMemoryOnly: staysInMemory(delivery) };
}

/** What only a reading of the page shows: that it is a gate or a dead link, or the first page of several. */
async function pageCaveats(
  delivery: Delivery,
  source: Source,
  request: PageRequest,
  context: CallContext,
): Promise<Note[]> {
  const { reading } = await readDelivery({ ...delivery, complete: true }, source, request, context);
  const warnings = reading.notes.filter(({ kind }) => kind === "warning");
  const goesOn = "The page goes on in a next one, whose data is not here. web_fetch names its address.";
  return reading.nextPage ? [...warnings, noteOf("omission", goesOn)] : warnings;
}
