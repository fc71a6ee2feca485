import { isOpen, writeContext } from "./context.js";
import { Features } from "./features.js";
import { Forest } from "./forest.js";
import type { PageFacts } from "./landmarks.js";
import type { Layout } from "./layout.js";
import { Matrix, ROW_WIDTH } from "./matrix.js";
import type { Vocabulary } from "./vocabulary.js";

/** Each part is base64. The vocabulary is five bytes a word: its hash, then its weight in 32nds. */
export interface Weights {
  vocabulary: string;
  first: string;
  second: string;
  /** How many features each pass was trained on. */
  widths?: number[];
}

/** Scores each block in two passes: on its own features, then on what the first pass made of those around it. */
export class Model {
  readonly #vocabulary: Vocabulary;
  readonly #first: Forest;
  readonly #second: Forest;

  constructor({ vocabulary, first, second }: Weights) {
    const bytes = Buffer.from(vocabulary, "base64");
    const words = new Map<number, number>();
    for (let at = 0; at < bytes.length; at += 5) words.set(bytes.readInt32LE(at), bytes.readInt8(at + 4) / 32);
    this.#vocabulary = words;
    this.#first = new Forest(first);
    this.#second = new Forest(second);
  }

  /** Each block's features for both passes, and its first score. Training reads these too. */
  describe(
    layout: Layout,
    facts: PageFacts,
  ): { rows: Float32Array; scores: Float32Array; titleIndex: number; firstWidth: number; width: number } {
    const matrix = new Matrix(layout.blocks.length);
    const features = new Features(layout, facts, this.#vocabulary, matrix);
    const firstWidth = features.write();
    const scores = new Float32Array(layout.blocks.length);
    for (let index = 0; index < scores.length; index++) {
      if (!features.isMenuLink(index)) scores[index] = this.#first.predict(matrix.values, index * ROW_WIDTH);
    }
    const width = writeContext(layout, features.landmarks, scores, matrix, firstWidth);
    return { rows: matrix.values, scores, titleIndex: features.landmarks.titleIndex, firstWidth, width };
  }

  /** The probability that each block is main content. */
  score(layout: Layout, facts: PageFacts): { scores: Float32Array; titleIndex: number } {
    const { rows, scores, titleIndex } = this.describe(layout, facts);
    for (let index = 0; index < scores.length; index++) {
      if (isOpen(scores[index] as number)) scores[index] = this.#second.predict(rows, index * ROW_WIDTH);
    }
    return { scores, titleIndex };
  }
}
