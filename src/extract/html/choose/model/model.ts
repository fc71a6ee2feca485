import type { Layout } from "../layout.js";
import { Context, isOpen } from "./context.js";
import { writeFeatures } from "./features.js";
import { Forest } from "./forest.js";
import type { PageFacts } from "./landmarks.js";
import { ColumnNames, FeatureMatrix, ROW_WIDTH } from "./matrix.js";
import { Survey } from "./survey.js";
import { Vocabulary } from "./vocabulary.js";

/** The features' names, in order. The second pass reads the first's columns, and then its own. */
export interface Columns {
  first: string[];
  second: string[];
}

/** Each fitted part is base64. */
export interface Weights {
  columns: Columns;
  vocabulary: string;
  first: string;
  second: string;
}

export interface Scored {
  /** For each block, the probability that it is main content. */
  scores: Float32Array;
  titleIndex: number;
}

const MENU_NAMES = -2.5;

/** Scores each block in two passes: on its own features, then on what the first pass made of those around it. */
export class Model {
  readonly #columns: Columns;
  readonly #vocabulary: Vocabulary;
  readonly #first: Forest;
  readonly #second: Forest;
  #isChecked = false;

  constructor({ columns, vocabulary, first, second }: Weights) {
    this.#columns = columns;
    this.#vocabulary = new Vocabulary(Buffer.from(vocabulary, "base64"));
    this.#first = new Forest(first);
    this.#second = new Forest(second);
  }

  /** Each block's features for both passes, and its first score. Training reads these too. */
  describe(layout: Layout, facts: PageFacts): Scored & { rows: Float32Array } {
    const survey = new Survey(layout, facts, this.#vocabulary);
    if (!this.#isChecked) refuseMismatch(this.#columns, featureColumns(survey));
    this.#isChecked = true;
    const scores = new Float32Array(layout.blocks.length);
    const matrix = new FeatureMatrix(scores.length);
    for (let index = 0; index < scores.length; index++) {
      if (isMenuLink(survey, index)) continue;
      matrix.seek(index, 0);
      writeFeatures(survey, index, matrix);
      scores[index] = this.#first.predict(matrix.values, index * ROW_WIDTH);
    }
    const context = new Context(layout, survey.landmarks, scores);
    for (let index = 0; index < scores.length; index++) {
      if (!isOpen(scores[index])) continue;
      matrix.seek(index, this.#columns.first.length);
      context.write(index, matrix);
    }
    return { rows: matrix.values, scores, titleIndex: survey.landmarks.titleIndex };
  }

  score(layout: Layout, facts: PageFacts): Scored {
    const { rows, scores, titleIndex } = this.describe(layout, facts);
    for (let index = 0; index < scores.length; index++) {
      if (isOpen(scores[index])) scores[index] = this.#second.predict(rows, index * ROW_WIDTH);
    }
    return { scores, titleIndex };
  }
}

/** The columns that the code writes. They are the same for every block of every page. */
export function featureColumns(survey: Survey): Columns {
  const [first, second] = [new ColumnNames(), new ColumnNames()];
  writeFeatures(survey, 0, first);
  new Context(survey.layout, survey.landmarks, new Float32Array(survey.layout.blocks.length)).write(0, second);
  return { first: first.names, second: second.names };
}

function refuseMismatch(trained: Columns, written: Columns): void {
  for (const pass of ["first", "second"] as const) {
    for (let column = 0; column < Math.max(trained[pass].length, written[pass].length); column++) {
      const [wanted = "nothing", given = "nothing"] = [trained[pass][column], written[pass][column]];
      if (wanted === given) continue;
      throw new Error(
        `The ${pass} pass was trained with ${wanted} in column ${column}, but the code writes ${given}. Run npm run train.`,
      );
    }
  }
}

/** A short link under names that speak strongly against content. It gets no row, which saves a good part of the work. */
function isMenuLink({ layout, words }: Survey, index: number): boolean {
  const { linkChars, text } = layout.blocks[index];
  const names = words.nameSum[layout.owners[index].index];
  return text.length < 60 && linkChars === text.length && names < MENU_NAMES;
}
