// What a result's reader must know of the columns behind it. A column's name is the page's, unless the SQL has it too.
import { type Note, noteOf } from "../core/notes.js";
import { clip, count, oneLine } from "../core/text.js";
import type { Remark, Value } from "./columns.js";
import { figureIn } from "./figures.js";
import type { LoadedColumn, LoadedTable } from "./load.js";
import { isSqlName, type SqlToken, usesOfColumn } from "./statement.js";
import { quotedName } from "./table.js";

const MOST_LISTED = 8;
const MOST_EXAMPLES = 4;

const WORDING: Partial<Record<Remark, string>> = {
  percent: "12% is read as 12.",
  "percent among others": "Some cells are percentages (12% is read as 12) and some are not, so don't add them up.",
  scaled: "Figures such as 1.2 million or 5k are multiplied out.",
  rounded: "Figures of more than 15 digits are rounded. Add _text to a column's name for its cells as written.",
  "brackets dropped": "What stands in brackets after a figure is left out.",
  "point may group":
    "1.250 is read as a decimal. If the source writes thousands so, the values are 1000 times too small.",
  "dates rewritten": "Dates are rewritten as YYYY-MM-DD.",
  "day order unknown": "Dates stay text, and sort as text, since none shows whether the day or the month comes first.",
};

interface Labelled {
  table: LoadedTable;
  column: LoadedColumn;
  label: string;
}

function labelled(tables: readonly LoadedTable[], tokens: readonly SqlToken[]): Labelled[] {
  return tables.flatMap((table) =>
    table.columns.map((column) => {
      const typed = tokens.find((token) => isSqlName(token) && token.key === column.name.toLowerCase());
      const name = typed?.source.trim() ?? `c${(column.index ?? 0) + 1}`;
      return { table, column, label: tables.length > 1 ? `${name} of ${table.name}` : name };
    }),
  );
}

const holdsFigure = (cell: Value): boolean => figureIn(`${cell}`) !== undefined || /\d,\d{3}\b/.test(`${cell}`);

function listOf(labels: readonly string[]): string {
  const more = labels.length - MOST_LISTED;
  return labels.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Our notes, and the lines that quote the cells which became NULL. */
export function remarksOnColumns(
  tables: readonly LoadedTable[],
  tokens: readonly SqlToken[],
  unitsDropped: number,
): { notes: Note[]; quoted: string[] } {
  const columns = labelled(tables, tokens);
  const notes: Note[] = [];
  const say = (some: Labelled[], text: string, kind: Note["kind"] = "caveat"): void => {
    if (some.length > 0) notes.push(noteOf(kind, `In ${listOf(some.map(({ label }) => label))}: ${text}`));
  };
  const withStrays = columns.filter(({ column }) => column.strays.length > 0);
  for (const [isDate, noun] of [
    [false, "number"],
    [true, "date"],
  ] as const) {
    const some = withStrays.filter(({ column }) => (column.type === "DATE") === isDate);
    const cells = some.reduce((sum, { column }) => sum + column.strays.length, 0);
    const fact =
      cells === 1 ? `1 cell is not a ${noun}, so it is NULL` : `${cells} cells are not ${noun}s, so they are NULL`;
    say(some, `${fact}. Add _text to a column's name for its cells as written.`);
  }
  for (const [remark, text] of Object.entries(WORDING))
    say(
      columns.filter(({ column }) => column.remarks.some((own) => own === remark)),
      text,
    );
  say(
    columns.filter(({ column }) => unitsDropped > 1 && column.remarks.includes("mixed units")),
    "number() dropped different units or currencies, so its figures cannot be added or ranked together. Convert them with case, or keep one with where.",
    "warning",
  );
  const isTakenForNumbers = ({ column }: Labelled): boolean => {
    if (column.type !== "TEXT" || column.index === undefined) return false;
    const uses = usesOfColumn(tokens, column.name);
    if (column.remarks.includes("codes"))
      return uses.has("equated") && column.values.some((cell) => /^0\d/.test(`${cell}`));
    return uses.has("ranked") && column.values.slice(0, 200).filter(holdsFigure).length > 1;
  };
  say(
    columns.filter(isTakenForNumbers),
    "The cells are text, so '10' sorts before '9', and '07' is not 7. number(column) gives each cell's figure.",
    "warning",
  );
  const saysMoreThanDash = ({ table, column }: Labelled): boolean =>
    column.strays.some((row) => /[\p{L}\d]/u.test(String(table.source.rows[row][column.index ?? 0])));
  return { notes, quoted: withStrays.filter(saysMoreThanDash).slice(0, MOST_LISTED).map(straysLine) };
}

function straysLine({ table, column }: Labelled): string {
  const tally = new Map<string, number>();
  for (const row of column.strays) {
    const cell = String(table.source.rows[row][column.index ?? 0]);
    tally.set(cell, (tally.get(cell) ?? 0) + 1);
  }
  const examples = [...tally]
    .slice(0, MOST_EXAMPLES)
    .map(([cell, times]) => `'${clip(oneLine(cell), 40)}'${times > 1 ? ` (${times})` : ""}`);
  if (tally.size > examples.length) examples.push(`and ${count(tally.size - examples.length, "other")}`);
  return `NULL in ${table.name}.${quotedName(column.name)}: ${examples.join(", ")}`;
}

/** Why a statement would give a wrong figure: SQLite adds '1,200' as 1, and puts '9' above 10. */
export function misuseOfText(tables: readonly LoadedTable[], tokens: readonly SqlToken[]): string | undefined {
  const columns = labelled(tables, tokens).filter(({ column }) => column.index !== undefined);
  for (const { column, label } of columns) {
    const { name, type, values, remarks } = column;
    if (type !== "TEXT") continue;
    const uses = usesOfColumn(tokens, name);
    const isSafeToAdd = (): boolean => values.every((cell) => cell === null || /^\d{1,15}$/.test(`${cell}`));
    if (!values.some(Boolean) || !(uses.has("compared") || (uses.has("added") && !isSafeToAdd()))) continue;
    const reason = remarks.includes("mixed units")
      ? "its figures are in different units or currencies"
      : remarks.includes("codes")
        ? "it holds codes"
        : "most of its cells are not figures";
    return `The column ${label} is text, since ${reason}, so using it as a number would give a wrong result. number(column) gives each cell's figure, or NULL; pick the rows that belong together with where.`;
  }
  return undefined;
}
