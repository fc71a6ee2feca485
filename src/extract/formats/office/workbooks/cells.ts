// What a cell shows, in any of Excel's formats.
import type { Inline } from "../../../../document/spans.js";
import { simplest } from "../../../../document/tables/cells.js";
import { isSymbolFont } from "../../../symbols.js";
import type { Look, Manuscript } from "../text/manuscript.js";
import { tidied } from "../text/story.js";
import { exactValue, kindOfPattern, type PatternKind } from "./exact-values.js";
import { isUnnamedCurrency, patternOf, showNumber } from "./number-format.js";

/** A run with no look of its own has its cell's. */
export type RichText = string | { text: string; look: Look | undefined }[];

const PLAIN: Look = {};

/** A workbook's fonts and number formats. A cell's style is a place in `styles`. */
export class CellStyles {
  readonly fonts: Look[] = [];
  readonly patterns = new Map<number, string>();
  readonly styles: { font: number; pattern: number }[] = [];
  countsFrom1904 = false;
  readonly #manuscript: Manuscript;
  readonly #kinds = new Map<string, PatternKind>();

  constructor(manuscript: Manuscript) {
    this.#manuscript = manuscript;
  }

  patternOf(style: number): string {
    return patternOf(this.styles[style]?.pattern ?? 0, this.patterns);
  }

  number(value: number, style: number, countsFrom1904 = this.countsFrom1904): Inline {
    const pattern = this.patternOf(style);
    // A format such as `;;;` is how a single cell is hidden.
    const isHidden = /^;+$/.test(pattern);
    if (isHidden && this.#manuscript.omits({ isHidden }, "a value")) return "";
    this.#manuscript.hasUnnamedCurrency ||= isUnnamedCurrency(this.styles[style]?.pattern, this.patterns);
    const shown = this.#manuscript.givesValues
      ? this.#exact(value, pattern, countsFrom1904)
      : showNumber(value, isHidden ? "" : pattern, countsFrom1904);
    return this.fonts[this.styles[style]?.font] === PLAIN ? shown : this.text(shown, style);
  }

  #exact(value: number, pattern: string, countsFrom1904: boolean): string {
    const kind = this.#kinds.get(pattern) ?? kindOfPattern(pattern);
    this.#kinds.set(pattern, kind);
    this.#manuscript.hasPercentages ||= kind.isPercentage;
    return exactValue(value, kind, countsFrom1904);
  }

  text(text: RichText, style: number): Inline {
    const own = this.fonts[this.styles[style]?.font] ?? {};
    const runs = typeof text === "string" ? [{ text, look: own }] : text;
    if (
      this.patternOf(style) === ";;;" &&
      !this.#manuscript.showsHidden &&
      this.#manuscript.omits({ isHidden: true }, runs[0]?.text)
    )
      return "";
    const spans = runs.map((run) => this.#manuscript.spanOf(run.text, run.look ?? own));
    return spans.length === 1 && spans[0].marks === 0 ? spans[0].text : simplest(tidied(spans));
  }

  /** From a text and the places where its font changes, as the binary formats give it. */
  richText(text: string, changes: readonly (readonly [at: number, font: number])[]): RichText {
    if (changes.length === 0) return text;
    return [[0, -1] as const, ...changes].map(([at, font], index) => ({
      text: text.slice(at, changes[index]?.[0]),
      look: this.fonts[font],
    }));
  }
}

/** Bold and italics are left out: in a sheet they mark headers and totals, which its layout already shows. */
export function lookOfFont(
  font: string | undefined,
  isStruck: boolean | undefined,
  script: string | number | undefined,
): Look {
  const height = script === "superscript" || script === 1 ? 1 : script === "subscript" || script === 2 ? -1 : 0;
  return isStruck || height || isSymbolFont(font ?? "") ? { font, isStruck, height } : PLAIN;
}
