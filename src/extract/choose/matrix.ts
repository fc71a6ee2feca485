/** The most features that a block can have: a tree's node names one in a byte. */
export const ROW_WIDTH = 192;

/** A row of features for each block, written left to right. */
export class Matrix {
  readonly values: Float32Array;
  #at = 0;

  constructor(rows: number) {
    this.values = new Float32Array(rows * ROW_WIDTH);
  }

  seek(row: number, column: number): void {
    this.#at = row * ROW_WIDTH + column;
  }

  put(value: number): void {
    this.values[this.#at++] = value;
  }

  flag(value: boolean): void {
    this.values[this.#at++] = value ? 1 : 0;
  }

  putAll(values: readonly number[]): void {
    for (const value of values) this.values[this.#at++] = value;
  }

  /** The next column that would be written. */
  get column(): number {
    return this.#at % ROW_WIDTH;
  }
}
