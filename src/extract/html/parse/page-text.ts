const NOT_ASCII = /[\x80-\xff]/;

/**
 * A page's text, for the parser. UTF-8 is not decoded as a whole: its markup is ASCII, so the bytes can be
 * parsed as they are, and only the few stretches that are read need decoding.
 */
export class PageText {
  /** One character for each offset. Only its ASCII is to be trusted. */
  readonly markup: string;
  readonly #utf8: Buffer | undefined;

  constructor(input: string | Buffer) {
    this.markup = typeof input === "string" ? input : input.toString("latin1");
    this.#utf8 = typeof input === "string" ? undefined : input;
  }

  slice(start: number, end: number): string {
    const text = this.markup.slice(start, end);
    return this.#utf8 !== undefined && NOT_ASCII.test(text) ? this.#utf8.toString("utf8", start, end) : text;
  }

  toString(): string {
    return this.slice(0, this.markup.length);
  }
}
