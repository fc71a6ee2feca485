import type { Block } from "../blocks/block.js";
import type { Element } from "../parse/element.js";
import { memoList, objectList } from "../parse/lists.js";
import { Namer, type Naming } from "./regions.js";
import { indexesWhere, inherit, Totals } from "./sweeps.js";
import { shapeOf, type TextShape } from "./text-shape.js";
import { findSignedBoxes, type SignedBox } from "./thread/signed.js";

/** An element that holds text. Its blocks are consecutive, so any sum over them is one subtraction. */
export class Box {
  readonly element: Element;
  readonly parent: Box | undefined;
  readonly naming: Naming;
  readonly index: number;
  readonly depth: number;
  readonly first: number;
  end: number;
  /** The nearest ancestor that holds more blocks, and the outermost that holds the same ones. */
  wider: Box = this;
  outermost: Box = this;
  /** How many of its siblings, itself included, come from the same template, and how many of them come before it. */
  twins = 1;
  twinsBefore = 0;

  constructor(element: Element, parent: Box | undefined, naming: Naming, index: number, first: number) {
    this.element = element;
    this.parent = parent;
    this.naming = naming;
    this.index = index;
    this.depth = parent ? parent.depth + 1 : 0;
    this.first = first;
    this.end = first + 1;
  }
}

/**
 * A page's blocks, with the boxes around them and the totals that features are made from. Its lists are not made
 * with `map`, whose result changes kind once V8 optimizes it, so that all their readers would be compiled again.
 */
export class Layout {
  readonly blocks: readonly Block[];
  readonly shapes = objectList<TextShape>();
  /** Parents come before their children. */
  readonly boxes = objectList<Box>();
  readonly owners = objectList<Box>();
  /** For each block, the innermost box that also holds the block before it. */
  readonly joints = objectList<Box>();
  /** For each block, a number that it shares with the blocks at the same place in the same template. */
  readonly templates: Int32Array;
  readonly #templateNumbers = new Map<number, number>();
  readonly #linkShares: Float64Array;
  readonly headingIndexes: number[];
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

  constructor(blocks: readonly Block[], elementCount: number) {
    const count = blocks.length;
    this.blocks = blocks;
    this.#linkShares = new Float64Array(count);
    blocks.forEach(({ text, spans, linkChars }, index) => {
      this.shapes.push(shapeOf(text, spans.length > 0 ? spans[0]?.href : undefined));
      this.#linkShares[index] = linkChars / (text.length || 1);
    });
    this.#buildBoxes(elementCount);
    this.#relateBoxes();
    this.templates = new Int32Array(count);
    this.owners.forEach((owner, index) => {
      this.templates[index] = this.#templateOf(owner);
    });

    this.headingIndexes = indexesWhere(0, count, (index) => blocks[index]?.kind === "heading");
    this.headings = new Int32Array(count).fill(-1);
    this.nextHeadings = new Int32Array(count).fill(count);
    this.headingIndexes.forEach((heading, position, all) => {
      this.headings.fill(heading, heading, all[position + 1] ?? count);
      this.nextHeadings.fill(heading, position > 0 ? all[position - 1] : 0, heading);
    });

    const sizeOf = (index: number): number => (this.shapes[index] as TextShape).size;
    this.size = new Totals(count, sizeOf);
    this.linked = new Totals(count, (index) => sizeOf(index) * this.linkShare(index));
    this.prose = new Totals(count, (index) =>
      Math.max(0, Math.min(sizeOf(index), 1200) * (1 - this.linkShare(index)) - 50),
    );
    this.prices = new Totals(count, (index) => (sizeOf(index) < 80 && this.shapes[index]?.hasPrice ? 1 : 0));
    this.signed = findSignedBoxes(this);
  }

  /** For each template, the sum of a number over its blocks. */
  byTemplate(valueAt: (index: number) => number): Float64Array {
    const sums = new Float64Array(this.#templateNumbers.size);
    for (let index = 0; index < this.templates.length; index++) {
      const template = this.templates[index] as number;
      sums[template] = (sums[template] as number) + valueAt(index);
    }
    return sums;
  }

  linkShare(index: number): number {
    return this.#linkShares[index] as number;
  }

  #buildBoxes(elementCount: number): void {
    const namer = new Namer();
    const byElement = memoList<Box>(elementCount);
    let joint: Box | undefined;
    const boxOf = (element: Element): Box => {
      const known = byElement[element.index];
      if (known) {
        joint = known;
        return known;
      }
      const parent = element.parent && element.tag !== "body" ? boxOf(element.parent) : undefined;
      const box = new Box(element, parent, namer.of(element), this.boxes.length, this.owners.length);
      byElement[element.index] = box;
      this.boxes.push(box);
      return box;
    };
    this.blocks.forEach(({ owner }) => {
      const box = boxOf(owner);
      box.end = this.owners.push(box);
      this.joints.push(joint ?? (this.boxes[0] as Box));
    });
  }

  #templateOf(owner: Box): number {
    let signature = 0;
    for (let box: Box | undefined = owner, level = 0; box && level < 4; box = box.parent, level++)
      signature = (Math.imul(signature, 131) + box.naming.signature) & 0x3fffffff;
    const number = this.#templateNumbers.get(signature) ?? this.#templateNumbers.size;
    this.#templateNumbers.set(signature, number);
    return number;
  }

  #relateBoxes(): void {
    const { boxes } = this;
    for (let index = boxes.length - 1; index > 0; index--) {
      const { parent, end } = boxes[index] as Box;
      if (parent && parent.end < end) parent.end = end;
    }
    const twinKey = (box: Box): number =>
      (Math.imul(box.parent?.index ?? 0, 0x9e3779b1) + box.naming.signature) & 0x3fffffff;
    const twins = new Map<number, number>();
    for (let index = 0; index < boxes.length; index++) {
      const box = boxes[index] as Box;
      const { parent } = box;
      if (!parent) continue;
      const isSame = parent.first === box.first && parent.end === box.end;
      box.wider = isSame ? parent.wider : parent;
      box.outermost = isSame ? parent.outermost : box;
      if (isSame) continue;
      box.twinsBefore = twins.get(twinKey(box)) ?? 0;
      twins.set(twinKey(box), box.twinsBefore + 1);
    }
    for (let index = 0; index < boxes.length; index++) {
      const box = boxes[index] as Box;
      if (box.parent && box.outermost === box) box.twins = twins.get(twinKey(box)) ?? 1;
    }
  }
}

/** For each box, the innermost box that holds both it and `target`. */
export function commonAncestors(boxes: readonly Box[], target: Box): Box[] {
  const onPath = new Uint8Array(boxes.length);
  for (let box: Box | undefined = target; box; box = box.parent) onPath[box.index] = 1;
  return inherit<Box, Box>(boxes, (box, above) => (above && !onPath[box.index] ? above : box)) as Box[];
}

export function commonAncestor(one: Box, other: Box): Box | undefined {
  let [a, b]: (Box | undefined)[] = [one, other];
  while (a && b && a !== b) {
    if (a.depth > b.depth) a = a.parent;
    else b = b.parent;
  }
  return a && b;
}
