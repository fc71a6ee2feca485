// A page, made ready for looking up what claims say of it.
import type { IndexedText } from "../document/text-index.js";
import { cellsOf, ownersOf, type Statement, statementsOf } from "../passages/statements.js";
import { type Amounts, amountsIn, type Setting, scaleIn, speaksOfFall, yearsOf } from "./amounts.js";
import { type DecimalHabit, decimalHabitOf } from "./figures.js";
import { keyWordsIn, stemOf } from "./key-words.js";

/** A sentence or one cell of a row, with the amounts in it. */
export interface Spot extends Amounts, Setting {
  /** The place of its statement. */
  at: number;
  /** The stems of its column's name. */
  column: string[];
  isStruck: boolean;
}

/** As far apart as the parts of one thing that a page says may stand. */
const REACH_CHARS = 500;
/** How far a line such as "in millions" holds. */
const SCALE_REACH_CHARS = 8000;
/** Said so, it holds to the end, wherever no nearer one does. A filing says it once, above many pages. */
const SCALE_OF_ALL = /\b(?:amounts|dollars|figures|sums)\b.{0,30} in (?:thousand|[mb]illion)s/i;
/** A name or a year in this many statements, and this share of them, is what the whole page is about. */
const SUBJECT = { statements: 5, share: 0.03 };
const STRUCK = /~~(.*?)~~/g;

export const withoutStruck = (text: string): string => text.replace(STRUCK, " ");

export class CitedPage {
  readonly source: IndexedText;
  readonly statements: Statement[];
  /** The words of the title, author, date and address, which hold for all of the page. */
  readonly aboutWords: Set<string>;
  readonly #placeOf = new Map<Statement, number>();
  readonly #words: Set<string>[];
  readonly #stems: Set<string>[];
  readonly #withStem = new Map<string, number[]>();
  readonly #decimalSign: DecimalHabit;
  readonly #scales: (number | undefined)[];
  readonly #spots: Spot[][] = [];

  /** `facts` are lines that a page gives beside its text, such as its title and its price. */
  constructor(source: IndexedText, facts: readonly string[], address: string) {
    this.source = source;
    const beside = facts.map(
      (text): Statement => ({ kind: "prose", text, start: 0, end: 0, owner: undefined, page: undefined }),
    );
    this.statements = [...statementsOf(source), ...beside];
    this.aboutWords = new Set(keyWordsIn([...facts, address].join(" "), true));
    this.#decimalSign = decimalHabitOf(source.text);
    this.#words = this.statements.map(({ text }) => new Set(keyWordsIn(withoutStruck(text), true)));
    this.#stems = this.statements.map(
      ({ text }, at) => new Set((text.includes("~~") ? keyWordsIn(text, true) : [...this.#words[at]]).map(stemOf)),
    );
    let scale: { value: number; until: number } | undefined;
    let ofAll: number | undefined;
    this.#scales = this.statements.map((statement, at) => {
      this.#placeOf.set(statement, at);
      for (const stem of this.#stems[at]) {
        if (!this.#withStem.has(stem)) this.#withStem.set(stem, []);
        this.#withStem.get(stem)?.push(at);
      }
      const value = scaleIn(statement.text);
      if (value) scale = { value, until: statement.end + SCALE_REACH_CHARS };
      if (value && SCALE_OF_ALL.test(statement.text)) ofAll = value;
      return scale && statement.start < scale.until ? scale.value : ofAll;
    });
  }

  /** The statements that have some form of a word. */
  withStem(stem: string): readonly number[] {
    return this.#withStem.get(stem) ?? [];
  }

  /** More for a rarer word, and nothing for one that the page lacks. */
  weightOf(stem: string): number {
    const { length } = this.withStem(stem);
    return length === 0 ? 0 : Math.log(1 + this.statements.length / length);
  }

  hasWords(at: number, words: readonly string[]): boolean {
    return words.every((word) => this.#words[at].has(word));
  }

  isSubject(places: readonly number[]): boolean {
    return places.length >= Math.max(SUBJECT.statements, this.statements.length * SUBJECT.share);
  }

  ownersAt(at: number): number[] {
    return ownersOf(this.statements[at]).flatMap((owner) => this.#placeOf.get(owner) ?? []);
  }

  /** Whether a statement or what it stands under has a word. A table's header speaks only for each column. */
  says(at: number, stem: string): boolean {
    for (let own: Statement | undefined = this.statements[at]; own; own = own.owner) {
      const place = this.#placeOf.get(own) ?? at;
      if ((place === at || own.kind !== "header") && this.#stems[place].has(stem)) return true;
    }
    return false;
  }

  /** A statement, its owners, and its neighbours up to the nearest headings. */
  around(at: number): number[] {
    const places = [at, ...this.ownersAt(at)];
    // What stands before a heading belongs to the one before.
    for (const step of this.statements[at].kind === "title" ? [1] : [-1, 1]) {
      for (let next = at + step, chars = 0; chars < REACH_CHARS && this.statements[next]; next += step) {
        const { kind, text, end } = this.statements[next];
        if (kind === "title" || kind === "margin" || (end === 0) !== (this.statements[at].end === 0)) break;
        places.push(next);
        chars += text.length;
      }
    }
    return places;
  }

  spotsAt(at: number): Spot[] {
    this.#spots[at] ??= this.#readSpots(at);
    return this.#spots[at];
  }

  yearsAt(at: number): number[] {
    return this.spotsAt(at).flatMap((spot) => (spot.isStruck ? [] : yearsOf(spot)));
  }

  #readSpots(at: number): Spot[] {
    const statement = this.statements[at];
    const isCell = statement.kind === "row" || statement.kind === "header";
    const names = statement.owner?.kind === "header" ? cellsOf(statement.owner) : [];
    const setting = { at, isCell, scale: this.#scales[at], isFall: speaksOfFall(statement.text) };
    return (isCell ? cellsOf(statement) : [statement.text]).flatMap((text, cell) => {
      const column = keyWordsIn(names[cell] ?? "").map(stemOf);
      const spotOf = (words: string, isStruck: boolean): Spot => ({
        ...setting,
        ...amountsIn(words, this.#decimalSign),
        column,
        isStruck,
      });
      return [
        spotOf(withoutStruck(text), false),
        ...[...text.matchAll(STRUCK)].map(([, words]) => spotOf(words, true)),
      ];
    });
  }
}
