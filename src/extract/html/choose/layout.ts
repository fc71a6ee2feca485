import { objectList } from "../../../core/optimiser.js";
import { CONTROL } from "../../../document/spans.js";
import type { PageBlock } from "../blocks/block.js";
import { type Box, BoxTree } from "./boxes.js";
import { shapeOf, type TextShape } from "./text-shape.js";
import { findSignedBoxes, type SignedBox } from "./thread/signed.js";
import { Totals } from "./totals.js";

// What a block is, so that a rule can quickly find the few that concern it.
export const IS_HEADING = 1;
export const IS_IMAGE = 2;
export const IS_TEXT = 4;
export const IS_ITEM = 8;
export const IS_FOOTNOTE = 16;
export const IS_ESSENTIAL = 32;
export const HAS_LINK = 64;
export const HAS_DIGIT = 128;
/** It opens with a button's or a form label's text. */
export const OPENS_CONTROL = 256;
/** Under 60 characters. */
export const IS_SHORT = 512;

/** A page's blocks, with the boxes around them and the totals that features are made from. */
export class Layout extends BoxTree {
  readonly blocks: readonly PageBlock[];
  readonly shapes = objectList<TextShape>();
  /** For each block, a number that it shares with the blocks at the same place in the same template. */
  readonly templates: Int32Array;
  readonly #templateNumbers = new Map<number, number>();
  readonly #linkShares: Float64Array;
  readonly #traits: Int32Array;
  /** For each block, the heading that it stands under, or -1. */
  readonly headings: Int32Array;
  /** For each block, the next heading after it, or the number of blocks. */
  readonly nextHeadings: Int32Array;
  readonly size: Totals;
  readonly linked: Totals;
  /** Text in sentences, outside links. */
  readonly prose: Totals;
  /** Short lines with a price. */
  readonly prices: Totals;
  /** A thread's posts or an article's comments, if the page has any. */
  readonly signed: SignedBox[];

  constructor(blocks: readonly PageBlock[], elementCount: number) {
    super(blocks, elementCount);
    const count = blocks.length;
    this.blocks = blocks;
    this.templates = new Int32Array(count);
    this.#traits = new Int32Array(count);
    this.#linkShares = new Float64Array(count);
    const [size, linked, prose, prices] = [0, 1, 2, 3].map(() => new Float64Array(count)) as Measures;
    this.#measure(size, linked, prose, prices);
    this.size = new Totals(size);
    this.linked = new Totals(linked);
    this.prose = new Totals(prose);
    this.prices = new Totals(prices);

    this.headings = new Int32Array(count).fill(-1);
    this.nextHeadings = new Int32Array(count).fill(count);
    this.#placeHeadings();
    this.signed = findSignedBoxes(this);
  }

  /** The blocks that have all of some traits. */
  having(traits: number): number[] {
    const found: number[] = [];
    for (let index = 0; index < this.#traits.length; index++) if (this.has(index, traits)) found.push(index);
    return found;
  }

  has(index: number, traits: number): boolean {
    return (this.#traits[index] & traits) === traits;
  }

  /** For each template, the sum over its blocks, or with no totals how many they are. */
  byTemplate(totals: Totals | undefined): Float64Array {
    const sums = new Float64Array(this.#templateNumbers.size);
    for (let index = 0; index < this.templates.length; index++) {
      const template = this.templates[index];
      sums[template] = sums[template] + (totals ? totals.at(index) : 1);
    }
    return sums;
  }

  linkShare(index: number): number {
    return this.#linkShares[index];
  }

  #measure(sizes: Float64Array, linked: Float64Array, prose: Float64Array, prices: Float64Array): void {
    for (let index = 0; index < sizes.length; index++) {
      const block = this.blocks[index];
      const { text, spans, linkChars } = block;
      const opening = spans.length > 0 ? spans[0] : undefined;
      const shape = shapeOf(text, opening?.href);
      const { size, hasPrice, digits } = shape;
      const linkShare = linkChars / (text.length || 1);
      this.shapes.push(shape);
      this.templates[index] = this.#templateOf(this.owners[index]);
      this.#traits[index] =
        traitsOf(block) | (digits > 0 ? HAS_DIGIT : 0) | ((opening?.marks ?? 0) & CONTROL ? OPENS_CONTROL : 0);
      this.#linkShares[index] = linkShare;
      sizes[index] = size;
      linked[index] = size * linkShare;
      prose[index] = Math.max(0, Math.min(size, 1200) * (1 - linkShare) - 50);
      prices[index] = size < 80 && hasPrice ? 1 : 0;
    }
  }

  #templateOf(owner: Box): number {
    let signature = 0;
    for (let box: Box | undefined = owner, level = 0; box && level < 4; box = box.parent, level++)
      signature = (Math.imul(signature, 131) + box.naming.signature) & 0x3fffffff;
    const known = this.#templateNumbers.get(signature);
    if (known === undefined) this.#templateNumbers.set(signature, this.#templateNumbers.size);
    return known ?? this.#templateNumbers.size - 1;
  }

  #placeHeadings(): void {
    const count = this.blocks.length;
    const headings = this.having(IS_HEADING);
    for (let at = 0; at < headings.length; at++) {
      const heading = headings[at];
      this.headings.fill(heading, heading, at + 1 < headings.length ? headings[at + 1] : count);
      this.nextHeadings.fill(heading, at > 0 ? headings[at - 1] : 0, heading);
    }
  }
}

type Measures = [Float64Array, Float64Array, Float64Array, Float64Array];

function traitsOf({ kind, frame, text, linkCount, isEssential }: PageBlock): number {
  const within = frame ? frame.kind : "";
  return (
    (kind === "heading" ? IS_HEADING : kind === "image" ? IS_IMAGE : kind === "text" ? IS_TEXT : 0) |
    (within === "item" ? IS_ITEM : within === "footnote" ? IS_FOOTNOTE : 0) |
    (isEssential ? IS_ESSENTIAL : 0) |
    (linkCount > 0 ? HAS_LINK : 0) |
    (text.length < 60 ? IS_SHORT : 0)
  );
}
