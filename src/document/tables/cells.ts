// What a cell's words need before they are shown on one line.
import type { Table } from "../model.js";
import { type Inline, spansOf, wordsOf } from "../spans.js";

const BREAK = /[\n\t]/;

/** A string where nothing is marked, which takes far less memory. */
export function simplest(content: Inline): Inline {
  if (typeof content === "string" || content.some(({ marks, href }) => marks !== 0 || href)) return content;
  return content.map(({ text }) => text).join("");
}

/** A `gap` that is about to become a space must not make 1 200 of 1 and 200. */
export function withFiguresApart(content: Inline, gap = BREAK): Inline {
  const words = wordsOf(content);
  if (!gap.test(words)) return content;
  let start = 0;
  const spans = spansOf(content).map((part) => {
    const text = part.text.replace(/\s+/g, (space, at: number) => {
      const isAfterFigure = /\d/.test(words[start + at - 1] ?? "");
      const whole = (isAfterFigure && /^\s+(?=\d)/.exec(words.slice(start + at))?.[0]) || "";
      return gap.test(whole) ? `;${space}` : space;
    });
    start += part.text.length;
    return { ...part, text };
  });
  return simplest(spans);
}

/** The same for each cell, in place, since a copy of a long table would double what it takes. */
export function setFiguresApart({ header, rows }: Table): void {
  for (const cells of [header, ...rows])
    cells.forEach((cell, column) => {
      cells[column] = withFiguresApart(cell);
    });
}
