// What models expect of SQL, and this build of SQLite lacks.

import { numberIn, type Value } from "./columns.js";
import { figureIn } from "./figures.js";
import type { Sqlite } from "./sqlite.js";

const figureOf = (value: Value): number | null => (value === null ? null : numberIn(value, "."));

function median(values: number[]): Value {
  const sorted = Float64Array.from(values).sort();
  return sorted.length === 0 ? null : (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Of a sample. */
function standardDeviation(values: number[]): Value {
  if (values.length < 2) return null;
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));
}

/** Returns the units and currencies that `number` has dropped so far. */
export function addFunctions({ connection }: Sqlite): Set<string> {
  const units = new Set<string>();
  connection.create_function("number", (value) => {
    const figure = typeof value === "string" && units.size < 2 ? figureIn(value) : undefined;
    if (figure?.unit || figure?.currency) units.add(figure.currency + figure.unit);
    return figureOf(value);
  });
  connection.create_function("regexp", (pattern, text) =>
    pattern === null || text === null ? null : Number(new RegExp(String(pattern), "u").test(String(text))),
  );
  for (const [name, compute] of Object.entries({ median, stdev: standardDeviation, stddev: standardDeviation }))
    connection.create_aggregate<number[]>(name, {
      init: () => [],
      step(values, value) {
        const figure = figureOf(value);
        if (figure !== null) values.push(figure);
        return values;
      },
      finalize: (values) => compute(values ?? []),
    });
  return units;
}
