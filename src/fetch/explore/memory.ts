// The pages of a site that are in the store, whether a search, `web-research index` or a plain fetch put them there.
import type { CallContext } from "../../context.js";
import { judgeLink } from "../../extract/actions/judge.js";
import { WORD_COUNTS_VERSION } from "../../passages/word-counts.js";
import type { Artifact } from "../../store/artifacts.js";
import type { IndexedFolder, RememberedPage } from "../../store/sites.js";
import { runTask } from "../../work/run.js";
import { isUsualRendering, rememberedOf } from "../remember.js";
import type { PageRequest } from "../sources/source.js";
import { isInFolder, isOtherEdition } from "./folder.js";
import { identityOf, isSignedInAt, onSiteOf } from "./same-site.js";

/** Beside those that were indexed. The least lately checked are forgotten first. */
const MOST_UNINDEXED = 2000;
/** The rest of the call's time is for the search itself. */
const SHARE_OF_TIME_TO_COUNT = 0.3;

export const placeOf = ({ url, finalUrl = url }: RememberedPage): URL => new URL(finalUrl);

/** One call's view of a site's memory. What it changes is kept by `save`. */
export class SiteMemory {
  readonly #start: URL;
  readonly #home: string;
  readonly #context: CallContext;
  /** These three go by a page's identity. */
  readonly #pages = new Map<string, RememberedPage>();
  readonly #changed = new Map<string, RememberedPage | undefined>();
  readonly #redirected = new Map<string, string>();
  /** By artifact. */
  readonly #unsavedWords = new Map<string, Uint8Array>();
  /** The addresses of the folders that have lost a page to eviction. */
  readonly #broken = new Set<string>();
  #folders: IndexedFolder[] = [];

  private constructor(start: URL, context: CallContext) {
    this.#start = start;
    this.#home = `${start.origin}/`;
    this.#context = context;
  }

  /** Undefined where stored pages may not answer: what a stranger was shown is not what a credential would get. */
  static async open(request: PageRequest, context: CallContext, start = request.url): Promise<SiteMemory | undefined> {
    const isOff = context.settings.AGENT_WEB_CACHE_TTL_S === 0;
    if (isOff || !isUsualRendering(request) || isSignedInAt(start, context)) return undefined;
    const memory = new SiteMemory(start, context);
    const { pages, folders } = await context.sites.read(start, context);
    memory.#folders = folders;
    for (const page of pages) memory.#hold(page);
    for (const page of await context.sites.latest(start, context))
      if (page.checkedAt > (memory.#pages.get(identityOf(placeOf(page)))?.checkedAt ?? 0)) memory.#put(page);
    return memory;
  }

  /** The innermost indexed folder that the search starts in. */
  get folder(): IndexedFolder | undefined {
    const around = this.#folders.filter(({ url }) => isInFolder(new URL(url), this.#start));
    return around.sort((a, b) => b.url.length - a.url.length)[0];
  }

  folderAt(folder: URL): IndexedFolder | undefined {
    return this.#folders.find(({ url }) => identityOf(new URL(url)) === identityOf(folder));
  }

  /** The pages that may answer here. */
  get pages(): RememberedPage[] {
    const answers = this.#answering();
    return [...this.#pages.values()].filter((page) => answers(page) && this.#mayUse(page));
  }

  /** As `at`, for one of `pages`. */
  answeringAt(url: URL): RememberedPage | undefined {
    const page = this.at(url);
    return page && this.#answering()(page) ? page : undefined;
  }

  /** An indexed folder is a manual of its own: it answers for no other part of the site, nor they for it. */
  #answering(): (page: RememberedPage) => boolean {
    const indexed = this.folder;
    const folder = new URL(indexed?.url ?? ".", this.#start);
    return (page) =>
      (page.finalUrl ?? page.url).startsWith(folder.href) ||
      isInFolder(folder, placeOf(page)) ||
      !(indexed || page.isIndexed || isOtherEdition(folder, placeOf(page)));
  }

  at(url: URL): RememberedPage | undefined {
    const identity = identityOf(url);
    const page = this.#pages.get(identity) ?? this.#pages.get(this.#redirected.get(identity) ?? "");
    return page && this.#mayUse(page) ? page : undefined;
  }

  /** Whether something that was checked then is still within the cache's lifetime. */
  isCurrent(checkedAt = 0): boolean {
    return Date.now() - checkedAt < this.#context.settings.AGENT_WEB_CACHE_TTL_S * 1000;
  }

  /** A page whose text has been evicted is forgotten, and its folder counts as unfinished. */
  async textOf(page: RememberedPage): Promise<Artifact | undefined> {
    const artifact = await this.#context.artifacts.get(page.artifact, this.#context);
    if (artifact) return { ...artifact, fetchedAt: new Date(page.checkedAt).toISOString() };
    this.forget(page);
    for (const folder of page.isIndexed ? this.#folders : [])
      if (isInFolder(new URL(folder.url), placeOf(page))) {
        folder.finishedAt = undefined;
        this.#broken.add(folder.url);
      }
    return undefined;
  }

  /** Each page's word counts. Those that are not stored yet are made now, as far as the time allows. */
  async wordsOf(pages: readonly RememberedPage[]): Promise<Map<RememberedPage, Uint8Array>> {
    const context = this.#context;
    const stopAt = context.remainingMs() * (1 - SHARE_OF_TIME_TO_COUNT);
    const batches = new Map<string | undefined, Map<string, Uint8Array>>([[undefined, this.#unsavedWords]]);
    const counted = new Map<RememberedPage, Uint8Array>();
    for (const page of pages) {
      if (page.words && !batches.has(page.words))
        batches.set(page.words, await context.sites.readWords(page.words, WORD_COUNTS_VERSION, context));
      let counts = batches.get(page.words)?.get(page.artifact);
      if (!counts && context.remainingMs() > stopAt) {
        const artifact = await this.textOf(page);
        counts = artifact && (await this.#count(page, artifact));
      }
      if (counts) counted.set(page, counts);
    }
    return counted;
  }

  /** Takes in a page that the site has just given or confirmed. */
  async add(artifact: Artifact, isIndexed?: true): Promise<void> {
    const added = { ...rememberedOf(artifact), isIndexed };
    const earlier = this.#pages.get(identityOf(placeOf(added)));
    if (artifact.isPrivate) return earlier && this.forget(earlier);
    if (!isIndexed && earlier?.artifact === added.artifact && earlier.checkedAt >= added.checkedAt) return;
    const page = this.#put({ ...added, isNamed: !isIndexed || undefined });
    if (!page.words) await this.#count(page, artifact);
  }

  forget(page: RememberedPage): void {
    const identity = identityOf(placeOf(page));
    this.#pages.delete(identity);
    this.#changed.set(identity, undefined);
  }

  /** `indexed` takes the place of what was known of that folder. */
  async save(indexed?: IndexedFolder): Promise<void> {
    if (this.#changed.size === 0 && !indexed) return;
    const context = this.#context;
    if (this.#unsavedWords.size > 0) {
      const words = await context.sites.saveWords(this.#unsavedWords, WORD_COUNTS_VERSION, context);
      for (const page of this.#changed.values()) if (page && this.#unsavedWords.has(page.artifact)) page.words = words;
    }
    const replaced = indexed && [indexed.url, this.folderAt(new URL(indexed.url))?.url];
    const withLosses = (folder: IndexedFolder): IndexedFolder =>
      this.#broken.has(folder.url) ? { ...folder, finishedAt: undefined } : folder;
    await context.sites.update(
      this.#start,
      (record) => {
        const pages = new Map(record.pages.map((page) => [identityOf(placeOf(page)), page]));
        for (const [identity, page] of this.#changed)
          if (page) pages.set(identity, { ...page, isIndexed: page.isIndexed ?? pages.get(identity)?.isIndexed });
          else pages.delete(identity);
        const others = record.folders.filter(({ url }) => !replaced?.includes(url));
        return { pages: withinLimit([...pages.values()]), folders: others.map(withLosses).concat(indexed ?? []) };
      },
      context,
    );
    const forgotten = new Set([...this.#changed].flatMap(([identity, page]) => (page ? [] : identity)));
    if (forgotten.size > 0)
      await context.sites.dropLatest(this.#start, (page) => forgotten.has(identityOf(placeOf(page))), context);
    for (const unsaved of [this.#changed, this.#unsavedWords, this.#broken]) unsaved.clear();
  }

  #hold(page: RememberedPage): void {
    const identity = identityOf(placeOf(page));
    this.#pages.set(identity, page);
    if (page.finalUrl) this.#redirected.set(identityOf(new URL(page.url)), identity);
  }

  #put(later: RememberedPage): RememberedPage {
    const identity = identityOf(placeOf(later));
    const earlier = this.#pages.get(identity);
    const page = {
      ...later,
      isIndexed: later.isIndexed ?? earlier?.isIndexed,
      isNamed: earlier && !earlier.isNamed ? undefined : later.isNamed,
      words: earlier?.artifact === later.artifact ? earlier.words : undefined,
    };
    this.#hold(page);
    this.#changed.set(identity, page);
    return page;
  }

  async #count(page: RememberedPage, { id, title, text }: Artifact): Promise<Uint8Array> {
    const counts = await runTask("countWords", { title, text }, this.#context);
    this.#unsavedWords.set(id, counts);
    this.#changed.set(identityOf(placeOf(page)), page);
    return counts;
  }

  /** A page that is shown is asked for again on our own account, so it must be one that a search could have chosen. */
  #mayUse(page: RememberedPage): boolean {
    // The first page's origin has passed the guard, which spares thousands of checks.
    const isAtHome = !page.finalUrl && page.url.startsWith(this.#home);
    const isAllowed =
      isAtHome || (onSiteOf(this.#start, page.url)?.href === page.url && this.#context.http.guard.allowsStored(page));
    if (!isAllowed) return false;
    const isAction = (url: URL): boolean => judgeLink({ url, labels: [] }, this.#start) === "action";
    return !page.isNamed || !(isAction(new URL(page.url)) || isAction(placeOf(page)));
  }
}

function withinLimit(pages: RememberedPage[]): RememberedPage[] {
  const unindexed = pages.filter(({ isIndexed }) => !isIndexed).sort((a, b) => b.checkedAt - a.checkedAt);
  return [...pages.filter(({ isIndexed }) => isIndexed), ...unindexed.slice(0, MOST_UNINDEXED)];
}
