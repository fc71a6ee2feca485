// Gives a column its type, from all of its cells. A wrong total is worse than none, so a doubtful column stays text.
import { dayOrderOf, isoDate, looksLikeDate } from "./days.js";
import { type DecimalSign, decimalSignOf, type Figure, figureIn, meansNoValue, valueOfFigure } from "./figures.js";
import type { Cell, UntypedTable } from "./table.js";

export type Value = string | number | null;

/** What a reader of a result should know of how a column was read. */
export type Remark =
  | "percent"
  | "percent among others"
  | "scaled"
  | "rounded"
  | "brackets dropped"
  | "point may group"
  | "dates rewritten"
  | "day order unknown"
  | "mixed units"
  | "codes";

export interface Column {
  type: "INTEGER" | "REAL" | "DATE" | "TEXT";
  values: Value[];
  /** The rows whose cells hold something that is not of the column's type, and are NULL. */
  strays: number[];
  remarks: Remark[];
}

/** Most cells of most tables, which need no closer look. It leaves out `007`, `1.200` and what a double would round. */
const SIMPLE = /^-?(?:(?:0|[1-9]\d{0,14})(?:\.(?:\d\d?|\d{4,}))?|(?:0|[1-9]\d{3,14})\.\d{3})$/;
const PADDED_OR_LONG = /^(?:0\d+|\+\d{9,}|\d{16,})$/;
const LONG_WHOLE_PART = /^(?:\d{15}|\d{1,3}(?:\D\d{3}){5})/;
/** `A123`, `12b` or `3.9.1`, which show that the plain digits beside them are codes too. */
const CODE = /^(?:(?=.*\d)(?=.*[a-z])[\w-]+|\d+(?:\.\d+){2,})$/i;
/** Under these names, 3.10 is not 3.1, and 555 123 456 is no amount. */
const NAMES_CODES = /(?:^|[\W_])(?:version|release|section|clause|(?:tele)?phone|tel|fax)(?:[\W_]|$)/i;
const VERSION = /^\d{1,3}(?:\.(?:\d|[1-4]\d))?$/;
/** Days come again and again, where times do not. */
const MOST_DATES_REMEMBERED = 20_000;
const ROWS_SAMPLED = 200;
/** A column that has this many words before its first figure is looked at no further. */
const MOST_LEADING_WORDS = 1000;

const isMostlyWords = (words: number, others: number, cells: number): boolean =>
  words * 2 >= cells || (others === 0 && words > MOST_LEADING_WORDS);

/** `isCounted` says that the caller adds or compares it, so that a code among its figures is only a stray. */
export function typedColumn(table: UntypedTable, index: number, isCounted = false): Column {
  const cells = table.rows.map((row) => row[index] ?? "");
  return asNumbers(cells, table, index, isCounted) ?? asDates(cells) ?? textColumn(cells);
}

export function textColumn(cells: readonly Cell[], ...remarks: Remark[]): Column {
  return { type: "TEXT", values: cells.map((cell) => (cell === "" ? null : String(cell))), strays: [], remarks };
}

function asNumbers(cells: readonly Cell[], table: UntypedTable, index: number, isCounted: boolean): Column | undefined {
  const figures = new Figures(cells.length);
  figures.readAll(cells);
  const { values, strays, survey, undecided, words } = figures;
  if (figures.hasPaddedOrLong) return textColumn(cells, "codes");
  if (figures.isMostlyWords || survey.count <= words) return undefined;
  const hasCodes = !isCounted && !survey.hasAmounts && strays.some((row) => CODE.test(String(cells[row])));
  const isNamedAsCodes = NAMES_CODES.test(table.header[index] ?? "") && !survey.hasAmounts && survey.hasSeparators;
  const hasVersions = !isCounted && !survey.hasAmounts && survey.hasSeparators && spellsVersions(cells);
  if (hasCodes || isNamedAsCodes || hasVersions || survey.hasOnlyLetterB) return textColumn(cells, "codes");
  // Beside 500k or 1.1bn, 3.2m is no length.
  const hasMillions = survey.hasScales && survey.units.delete("m");
  if (survey.currencies.size > 1 || survey.units.size > 1) return textColumn(cells, "mixed units");

  const sign = undecided.length > 0 ? (survey.decimalSign() ?? decimalSignIn(table)) : ".";
  for (const row of sign === "," ? undecided : []) values[row] = numberIn(cells[row], ",");
  for (const row of hasMillions ? cells.keys() : [])
    if (figureIn(String(cells[row]))?.unit === "m") values[row] = Number(`${values[row]}e6`);
  const remarks = survey.remarks();
  if (!sign && survey.hasUndecidedPoints) remarks.push("point may group");
  const isWhole = values.every((value) => value === null || Number.isSafeInteger(value));
  return { type: isWhole ? "INTEGER" : "REAL", values, strays, remarks };
}

/** A column's cells read as figures, until that is plainly wrong. */
class Figures {
  readonly values: Value[];
  readonly strays: number[] = [];
  /** The rows whose digits mean one thing with a decimal point, and another with a comma. */
  readonly undecided: number[] = [];
  readonly survey = new Survey();
  words = 0;
  hasPaddedOrLong = false;
  isMostlyWords = false;

  constructor(rows: number) {
    this.values = new Array(rows).fill(null);
  }

  readAll(cells: readonly Cell[]): void {
    cells.some((cell, row) => {
      this.#read(cell, row);
      return this.hasPaddedOrLong || this.isMostlyWords;
    });
  }

  #read(cell: Cell, row: number): void {
    if (cell === "") return;
    if (typeof cell === "number" || SIMPLE.test(cell)) {
      this.values[row] = Number(cell);
      this.survey.addSimple(cell);
    } else if (PADDED_OR_LONG.test(cell)) this.hasPaddedOrLong = true;
    else this.#readWritten(cell, row);
  }

  #readWritten(cell: string, row: number): void {
    const figure = /[\d０-９]/.test(cell) ? figureIn(cell) : undefined;
    if (figure) {
      const sign = this.survey.add(figure);
      this.values[row] = valueOfFigure(figure, sign ?? ".");
      if (!sign) this.undecided.push(row);
    } else {
      this.strays.push(row);
      if (!meansNoValue(cell)) this.isMostlyWords = isMostlyWords(++this.words, this.survey.count, this.values.length);
    }
  }
}

/** 3.10 stands beside 3.1, and no cell has the zeros of a measure or a price. */
function spellsVersions(cells: readonly Cell[]): boolean {
  const isVersion = (cell: Cell): boolean => cell === "" || (typeof cell === "string" && VERSION.test(cell));
  if (!cells.every(isVersion)) return false;
  const written = new Set(cells);
  return [...written].some((cell) => `${cell}`.endsWith(".10") && written.has(`${cell}`.slice(0, -1)));
}

/** `usual` settles digits that could be read either way. */
export function numberIn(cell: Cell, usual: DecimalSign): number | null {
  if (typeof cell === "number") return cell;
  const figure = figureIn(cell);
  return figure ? valueOfFigure(figure, decimalSignOf(figure.digits) ?? usual) : null;
}

/** What a column's figures have in common. */
class Survey {
  count = 0;
  /** Something is written as no code would be. */
  hasAmounts = false;
  hasSeparators = false;
  hasUndecidedPoints = false;
  readonly currencies = new Set<string>();
  readonly units = new Set<string>();
  readonly #scales = new Set<string>();
  readonly #signs = { ".": 0, ",": 0 };
  #percents = 0;
  #hadRemark = false;
  #hasTooManyDigits = false;
  #hasShortWhole = false;
  #hasPointBeforeZero = false;

  addSimple(cell: Cell): void {
    this.count += 1;
    if (typeof cell === "number") this.hasAmounts ||= !Number.isInteger(cell);
    else if (cell.includes(".")) {
      this.#signs["."] += 1;
      this.hasSeparators = true;
    } else this.#hasShortWhole ||= cell.length <= 3 && cell !== "0";
  }

  /** Returns its decimal sign, or undefined if its value depends on which that is. */
  add({ digits, currency, unit, scale, hadRemark, isNegative }: Figure): DecimalSign | undefined {
    this.count += 1;
    if (currency) this.currencies.add(currency);
    if (unit === "%") this.#percents += 1;
    else if (unit) this.units.add(unit);
    if (scale) this.#scales.add(scale);
    this.#hadRemark ||= hadRemark;
    this.#hasTooManyDigits ||= digits.length > 15 && LONG_WHOLE_PART.test(digits);
    this.hasAmounts ||= Boolean(currency) || unit === "%" || isNegative || digits.includes(",");
    this.hasSeparators ||= /\D/.test(digits);
    this.#hasShortWhole ||= digits.length <= 3 && /^[1-9]\d{0,2}$/.test(digits);
    if (!/[.,]/.test(digits)) return ".";
    const sign = decimalSignOf(digits);
    if (sign) this.#signs[sign] += 1;
    else if (digits.includes(".")) {
      this.hasUndecidedPoints = true;
      this.#hasPointBeforeZero ||= digits.endsWith("0");
    }
    return sign;
  }

  get hasScales(): boolean {
    return this.#scales.size > 0;
  }

  /** 1B and 2B are seats or bases, where 1.2B or $3B are billions. */
  get hasOnlyLetterB(): boolean {
    return this.#scales.size === 1 && this.#scales.has("B") && !this.hasSeparators && !this.hasAmounts;
  }

  decimalSign(): DecimalSign | undefined {
    const lead = this.#signs["."] - this.#signs[","];
    if (lead !== 0) return lead > 0 ? "." : ",";
    // Whoever writes 950 beside 1.200 would have written a decimal as 1.2.
    return this.#hasShortWhole && this.#hasPointBeforeZero ? "," : undefined;
  }

  remarks(): Remark[] {
    const remarks: Remark[] = [];
    if (this.#percents > 0) remarks.push(this.#percents === this.count ? "percent" : "percent among others");
    if (this.hasScales) remarks.push("scaled");
    if (this.#hasTooManyDigits) remarks.push("rounded");
    if (this.#hadRemark) remarks.push("brackets dropped");
    return remarks;
  }
}

const signsOfTables = new WeakMap<UntypedTable, DecimalSign | undefined>();

/** The decimal sign of a table's other columns. */
function decimalSignIn(table: UntypedTable): DecimalSign | undefined {
  if (!signsOfTables.has(table)) {
    const survey = new Survey();
    for (const cell of table.rows.slice(0, ROWS_SAMPLED).flat()) {
      const figure = typeof cell === "string" && /\d[.,]\d/.test(cell) && figureIn(cell);
      if (figure) survey.add(figure);
    }
    signsOfTables.set(table, survey.decimalSign());
  }
  return signsOfTables.get(table);
}

function asDates(given: readonly Cell[]): Column | undefined {
  if (given.some((cell) => typeof cell === "number")) return undefined;
  const cells = given as readonly string[];
  const strays: number[] = [];
  let [dates, words] = [0, 0];
  for (const cell of cells) {
    if (looksLikeDate(cell)) dates += 1;
    else if (cell !== "" && !meansNoValue(cell) && isMostlyWords(++words, dates, cells.length)) return undefined;
  }
  if (dates <= words) return undefined;
  const order = dayOrderOf(cells);
  if (order === "unknown") return textColumn(cells, "day order unknown");
  const known = new Map<string, string | null>([["", null]]);
  let isRewritten = false;
  const values = cells.map((cell, row) => {
    let date = known.get(cell);
    if (date === undefined) {
      date = isoDate(cell, order) ?? null;
      if (known.size < MOST_DATES_REMEMBERED) known.set(cell, date);
    }
    if (date === null && cell !== "") strays.push(row);
    isRewritten ||= date !== null && date !== cell;
    return date;
  });
  if (!values.some(Boolean)) return undefined;
  return { type: "DATE", values, strays, remarks: isRewritten ? ["dates rewritten"] : [] };
}
