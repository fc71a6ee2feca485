const NOT_ASCII = /[\x80-\xff]/;

/**
 * A page's text, for the parser. UTF-8 is not decoded as a whole: its markup is ASCII, so the bytes can be
 * parsed as they are, and only the few stretches that are read need decoding.
 */
export class PageText {
  /** One character for each offset. Only its ASCII is to be trusted. */
  readonly markup: string;
  /** The same as numbers, which are quicker to step through. */
  readonly codes: Buffer;
  readonly #isUtf8: boolean;

  constructor(input: string | Buffer) {
    this.markup = typeof input === "string" ? input : input.toString("latin1");
    this.codes = typeof input === "string" ? codesOf(input) : input;
    this.#isUtf8 = typeof input !== "string";
  }

  slice(start: number, end: number): string {
    const text = this.markup.slice(start, end);
    return this.#isUtf8 && NOT_ASCII.test(text) ? this.codes.toString("utf8", start, end) : text;
  }

  toString(): string {
    return this.slice(0, this.markup.length);
  }
}

function codesOf(text: string): Buffer {
  const codes = Buffer.allocUnsafe(text.length);
  for (let at = 0; at < codes.length; at++) codes[at] = Math.min(text.charCodeAt(at), 255);
  return codes;
}
