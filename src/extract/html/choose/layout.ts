import type { Block } from "../blocks/block.js";
import type { Element } from "../parse/element.js";
import { objectList } from "../parse/lists.js";
import { Namer, type Naming } from "./regions.js";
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

/** Running totals of one number for each block. */
export class Totals {
  // Negative zero makes this a list of doubles from the start, whatever is added.
  readonly #sums: number[] = [-0];
  readonly all: number;

  constructor(count: number, valueAt: (index: number) => number) {
    let sum = 0;
    for (let index = 0; index < count; index++) {
      sum += valueAt(index);
      this.#sums.push(sum);
    }
    this.all = sum;
  }

  /** The range is clamped to the page. */
  between(first: number, end: number): number {
    const sums = this.#sums;
    return (
      (sums[end < 0 ? 0 : end < sums.length ? end : sums.length - 1] as number) -
      (sums[first < 0 ? 0 : first < sums.length ? first : sums.length - 1] as number)
    );
  }

  in(box: Box): number {
    return (this.#sums[box.end] as number) - (this.#sums[box.first] as number);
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
  readonly #templateCount: number;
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
    this.blocks = blocks;
    for (const { text, spans } of blocks) this.shapes.push(shapeOf(text, spans[0]?.href));
    this.#buildBoxes(elementCount);
    this.#relateBoxes();
    this.templates = new Int32Array(blocks.length);
    this.#templateCount = this.#numberTemplates();

    this.headings = new Int32Array(blocks.length);
    for (let index = 0, heading = -1; index < blocks.length; index++) {
      if (blocks[index]?.kind === "heading") heading = index;
      this.headings[index] = heading;
    }
    this.nextHeadings = new Int32Array(blocks.length).fill(blocks.length);
    for (let index = blocks.length - 2; index >= 0; index--) {
      this.nextHeadings[index] =
        blocks[index + 1]?.kind === "heading" ? index + 1 : (this.nextHeadings[index + 1] as number);
    }

    const sizeOf = (index: number): number => (this.shapes[index] as TextShape).size;
    this.size = new Totals(blocks.length, sizeOf);
    this.linked = new Totals(blocks.length, (index) => sizeOf(index) * this.linkShare(index));
    this.prose = new Totals(blocks.length, (index) =>
      Math.max(0, Math.min(sizeOf(index), 1200) * (1 - this.linkShare(index)) - 50),
    );
    this.prices = new Totals(blocks.length, (index) => (this.shapes[index]?.hasPrice && sizeOf(index) < 80 ? 1 : 0));
    this.signed = findSignedBoxes(this);
  }

  /** For each template, the sum of a number over its blocks. */
  byTemplate(valueAt: (index: number) => number): Float64Array {
    const sums = new Float64Array(this.#templateCount);
    for (let index = 0; index < this.templates.length; index++) {
      const template = this.templates[index] as number;
      sums[template] = (sums[template] as number) + valueAt(index);
    }
    return sums;
  }

  linkShare(index: number): number {
    const block = this.blocks[index];
    return block ? block.linkChars / (block.text.length || 1) : 0;
  }

  #buildBoxes(elementCount: number): void {
    const namer = new Namer();
    const byElement = new Array<Box | undefined>(elementCount);
    let joint: Box | undefined;
    const boxOf = (element: Element, block: number): Box => {
      const known = byElement[element.index];
      if (known) {
        joint = known;
        return known;
      }
      const parent = element.parent && element.tag !== "body" ? boxOf(element.parent, block) : undefined;
      const box = new Box(element, parent, namer.of(element), this.boxes.length, block);
      byElement[element.index] = box;
      this.boxes.push(box);
      return box;
    };
    for (const { owner } of this.blocks) {
      const box = boxOf(owner, this.owners.length);
      box.end = this.owners.push(box);
      this.joints.push(joint ?? (this.boxes[0] as Box));
    }
  }

  /** Returns how many there are. */
  #numberTemplates(): number {
    const numbers = new Map<number, number>();
    for (let index = 0; index < this.owners.length; index++) {
      let signature = 0;
      for (let box = this.owners[index], level = 0; box && level < 4; box = box.parent, level++)
        signature = (Math.imul(signature, 131) + box.naming.signature) & 0x3fffffff;
      let number = numbers.get(signature);
      if (number === undefined) {
        number = numbers.size;
        numbers.set(signature, number);
      }
      this.templates[index] = number;
    }
    return numbers.size;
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
    for (const box of boxes) {
      const { parent } = box;
      if (!parent) continue;
      const isSame = parent.first === box.first && parent.end === box.end;
      box.wider = isSame ? parent.wider : parent;
      box.outermost = isSame ? parent.outermost : box;
      if (isSame) continue;
      box.twinsBefore = twins.get(twinKey(box)) ?? 0;
      twins.set(twinKey(box), box.twinsBefore + 1);
    }
    for (const box of boxes) if (box.parent && box.outermost === box) box.twins = twins.get(twinKey(box)) ?? 1;
  }
}

/** For each box, the innermost box that holds both it and `target`. */
export function commonAncestors(boxes: readonly Box[], target: Box): Box[] {
  const onPath = new Uint8Array(boxes.length);
  for (let box: Box | undefined = target; box; box = box.parent) onPath[box.index] = 1;
  const common = boxes.slice();
  for (const { index, parent } of boxes) if (parent && !onPath[index]) common[index] = common[parent.index] as Box;
  return common;
}
