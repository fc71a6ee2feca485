// Turns a page's reference text into a label for each block: the share of its words that the reference took.
// Each reference word is claimed once, so a menu entry or a second copy of a paragraph gets no credit.

export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** A number may be a list's marker on one side and part of the text on the other. */
const unnumbered = (line) => line.replace(/^\s*\d+\.\s/, "");

const LONG_BLOCK = 7;
const RUN = 3;

export function labelBlocks(blocks, reference) {
  const lines = reference.split("\n").map((line) => wordsOf(unnumbered(line)));
  const truth = lines.flat();
  const lineEdges = new Set([0]);
  let edge = 0;
  for (const line of lines) {
    edge += line.length;
    lineEdges.add(edge);
  }
  const places = groupPlaces(truth);
  const claimed = new Uint8Array(truth.length);
  const words = blocks.map(({ text }) => wordsOf(unnumbered(text)));
  const labels = new Float32Array(blocks.length);
  /** Where in the reference each matched block ends. */
  const ends = new Int32Array(blocks.length).fill(-1);

  const runLength = (own, from, at) => {
    let length = 0;
    while (from + length < own.length && own[from + length] === truth[at + length] && !claimed[at + length])
      length += 1;
    return length;
  };

  const claimLong = (index, leastShare) => {
    const own = words[index];
    const runs = [];
    for (let from = 0; from < own.length; ) {
      let best = { length: 0 };
      for (const at of places.get(own[from]) ?? []) {
        const length = runLength(own, from, at);
        if (length > best.length) best = { at, length };
      }
      const follows = runs.length > 0 && Math.abs(best.at - runs.at(-1).at - runs.at(-1).length) < 6;
      if (best.length >= (follows ? 2 : RUN + 1)) {
        runs.push(best);
        claimed.fill(1, best.at, best.at + best.length);
        from += best.length;
      } else from += 1;
    }
    const share = runs.reduce((sum, { length }) => sum + length, 0) / own.length;
    if (share < leastShare) for (const { at, length } of runs) claimed.fill(0, at, at + length);
    else [labels[index], ends[index]] = [share, runs.at(-1).at + runs.at(-1).length];
  };

  // A few words match by chance, so they count only near a neighbour's place, or as a whole line.
  const claimShort = (index, near) => {
    const own = words[index];
    const isLine = (at) => lineEdges.has(at) && lineEdges.has(at + own.length);
    const distance = (at) => (near < 0 ? 0 : Math.abs(at - near));
    const [at] = (places.get(own[0]) ?? [])
      .filter(
        (place) =>
          runLength(own, 0, place) === own.length &&
          (near < 0 ? isLine(place) || own.length > RUN : distance(place) < (isLine(place) ? 150 : 25)),
      )
      .sort((a, b) => distance(a) - distance(b));
    if (at === undefined) return;
    claimed.fill(1, at, at + own.length);
    [labels[index], ends[index]] = [1, at + own.length];
  };

  const isShort = (index) => words[index].length > 0 && words[index].length < LONG_BLOCK && ends[index] < 0;
  const spread = () => {
    for (const step of [1, -1]) {
      let last = -1;
      for (let index = step > 0 ? 0 : blocks.length - 1; index >= 0 && index < blocks.length; index += step) {
        if (last >= 0 && Math.abs(index - last) <= 10 && isShort(index))
          claimShort(index, ends[last] - (step < 0 ? words[last].length : 0));
        if (ends[index] >= 0) last = index;
      }
    }
  };

  const long = [...blocks.keys()].filter((index) => words[index].length >= LONG_BLOCK);
  // The longest go first, so that a teaser cannot take the opening of the paragraph that it repeats.
  long.sort((a, b) => words[b].length - words[a].length || linkShare(blocks[a]) - linkShare(blocks[b]));
  for (const index of long) claimLong(index, 0.8);
  spread();
  for (const index of long) if (ends[index] < 0) claimLong(index, 0.3);
  for (const index of blocks.keys()) if (isShort(index) && words[index].length > 1) claimShort(index, -1);
  spread();
  return { labels, wordCounts: words.map(({ length }) => length), referenceWords: truth.length };
}

const linkShare = ({ linkChars, text }) => linkChars / (text.length + 1);

function groupPlaces(words) {
  const places = new Map();
  for (const [at, word] of words.entries()) {
    if (!places.has(word)) places.set(word, []);
    places.get(word).push(at);
  }
  return places;
}
