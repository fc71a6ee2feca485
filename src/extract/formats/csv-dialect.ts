// How a delimited file parts and quotes its cells, which it never says.
import { DELIMITERS, type Delimiter, delimitedRows, type Quoting, STANDARD } from "./delimited.js";

const SAMPLE_RECORDS = 60;
/** R's write.table parts its quoted names with spaces. */
const SPACED_HEADER = /^"[^"\n]*"(?: "[^"\n]*")+\n/;

/** The one that gives the most records one width. A single column has none, so it gets one that splits nothing. */
export function likeliestDelimiter(text: string): Delimiter {
  if (SPACED_HEADER.test(text.slice(0, 10_000))) return " ";
  const scores = DELIMITERS.map((delimiter) => {
    const widths = new Map<number, number>();
    const areSplit: boolean[] = [];
    let strayQuotes = 0;
    for (const { cells } of delimitedRows(text.slice(0, 200_000), delimiter, STANDARD, SAMPLE_RECORDS)) {
      if (cells.length > 1) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
      if (cells.some((cell) => /^"|"$/.test(cell) && cell.split('"').length % 2 === 0)) strayQuotes += 1;
      areSplit.push(cells.length > 1);
    }
    // A single column's values may have a comma now and then.
    const later = areSplit.slice(areSplit.length >> 1);
    if (
      !areSplit[0] &&
      later.filter(Boolean).length * 2 < later.length &&
      areSplit.filter(Boolean).length * 2 < areSplit.length
    )
      return 0;
    return Math.max(0, ...widths.values()) - strayQuotes / 2;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** The standard way, unless another leaves fewer rows out of shape. The first escape may be anywhere in a file. */
export function likeliestQuoting(text: string, delimiter: Delimiter): Quoting {
  const others: Quoting[] = [];
  if (text.includes('\\"') || text.includes(`\\${delimiter}`)) others.push({ mark: '"', hasEscapes: true });
  if (text.includes(`${delimiter}'`) || text.includes(`'${delimiter}`)) {
    others.push({ mark: "'", hasEscapes: false });
    if (text.includes("\\'")) others.push({ mark: "'", hasEscapes: true });
  }
  if (others.length === 0) return STANDARD;
  const faults = [STANDARD, ...others].map((quoting) => {
    const widths = new Map<number, number>();
    let count = 0;
    for (const { cells } of delimitedRows(text, delimiter, quoting)) {
      widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
      count += cells.some(showsQuoting) ? 2 : 1;
    }
    return count - Math.max(...widths.values());
  });
  return [STANDARD, ...others][faults.indexOf(Math.min(...faults))];
}

/** It still has an escape, or is still wrapped in quotation marks. */
const showsQuoting = (cell: string): boolean => /^(["']).*\1$|\\["']/s.test(cell);
