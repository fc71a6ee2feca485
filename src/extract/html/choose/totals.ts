/** Running totals of one number for each block. */
export class Totals {
  readonly #sums: Float64Array;
  readonly #count: number;

  constructor(values: Float64Array) {
    const sums = new Float64Array(values.length + 1);
    for (let index = 0; index < values.length; index++)
      sums[index + 1] = (sums[index] as number) + (values[index] as number);
    this.#sums = sums;
    this.#count = values.length;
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

  /** The totals of each block's number times its weight. */
  times(weights: Float32Array): Totals {
    const values = new Float64Array(this.#count);
    for (let index = 0; index < values.length; index++) values[index] = (weights[index] as number) * this.at(index);
    return new Totals(values);
  }
}
