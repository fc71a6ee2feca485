/** The most features that a block can have: a tree's node names one in a byte. */
export const ROW_WIDTH = 192;

const reused = new Float32Array(2000 * ROW_WIDTH);

/** A row of features for each block, written left to right. Its values last only until the next one is made. */
export class Matrix {
  readonly values: Float32Array;
  #at = 0;

  constructor(rows: number) {
    this.values = rows * ROW_WIDTH <= reused.length ? reused : new Float32Array(rows * ROW_WIDTH);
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
    const { values: row } = this;
    const at = this.#at;
    for (let index = 0; index < values.length; index++) row[at + index] = values[index] as number;
    this.#at = at + values.length;
  }

  /** Fills the next columns with one value, and returns where in `values` they start. */
  reserve(count: number, value: number): number {
    const start = this.#at;
    while (this.#at < start + count) this.values[this.#at++] = value;
    return start;
  }

  /** The next column that would be written. */
  get column(): number {
    return this.#at % ROW_WIDTH;
  }
}
