import { middleX, shareOf } from "../geometry.js";
import type { Piece } from "../lines.js";
import { LIST_MARKER } from "../paragraphs.js";
import type { Row } from "./columns.js";
import { isValue, saysSomething } from "./table.js";

/** Lists, contents, formulas, charts' labels and columns of prose line up too. */
export function isPlausible(
  rows: readonly Row[],
  texts: readonly string[][],
  header: readonly string[],
  isVouchedFor: boolean,
): boolean {
  const hasHeader = header.some(Boolean);
  const full = texts.filter((row) => row.filter(Boolean).length > 1);
  const width = texts[0]?.length ?? 0;
  const columns = Array.from({ length: width }, (_, column) => full.map((row) => row[column] ?? "").filter(Boolean));
  const [first = [], last = []] = [columns[0], columns.at(-1)];
  const hasFigures = columns
    .slice(1)
    .some((cells) => cells.length * 2 >= full.length && cells.length > 0 && shareOf(cells, isValue) > 0.6);
  const fewest =
    hasFigures && hasHeader && width > 2 ? 1 : isVouchedFor || (hasFigures && (hasHeader || width > 2)) ? 2 : 3;
  if (
    full.length < fewest ||
    (full.length < 2 && !/\p{L}/u.test(full[0]?.[0] ?? "")) ||
    full.length < texts.length * 0.4
  )
    return false;
  const isLabelled = shareOf(texts, ([label = ""]) => /\p{L}{2}/u.test(label)) > 0.7;
  const leastFilled = isLabelled && full.length > 2 ? 0.5 : isVouchedFor ? 0.6 : 0.8;
  if (shareOf((isLabelled ? full : texts).flat(), Boolean) < leastFilled) return false;
  if (
    width === 2 &&
    shareOf(first, (text) => (LIST_MARKER.test(text) && text.length < 6) || /^[\d.]+$|^\W$/.test(text)) > 0.6 &&
    !hasFigures
  )
    return false;
  const hasNames = header.filter((name) => /\p{L}{2}/u.test(name)).length * 2 >= width;
  const isNamed =
    /\p{L}{3}/u.test(header.at(-1) ?? "") && !/^(?:page|seite|página|[ivx]+)\b/i.test(header.at(-1) ?? "");
  if ((!isNamed && isContents(columns)) || (!hasNames && (isAxis(first) || isAxis(last)))) return false;
  if (shareOf([...header, ...full.flat()].filter(Boolean), (text) => /[=∈∑∫→⇒⊂⊆∀∃]/.test(text)) > 0.15 && !isVouchedFor)
    return false;
  if (
    shareOf(columns, (cells) => shareOf(cells, (text) => text.length > 60) > 0.5) === 1 &&
    (!isVouchedFor || full.length < 3 || header.some((name) => name.length > 60))
  )
    return false;
  // Equations are numbered down the right margin.
  if (hasHeader && [header.at(-1) ?? "", ...last].every((text) => /^\([\d.]+[a-z]?\)$/.test(text))) return false;
  if (!saysSomething(hasHeader ? [[...header], ...texts] : texts)) return false;
  const cells = Array.from({ length: width }, (_, column) => rows.flatMap((row) => row[column]?.[0] ?? []));
  const lineUp = shareOf(cells.slice(1), linesUp) >= 0.7;
  return lineUp && (isVouchedFor || hasFigures || (width > 2 && full.length > 2));
}

function linesUp(cells: readonly Piece[]): boolean {
  const edges = [({ left }: Piece) => left, ({ right }: Piece) => right, middleX];
  return edges.some((edge) =>
    cells.some((one) => shareOf(cells, (other) => Math.abs(edge(one) - edge(other)) < one.size * 0.6) >= 0.6),
  );
}

/** Titles, perhaps numbered, before page numbers that never go down. */
function isContents(columns: readonly string[][]): boolean {
  const pages = (columns.at(-1) ?? []).filter((text) => !/^[ivx]+$/.test(text));
  const rise = pages.every((text, index) => /^\d{1,4}$/.test(text) && Number(text) >= Number(pages[index - 1] ?? 0));
  return (
    columns.length <= 3 &&
    pages.length > 3 &&
    rise &&
    shareOf(columns.at(-2) ?? [], (text) => /\p{L}{3}/u.test(text)) > 0.7
  );
}

/** Numbers that fall by equal steps. */
function isAxis(texts: readonly string[]): boolean {
  const values = texts.filter(isValue).map((text) => Number(text.replace(/[^\d.-]/g, "")));
  const steps = values.slice(1).map((value, index) => (values[index] ?? 0) - value);
  return steps.length > 1 && steps.every((step) => step > 0 && Math.abs(step - (steps[0] ?? 0)) < 1e-6);
}
