const LEAF = 255;
const NODE_BYTES = 5;
const DEPTH = 7;
const LEAVES = 1 << DEPTH;
/** Trees are walked this many at a time, so that one's waits for memory overlap with the others'. */
const ABREAST = 8;

/**
 * Gradient-boosted trees. Each is stored in preorder, five bytes a node: a feature's column (255 for a leaf),
 * then its threshold or the leaf's value as a little-endian float. In memory each is a full binary tree, which
 * can be walked with no branch to mispredict: node n's children are 2n and 2n + 1.
 */
export class Forest {
  readonly #columns: Uint8Array;
  readonly #thresholds: Float32Array;
  readonly #leaves: Float32Array;

  constructor(base64: string) {
    const bytes = Buffer.from(base64, "base64");
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    // Each tree has one more leaf than it has other nodes.
    let trees = 0;
    for (let at = 0; at < bytes.length; at += NODE_BYTES) trees += bytes[at] === LEAF ? 1 : -1;
    const size = Math.ceil(trees / ABREAST) * ABREAST * LEAVES;
    this.#columns = new Uint8Array(size);
    this.#thresholds = new Float32Array(size);
    this.#leaves = new Float32Array(size);

    let at = 0;
    const read = (base: number, node: number, depth: number): void => {
      const column = view.getUint8(at);
      const value = view.getFloat32(at + 1, true);
      at += NODE_BYTES;
      if (column === LEAF) {
        // A shallow leaf stands for every leaf below its place.
        const first = base + (node << (DEPTH - depth)) - LEAVES;
        this.#leaves.fill(value, first, first + (LEAVES >> depth));
        return;
      }
      this.#columns[base + node] = column;
      this.#thresholds[base + node] = value;
      read(base, 2 * node, depth + 1);
      read(base, 2 * node + 1, depth + 1);
    };
    for (let tree = 0; tree < trees; tree++) read(tree * LEAVES, 1, 0);
  }

  /** The probability for the row of features that starts at `offset`. */
  predict(features: Float32Array, offset: number): number {
    const columns = this.#columns;
    const thresholds = this.#thresholds;
    const leaves = this.#leaves;
    const step = (base: number, node: number): number =>
      2 * node + Number(features[offset + columns[base + node]] > thresholds[base + node]);
    const leaf = (base: number, node: number): number => leaves[base + node - LEAVES];
    let sum = 0;
    for (let base = 0; base < leaves.length; base += ABREAST * LEAVES) {
      let a = 1;
      let b = 1;
      let c = 1;
      let d = 1;
      let e = 1;
      let f = 1;
      let g = 1;
      let h = 1;
      for (let depth = 0; depth < DEPTH; depth++) {
        a = step(base, a);
        b = step(base + LEAVES, b);
        c = step(base + 2 * LEAVES, c);
        d = step(base + 3 * LEAVES, d);
        e = step(base + 4 * LEAVES, e);
        f = step(base + 5 * LEAVES, f);
        g = step(base + 6 * LEAVES, g);
        h = step(base + 7 * LEAVES, h);
      }
      sum += leaf(base, a) + leaf(base + LEAVES, b) + leaf(base + 2 * LEAVES, c) + leaf(base + 3 * LEAVES, d);
      sum +=
        leaf(base + 4 * LEAVES, e) +
        leaf(base + 5 * LEAVES, f) +
        leaf(base + 6 * LEAVES, g) +
        leaf(base + 7 * LEAVES, h);
    }
    return 1 / (1 + Math.exp(-sum));
  }
}
