import { decodeHTML, decodeHTMLAttribute } from "entities/decode";

/** With the sign after it, which decides whether `&copy=1` in an address is one. */
const REFERENCE = /&#?[a-z\d]+[;=]?/iy;
const MOST_REMEMBERED = 2000;
/** A longer key would be a view of its page, and keep all of it in memory. */
const LONGEST_REMEMBERED = 12;

// Pages use the same few references over and over, so the decoder is asked about each only once.
function remembering(decode: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  const lookUp = (reference: string): string => {
    let decoded = known.get(reference);
    if (decoded === undefined) {
      decoded = decode(reference);
      if (known.size === MOST_REMEMBERED) known.clear();
      if (reference.length <= LONGEST_REMEMBERED) known.set(reference, decoded);
    }
    return decoded;
  };
  // `replace` with a function takes twice as long.
  return (text) => {
    let [decoded, done] = ["", 0];
    for (let at = text.indexOf("&"); at >= 0; at = text.indexOf("&", at + 1)) {
      REFERENCE.lastIndex = at;
      if (!REFERENCE.test(text)) continue;
      decoded += text.slice(done, at) + lookUp(text.slice(at, REFERENCE.lastIndex));
      done = REFERENCE.lastIndex;
    }
    return done === 0 ? text : decoded + text.slice(done);
  };
}

export const decodeEntities = remembering(decodeHTML);
export const decodeAttribute = remembering(decodeHTMLAttribute);
