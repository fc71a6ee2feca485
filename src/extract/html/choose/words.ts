import { apart } from "../../../core/optimiser.js";

/** Words are known to the model by these hashes. The seed keeps a class name apart from the same word in text. */
const NAME_SEED = 17;
export const TEXT_SEED = 29;
export const LINK_SEED = 43;

export function extendHash(hash: number, code: number): number {
  return (Math.imul(hash, 31) + code) & 0x3fffffff;
}

/** Adds the hash of each word in a class name or an id: `postBody_2x` has `post` and `body`. */
export const addNameWords = apart((name: string, hashes: number[]): void => {
  let hash = NAME_SEED;
  let length = 0;
  let wasLower = false;
  const end = Math.min(name.length, 200);
  for (let at = 0; at <= end; at++) {
    const code = at < end ? name.charCodeAt(at) : 32;
    const isLower = code >= 97 && code <= 122;
    const isLetter = isLower || (code >= 65 && code <= 90);
    if (!isLetter || (wasLower && !isLower)) {
      if (length > 1 && !hashes.includes(hash)) hashes.push(hash);
      hash = NAME_SEED;
      length = 0;
    }
    if (isLetter) {
      hash = extendHash(hash, code | 32);
      length += 1;
    }
    wasLower = isLower;
  }
});

export function countShared(words: readonly number[], others: ReadonlySet<number>): number {
  let shared = 0;
  for (let at = 0; at < words.length; at++) if (others.has(words[at])) shared += 1;
  return shared;
}

export function tagHash(tag: string): number {
  let hash = 5;
  for (let at = 0; at < Math.min(tag.length, 12); at++) hash = extendHash(hash, tag.charCodeAt(at));
  return hash;
}
