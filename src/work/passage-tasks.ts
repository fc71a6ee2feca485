import { lazy } from "../core/lazy.js";
import type { AcrossRequest, DocumentPassages } from "../passages/across.js";
import type { PassageRequest, Passages } from "../passages/best.js";
import { type Task, weighChars } from "./task.js";

const across = lazy(() => import("../passages/across.js"));
const best = lazy(() => import("../passages/best.js"));
const ranking = lazy(() => import("../passages/rank-texts.js"));

const passages: Task<PassageRequest, Passages> = {
  run: async (input) => (await best()).bestPassages(input),
  weigh: ({ text, outside }) => weighChars([text, outside], 1_000_000),
};

const passagesAcross: Task<AcrossRequest, DocumentPassages[]> = {
  run: async (input) => (await across()).passagesAcross(input),
  weigh: ({ documents }) =>
    weighChars(
      documents.flatMap(({ text, outside }) => [text, outside]),
      500_000,
    ),
};

const rank: Task<{ texts: string[]; wordings: string[] }, number[]> = {
  run: async ({ texts, wordings }) => (await ranking()).rankTexts(texts, wordings),
  weigh: ({ texts }) => weighChars(texts, 500_000),
};

export const PASSAGE_TASKS = { passages, passagesAcross, rank };
