// From glyphs to runs: stretches of a line in one style, with no gap wider than a space.
import { RIGHT_TO_LEFT, RIGHT_TO_LEFT_LETTER } from "./direction.js";
import type { Glyph } from "./engine/glyphs.js";
import type { TextObject } from "./engine/texts.js";
import { type Run, splitWhere } from "./geometry.js";

/** In font sizes. Kerning opens narrower gaps than the first, and justified text seldom wider ones than the second. */
const NARROWEST_SPACE = 0.1;
const WIDEST_SPACE_IN_RUN = 0.6;
/** A space in the file counts unless letter spacing has closed it. */
const NARROWEST_WRITTEN_SPACE = 0.03;
/** What the margin beside a letter's ink adds to a gap, where only the ink is known. */
const BEARING = 0.1;
/** Letter spacing varies by less than the first. Digits that are further apart than the second may be a table's. */
const EVEN = 0.04;
const WIDEST_DIGIT_SPACING = 0.35;
/** So many glyphs show whether a file has characters for its spaces. */
const SAMPLE = 100;
const ASCENT = 0.75;
const DESCENT = 0.2;
const COMBINING = /^\p{M}+$/u;

export function runsOf(glyphs: readonly Glyph[]): Run[] {
  const groups = glyphs.some(({ text }) => text >= "\u0590" && RIGHT_TO_LEFT.test(text))
    ? splitWhere(glyphs, (glyph, previous) => Math.abs(glyph.y - previous.y) > glyph.object.size * 0.7).flatMap(
        (line) => (line.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? wordsOf(line) : inRuns(line)),
      )
    : inRuns(glyphs);
  const writesSpaces = glyphs.slice(0, SAMPLE).some(({ followsSpace }) => followsSpace);
  const trackings = groups.map((group) => trackingOf(group, writesSpaces));
  return groups.map((group, order) =>
    runOf(group, order, trackings[order] || sharedTracking(group, trackings, order), groups[order + 1]?.[0]),
  );
}

/** A short word or a number says little by itself, but is spaced as the words beside it are. */
function sharedTracking(glyphs: readonly Glyph[], trackings: readonly number[], at: number): number {
  const beside = (at > 0 && trackings[at - 1]) || (at + 1 < trackings.length && trackings[at + 1]);
  if (!beside || glyphs.length < 2 || glyphs[1].followsSpace) return 0;
  return Math.abs(gapBefore(glyphs[1], glyphs[0]) - beside) < EVEN ? beside : 0;
}

function inRuns(glyphs: readonly Glyph[]): Glyph[][] {
  return splitWhere(glyphs, (glyph, previous) => !isAlike(glyph, previous) || !follows(glyph, previous));
}

function isAlike({ object: one }: Glyph, { object: other }: Glyph): boolean {
  return (
    one === other ||
    (one.font === other.font &&
      Math.abs(one.size - other.size) < 0.05 &&
      one.colour === other.colour &&
      one.isOutlined === other.isOutlined &&
      one.setting.tag === other.setting.tag &&
      Math.abs(one.alongX - other.alongX) + Math.abs(one.alongY - other.alongY) < 0.1)
  );
}

/** In font sizes, along the line. */
function gapBefore(glyph: Glyph, previous: Glyph): number {
  const { alongX, alongY, size } = previous.object;
  return ((glyph.x - previous.x) * alongX + (glyph.y - previous.y) * alongY - previous.advance) / size;
}

function follows(glyph: Glyph, previous: Glyph): boolean {
  const { alongX, alongY, size } = previous.object;
  const drop = ((glyph.y - previous.y) * alongX - (glyph.x - previous.x) * alongY) / size;
  if (Math.abs(drop) > 0.15) return isBelow(glyph, previous);
  const gap = gapBefore(glyph, previous);
  return gap < WIDEST_SPACE_IN_RUN && gap > -previous.advance / size - 0.5;
}

/** Only vertical writing moves down within one operator's text. */
function isBelow(glyph: Glyph, previous: Glyph): boolean {
  return (
    glyph.object === previous.object && glyph.y - previous.y > glyph.object.size * 0.3 && glyph.object.alongX > 0.9
  );
}

function isSpaced(glyph: Glyph, previous: Glyph, tracking = 0): boolean {
  // An f is often wider than its place.
  if (glyph.followsSpace && previous.text.endsWith("f")) return true;
  const usual = Math.max(tracking, previous.object.isRespelt ? BEARING : 0);
  return gapBefore(glyph, previous) > (glyph.followsSpace ? NARROWEST_WRITTEN_SPACE : NARROWEST_SPACE + usual);
}

function isSeam(glyph: Glyph, previous: Glyph): boolean {
  if (glyph.followsSpace || glyph.y !== previous.y || gapBefore(glyph, previous) > WIDEST_SPACE_IN_RUN) return false;
  return /[\d%]/.test(previous.text) && /\p{L}/u.test(glyph.text);
}

/** The gap that L E T T E R - S P A C E D text has between all its letters. */
function trackingOf(glyphs: readonly Glyph[], writesSpaces: boolean): number {
  if (glyphs.length < 4 || gapBefore(glyphs[1], glyphs[0]) < NARROWEST_SPACE / 2) return 0;
  const pairs = glyphs.slice(1).flatMap((glyph, index) => (glyph.followsSpace ? [] : gapBefore(glyph, glyphs[index])));
  const usual = pairs.sort((a, b) => a - b)[pairs.length >> 2] ?? 0;
  // Between digits, an even gap is a space unless the file would have written one.
  const isEven =
    writesSpaces && usual < WIDEST_DIGIT_SPACING && pairs.length > 2 && pairs[pairs.length - 1] - usual < EVEN;
  const letter = isEven ? /[\p{L}\p{N}]/u : /\p{L}/u;
  const letters = glyphs.filter(({ text }) => letter.test(text)).length;
  return usual > NARROWEST_SPACE / 2 && letters > glyphs.length * 0.7 ? usual : 0;
}

/**
 * A line that has right-to-left text, as words from the left, each in the order that it is read. PDFium's own order
 * misplaces spaces and turns ligatures round, so only the glyphs' places are trusted.
 */
function wordsOf(line: readonly Glyph[]): Glyph[][] {
  const middleOf = ({ x, advance }: Glyph): number => x + advance / 2;
  const letters = line
    .filter(({ text }) => !COMBINING.test(text))
    .map((glyph) => ({ ...glyph, text: asSpelt(glyph.text), followsSpace: false }))
    .sort((a, b) => middleOf(a) - middleOf(b));
  if (letters.length === 0) return inRuns(line);
  for (const mark of line.filter(({ text }) => COMBINING.test(text))) {
    const distance = (letter: Glyph): number => Math.abs(middleOf(letter) - middleOf(mark));
    letters.reduce((best, letter) => (distance(letter) < distance(best) ? letter : best)).text += mark.text;
  }
  const kindOf = (index: number): string => {
    const [before, own, after] = [index - 1, index, index + 1].map((at) => letters[at]?.text ?? "");
    if (RIGHT_TO_LEFT_LETTER.test(own)) return "from right";
    const isLatin = (text: string): boolean => /[\p{L}\p{N}]/u.test(text) && !RIGHT_TO_LEFT_LETTER.test(text);
    return isLatin(own) || (isLatin(before) && isLatin(after)) ? "from left" : `sign ${index}`;
  };
  const kinds = new Map(letters.map((letter, index) => [letter, kindOf(index)]));
  return splitWhere(
    letters,
    (letter, previous) => kinds.get(letter) !== kinds.get(previous) || isSpaced(letter, previous),
  ).map((word) => {
    if (kinds.get(word[0]) !== "from right") return word;
    const text = word.reduceRight((whole, letter) => whole + letter.text, "");
    return [{ ...word[0], text, advance: Math.max(...word.map(({ x, advance }) => x + advance)) - word[0].x }];
  });
}

/** PDFium reverses a ligature's letters, unless it has spelt them out itself from one of Unicode's ligatures. */
function asSpelt(text: string): string {
  return RIGHT_TO_LEFT.test(text) && !/^(?:ل[اأإآ]|الله)$/.test(text) ? [...text].reverse().join("") : text;
}

function finishOf({ setting, alongX, alongY, opacity }: TextObject): Run["finish"] {
  if (setting.isWatermark) return "watermark";
  if (Math.abs(alongX * alongY) > 0.2) return "slanted";
  return opacity > 0 && opacity < 0.6 ? "translucent" : undefined;
}

function runOf(glyphs: readonly Glyph[], order: number, tracking: number, next?: Glyph): Run {
  const first = glyphs[0];
  const last = glyphs[glyphs.length - 1];
  const { size, font, colour, alongX, alongY, isOutlined, setting } = first.object;
  const edges: number[] = [];
  let text = "";
  const seams: number[] = [];
  for (let at = 0; at < glyphs.length; at++) {
    const glyph = glyphs[at];
    const previous = glyphs[Math.max(0, at - 1)];
    if (at > 0 && isSpaced(glyph, previous, tracking)) {
      text += " ";
      edges.push(previous.x + previous.advance);
      if (isSeam(glyph, previous)) seams.push(glyph.x);
    }
    text += glyph.text;
    while (edges.length < text.length) edges.push(glyph.x);
  }
  // The spacing after a last letter is no space before a full stop.
  const spacing = tracking > 0 && /^[.,;:!?)]/.test(next?.text ?? "") ? tracking : 0;
  const endX = last.x + (last.advance + spacing * size) * alongX;
  const endY = last.y + (last.advance + spacing * size) * alongY;
  if (next && isSpaced(next, last, spacing)) {
    text += " ";
    edges.push(endX);
    if (isSeam(next, last)) seams.push(next.x);
  }
  const isTurned = Math.abs(endY - first.y) > Math.abs(endX - first.x) * 0.2 + size * 0.2 || alongX < 0.9;
  return {
    left: Math.min(first.x, endX),
    top: Math.min(first.y, endY) - size * ASCENT,
    right: Math.max(first.x, endX),
    bottom: Math.max(first.y, endY) + size * DESCENT,
    text,
    baseline: first.y,
    size,
    order,
    edges,
    seams,
    font: font.name,
    colour,
    tag: setting.tag,
    isBold: font.isBold || isOutlined,
    isTurned,
    finish: finishOf(first.object),
    heading: undefined,
    isStruck: false,
    href: undefined,
  };
}
