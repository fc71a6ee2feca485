const LEAF = 255;
const NODE_BYTES = 5;

/**
 * Gradient-boosted trees. Each is stored in preorder, five bytes a node: a feature's column (255 for a leaf),
 * then its threshold or the leaf's value as a little-endian float.
 */
export class Forest {
  readonly #columns: Uint8Array;
  readonly #values: Float32Array;
  /** A node's left child follows it; this is its right one. */
  readonly #rights: Int32Array;
  readonly #roots: number[] = [];

  constructor(base64: string) {
    const bytes = Buffer.from(base64, "base64");
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const count = bytes.length / NODE_BYTES;
    this.#columns = new Uint8Array(count);
    this.#values = new Float32Array(count);
    this.#rights = new Int32Array(count);
    const awaitingRight: number[] = [];
    for (let node = 0; node < count; node++) {
      if (node === 0 || this.#columns[node - 1] === LEAF) {
        const parent = awaitingRight.pop();
        if (parent === undefined) this.#roots.push(node);
        else this.#rights[parent] = node;
      }
      this.#columns[node] = view.getUint8(node * NODE_BYTES);
      this.#values[node] = view.getFloat32(node * NODE_BYTES + 1, true);
      if (this.#columns[node] !== LEAF) awaitingRight.push(node);
    }
  }

  /** The probability for the row of features that starts at `offset`. */
  predict(features: Float32Array, offset: number): number {
    const columns = this.#columns;
    const values = this.#values;
    const rights = this.#rights;
    let sum = 0;
    for (const root of this.#roots) {
      let node = root;
      for (let column = columns[node] as number; column !== LEAF; column = columns[node] as number) {
        node = (features[offset + column] as number) <= (values[node] as number) ? node + 1 : (rights[node] as number);
      }
      sum += values[node] as number;
    }
    return 1 / (1 + Math.exp(-sum));
  }
}
