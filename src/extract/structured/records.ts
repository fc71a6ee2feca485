import { clip } from "../../core/text.js";

export interface DataTable {
  caption: string | null;
  rows: Record<string, string>[];
}

/** A key is repeated in every row. */
const LONGEST_KEY = 200;

/** Rows keyed by column header. A blank header becomes `column 2`, and a repeated one `Price 2`. */
export function keyedRows(headers: readonly string[], rows: readonly (readonly string[])[]): DataTable["rows"] {
  const uses = new Map<string, number>();
  const taken = new Set<string>();
  const keys = headers.map((header, index) => {
    const name = clip(header, LONGEST_KEY) || `column ${index + 1}`;
    let key = name;
    while (taken.has(key)) {
      uses.set(name, (uses.get(name) ?? 1) + 1);
      key = `${name} ${uses.get(name)}`;
    }
    taken.add(key);
    return key;
  });
  // Far shorter rows are not padded, or one wide row would multiply the size of all the others.
  return rows.map((cells) =>
    Object.fromEntries(keys.slice(0, cells.length + 40).map((key, index) => [key, cells[index] ?? ""])),
  );
}

/** Gathers values by name: one stands alone, and several become a list. */
export function grouped<T>(pairs: Iterable<readonly [string, T]>): Record<string, T | T[]> {
  const lists = new Map<string, T[]>();
  for (const [name, value] of pairs) {
    if (!lists.has(name)) lists.set(name, []);
    lists.get(name)?.push(value);
  }
  return Object.fromEntries(
    [...lists].map(([name, values]) => [name, values.length === 1 ? (values[0] as T) : values]),
  );
}
