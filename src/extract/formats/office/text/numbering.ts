// The labels of list items, which files don't store but only say how to count.
import { numeral } from "../../../numerals.js";
import { inFont } from "./manuscript.js";

export interface ListLevel {
  start: number;
  /** By its name in DOCX, such as `lowerRoman` or `bullet`. */
  format: string;
  /** The label, where `%1` is the first level's number. Or the bullet. */
  pattern: string;
  font?: string;
  /** Every number in its label is in figures. */
  isLegal?: boolean;
  /** Only items less indented than this start it again. */
  restartsBelow?: number;
}

const LONGEST_PATTERN = 200;

/** A tick, a cross or a box says something of its item. Any other bullet is only a bullet. */
export const labelOfBullet = (bullet: string): string => (/^[☐☑☒✓✔✗✘✕✖❌✅]$/.test(bullet) ? bullet : "");

/** Counts the items of one list. */
export class ListCounter {
  readonly #numbers: (number | undefined)[] = [];
  readonly #restarts = new Map<number, number>();

  /** The next item at this indent has this number. */
  restart(indent: number, number: number): void {
    this.#restarts.set(indent, number);
  }

  /** The next item's label, which is empty for a bullet. A blank bullet is how some programs go on with an item. */
  next(levels: readonly (ListLevel | undefined)[], indent: number): string | undefined {
    const level = levels[indent];
    if (!level) return "";
    const numbers = this.#numbers;
    numbers[indent] = this.#restarts.get(indent) ?? (numbers[indent] ?? level.start - 1) + 1;
    this.#restarts.delete(indent);
    for (let deeper = indent + 1; deeper < numbers.length; deeper++)
      if (indent < (levels[deeper]?.restartsBelow ?? deeper)) numbers[deeper] = undefined;
    if (level.pattern === " ") return undefined;
    if (level.format === "bullet") return labelOfBullet(inFont(level.pattern, level.font));
    const label = level.pattern.slice(0, LONGEST_PATTERN).replace(/%(10|[1-9])/g, (_, place: string) => {
      const at = Number(place) - 1;
      // A level that was skipped has had its first number.
      if (at < indent) numbers[at] ??= levels[at]?.start;
      return numeral(numbers[at] ?? 1, level.isLegal ? "decimal" : (levels[at]?.format ?? "decimal"));
    });
    return label.trim();
  }
}

/** One of a Word file's lists. Several may share a counter, and start it again when they are first used. */
export interface WordList {
  levels: (ListLevel | undefined)[];
  counter: ListCounter;
  restarts: [indent: number, number: number][];
}

export function nextLabel({ levels, counter, restarts }: WordList, indent: number): string | undefined {
  for (const restart of restarts.splice(0)) counter.restart(...restart);
  return counter.next(levels, indent);
}
