import type { Box } from "../boxes.js";
import type { Layout } from "../layout.js";
import type { TextShape } from "../text-shape.js";

const WORD_BYTES = 5;

/** Learned weights for the words in class names and in text, by hash. Above 0 speaks for content. */
export class Vocabulary {
  /** An open hash table of each word's hash and weight, since a `Map` took 1.5% of a page's time. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  /** Five bytes a word: its hash, then its weight in 32nds. */
  constructor(bytes: Buffer) {
    this.#shift = Math.clz32(bytes.length / WORD_BYTES + 1) - 1;
    this.#slots = new Int32Array(2 << (32 - this.#shift));
    for (let at = 0; at < bytes.length; at += WORD_BYTES) {
      const hash = bytes.readInt32LE(at);
      this.#slots.set([hash, bytes.readInt8(at + 4)], this.#placeOf(hash));
    }
  }

  /** 0 for a word that it lacks. */
  weightOf(hash: number): number {
    return this.#slots[this.#placeOf(hash) + 1] / 32;
  }

  #placeOf(hash: number): number {
    const slots = this.#slots;
    let place = (Math.imul(hash, 0x9e3779b1) >>> this.#shift) * 2;
    while (slots[place] !== hash && slots[place + 1] !== 0) place = (place + 2) & (slots.length - 1);
    return place;
  }
}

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
    this.nameSum = new Float32Array(boxes.length);
    this.nameLeast = new Float32Array(boxes.length);
    this.nameMost = new Float32Array(boxes.length);
    this.text = new Float32Array(shapes.length);
    this.link = new Float32Array(shapes.length);
    this.#weighNames(boxes, shapes.length, vocabulary);
    this.#weighText(shapes, vocabulary, readsText);
  }

  #weighNames(boxes: readonly Box[], blockCount: number, vocabulary: Vocabulary): void {
    for (let index = 0; index < boxes.length; index++) {
      const box = boxes[index];
      const { naming } = box;
      if (naming.weighedWith !== vocabulary) naming.weight = weigh(naming.words, vocabulary);
      naming.weighedWith = vocabulary;
      const own = naming.weight * nameStrength(box, blockCount);
      const above = box.parent ? box.parent.index : index;
      this.nameSum[index] = this.nameSum[above] + own;
      this.nameLeast[index] = Math.min(this.nameLeast[above], own);
      this.nameMost[index] = Math.max(this.nameMost[above], own);
    }
  }

  #weighText(shapes: readonly TextShape[], vocabulary: Vocabulary, readsText: boolean): void {
    for (let index = 0; index < shapes.length; index++) {
      const shape = shapes[index];
      if (shape.linkWord !== 0) this.link[index] = vocabulary.weightOf(shape.linkWord);
      if (readsText) this.text[index] = weigh(shape.words, vocabulary) * textStrength(shape);
    }
  }
}

function weigh(words: readonly number[], vocabulary: Vocabulary): number {
  let sum = 0;
  for (let at = 0; at < words.length; at++) sum += vocabulary.weightOf(words[at]);
  return sum;
}
