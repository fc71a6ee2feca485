import type { Layout } from "../layout.js";
import { onSiteTest } from "../links.js";
import { Totals } from "../sweeps.js";
import { shapeOf } from "../text-shape.js";
import { countShared } from "../words.js";
import { Landmarks, type PageFacts } from "./landmarks.js";
import { pageFeatures } from "./page-features.js";
import { type Vocabulary, WordScores } from "./vocabulary.js";

/** What the first pass works out once for a page, so that each feature of a block is a look-up. */
export class Survey {
  readonly layout: Layout;
  readonly words: WordScores;
  readonly landmarks: Landmarks;
  readonly headingCount: Totals;
  readonly wordScore: Totals;
  /** How much a block opens like the page's own description of itself. */
  readonly described: Totals;
  /** By block: 1 in a thread's first post, 2 in a later one, 3 for a post's author. */
  readonly roles: Uint8Array;
  /** By block: how many before it have its text. By fingerprint: how many have it in all. */
  readonly copiesBefore: Int32Array;
  readonly copies = new Map<number, number>();
  /** By template. */
  readonly templateBlocks: Float64Array;
  readonly templateSize: Float64Array;
  readonly templateLinks: Float64Array;
  readonly templateProse: Float64Array;
  readonly isOnSite: (href: string) => boolean;
  readonly pageNames: string[];
  readonly pageValues: Float32Array;

  constructor(layout: Layout, facts: PageFacts, vocabulary: Vocabulary) {
    const { blocks, shapes, size, linked, prose } = layout;
    this.layout = layout;
    this.words = new WordScores(layout, vocabulary, facts.readsWords);
    this.landmarks = new Landmarks(layout, facts, this.words);
    this.headingCount = new Totals(blocks.length, (index) => (blocks[index]?.kind === "heading" ? 1 : 0));
    this.wordScore = new Totals(blocks.length, (index) => this.words.text[index] ?? 0);
    const descriptionWords = new Set(shapeOf(facts.description).words);
    this.described = new Totals(blocks.length, (index) => {
      const words = shapes[index]?.words ?? [];
      return (countShared(words, descriptionWords) / Math.max(8, words.length)) ** 3;
    });
    this.roles = new Uint8Array(blocks.length);
    for (const [position, { box, author }] of layout.signed.entries()) {
      this.roles.fill(position === 0 ? 1 : 2, box.first, box.end);
      this.roles[author] = 3;
    }
    this.copiesBefore = new Int32Array(blocks.length);
    shapes.forEach(({ fingerprint }, index) => {
      const before = this.copies.get(fingerprint) ?? 0;
      this.copies.set(fingerprint, before + 1);
      this.copiesBefore[index] = before;
    });
    this.templateBlocks = layout.byTemplate(() => 1);
    this.templateSize = layout.byTemplate((index) => size.at(index));
    this.templateLinks = layout.byTemplate((index) => linked.at(index));
    this.templateProse = layout.byTemplate((index) => prose.at(index));
    this.isOnSite = onSiteTest(facts.address);
    const page = pageFeatures(layout, this.landmarks, facts);
    this.pageNames = Object.keys(page);
    this.pageValues = new Float32Array(Object.values(page));
  }
}
