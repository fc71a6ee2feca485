import { objectList } from "../../../core/optimiser.js";
import type { Element } from "../../markup/element.js";
import type { PageBlock } from "../blocks/block.js";
import { Namer, type Naming } from "./regions.js";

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

/** The boxes around a page's blocks. */
export class BoxTree {
  /** Parents come before their children. */
  readonly boxes = objectList<Box>();
  /** For each block. */
  readonly owners = objectList<Box>();
  /** For each block, the innermost box that also holds the block before it. */
  readonly joints = objectList<Box>();
  readonly #namer = new Namer();
  readonly #byElement: (Box | undefined)[];
  #joint: Box | undefined = undefined;

  constructor(blocks: readonly PageBlock[], elementCount: number) {
    this.#byElement = new Array(elementCount).fill(undefined);
    for (let index = 0; index < blocks.length; index++) {
      const box = this.#boxOf(blocks[index].owner);
      box.end = this.owners.push(box);
      this.joints.push(this.#joint ?? this.boxes[0]);
    }
    relate(this.boxes);
  }

  #boxOf(element: Element): Box {
    const known = this.#byElement[element.index];
    if (known) {
      this.#joint = known;
      return known;
    }
    const parent = element.parent && element.tag !== "body" ? this.#boxOf(element.parent) : undefined;
    const box = new Box(element, parent, this.#namer.of(element), this.boxes.length, this.owners.length);
    this.#byElement[element.index] = box;
    this.boxes.push(box);
    return box;
  }
}

function twinKey({ parent, naming }: Box): number {
  return (Math.imul(parent?.index ?? 0, 0x9e3779b1) + naming.signature) & 0x3fffffff;
}

function relate(boxes: readonly Box[]): void {
  for (let index = boxes.length - 1; index > 0; index--) {
    const { parent, end } = boxes[index];
    if (parent && parent.end < end) parent.end = end;
  }
  const twins = new Map<number, number>();
  for (let index = 0; index < boxes.length; index++) {
    const box = boxes[index];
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
    const box = boxes[index];
    if (box.parent && box.outermost === box) box.twins = twins.get(twinKey(box)) ?? 1;
  }
}

/** For each box, the innermost box that holds both it and `target`. */
export function commonAncestors(boxes: readonly Box[], target: Box): Box[] {
  const onPath = new Uint8Array(boxes.length);
  for (let box: Box | undefined = target; box; box = box.parent) onPath[box.index] = 1;
  const common = boxes.slice();
  for (let index = 0; index < boxes.length; index++) {
    const { parent } = boxes[index];
    if (parent && !onPath[index]) common[index] = common[parent.index];
  }
  return common;
}

export function commonAncestor(one: Box, other: Box): Box | undefined {
  let a: Box | undefined = one;
  let b: Box | undefined = other;
  while (a && b && a !== b) {
    if (a.depth > b.depth) a = a.parent;
    else b = b.parent;
  }
  return a && b;
}
