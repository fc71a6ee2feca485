// The figures and dates that some words state, and whether they are those of a claim.
import { blanked, datesIn, givesDate, type NamedDate } from "./days.js";
import { type DecimalHabit, decimalHabitOf, figuresIn, type StatedFigure } from "./figures.js";
import { isMoneyOrShare } from "./units.js";

export interface Amounts {
  figures: StatedFigure[];
  dates: NamedDate[];
}

/** What surrounds a stated figure and bears on how it is read. */
export interface Setting {
  /** A table's cell leaves its unit to the header. */
  isCell?: boolean;
  /** From a line such as "in millions". */
  scale?: number;
  /** The claim or the statement speaks of a fall or a loss, so a minus may be in words. */
  isFall?: boolean;
}

const FALL =
  /\b(?:fell|fall(?:s|en|ing)?|los[st]\w*|declin\w+|decreas\w+|drop\w*|down|minus|below|negative|lower|reduc\w+|shr[aiu]nk|deficit|contract(?:ed|ion)|cut|outflows?)\b/i;
/** As 10-K, which counts nothing. */
const FORM = /\b\d+-[A-Z]\b/g;
/** As 3.11.2, which is neither a figure nor a date. */
const RELEASE = /(?<![\d./])\d\d?(?:\.\d\d?){2}(?!\.?\d)/g;
const ADDRESS = /\bhttps?:\/\/\S+/g;
/** A round figure is no further than this share from the true one, however few its digits. */
const WIDEST_ROUNDING = 0.1;

export const speaksOfFall = (text: string): boolean => FALL.test(text);

export function amountsIn(text: string, decimalSign?: DecimalHabit): Amounts {
  const words = text.replace(ADDRESS, (address) => "\0".repeat(address.length));
  const dates = datesIn(words);
  return { dates, figures: figuresIn(dates.reduce(blanked, words), decimalSign) };
}

/** Those that a sentence asserts. "One" is seldom a count. */
export function claimedAmounts(text: string, decimalSign?: DecimalHabit): Amounts {
  const { figures, dates } = amountsIn(text, decimalSign);
  const isCount = ({ text }: StatedFigure): boolean => !/^(?:one|zero)$/i.test(text);
  return { dates, figures: figures.filter(isCount) };
}

export const yearsOf = ({ figures, dates }: Amounts): number[] => [
  ...figures.flatMap(({ isYear, readings }) => (isYear ? readings[0].value : [])),
  ...dates.flatMap(({ readings }) => readings[0].year ?? []),
];

const isSame = (a: number, b: number): boolean => Math.abs(a - b) <= Math.abs(a) * 1e-12;

function unitsAgree(claimed: readonly string[], stated: readonly string[], isCell = false): boolean {
  if (claimed.length > 0 && stated.length > 0) return claimed.some((unit) => stated.includes(unit));
  if (stated.length === 0) return isCell || claimed.length === 0 || !claimed.every(isMoneyOrShare);
  return !stated.includes("%");
}

/** Whether one could stand in the other's place. */
export function isSameSort(claimed: StatedFigure, stated: StatedFigure, { isCell }: Setting): boolean {
  const [[{ units: wanted }], [{ units }]] = [claimed.readings, stated.readings];
  if (claimed.isYear !== stated.isYear || /^one$/i.test(stated.text)) return false;
  return units.length === 0 ? isCell || wanted.length === 0 : units.some((unit) => wanted.includes(unit));
}

/** Whether a page's figure is the claimed one. It is `rounded` only where the claim shows that it rounds. */
export function givesFigure(
  stated: StatedFigure,
  claimed: StatedFigure,
  setting: Setting,
): "exact" | "rounded" | undefined {
  const signsDiffer = stated.sign !== "bracketed" && (stated.sign === "-") !== (claimed.sign === "-");
  if (signsDiffer && !setting.isFall) return undefined;
  if (claimed.isVersion && stated.isVersion) return givesVersion(stated.digits, claimed.digits) ? "exact" : undefined;
  const scales = stated.isScaled || stated.isYear || !setting.scale ? [1] : [1, setting.scale];
  let found: "rounded" | undefined;
  for (const { value, units } of stated.readings) {
    for (const wanted of claimed.readings) {
      if (!unitsAgree(wanted.units, units, setting.isCell)) continue;
      const isAsWritten =
        claimed.digits !== "" && claimed.digits === stated.digits && !claimed.isScaled && !stated.isScaled;
      if (isAsWritten || scales.some((scale) => isSame(wanted.value, value * scale))) return "exact";
      if (!claimed.isYear && !stated.isYear && scales.some((scale) => roundsTo(value * scale, wanted, claimed)))
        found = "rounded";
    }
  }
  return found;
}

function roundsTo(
  exact: number,
  { value, step }: StatedFigure["readings"][number],
  { hedge, isScaled }: StatedFigure,
): boolean {
  const off = exact - value;
  if (Math.abs(off) > value * WIDEST_ROUNDING) return false;
  if (!hedge) return isScaled && value >= 10 * step && Math.abs(off) <= step / 2;
  // The zeros of "about 1,200" are not digits that it vouches for.
  let width = step;
  while (width > 0 && width < value && isSame(value, Math.round(value / (width * 10)) * width * 10)) width *= 10;
  if (hedge === "near") return Math.abs(off) <= width / 2;
  return Math.abs(off) < width && off > 0 === (hedge === "above");
}

/** A claim's figures and dates that a quote does not have. What the quote stands `under` may give a year or a scale. */
export function amountsLacking(claim: string, quote: string, under: string): string[] {
  const claimed = claimedAmounts(
    claim.replace(FORM, (name) => "\0".repeat(name.length)),
    decimalHabitOf(claim),
  );
  const stated = amountsIn(quote, decimalHabitOf(quote));
  const versions: string[] = `${under} ${quote}`.match(/\d+(?:\.\d+)*/g) ?? [];
  const hasVersion = (version: string): boolean => versions.some((own) => givesVersion(own, version));
  const years = [...yearsOf(stated), ...yearsOf(amountsIn(under))];
  const setting = {
    isCell: (under + quote).includes("|"),
    scale: scaleIn(`${under} ${quote}`),
    isFall: speaksOfFall(claim + quote),
  };
  const hasFigure = (figure: StatedFigure): boolean =>
    (figure.isVersion && hasVersion(figure.digits)) ||
    (figure.isYear && years.includes(figure.readings[0].value)) ||
    stated.figures.some((own) => givesFigure(own, figure, setting));
  const hasDate = (date: NamedDate): boolean =>
    stated.dates.some((own) => givesDate(own, date, (year) => years.includes(year)));
  const lacking = [
    ...claimed.figures.filter((figure) => !hasFigure(figure)),
    ...claimed.dates.filter((date) => !hasDate(date)),
    ...[...claim.matchAll(RELEASE)].flatMap(({ 0: text, index: start }) => (hasVersion(text) ? [] : { text, start })),
  ];
  return [...new Set(lacking.sort((a, b) => a.start - b.start).map(({ text }) => text))];
}

/** What a line such as "(in millions)" or "£000" multiplies the figures under it by. */
export function scaleIn(text: string): number | undefined {
  const [, word, sign] =
    /(?:\bin |\(|\p{Sc} ?)(thousand|million|billion)s?\b(?! of (?!dollars|euros|pounds|U))|\p{Sc} ?['’]?(000|m|bn)\b/iu.exec(
      text,
    ) ?? [];
  const letter = (word ?? sign)?.[0].toLowerCase();
  return letter ? { t: 1e3, 0: 1e3, m: 1e6, b: 1e9 }[letter] : undefined;
}

/** 3.10.2 is a release of 3.10 and of 3, but not of 3.1. */
function givesVersion(stated: string, claimed: string): boolean {
  return `${stated}.`.startsWith(`${claimed}.`) || `${stated}.0` === claimed;
}
