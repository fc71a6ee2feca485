import { lazy } from "../core/lazy.js";
import type { PassageRequest, Passages } from "../passages/best.js";
import { type Task, weighChars } from "./task.js";

const best = lazy(() => import("../passages/best.js"));

const passages: Task<PassageRequest, Passages> = {
  run: async (input) => (await best()).bestPassages(input),
  weigh: ({ text, outside }) => weighChars([text, outside], 1_000_000),
};

export const PASSAGE_TASKS = { passages };
