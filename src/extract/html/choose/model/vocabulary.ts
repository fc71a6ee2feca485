import type { Box, Layout } from "../layout.js";
import type { TextShape } from "../text-shape.js";

/** Learned weights for the words in class names and in text, by hash. Above 0 speaks for content. */
export type Vocabulary = ReadonlyMap<number, number>;

/** A name counts for less on a box that holds most of the page, or that has many names. */
export function nameStrength(box: Box, blockCount: number): number {
  return (1 - (box.end - box.first) / blockCount) / Math.sqrt(box.naming.words.length);
}

export function textStrength({ words }: TextShape): number {
  return 1 / Math.sqrt(words.length || 1);
}

/** What the vocabulary makes of each box's names and each block's words. */
export class WordScores {
  /** By box: the sum, the least and the most over it and its ancestors. */
  readonly nameSum: Float32Array;
  readonly nameLeast: Float32Array;
  readonly nameMost: Float32Array;
  /** By block. */
  readonly text: Float32Array;
  readonly link: Float32Array;

  constructor({ boxes, shapes }: Layout, vocabulary: Vocabulary, readsText: boolean) {
    const weigh = (words: number[]): number => {
      let sum = 0;
      for (const word of words) sum += vocabulary.get(word) ?? 0;
      return sum;
    };
    for (const { naming } of boxes) naming.weight = Number.NaN;
    this.nameSum = new Float32Array(boxes.length);
    this.nameLeast = new Float32Array(boxes.length);
    this.nameMost = new Float32Array(boxes.length);
    for (const box of boxes) {
      const { naming } = box;
      if (Number.isNaN(naming.weight)) naming.weight = weigh(naming.words);
      const own = naming.weight * nameStrength(box, shapes.length);
      const above = box.parent?.index ?? box.index;
      this.nameSum[box.index] = (this.nameSum[above] as number) + own;
      this.nameLeast[box.index] = Math.min(this.nameLeast[above] as number, own);
      this.nameMost[box.index] = Math.max(this.nameMost[above] as number, own);
    }
    this.text = new Float32Array(shapes.length);
    this.link = new Float32Array(shapes.length);
    shapes.forEach((shape, index) => {
      if (shape.linkWord !== 0) this.link[index] = vocabulary.get(shape.linkWord) ?? 0;
      if (readsText) this.text[index] = weigh(shape.words) * textStrength(shape);
    });
  }
}
