import type { CallContext } from "../../context.js";
import { isRoute, pageIdentity } from "../../core/url.js";
import { formatOfExtension } from "../../extract/formats/list.js";
import { extensionOf } from "../../extract/formats/sample.js";
import { linksInMarkdown, wordsInPath } from "../../extract/site-index.js";
import type { Artifact } from "../../store/artifacts.js";
import { runTask } from "../../work/run.js";

interface Candidate {
  url: string;
  /** Another spelling of the address, for when the first leads nowhere. */
  otherUrl?: string;
  labels: Set<string>;
  /** What the site's index makes of it, from 0 to 1. */
  indexScore: number;
  /** The pages that link to it from their content, by their place among those read. */
  referrers: Set<number>;
  /** The first page has it at the top level of a list, as a contents page has a chapter. */
  isTop?: boolean;
}

const MOST_CANDIDATES = 5000;
const MOST_LABELS = 4;
const CHARS_RANKED_PER_PAGE = 200_000;
const WEIGHTS = { index: 1.5, referrer: 0.35, folder: 0.3, untried: 0.8, cited: 0.1, top: 0.3 };
const TRIES_PER_WORD = 3;
/** A link may act when it is followed, or lead to no reading matter. */
const NOT_A_PAGE =
  /\b(?:log|sign)[_-]?(?:in|out|off|up)\b(?:\.\w+|\/)?(?:$|\?)|[?&](?:action|do|add[_-]to[_-]cart|replytocom|token|_?wpnonce|csrf\w*|sid)=|\/(?:cart|checkout|unsubscribe|delete)(?:$|[/?])|\/_sources\//i;
const NOT_TEXT = /^(?:css|js|svg|ico|avif|zip|gz|tgz|bz2|xz|exe|dmg|deb|rpm|iso|mp[34]|webm|woff2?)$/;

/** The pages of one site that could be read next. */
export class Frontier {
  readonly #folder: URL;
  readonly #wordings: string[];
  readonly #candidates = new Map<string, Candidate>();
  readonly #taken = new Set<string>();
  readonly #readTexts: string[] = [];
  readonly #spares = new Map<string, Candidate>();
  readonly #takenLabels: string[] = [];

  constructor(start: URL, wordings: string[]) {
    this.#folder = new URL(".", start);
    this.#wordings = wordings;
  }

  /** How many pages are known of and unread. */
  get size(): number {
    return this.#candidates.size;
  }

  addFromIndex(pages: readonly { url: string; score: number }[]): void {
    for (const { url, score } of pages) {
      const candidate = this.#candidateFor(url);
      if (candidate) candidate.indexScore = Math.max(candidate.indexScore, score);
    }
  }

  addLinksOf({ url, finalUrl, title, text, assets, nextPage }: Artifact): void {
    for (const address of [url, finalUrl]) this.#take(new URL(address));
    const content = text.slice(0, CHARS_RANKED_PER_PAGE);
    const page = this.#readTexts.push(`${title ?? ""}\n${content}`) - 1;
    const inContent = [
      ...linksInMarkdown(text.slice(0, 1_000_000), finalUrl),
      ...(nextPage ? [{ url: nextPage, text: title ?? "" }] : []),
    ];
    for (const link of [...inContent, ...(assets?.links ?? [])]) {
      const labels = this.#candidateFor(link.url)?.labels;
      if (labels && labels.size < MOST_LABELS) labels.add(link.text);
      // One link among many to the same page may be the one that names its subject.
      else if (labels && this.#hasWordOfQuery(link.text) && labels.size < 4 * MOST_LABELS) labels.add(link.text);
    }
    const topLevel = (page === 0 && content.match(/^(?:[-+*]|\d+\.) .*/gm)) || [];
    for (const link of linksInMarkdown(topLevel.join("\n"), finalUrl)) {
      const candidate = this.#candidateFor(link.url);
      if (candidate) candidate.isTop = true;
    }
    for (const link of inContent) this.#candidateFor(link.url)?.referrers.add(page);
  }

  /** The addresses of the likeliest few, which are not offered again. */
  async takeBest(most: number, context: CallContext): Promise<string[]> {
    const candidates = [...this.#candidates.values()];
    const rank = (texts: string[], wordings = this.#wordings): Promise<number[]> =>
      runTask("rank", { texts, wordings }, context);
    const labels = candidates.map(({ url, labels }) => [...labels, wordsInPath(url)].join("\n"));
    const labelScores = await rank(labels);
    const untriedScores = await rank(labels, this.#untriedWordings());
    const pageScores = await rank(this.#readTexts);
    const scored = candidates.map(({ url, indexScore, referrers, isTop }, place) => ({
      url,
      label: labels[place] ?? "",
      score:
        (labelScores[place] ?? 0) +
        WEIGHTS.untried * (untriedScores[place] ?? 0) +
        WEIGHTS.cited * Math.log2(1 + referrers.size) +
        (isTop ? WEIGHTS.top : 0) +
        WEIGHTS.index * indexScore +
        WEIGHTS.referrer * Math.max(0, ...[...referrers].map((page) => pageScores[page] ?? 0)) +
        (url.startsWith(this.#folder.href) ? WEIGHTS.folder : 0),
    }));
    const best = scored.sort((a, b) => b.score - a.score).slice(0, most);
    for (const { url } of best) {
      const candidate = this.#candidates.get(identityOf(new URL(url)));
      if (candidate?.otherUrl) this.#spares.set(url, { ...candidate, url: candidate.otherUrl, otherUrl: undefined });
      this.#take(new URL(url));
    }
    this.#takenLabels.push(...best.map(({ label }) => label.toLowerCase()));
    return best.map(({ url }) => url);
  }

  /** Offers a page again under its other address, if it has one. */
  putBack(failed: string): void {
    const spare = this.#spares.get(failed);
    if (spare) this.#candidates.set(identityOf(new URL(failed)), spare);
  }

  /** The query less the words that several pages have been chosen for, so that one subject does not take every turn. */
  #untriedWordings(): string[] {
    const isTried = (word: string): boolean =>
      this.#takenLabels.filter((label) => label.includes(word.toLowerCase().slice(0, 5))).length >= TRIES_PER_WORD;
    return this.#wordings.map((wording) => wording.replace(/[\p{L}\p{N}]+/gu, (word) => (isTried(word) ? "" : word)));
  }

  #hasWordOfQuery(label: string): boolean {
    const asked = this.#wordings.join(" ").toLowerCase();
    return label
      .toLowerCase()
      .split(/\s+/)
      .some((word) => word.length > 3 && asked.includes(word));
  }

  #take(url: URL): void {
    this.#taken.add(identityOf(url));
    this.#candidates.delete(identityOf(url));
  }

  #candidateFor(address: string): Candidate | undefined {
    const url = URL.parse(address);
    if (url?.origin !== this.#folder.origin || url.username || url.password) return undefined;
    if (!isRoute(url.hash.slice(1))) url.hash = "";
    const identity = identityOf(url);
    const known = this.#candidates.get(identity);
    if (known && known.url !== url.href) known.otherUrl ??= url.href;
    if (known || this.#taken.has(identity) || this.#candidates.size >= MOST_CANDIDATES) return known;
    const extension = extensionOf(url.pathname);
    if (NOT_TEXT.test(extension) || formatOfExtension(extension)?.kind === "picture") return undefined;
    if (NOT_A_PAGE.test(url.pathname + url.search)) return undefined;
    const candidate: Candidate = { url: url.href, labels: new Set(), indexScore: 0, referrers: new Set() };
    this.#candidates.set(identity, candidate);
    return candidate;
  }
}

/** A folder's index and a page's Markdown twin are that page. */
function identityOf(url: URL): string {
  return pageIdentity(url).replace(/(?:\/index)?(?:\.html?)?(?:\.md)?(?=\?)/, "");
}
