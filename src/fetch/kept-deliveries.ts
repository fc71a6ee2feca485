// The cache of extract_structured, which needs a page's own bytes: each question may take other data from them.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CallContext } from "../context.js";
import { digest } from "../core/digest.js";
import { MEGABYTE } from "../core/limits.js";
import { isRecord, parseJson } from "../core/text.js";
import { ageMsOf } from "../net/freshness.js";
import { type CacheEntry, cacheKeys, readEntry, usableAgeMs, writeEntry } from "./cache.js";
import { textRequest } from "./page.js";
import { sitesFor } from "./sites/as-source.js";
import { barsCaching, type Confirmation, type Delivery, type PageRequest, staysInMemory } from "./sources/source.js";

export interface KeptDelivery {
  key: string;
  entry: CacheEntry;
  delivery: Delivery;
  /** Undefined if the site must be asked whether it still holds. */
  ageMs: number | undefined;
}

/** A larger file would crowd the store, and not fit in the memory that stands in for it. */
const LARGEST_KEPT = 32 * MEGABYTE;

function keysOf(request: PageRequest, context: CallContext): { page: string; fragment: string } {
  const { page, fragment } = cacheKeys(request, context);
  const route = sitesFor(request, context).length > 0 ? "site" : "page";
  return { page: digest("bytes", route, page), fragment: digest("bytes", route, fragment) };
}

export async function findDelivery(request: PageRequest, context: CallContext): Promise<KeptDelivery | undefined> {
  const ttlMs = context.settings.AGENT_WEB_CACHE_TTL_S * 1000;
  for (const key of ttlMs > 0 ? Object.values(keysOf(request, context)) : []) {
    const entry = await readEntry(key, request, context);
    if (!entry || (request.wants === "markup" && !entry.isOriginal)) continue;
    const delivery = await readKept(entry, context);
    if (!delivery) continue;
    // The model must not be given data that is older than the text it has read.
    const text = await readEntry(cacheKeys(textRequest(request.url), context).page, textRequest(request.url), context);
    const isOutdated = text !== undefined && text.checkedAt > entry.checkedAt;
    return { key, entry, delivery, ageMs: isOutdated ? undefined : usableAgeMs(entry, ttlMs) };
  }
  return undefined;
}

/** It is stored as a line of JSON, then its body, in base64 unless it is UTF-8, under a digest of both. */
async function readKept({ artifact: id, hops }: CacheEntry, context: CallContext): Promise<Delivery | undefined> {
  const stored = /^bytes-[\da-f]+$/.test(id) && (await context.store.read(context, "documents", id));
  if (!stored) return undefined;
  await nextTurn();
  const head = stored.slice(0, stored.indexOf("\n"));
  const about = parseJson(head);
  if (!isRecord(about)) return undefined;
  const bytes = Buffer.from(stored.slice(head.length + 1), about.isUtf8 ? "utf8" : "base64");
  if ((await idOf(head, bytes)) !== id) return undefined;
  return { ...(about as unknown as Delivery), body: about.isText ? bytes.toString() : bytes, hops, complete: true };
}

async function idOf(head: string, bytes: Buffer): Promise<string> {
  await nextTurn();
  return `bytes-${createHash("sha256").update(head).update(bytes).digest("hex").slice(0, 32)}`;
}

/** Keeps a delivery under the rules that a page's text is kept by. `isOriginal` means that it is the page itself. */
export async function keepDelivery(
  delivery: Delivery,
  isOriginal: boolean,
  request: PageRequest,
  context: CallContext,
): Promise<void> {
  if (context.settings.AGENT_WEB_CACHE_TTL_S === 0) return;
  const { body, headers = {}, hops, lifetimeMs, reading: _, ...about } = delivery;
  const validators = { etag: headers.etag, lastModified: headers["last-modified"] };
  const canBeUsedAgain = lifetimeMs !== 0 || validators.etag || validators.lastModified;
  const isKept =
    canBeUsedAgain &&
    delivery.complete &&
    !barsCaching(delivery) &&
    !delivery.isMakeshift &&
    body.length <= LARGEST_KEPT;
  const keys = keysOf(request, context);
  const key =
    isKept && (delivery.dependsOnFragment || (delivery.isRendered && request.fragment) ? keys.fragment : keys.page);
  for (const other of Object.values(keys))
    if (other !== key && (await context.store.read(context, "index", other)))
      await writeEntry(other, undefined, context);
  if (!key) return;

  const isText = typeof body === "string";
  const bytes = isText ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.length);
  const spelling = { isText, isUtf8: isUtf8(bytes) };
  const head = JSON.stringify({ ...about, ...spelling });
  const id = await idOf(head, bytes);
  const text = bytes.toString();
  // Masking would damage a file, so one that echoes a secret of ours stays in memory.
  const inMemoryOnly = staysInMemory(delivery) || [head, text].some((part) => context.redact(part) !== part);
  await nextTurn();
  const stored = `${head}\n${spelling.isUtf8 ? text : bytes.toString("base64")}`;
  await nextTurn();
  await context.store.write(context, "documents", id, stored, inMemoryOnly);
  const entry = {
    ...validators,
    lifetimeMs,
    ageMs: ageMsOf(headers),
    artifact: id,
    checkedAt: Date.now(),
    hops,
    isOriginal,
  };
  await writeEntry(key, entry, context, inMemoryOnly);
}

export function confirmDelivery(
  { key, entry, delivery }: KeptDelivery,
  { confirmed }: Confirmation,
  context: CallContext,
): Promise<void> {
  // A confirmation need not repeat the rules that the copy came with.
  const { ageMs = 0, lifetimeMs = entry.lifetimeMs } = confirmed;
  return writeEntry(key, { ...entry, checkedAt: Date.now(), ageMs, lifetimeMs }, context, staysInMemory(delivery));
}
