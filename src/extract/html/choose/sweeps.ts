// The loops that the rules share. V8 optimises any function that loops over a page, whole, and again whenever it
// takes a new branch, at a cost that a hundred pages do not repay. With the loop here, only its small step is optimised.
import { objectList } from "../parse/lists.js";

export function sweep(first: number, end: number, step: (index: number) => void): void {
  for (let index = first; index < end; index++) step(index);
}

export function sweepBack(first: number, end: number, step: (index: number) => void): void {
  for (let index = end - 1; index >= first; index--) step(index);
}

export function indexesWhere(first: number, end: number, test: (index: number) => unknown): number[] {
  const found: number[] = [];
  for (let index = first; index < end; index++) if (test(index)) found.push(index);
  return found;
}

/** A value for each node of a tree, made from its parent's. Parents come before their children. */
export function inherit<Node extends { parent: { index: number } | undefined }, T>(
  nodes: readonly Node[],
  valueFor: (node: Node, above: T | undefined) => T | undefined,
): (T | undefined)[] {
  const values = objectList<T | undefined>();
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Node;
    values.push(valueFor(node, node.parent && values[node.parent.index]));
  }
  return values;
}

/** Running totals of one number for each block. */
export class Totals {
  readonly #sums: Float64Array;
  readonly #count: number;

  constructor(count: number, valueAt: (index: number) => number) {
    const sums = new Float64Array(count + 1);
    for (let index = 0; index < count; index++) sums[index + 1] = (sums[index] as number) + valueAt(index);
    this.#sums = sums;
    this.#count = count;
  }

  get all(): number {
    return this.#sums[this.#count] as number;
  }

  at(index: number): number {
    return (this.#sums[index + 1] as number) - (this.#sums[index] as number);
  }

  /** The range is clamped to the page. */
  between(first: number, end: number): number {
    return (
      (this.#sums[Math.max(0, Math.min(end, this.#count))] as number) -
      (this.#sums[Math.max(0, Math.min(first, this.#count))] as number)
    );
  }

  in({ first, end }: { first: number; end: number }): number {
    return (this.#sums[end] as number) - (this.#sums[first] as number);
  }
}
