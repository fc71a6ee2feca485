// The data in text that came as text: its tables, ruled or only delimited, its JSON and its `key: value` lines.
import { cellsOfRow, markdownAsData } from "../../document/markdown/cells.js";
import { indexedAsSent } from "../../document/markdown/scan.js";
import { titleAt } from "../../document/markdown/titles.js";
import type { Table, Verbatim } from "../../document/model.js";
import { entriesOf, type IndexEntry } from "../../document/text-index.js";
import { type Delimiter, lineAt, recordAt } from "../formats/delimited.js";
import type { Gatherer } from "./gatherer.js";
import { closingIndex, parseCleanJson } from "./loose-json.js";

/** A table in a text, and where the text goes on. */
type Found = Table & { end: number };

const RULE_CELL = /^:?-+:?$/;
const RULE = /^\s*[|:+=-]+\s*$/;
const IN_PROSE: Delimiter[] = ["|", "\t", ";", ","];
/** In code, a bar is a pipe or an operator. */
const IN_CODE: Delimiter[] = ["\t", ";", ","];
const DATA_FENCE = /^\s*(?:`{3,}|~{3,}) *(?:[ct]sv|te?xt)?\s*$/i;

export function gatherFromText(source: string, syntax: Verbatim["syntax"], gatherer: Gatherer): void {
  const whole = parseCleanJson(source);
  const { values, rest } = whole ? { values: [whole], rest: "" } : takeJson(source);
  gatherer.json(values);
  const indexed = indexedAsSent(rest, syntax === "json" ? "code" : syntax);
  const plain = syntax === "markdown" ? markdownAsData : String;
  let done = 0;
  for (const entry of entriesOf(indexed.index)) {
    if (entry.end <= done) continue;
    const { kind, start, end } = entry;
    if (kind === "heading") gatherer.heading(titleAt(indexed, entry));
    else if (kind === "table" || kind === "rows") gatherer.table(ruledTable(rest, entry, plain));
    else if (kind !== "code") done = gatherLines(rest, Math.max(start, done), entry, gatherer);
    else if (DATA_FENCE.test(lineAt(rest, start).text)) gatherLines(rest.slice(0, end), start, entry, gatherer);
  }
}

function ruledTable(text: string, { kind, start, end }: IndexEntry, plain: (cell: string) => string): Table {
  // A table that was drawn in text may have a rule under every row.
  const lines = text
    .slice(start, end)
    .split("\n")
    .filter((line, at) => at === 0 || !((at === 1 && kind === "table") || RULE.test(line)));
  const [header, ...rows] = lines.map((line) => cellsOfRow(line).map((cell) => plain(cell)));
  return { kind: "table", header, rows };
}

/** Returns where it stopped, since a quoted cell may hold a blank line. */
function gatherLines(text: string, from: number, { kind, end }: IndexEntry, gatherer: Gatherer): number {
  const delimiters = kind === "code" || kind === "verbatim" ? IN_CODE : IN_PROSE;
  let at = from;
  while (at < end) {
    const line = lineAt(text, at);
    const table = delimitedTableAt(text, at, delimiters);
    if (table) gatherer.table(table);
    else gatherer.line(line.text, kind !== "item" && !/^[-*>[] /.test(line.text));
    at = table?.end ?? line.end;
  }
  return at;
}

export function takeJson(text: string): { values: object[]; rest: string } {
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
    const value = end > 0 ? parseCleanJson(text.slice(index, end)) : undefined;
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

/** The longest run of records that has one delimiter and one width. */
function delimitedTableAt(text: string, start: number, delimiters: readonly Delimiter[]): Found | undefined {
  const line = lineAt(text, start).text;
  for (const delimiter of delimiters.filter((sign) => line.includes(sign))) {
    const { cells: header, end } = recordAt(text, start, delimiter);
    // Prose has commas too, but its clauses are long or end a sentence, and neither `key: a, b` nor 1,234 is a header.
    if (
      header.length < 2 ||
      (delimiter === "," && /(?:^|[\s\p{Sc}])\d{1,3},\d{3}\b/u.test(line)) ||
      header.some((cell) => cell.length > 40 || /[.!?]$|:\*{0,2} /.test(cell))
    )
      continue;
    const found: Found = { kind: "table", header, rows: [], end };
    for (
      let record = recordAt(text, end, delimiter);
      record.cells.length === header.length;
      record = recordAt(text, record.end, delimiter)
    ) {
      if (!record.cells.every((cell) => RULE_CELL.test(cell))) found.rows.push(record.cells);
      found.end = record.end;
    }
    if (found.end > end) return found;
  }
  return undefined;
}
