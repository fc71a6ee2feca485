export interface DataTable {
  caption: string | null;
  rows: Record<string, string>[];
}

/** Rows keyed by column header. A blank header becomes `column 2`, and a repeated one `Price 2`. */
export function keyedRows(headers: readonly string[], rows: readonly (readonly string[])[]): DataTable["rows"] {
  const uses = new Map<string, number>();
  const keys = headers.map((header, index) => {
    const name = header || `column ${index + 1}`;
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use === 1 ? name : `${name} ${use}`;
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
