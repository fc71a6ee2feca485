import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { CallContext } from "../core/context.js";
import { digest } from "../core/digest.js";
import { mapStrings } from "../core/redact.js";
import { isRecord, parseJson } from "../core/text.js";
import { pageIdentity } from "../core/url.js";
import type { Reading } from "../extract/reading.js";
import type { Store } from "./store.js";

/** One immutable rendering of a page or a reply. Its id is a digest of its content. */
export interface Artifact extends Reading {
  id: string;
  url: string;
  finalUrl: string;
  status: number;
  contentType: string;
  backend: string;
  fetchedAt: string;
}

const RECENT_CHARS = 4_000_000;
const RENDERINGS_PER_PAGE = 4;

/** Parsed artifacts that were used lately. They never change, so they cannot go stale. */
const recentByStore = new WeakMap<Store, LRUCache<string, Artifact>>();

function recent({ store }: CallContext): LRUCache<string, Artifact> {
  const cache =
    recentByStore.get(store) ??
    new LRUCache({
      maxSize: RECENT_CHARS,
      sizeCalculation: ({ text, outside, anchors, assets }: Artifact) =>
        text.length +
        outside.length +
        40 * anchors.length +
        150 * (assets ? assets.links.length + assets.images.length : 0) +
        1000,
    });
  recentByStore.set(store, cache);
  return cache;
}

function idOf(artifact: Omit<Artifact, "id">): string {
  const { finalUrl, backend, status, contentType, title, offer, assets, text, outside } = artifact;
  const facts = JSON.stringify([backend, status, contentType, title, offer, assets]);
  return digest(finalUrl, facts, text, outside).slice(0, 12);
}

/** Each step on a very long text takes tens of milliseconds, so other calls get a turn between them. */
async function breathe(text: string): Promise<void> {
  if (text.length > 1_000_000) await nextTurn();
}

/** Stored as one line of JSON, then the text, then the text outside the main content. */
export async function saveArtifact(
  draft: Omit<Artifact, "id">,
  context: CallContext,
  inMemoryOnly = false,
): Promise<Artifact> {
  // Results lose their form feeds, which would join two words and leave a body shorter than its offsets say.
  const clean = (value: string): string => context.redact(value).toWellFormed().replaceAll("\f", "\n");
  const { text, outside, ...fields } = mapStrings(draft, clean);
  await breathe(text);
  const header = JSON.stringify({ ...fields, textLength: text.length });
  // Parsed again so that no field is a slice that keeps the whole page's HTML in memory.
  const { textLength: _, ...own }: Omit<Artifact, "id" | "text" | "outside"> & { textLength: number } =
    JSON.parse(header);
  const artifact = { ...own, text, outside, id: idOf({ ...own, text, outside }) };
  await breathe(text);
  await context.store.write(context, "documents", artifact.id, `${header}\n${text}${outside}`, inMemoryOnly);
  recent(context).set(`${artifact.id} ${context.scope}`, artifact);
  return artifact;
}

/** Undefined if it was never stored in this scope, has been evicted, or is damaged. */
export async function loadArtifact(id: string, context: CallContext): Promise<Artifact | undefined> {
  if (!/^[\da-f]{12}$/.test(id)) return undefined;
  const known = recent(context).get(`${id} ${context.scope}`);
  if (known) return known;
  const stored = (await context.store.read(context, "documents", id)) ?? "";
  const bodyStart = stored.indexOf("\n") + 1;
  const header = parseJson(stored.slice(0, bodyStart));
  if (
    !isRecord(header) ||
    [header.url, header.finalUrl, header.fetchedAt].some((field) => typeof field !== "string") ||
    !Array.isArray(header.anchors) ||
    !Array.isArray(header.notes)
  )
    return undefined;
  const { textLength, ...fields } = header;
  const textEnd = bodyStart + Number(textLength);
  const artifact = {
    ...fields,
    id,
    text: stored.slice(bodyStart, textEnd),
    outside: stored.slice(textEnd),
  } as Artifact;
  await breathe(stored);
  if (idOf(artifact) !== id) return undefined;
  recent(context).set(`${id} ${context.scope}`, artifact);
  return artifact;
}

async function renderingIds(key: string, context: CallContext): Promise<string[]> {
  return (await context.store.read(context, "index", key))?.split(" ") ?? [];
}

const renderingsKey = (url: URL): string => digest("renderings", pageIdentity(url));

/** Makes an artifact findable by its page's address, however long ago it was fetched. */
export async function indexByUrl(artifact: Artifact, context: CallContext, inMemoryOnly = false): Promise<void> {
  const keys = new Set(
    [artifact.url, artifact.finalUrl].flatMap((address) =>
      URL.canParse(address) ? renderingsKey(new URL(address)) : [],
    ),
  );
  for (const key of keys) {
    const earlier = await renderingIds(key, context);
    const ids = [...new Set([artifact.id, ...earlier])].slice(0, RENDERINGS_PER_PAGE);
    if (earlier[0] !== artifact.id) await context.store.write(context, "index", key, ids.join(" "), inMemoryOnly);
  }
}

/** The last few renderings of a page that are still stored, newest first. */
export async function artifactsOf(url: URL, context: CallContext): Promise<Artifact[]> {
  const artifacts = await Promise.all(
    (await renderingIds(renderingsKey(url), context)).map((id) => loadArtifact(id, context)),
  );
  return artifacts.filter((artifact) => artifact !== undefined);
}

/** Stored text obeys today's policy too, as far as that can be checked with no network. */
export function checkReadable({ url, finalUrl }: Pick<Artifact, "url" | "finalUrl">, { http }: CallContext): void {
  for (const address of [url, finalUrl]) if (URL.canParse(address)) http.guard.checkUrl(new URL(address));
}

export function isReadable(artifact: Pick<Artifact, "url" | "finalUrl">, context: CallContext): boolean {
  try {
    checkReadable(artifact, context);
    return true;
  } catch {
    return false;
  }
}
