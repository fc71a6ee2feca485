import { noteOf } from "../../core/notes.js";
import { base64Notes } from "../../document/base64.js";
import { LONGEST_ADDRESS } from "../../document/links.js";
import type { ReadRequest } from "../formats/format.js";
import { type Element, textOf } from "../markup/element.js";
import type { PageText } from "../markup/page-text.js";
import { type HtmlDocument, parseHtml } from "../markup/parse.js";
import { applyStreamedContent } from "../markup/streaming.js";
import { type Reading, readingOf } from "../reading.js";
import { assetsOfPage } from "./assets.js";
import { type PageBlock, totalChars } from "./blocks/block.js";
import { cutBase64Blocks } from "./blocks/long-base64.js";
import { type Segmented, segment } from "./blocks/segment.js";
import { arrange } from "./choose/arrange.js";
import { type Choice, chooseMain, type Probe } from "./choose/choose.js";
import { declaresThread } from "./choose/genre.js";
import type { PageFacts } from "./choose/model/landmarks.js";
import { describePage } from "./metadata/describe.js";
import { readMetaTags } from "./metadata/meta-tags.js";
import { writePage } from "./write.js";

export type PageOptions = Pick<ReadRequest, "url" | "mode" | "withAssets" | "withOutside" | "isBare">;

/** A reading, with the signs that tell a real page from a stub. */
export interface PageReading {
  reading: Reading;
  visibleChars: number;
  hasScripts: boolean;
  /** The content of a refresh `meta` tag. */
  refresh: string | undefined;
  /** Absent on the plain-text path, which builds no tree. */
  analysed?: ChosenPage;
}

export interface ChosenPage extends AnalysedPage {
  /** For each block, whether it is main content, in either mode. */
  kept: boolean[];
}

export interface AnalysedPage extends Segmented {
  document: HtmlDocument;
  meta: Map<string, string>;
  facts: PageFacts;
  /** How many were made in each block, by its index. */
  base64Cuts: Map<number, number>;
}

/** The model's features take about a kilobyte a block, and no page that it has seen comes near this. */
const MOST_BLOCKS_CHOSEN_FROM = 40_000;

const PLAIN_END = "Link addresses and indents far outgrew the text, so its last part is written without them.";
const PLAIN_LINKS =
  'Links in the prose are plain text, since their addresses would take over a quarter of it; include_assets or mode: "full" gives them.';

export function baseUrlOf(document: HtmlDocument, url: string | undefined): string | undefined {
  const declared = document
    .indexed("base")
    .map((base) => base.attribute("href"))
    .find(Boolean);
  const base = declared === undefined ? undefined : URL.parse(declared, url);
  return base && /^https?:$/.test(base.protocol) && base.href.length <= LONGEST_ADDRESS ? base.href : url;
}

/** Everything up to the choice of content. Training starts from here too. */
export function analysePage(html: string | PageText, url: string | undefined): AnalysedPage {
  const document = parseHtml(html);
  applyStreamedContent(document);
  const segmented = segment(document);
  const meta = readMetaTags(document);
  const [title] = document.indexed("title");
  const address = (url ?? meta.get("og:url") ?? "").slice(0, 300);
  const facts: PageFacts = {
    revealed: segmented.revealed,
    title: meta.get("og:title") ?? (title ? textOf(title) : ""),
    description: meta.get("og:description") ?? meta.get("description") ?? "",
    type: meta.get("og:type") ?? "",
    address,
    isThread: () => declaresThread(document, address),
    readsWords: true,
  };
  return { ...segmented, document, meta, facts, base64Cuts: cutBase64Blocks(segmented.blocks) };
}

export function readHtml(html: string | PageText, options: PageOptions, probe: Probe = {}): PageReading {
  const { url, mode = "main", withAssets, withOutside } = options;
  const page = analysePage(html, url);
  const { document, blocks, meta } = page;
  const base = baseUrlOf(document, url);
  const choice = choose(page, options, probe);
  const isWhole = mode === "full" || !choice.kept.includes(true);
  const kept = isWhole ? blocks : arrange(blocks, choice);
  const { written, droppedLinks, isPlainAtEnd } = writePage(kept, base, mode === "full" ? "all" : "sparing");

  const notes = [!isWhole && choice.note, droppedLinks && PLAIN_LINKS].flatMap((text) =>
    text ? noteOf("routine", text, { mode: "full" }) : [],
  );
  if (isPlainAtEnd) notes.push(noteOf("routine", PLAIN_END));
  const cuts = [...page.base64Cuts].reduce(
    (sum, [index, count]) => (isWhole || choice.kept[index] ? sum + count : sum),
    0,
  );
  notes.push(...page.notes, ...base64Notes({ cuts }));
  const reading = readingOf(written, { ...describePage(page, choice, url), notes });
  if (withOutside && !isWhole) {
    const others = blocks.filter((_, index) => !choice.kept[index]);
    const { text, index } = writePage(others, base, "none").written;
    reading.outside = { text, index };
  }
  if (withAssets)
    reading.assets = assetsOfPage(
      page,
      base,
      new Set(kept.flatMap(({ spans }) => spans.flatMap(({ href }) => href ?? []))),
    );
  return {
    reading,
    visibleChars: totalChars(blocks),
    hasScripts: page.hasScripts,
    refresh: meta.get("refresh"),
    analysed: { ...page, kept: choice.kept },
  };
}

/** Made in full mode too, since it shows where the title and the byline are. */
function choose({ blocks, document, facts }: AnalysedPage, { isBare }: PageOptions, probe: Probe): Choice {
  if (!isBare && blocks.length <= MOST_BLOCKS_CHOSEN_FROM)
    return chooseMain(blocks, document.elementCount, facts, probe);
  const note = isBare
    ? undefined
    : "The page is too long to choose its main content from, so only its menus are left out.";
  return {
    kept: blocks.map((block: PageBlock) => !isNavigation(block.owner)),
    titleIndex: blocks.findIndex(({ level }) => level === 1),
    posts: [],
    items: [],
    note,
  };
}

function isNavigation(owner: Element): boolean {
  let element: Element | undefined = owner;
  for (let level = 0; element && level < 16; level++, element = element.parent) {
    if (element.tag === "nav" || element.role === "navigation") return true;
  }
  return false;
}
