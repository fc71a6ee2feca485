import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";

interface Internals {
  buffer: string;
  index: number;
  offset: number;
  fastForwardTo(code: number): boolean;
}

// Most of a page is attribute values and text, which the tokenizer steps through one character at a time. This
// replaces that private loop with a native search, and is why htmlparser2's version is pinned.
class SkippingTokenizer extends (Tokenizer as unknown as new (
  ...args: ConstructorParameters<typeof Tokenizer>
) => Internals) {
  override fastForwardTo(code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1 - this.offset);
    this.index = this.offset + (found < 0 ? this.buffer.length - 1 : found);
    return found >= 0;
  }
}

/** Entities are left for the reader to decode, since most text is never looked at. */
export function createTokenizer(xmlMode: boolean, callbacks: TokenizerCallbacks): Tokenizer {
  return new SkippingTokenizer(
    { decodeEntities: false, xmlMode, recognizeSelfClosing: true },
    callbacks,
  ) as unknown as Tokenizer;
}
