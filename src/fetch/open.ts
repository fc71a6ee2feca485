import type { CallContext } from "../core/context.js";
import { digest } from "../core/digest.js";
import { WebError } from "../core/errors.js";
import { duration, isRecord, parseJson } from "../core/text.js";
import type { ImageContent } from "../core/types.js";
import type { HttpClient } from "../net/client.js";
import { type Artifact, checkReadable, indexByUrl, loadArtifact, saveArtifact } from "../store/documents.js";
import { logActivity } from "../store/ledger.js";
import { loadPage } from "./backends.js";
import { InFlight } from "./in-flight.js";
import type { LoadedPage, PageRequest, Validators } from "./loaded.js";

export interface OpenedPage {
  artifact: Artifact;
  cached: boolean;
  image?: ImageContent;
  /** The artifact that the cache held, if the page has changed since. */
  replaces?: string;
}

interface CacheEntry extends Validators {
  artifact: string;
  /** When the site last gave or confirmed this text. */
  checkedAt: number;
  hops: string[];
  /** It could not have been read better by asking for HTML. */
  isOriginal: boolean;
}

const flightsByKit = new WeakMap<HttpClient, InFlight<OpenedPage>>();

/** A page as a stored artifact, from the cache or the web. The session's ledger learns how it went. */
export async function openPage(request: PageRequest, fresh: boolean, context: CallContext): Promise<OpenedPage> {
  const flights = flightsByKit.get(context.http) ?? new InFlight<OpenedPage>();
  flightsByKit.set(context.http, flights);
  const url = request.url.href;
  try {
    const page = await flights.join(JSON.stringify([context.scope, request, fresh]), context, (shared) =>
      open(request, fresh, shared),
    );
    await logActivity({ type: "read", url, finalUrl: page.artifact.finalUrl, artifact: page.artifact.id }, context);
    return page;
  } catch (error) {
    if (error instanceof WebError && error.code !== "aborted")
      await logActivity({ type: "failed", url, code: error.code }, context);
    throw error;
  }
}

async function open(request: PageRequest, fresh: boolean, context: CallContext): Promise<OpenedPage> {
  const { AGENT_WEB_CACHE_TTL_S: ttlSeconds, AGENT_WEB_READABILITY, AGENT_WEB_FETCH_PROVIDER } = context.settings;
  context.http.guard.checkUrl(request.url);
  const key = digest(
    "cache",
    request.url.href,
    request.mode,
    String(AGENT_WEB_READABILITY),
    String(AGENT_WEB_FETCH_PROVIDER),
  );
  const cached = ttlSeconds > 0 && !fresh ? await readCache(key, request, context) : undefined;
  const age = cached ? Date.now() - cached.entry.checkedAt : 0;
  if (cached && age < ttlSeconds * 1000) {
    // A hosted reader's hops are unknown, but not where they ended.
    checkReadable(cached.artifact, context);
    await recheck(cached.entry.hops, context);
    context.note(`This is a cached copy, ${duration(Math.max(1000, age))} old; fresh: true reads it again.`);
    return { artifact: cached.artifact, cached: true };
  }

  const previous = cached && { ...cached.entry, finalUrl: cached.artifact.finalUrl };
  const loaded = await loadPage({ ...request, previous }, context);
  const checkedAt = Date.now();
  if (loaded === "unchanged") {
    if (!cached)
      throw new WebError("http_status", `${request.url.host} answered 304 unasked. Try again with fresh: true.`);
    await context.store.write(context, "index", key, JSON.stringify({ ...cached.entry, checkedAt }));
    context.note("This is a cached copy, which the site has just confirmed to be current.");
    return { artifact: { ...cached.artifact, fetchedAt: new Date(checkedAt).toISOString() }, cached: true };
  }
  const artifact = await save(loaded, request, checkedAt, context);
  if (ttlSeconds > 0 && loaded.caching === "allowed") {
    const isOriginal = loaded.backend === "local" && (request.needsHtml || !loaded.contentType.includes("markdown"));
    const entry: CacheEntry = { ...loaded.validators, artifact: artifact.id, checkedAt, hops: loaded.hops, isOriginal };
    await context.store.write(context, "index", key, context.redact(JSON.stringify(entry)));
  } else if (ttlSeconds > 0 && (cached || fresh)) await context.store.write(context, "index", key, "");
  const replaces = cached && cached.artifact.text !== artifact.text ? cached.artifact.id : undefined;
  return { artifact, cached: false, image: loaded.image, replaces };
}

async function save(loaded: LoadedPage, { url }: PageRequest, now: number, context: CallContext): Promise<Artifact> {
  const { reading, finalUrl, status, contentType, backend } = loaded;
  const inMemoryOnly = loaded.caching === "no-store";
  const artifact = await saveArtifact(
    { ...reading, url: url.href, finalUrl, status, contentType, backend, fetchedAt: new Date(now).toISOString() },
    context,
    inMemoryOnly,
  );
  await indexByUrl(artifact, context, inMemoryOnly);
  return artifact;
}

async function readCache(
  key: string,
  request: PageRequest,
  context: CallContext,
): Promise<{ entry: CacheEntry; artifact: Artifact } | undefined> {
  const entry = parseJson((await context.store.read(context, "index", key)) ?? "");
  if (!isEntry(entry) || (request.needsHtml && !entry.isOriginal)) return undefined;
  const artifact = await loadArtifact(entry.artifact, context);
  if (!artifact || (request.withAssets && !artifact.assets)) return undefined;
  return { entry, artifact: { ...artifact, fetchedAt: new Date(entry.checkedAt).toISOString() } };
}

function isEntry(value: unknown): value is CacheEntry {
  return (
    isRecord(value) &&
    typeof value.artifact === "string" &&
    Number(value.checkedAt) <= Date.now() + 60_000 &&
    Array.isArray(value.hops) &&
    value.hops.every((hop) => URL.canParse(hop))
  );
}

/** A cache hit obeys today's guard and policy on every hop, not those that it was fetched under. */
async function recheck(hops: string[], context: CallContext): Promise<void> {
  for (const hop of hops) {
    await context.http.vet(new URL(hop), context);
    await context.robots?.check(new URL(hop), context);
  }
}
