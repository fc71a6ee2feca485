// A page may have a claim's figure, but of something else. A rival is a place that gives another for what the claim is about.
import { givesFigure, isSameSort } from "./amounts.js";
import type { CitedPage, Spot } from "./cited-page.js";
import type { ClaimWords } from "./claim-words.js";
import { givesDate, type NamedDate } from "./days.js";
import type { Fact } from "./facts.js";
import type { StatedFigure } from "./figures.js";
import { keyWordsIn, stemOf } from "./key-words.js";
import type { FactPlace } from "./places.js";

export interface Sought {
  fact: Fact;
  /** By statement. */
  places: Map<number, FactPlace[]>;
  isStruck: boolean;
  /** It is what the whole page is about, so it need not be said again beside the rest. */
  isEverywhere: boolean;
}

/** A rival has this share of the claim's words, and leads the figure's own statement by this much. */
const NEARLY_ALL = { share: 0.99, lead: 0.1 };
const MOST = { share: 0.7, lead: 0.3 };
/** A claim with fewer telling words than this retells no sentence in particular. */
const LEAST_RETOLD_WORDS = 3;
const ROUNDING = 1e-9;

export class Rivals {
  readonly #page: CitedPage;
  readonly #words: ClaimWords;
  readonly #sought: readonly Sought[];
  readonly #known = new Map<FactPlace, Spot | undefined>();

  constructor(page: CitedPage, words: ClaimWords, sought: readonly Sought[]) {
    this.#page = page;
    this.#words = words;
    this.#sought = sought;
  }

  /** The sentence that the claim retells, if that has another amount in this one's place. */
  inRetold({ fact, places }: Sought): Spot | undefined {
    if (this.#words.countBut(ownStems(fact)) < LEAST_RETOLD_WORDS) return undefined;
    const shareAt = (at: number): number =>
      this.#words.shareAt(
        at,
        places.get(at)?.flatMap(({ spot }) => spot?.column ?? []),
        ownStems(fact),
      );
    const retold = this.#words.likest.find(
      (at) => this.#page.statements[at].kind === "prose" && shareAt(at) >= NEARLY_ALL.share,
    );
    if (retold === undefined || this.#page.ownersAt(retold).some((at) => places.has(at))) return undefined;
    if (
      [...places.keys()].some(
        (at) => shareAt(at) > 1 - NEARLY_ALL.lead || (shareAt(at) > MOST.share && this.#hasOtherAmount(at, fact)),
      )
    )
      return undefined;
    // A date in a header or a heading goes with the claim's amounts under it.
    const isOver = (at: number): boolean => this.#page.ownersAt(at).some((owner) => places.has(owner));
    const amounts = this.#sought.filter((other) => other.fact !== fact && other.fact.kind === "figure");
    if (
      amounts.some((other) => !other.isEverywhere && !other.places.has(retold) && [...other.places.keys()].some(isOver))
    )
      return undefined;
    return this.#page.spotsAt(retold).find((spot) => this.#claimedIn(spot, fact).includes(false));
  }

  to(fact: Fact, place: FactPlace): Spot | undefined {
    if (!this.#known.has(place)) this.#known.set(place, this.#find(fact, place));
    return this.#known.get(place);
  }

  /** Whether a spot has an amount of a fact's sort, and none of the claim's own of that sort. */
  offersOther(fact: Fact, spot: Spot): boolean {
    const claimed = this.#claimedIn(spot, fact);
    return claimed.length > 0 && !claimed.includes(true);
  }

  #find(fact: Fact, { at, spot }: FactPlace): Spot | undefined {
    // A year in a heading or a header dates what is under it, and is no figure of its own.
    if (!spot || /^(?:title|header)$/.test(this.#page.statements[at].kind)) return undefined;
    if (fact.kind === "figure" && countsOtherThing(spot, fact.figure)) return spot;
    const left = ownStems(fact);
    const shareIn = (other: Spot): number => this.#words.shareAt(other.at, other.column, left);
    const own = shareIn(spot);
    const inRow = this.#page
      .spotsAt(at)
      .find((other) => this.offersOther(fact, other) && shareIn(other) > own + ROUNDING);
    if (inRow) return inRow;
    const inYear = this.#inYearsColumn(fact, spot);
    if (inYear || this.#hasOtherAmount(at, fact)) return inYear;
    const inNamedRow = this.#inNamedRow(fact, at);
    if (inNamedRow) return inNamedRow;
    // A year in a lead-in dates the items under it.
    const isDatedByIt = (place: number): boolean => left.length > 0 && this.#page.ownersAt(place).includes(at);
    // A claim may set two rows side by side.
    const isAlsoClaimed = (place: number): boolean =>
      this.#page
        .spotsAt(place)
        .some(
          (other) =>
            other.isCell && `${other.column}` === `${spot.column}` && this.#claimedIn(other, fact).includes(true),
        );
    return this.#words.likest
      .flatMap((place) => (place === at ? [] : this.#page.spotsAt(place)))
      .find((other) => {
        const share = this.offersOther(fact, other) ? shareIn(other) : 0;
        const leads = [NEARLY_ALL, MOST].some((least) => share >= least.share && share - own >= least.lead);
        return leads && !isDatedByIt(other.at) && !isAlsoClaimed(other.at);
      });
  }

  /** A year is too common a word to weigh much, and yet it alone tells a table's columns apart. */
  #inYearsColumn(fact: Fact, own: Spot): Spot | undefined {
    const years = this.#sought.flatMap(({ fact }) => {
      if (fact.kind === "date") return String(fact.date.readings[0].year);
      return fact.kind === "figure" && fact.figure.isYear ? String(fact.figure.readings[0].value) : [];
    });
    // Under a header that spans several years' columns, the last year is the column's own.
    const yearOf = ({ column }: Spot): string | undefined => column.findLast((stem) => /^(?:19|20)\d\d$/.test(stem));
    const isInYear = (spot: Spot): boolean => years.includes(yearOf(spot) ?? "");
    if (years.length === 0 || !own.isCell || ownStems(fact).length > 0 || isInYear(own)) return undefined;
    if (!yearOf(own) && years.some((year) => this.#page.says(own.at, year))) return undefined;
    const shareIn = ({ at, column }: Spot): number => this.#words.shareAt(at, column, years);
    const inYear = [own.at, ...this.#words.likest]
      .flatMap((at) => this.#page.spotsAt(at))
      .filter((other) => isInYear(other) && shareIn(other) > shareIn(own) - ROUNDING);
    return inYear.some((other) => this.#claimedIn(other, fact).includes(true))
      ? undefined
      : inYear.find((other) => this.offersOther(fact, other));
  }

  /** A row's figure is not said of what the rows beside it name. */
  #inNamedRow(fact: Fact, at: number): Spot | undefined {
    const page = this.#page;
    if (page.statements[at].kind !== "row") return undefined;
    const names = this.#sought.filter(({ fact, places }) => fact.kind === "name" && !places.has(at));
    const spots = page
      .around(at)
      .filter((near) => page.statements[near].kind === "row" && names.some(({ places }) => places.has(near)))
      .flatMap((near) => page.spotsAt(near));
    const isNamed = this.#sought.some((own) => own.fact.kind === "name" && !own.isEverywhere && own.places.has(at));
    if (isNamed || spots.some((spot) => this.#claimedIn(spot, fact).includes(true))) return undefined;
    return spots.find((spot) => this.offersOther(fact, spot));
  }

  /** Two of a claim's amounts are not in one statement by chance. */
  #hasOtherAmount(at: number, own: Fact): boolean {
    return this.#sought.some(
      ({ fact, isEverywhere, places }) => fact !== own && fact.kind !== "name" && !isEverywhere && places.has(at),
    );
  }

  /** For each of a spot's amounts that is of a fact's sort, whether the claim has it. */
  #claimedIn(spot: Spot, fact: Fact): boolean[] {
    const hasDate = (date: NamedDate): boolean =>
      this.#sought.some(({ fact }) => fact.kind === "date" && givesDate(date, fact.date, () => true));
    const hasFigure = (stated: StatedFigure): boolean =>
      this.#sought.some(
        ({ fact }) => fact.kind === "figure" && givesFigure(stated, fact.figure, { ...spot, isFall: true }),
      );
    if (spot.isStruck) return [];
    if (fact.kind === "date") return spot.dates.map(hasDate);
    return fact.kind === "figure"
      ? spot.figures.filter((stated) => isSameSort(fact.figure, stated, spot)).map(hasFigure)
      : [];
  }
}

/** A rival lacks the words of a date itself, which shows nothing. */
function ownStems(fact: Fact): string[] {
  return fact.kind === "figure" && !fact.figure.isYear ? [] : keyWordsIn(fact.text).map(stemOf);
}

/** "35 berths and 7 cranes" does not give 7 berths. */
function countsOtherThing(spot: Spot, claimed: StatedFigure): boolean {
  const [thing] = keyWordsIn(claimed.nextWord);
  const same = spot.figures.filter(({ nextWord }) => thing !== undefined && keyWordsIn(nextWord)[0] === thing);
  const giving = spot.figures.filter((stated) => givesFigure(stated, claimed, { ...spot, isFall: true }));
  const isOfOtherThing = (stated: StatedFigure): boolean =>
    !same.includes(stated) && keyWordsIn(stated.nextWord).length > 0;
  return !claimed.isYear && same.length > 0 && giving.length > 0 && giving.every(isOfOtherThing);
}
