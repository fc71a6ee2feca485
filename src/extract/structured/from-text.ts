import { asData, closingIndex, parseExactJson } from "./loose-json.js";
import { type DataTable, grouped, keyedRows } from "./records.js";

export interface TextData {
  meta: Record<string, string | string[]>;
  tables: DataTable[];
  embedded: Record<string, unknown>;
}

const DELIMITERS = ["|", "\t", ";", ","];
const KEY_VALUE =
  /^[ \t]*(?:[-*] )?\*{0,2}([\p{L}_][\p{L}\p{N} _./()-]{0,50}?)\*{0,2} ?[:：](?:\*\*)?(?:[ \t]+|(?<=：))(\S.*)$/u;

/** Embedded JSON, delimited tables and `key: value` lines. */
export function readTextData(source: string, contentType = ""): TextData {
  const whole = asData(parseExactJson(source));
  if (whole) return { meta: {}, tables: [], embedded: { json: whole } };
  if (/^text\/(?:csv|tab-separated-values)/i.test(contentType))
    return { meta: {}, tables: declaredTable(source), embedded: {} };
  const { values, rest } = takeJson(source);
  const lines = rest.split("\n");
  const tables: DataTable[] = [];
  const pairs: [string, string][] = [];
  for (let at = 0; at < lines.length; ) {
    const table = tableAt(lines, at);
    if (table?.rows.length) tables.push({ caption: null, rows: table.rows });
    else if (!table) {
      const [, key, value] = KEY_VALUE.exec(lines[at] ?? "") ?? [];
      if (key && value) pairs.push([key.trim(), value.trim()]);
    }
    at = table?.end ?? at + 1;
  }
  return { meta: grouped(pairs), tables, embedded: grouped(values.map((value) => ["json", value])) };
}

function takeJson(text: string): { values: object[]; rest: string } {
  const values: object[] = [];
  const kept: string[] = [];
  let readTo = 0;
  let keptTo = 0;
  /** Each opening that never closes costs a scan to the end, so only a few are forgiven. */
  let unclosed = 0;
  for (const { index } of text.matchAll(/\{\s{0,200}"|\[\s{0,200}[{["]|^\[(?=[\d-][^\n]{0,200},)/gm)) {
    if (index < readTo) continue;
    const end = closingIndex(text, index);
    if (end < 0 && ++unclosed > 5) break;
    const value = end > 0 ? asData(parseExactJson(text.slice(index, end))) : undefined;
    readTo = Math.max(readTo, end);
    if (!value) continue;
    values.push(value);
    // Inside a line it may also be a cell or a key's value, so it stays.
    if (index > 0 && text[index - 1] !== "\n" && !text.slice(index, end).includes("\n")) continue;
    kept.push(text.slice(keptTo, index));
    keptTo = end;
  }
  return { values, rest: kept.join("") + text.slice(keptTo) };
}

/** A file that says it is a table needs no guessing: every record counts, however ragged. */
function declaredTable(source: string): DataTable[] {
  const lines = source.split("\n");
  const start = lines.findIndex((line) => line.trim() !== "");
  const widthBy = (delimiter: string): number => recordAt(lines, start, delimiter).cells.length;
  const delimiter = DELIMITERS.reduce((best, next) => (widthBy(next) >= widthBy(best) ? next : best));
  const records: string[][] = [];
  for (let at = Math.max(0, start); at < lines.length; ) {
    const { cells, end } = recordAt(lines, at, delimiter);
    if (cells.some(Boolean)) records.push(cells);
    at = end;
  }
  const width = records.reduce((widest, { length }) => Math.max(widest, length), 0);
  const headers = Array.from({ length: width }, (_, column) => records[0]?.[column] ?? "");
  return records.length > 1 ? [{ caption: null, rows: keyedRows(headers, records.slice(1)) }] : [];
}

/** The longest run of records that has one delimiter and one width, starting at a line. */
function tableAt(lines: string[], start: number): { rows: DataTable["rows"]; end: number } | undefined {
  for (const delimiter of DELIMITERS) {
    if (!lines[start]?.includes(delimiter)) continue;
    const header = recordAt(lines, start, delimiter);
    // Prose has commas too, but its clauses are long or end a sentence, and neither `key: a, b` nor 1,234 is a header.
    if (
      header.cells.length < 2 ||
      (delimiter === "," && /(?:^|[\s\p{Sc}])\d{1,3},\d{3}\b/u.test(lines[start] ?? "")) ||
      (delimiter !== "|" && header.cells.some((cell) => cell.length > 40 || /[.!?]$|:\*{0,2} /.test(cell)))
    )
      continue;
    const rows: string[][] = [];
    let end = header.end;
    while (lines[end]?.includes(delimiter)) {
      const record = recordAt(lines, end, delimiter);
      if (record.cells.length !== header.cells.length) break;
      if (!record.cells.every((cell) => /^:?-+:?$/.test(cell))) rows.push(record.cells);
      end = record.end;
    }
    if (end > header.end) return { rows: keyedRows(header.cells, rows), end };
  }
  return undefined;
}

const MOST_LINES_IN_CELL = 50;

/** One record. A quoted CSV cell may hold delimiters, doubled quotes and line breaks. */
function recordAt(lines: string[], start: number, delimiter: string): { cells: string[]; end: number } {
  const line = lines[start] ?? "";
  if (delimiter === "|") {
    const cells = line
      .trim()
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/);
    return { cells: cells.map((cell) => cell.replaceAll("\\|", "|").trim()), end: start + 1 };
  }
  const cells: string[] = [];
  let cell = "";
  let isQuoted = false;
  let end = start;
  do {
    const text = lines[end++] ?? "";
    for (let at = 0; at < text.length; at++) {
      const sign = text.charAt(at);
      if (sign === '"' && isQuoted && text[at + 1] === '"') cell += text[at++];
      else if (sign === '"' && (isQuoted || (cell.length < 4 && cell.trim() === ""))) isQuoted = !isQuoted;
      else if (sign === delimiter && !isQuoted) {
        cells.push(cell.trim());
        cell = "";
      } else cell += sign;
    }
    if (isQuoted) cell += "\n";
  } while (isQuoted && end < lines.length && end - start < MOST_LINES_IN_CELL);
  return { cells: [...cells, cell.trim()], end };
}
