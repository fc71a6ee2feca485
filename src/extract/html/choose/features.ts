// The first pass's features: what a block is, what holds it, and what stands around it. None comes from a
// page's scripts, which some training pages lack. Any change here needs `npm run train`.
import { type Block, BOLD, CONTROL, ITALIC } from "../blocks/block.js";
import { BLOCK } from "../parse/tags.js";
import { Landmarks, type PageFacts } from "./landmarks.js";
import { type Box, type Layout, Totals } from "./layout.js";
import type { Matrix } from "./matrix.js";
import { REGION_KINDS } from "./regions.js";
import { shapeOf, type TextShape } from "./text-shape.js";
import { type Vocabulary, WordScores } from "./vocabulary.js";

const KIND_CODES: Record<Block["kind"], number> = {
  image: 0,
  heading: 1,
  term: 2,
  text: 3,
  table: 4,
  math: 5,
  code: 6,
};
const TAG_CODES = new Map(["p", "li", "dd", "td", "blockquote", "div", "figcaption"].map((tag, code) => [tag, code]));
const ANCESTOR_LEVELS = 4;
const MOST_REGIONS = 32;
const MENU_NAMES = -2.5;
/** What an address says of the kind of page. */
const ADDRESS_HINTS = [
  /forum|thread|topic|communit|discuss|question|\/t\/|\/r\/|\/comments\/|\/issues\/|item\?/i,
  /\/(?:products?|p|dp|ip|itm|item|pdp?)\/[^/]/i,
  /\/(?:collections?|categor\w+|c|cat|shop|browse|tag|search)(?:[/?]|$)/i,
  /\/(?:blogs?|news|articles?|posts?|20\d\d)\/.{12}|\w+-\w+-\w+-\w+-\w+/i,
];

export class Features {
  readonly #layout: Layout;
  readonly #row: Matrix;
  readonly words: WordScores;
  readonly landmarks: Landmarks;
  readonly #prices: Totals;
  readonly #headingCount: Totals;
  readonly #wordScore: Totals;
  /** By block: 1 in a thread's first post, 2 in a later one, 3 for a post's author. */
  readonly #roles: Uint8Array;
  readonly #posts: Totals;
  /** How much a block opens like the page's own description of itself. */
  readonly #described: Totals;
  readonly #page: number[];

  constructor(layout: Layout, facts: PageFacts, vocabulary: Vocabulary, row: Matrix) {
    const { blocks, shapes, size, linked, prose } = layout;
    this.#layout = layout;
    this.#row = row;
    this.words = new WordScores(layout, vocabulary, facts.readsWords);
    this.landmarks = new Landmarks(layout, facts, this.words);
    this.#prices = new Totals(blocks.length, (index) =>
      shapes[index]?.hasPrice && (shapes[index]?.size ?? 0) < 80 ? 1 : 0,
    );
    this.#headingCount = new Totals(blocks.length, (index) => (blocks[index]?.kind === "heading" ? 1 : 0));
    this.#wordScore = new Totals(blocks.length, (index) => this.words.text[index] ?? 0);
    const descriptionWords = new Set(shapeOf(facts.description).words);
    this.#described = new Totals(blocks.length, (index) => {
      const words = shapes[index]?.words ?? [];
      let shared = 0;
      for (const word of words) if (descriptionWords.has(word)) shared += 1;
      return (shared / Math.max(8, words.length)) ** 3;
    });
    this.#roles = new Uint8Array(blocks.length);
    for (const [position, { box, author }] of layout.posts.entries()) {
      this.#roles.fill(position === 0 ? 1 : 2, box.first, box.end);
      this.#roles[author] = 3;
    }
    this.#posts = new Totals(blocks.length, (index) => Math.sign(this.#roles[index] ?? 0));
    const largestOf = (...kinds: (typeof REGION_KINDS)[number][]): number[] =>
      kinds.map((kind) => this.landmarks.largestRegions[REGION_KINDS.indexOf(kind)] ?? 0);
    this.#page = [
      ...[
        size.all,
        prose.all / (size.all + 1),
        linked.all / (size.all + 1),
        this.#prices.all,
        prose.in(this.landmarks.core) / (prose.all + 1),
        prose.in(this.landmarks.core),
      ],
      facts.type.includes("article") ? 1 : facts.type.includes("product") ? -1 : 0,
      ...ADDRESS_HINTS.map((hint) => Number(hint.test(facts.address))),
      this.#posts.all / blocks.length,
      ...largestOf("mainTag", "articleTag", "comments", "product"),
    ];
  }

  /** Fills each block's row, and returns the number of columns used. */
  write(): number {
    const { blocks, shapes, templates } = this.#layout;
    const copies = new Map<number, number>();
    const copiesBefore = shapes.map(({ fingerprint }) => {
      const before = copies.get(fingerprint) ?? 0;
      copies.set(fingerprint, before + 1);
      return before;
    });
    const layout = this.#layout;
    const counts = layout.byTemplate(() => 1);
    const sizes = layout.byTemplate((index) => layout.size.between(index, index + 1));
    const links = layout.byTemplate((index) => layout.linked.between(index, index + 1));
    const proses = layout.byTemplate((index) => layout.prose.between(index, index + 1));
    const row = this.#row;
    let width = 0;
    for (let index = 0; index < blocks.length; index++) {
      if (this.isMenuLink(index)) continue;
      row.seek(index, 0);
      this.#writeOwn(index);
      row.put(copiesBefore[index] as number);
      row.put(copies.get((shapes[index] as TextShape).fingerprint) ?? 1);
      const template = templates[index] as number;
      row.put(counts[template] as number);
      row.put((sizes[template] as number) / (counts[template] as number));
      row.put((links[template] as number) / ((sizes[template] as number) + 1));
      row.put((proses[template] as number) / (this.#layout.prose.all + 1));
      this.#writeAncestors(index);
      this.#writePlace(index);
      this.#writeNeighbours(index);
      row.putAll(this.#page);
      width = row.column;
    }
    return width;
  }

  /** A short link under names that speak strongly against content. It gets no row, which saves a good part of the work. */
  isMenuLink(index: number): boolean {
    const { blocks, owners } = this.#layout;
    const { linkChars, text } = blocks[index] as Block;
    return (
      text.length < 60 &&
      linkChars === text.length &&
      (this.words.nameSum[(owners[index] as Box).index] as number) < MENU_NAMES
    );
  }

  #writeOwn(index: number): void {
    const row = this.#row;
    const block = this.#layout.blocks[index] as Block;
    const shape = this.#layout.shapes[index] as TextShape;
    const { owner, text, spans } = block;
    const holder =
      owner.flags & BLOCK || !owner.parent
        ? owner
        : owner.parent.flags & BLOCK
          ? owner.parent
          : (owner.parent.parent ?? owner);
    let bold = 0;
    let italic = 0;
    let control = 0;
    let href: string | undefined;
    for (const span of spans) {
      if (span.marks & BOLD) bold += span.text.length;
      if (span.marks & ITALIC) italic += span.text.length;
      if (span.marks & CONTROL) control += span.text.length;
      href ??= span.href;
    }
    row.put(KIND_CODES[block.kind]);
    row.put(block.level);
    row.put(TAG_CODES.get(holder.tag) ?? TAG_CODES.size);
    row.flag(holder.className === "");
    row.put(shape.size);
    row.put(this.#layout.linkShare(index));
    row.put(block.linkCount);
    row.put(href === undefined ? 0 : href.startsWith("#") ? 1 : href.startsWith("http") ? 3 : 2);
    row.put(bold / (text.length + 1));
    row.put(italic / (text.length + 1));
    row.put(control / (text.length + 1));
    row.put(shape.digits);
    row.put(shape.capitals);
    row.put(shape.commas);
    row.put(shape.stops);
    row.put(shape.symbols);
    row.put(shape.ending);
    row.flag(shape.hasPrice);
    row.flag(shape.hasYear);
    row.flag(shape.hasCopyright);
    row.put(this.#roles[index] as number);
    row.put(this.landmarks.titleShare(shape));
    row.put(this.#described.between(index, index + 1));
    row.put(this.words.text[index] as number);
    row.put(this.words.link[index] as number);
  }

  #writeAncestors(index: number): void {
    const row = this.#row;
    const { size, linked, prose, owners } = this.#layout;
    const { nameSum, nameLeast, nameMost } = this.words;
    const owner = owners[index] as Box;
    this.#writeRegions(owner);
    row.put(nameSum[owner.index] as number);
    row.put(nameLeast[owner.index] as number);
    row.put(nameMost[owner.index] as number);
    row.put((nameSum[owner.index] as number) - (nameSum[owner.wider.index] as number));
    row.put(
      (nameSum[owner.index] as number) - (nameSum[(this.landmarks.withCore[owner.index] as Box).index] as number),
    );
    row.put((nameSum[owner.index] as number) - (nameSum[this.landmarks.core.index] as number));
    row.put(owner.outermost.twins);

    let box = owner.end - owner.first > 1 ? owner : owner.wider;
    for (let level = 0; level < ANCESTOR_LEVELS; level++, box = box.wider) {
      const count = box.end - box.first;
      row.put(count);
      row.put(size.in(box) / count);
      row.put(linked.in(box) / (size.in(box) + 1));
      row.put(prose.in(box) / (prose.all + 1));
      if (level % 2 === 0) row.put(this.#described.in(box));
      if (level > 1) continue;
      row.put((index - box.first) / count);
      row.put(this.#wordScore.in(box) / count);
      row.put(box.outermost.twins);
    }

    const item = this.landmarks.items[owner.index];
    row.put(item ? item.twins : 0);
    row.put(item ? item.twinsBefore : -1);
    row.put(item ? size.in(item) : 0);
    row.put(item ? linked.in(item) / (size.in(item) + 1) : -1);
    row.put(item ? this.#prices.in(item) : -1);
    row.put(item ? size.in(item.wider) / (size.all + 1) : 0);
  }

  #writePlace(index: number): void {
    const row = this.#row;
    const { blocks, size, prose, owners } = this.#layout;
    const owner = owners[index] as Box;
    const core = this.landmarks.core;
    const withCore = this.landmarks.withCore[owner.index] as Box;
    const withTitle = this.landmarks.withTitle[owner.index] as Box;
    const title = this.landmarks.titleIndex;
    row.put(index / blocks.length);
    row.put(prose.between(0, index) / (prose.all + 1));
    row.put(prose.between(index + 1, blocks.length));
    row.put(index < core.first ? index - core.first : index >= core.end ? index - core.end + 1 : 0);
    row.put(core.depth - withCore.depth);
    row.put(owner.outermost.depth - withCore.depth);
    row.put(size.in(core) / (size.in(withCore) + 1));
    row.put(prose.between(index + 1, core.end) / (prose.in(core) + 1));
    row.put(title < 0 ? -9999 : index - title);
    row.put(title < 0 ? 0 : prose.between(title, index));
    row.put(title < 0 ? 0 : this.#layout.linked.between(title, index));
    row.put((withTitle.end - withTitle.first) / blocks.length);
    row.put(prose.in(withTitle) / (prose.all + 1));
  }

  #writeNeighbours(index: number): void {
    const row = this.#row;
    const layout = this.#layout;
    const { blocks, size, linked, prose, joints, headings } = layout;
    for (let step = -1; step <= 1; step += 2) {
      const other = index + step;
      const block = other >= 0 && other < blocks.length ? blocks[other] : undefined;
      const joint = block && joints[step < 0 ? index : other];
      row.put(block ? KIND_CODES[block.kind] : -1);
      row.put(size.between(other, other + 1));
      row.put(block ? layout.linkShare(other) : 0);
      row.put(block ? (this.words.text[other] as number) : 0);
      row.put(joint ? (layout.owners[index] as Box).depth - joint.depth : -1);
      for (let reach = 4; reach <= 16; reach *= 4) {
        const first = step < 0 ? index - reach : other;
        row.put(prose.between(first, first + reach));
        row.put(linked.between(first, first + reach) / (size.between(first, first + reach) + 1));
      }
    }
    const heading = headings[index] as number;
    const start = Math.max(0, heading);
    const nextHeading = layout.nextHeadings[index] as number;
    row.put(heading < 0 ? 0 : (blocks[heading] as Block).level);
    row.put(heading < 0 ? 0 : (this.words.text[heading] as number));
    row.put(heading < 0 ? 0 : layout.linkShare(heading));
    row.put(index - heading);
    row.put(prose.between(start + 1, nextHeading));
    row.put(linked.between(start + 1, nextHeading) / (size.between(start + 1, nextHeading) + 1));
    row.put(this.#prices.between(index - 4, index + 5));
    row.put(this.#headingCount.between(index - 6, index + 7));
  }

  /** For each kind of region, and last for a closed panel: the share of the page's text in the nearest one, or -1. */
  #writeRegions(owner: Box): void {
    const { size } = this.#layout;
    const { values } = this.#row;
    const start = this.#row.reserve(REGION_KINDS.length + 1, -1);
    let region = this.landmarks.regions[owner.index];
    for (
      let level = 0;
      region?.parent && level < MOST_REGIONS;
      level++, region = this.landmarks.regions[region.parent.index]
    ) {
      const share = size.in(region) / (size.all + 1);
      for (const kind of region.naming.kinds) if (values[start + kind] === -1) values[start + kind] = share;
      if (this.landmarks.revealed.size > 0 && this.landmarks.revealed.has(region.element))
        values[start + REGION_KINDS.length] = share;
    }
  }
}
