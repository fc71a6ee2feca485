import { clip } from "../../core/text.js";
import type { Table } from "../../document/model.js";
import { type DataTable, dataOfTable, type FoundData, grouped } from "./records.js";

const LONGEST_CAPTION = 300;
const MOST_LABELS = 4;
const KEY_VALUE =
  /^(?:[-*•] )?\*{0,2}([\p{L}_][\p{L}\p{N} _./()-]{0,50}?)\*{0,2} ?[:：](?:\*\*)?(?:[ \t]+|(?<=：))(\S.*)$/u;

/** Takes a document's parts in order, and names each table by what stands above it. */
export class Gatherer {
  page: number | undefined;
  readonly #keepsLines: boolean;
  readonly #tables: DataTable[] = [];
  readonly #pairs: [string, string][] = [];
  readonly #values: object[] = [];
  #heading = "";
  #labels: string[] = [];

  /** A file that is all tables `keepsLines`: each other line is a title or a footnote. */
  constructor(keepsLines: boolean) {
    this.#keepsLines = keepsLines;
  }

  heading(title: string): void {
    [this.#heading, this.#labels] = [title, []];
  }

  line(line: string, mayLabel: boolean): void {
    if (line === "") return;
    if (this.#keepsLines) return void this.#labels.push(line);
    // Under a heading, lines that are no sentences name the table that follows. The last alone may be one column's.
    const isLabel =
      mayLabel && (this.#heading || this.page) && line.length < LONGEST_CAPTION / 2 && !/[.!?]$/.test(line);
    this.#labels = isLabel ? [...this.#labels, line].slice(-MOST_LABELS) : [];
    const [, key, value] = KEY_VALUE.exec(line) ?? [];
    if (key && value) this.#pairs.push([key.trim(), value.trim()]);
  }

  table(table: Table): void {
    const data = dataOfTable(table);
    const labels = this.#labels.splice(0);
    const earlier = table.continues ? this.#tables.at(-1) : undefined;
    if (earlier) for (const row of data.rows) earlier.rows.push(row);
    else if (data.rows.length > 0) this.#tables.push({ ...data, caption: data.caption ?? this.#captionOf(labels) });
    if (earlier && data.valuesOfRow) {
      earlier.valuesOfRow ??= new Map();
      for (const [row, values] of data.valuesOfRow) earlier.valuesOfRow.set(row, values);
    }
    const whole = this.#tables.at(-1);
    if (!whole || this.page === undefined) return;
    whole.pageOfRow ??= new Map();
    for (const row of data.rows) whole.pageOfRow.set(row, this.page);
  }

  json(values: readonly object[]): void {
    for (const value of values) this.#values.push(value);
  }

  finish(): Required<Pick<FoundData, "meta" | "tables" | "embedded">> {
    const remarks = this.#keepsLines ? this.#labels.map((line) => ["note", line] as const) : [];
    return {
      meta: grouped([...this.#pairs, ...remarks]),
      tables: this.#tables,
      embedded: grouped(this.#values.map((value) => ["json", value])),
    };
  }

  #captionOf(labels: string[]): string | null {
    if (this.#keepsLines) return labels.join("\n") || null;
    return clip([this.#heading, labels.join(" / ")].filter(Boolean).join(": "), LONGEST_CAPTION) || null;
  }
}
