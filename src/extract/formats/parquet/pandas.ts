// What pandas keeps only in its own metadata. Without it, a duration or a month is a bare count, and an index is gone.
import { isRecord, parseJson } from "../../../core/text.js";
import type { Table } from "../../../document/model.js";
import { EXACT_PARSERS } from "./values.js";

const UNITS = new Map(Object.entries({ s: "seconds", ms: "milliseconds", us: "microseconds", ns: "nanoseconds" }));

const yearOf = (periods: number, perYear: number): number => 1970 + Math.floor(periods / perYear);
const partOf = (periods: number, perYear: number): number => (((periods % perYear) + perYear) % perYear) + 1;
/** From a count of periods since 1970 began. */
const PERIODS = new Map<string, (periods: number) => string>([
  ["D", EXACT_PARSERS.dateFromDays],
  ["M", (months) => `${yearOf(months, 12)}-${String(partOf(months, 12)).padStart(2, "0")}`],
  ["Q-DEC", (quarters) => `${yearOf(quarters, 4)}Q${partOf(quarters, 4)}`],
  ["Y-DEC", (years) => String(yearOf(years, 1))],
  ["A-DEC", (years) => String(yearOf(years, 1))],
]);

const recordsIn = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isRecord) : []);

export function asPandasShows(header: string[], rows: string[][], total: number, metadata = ""): Table {
  const frame = parseJson(metadata);
  for (const { field_name, numpy_type } of recordsIn(isRecord(frame) && frame.columns)) {
    const column = header.indexOf(String(field_name));
    const [, kind, unit] = /^(timedelta64|period)\[([\w-]+)\]$/.exec(String(numpy_type)) ?? [];
    if (!kind || column < 0) continue;
    const write = kind === "period" && PERIODS.get(unit);
    if (write) for (const cells of rows) cells[column] &&= write(Number(cells[column]));
    else header[column] += ` (${kind === "period" ? `${unit} periods since 1970` : (UNITS.get(unit) ?? unit)})`;
  }
  const [{ name, start, step, stop } = {}] = recordsIn(isRecord(frame) && frame.index_columns);
  // A file that was filtered or joined may still carry the range of the one that it came from.
  const fits = Math.ceil((Number(stop) - Number(start)) / Number(step)) === total;
  if (typeof name === "string" && fits) {
    header.unshift(name);
    rows.forEach((cells, at) => void cells.unshift(String(Number(start) + at * Number(step))));
  }
  return { kind: "table", header, rows };
}
