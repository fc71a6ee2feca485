// Whether the facts of a claim stand together on a page.
import { clip } from "../core/text.js";
import type { IndexedText } from "../document/text-index.js";
import { ownersOf } from "../passages/statements.js";
import { speaksOfFall } from "./amounts.js";
import { CitedPage, type Spot } from "./cited-page.js";
import { ClaimWords } from "./claim-words.js";
import { type Fact, factsIn } from "./facts.js";
import type { DecimalHabit } from "./figures.js";
import { type FactPlace, isNameOn, placesOfFact } from "./places.js";
import { Rivals, type Sought } from "./rivals.js";

export interface LocateRequest {
  page: IndexedText & { outside: IndexedText; facts: string[]; address: string; isCut: boolean };
  claims: string[];
  /** The draft's. */
  decimalSign: DecimalHabit;
}

export interface Located {
  /** Each thing that was looked for. It is `apart` if the page has it, but not with the rest or not of the same thing. */
  facts: {
    text: string;
    isName: boolean;
    standing: "there" | "apart" | "struck" | "absent";
    roundedFrom?: string;
    scale?: number;
  }[];
  /** Where they stand, or the nearest thing to the claim, with what that stands under. */
  passage: string | null;
  followsNegation: boolean;
  isOutside: boolean;
}

/** A passage with less of a claim's words than this is about something else, if another has most of them. */
const UNRELATED = 0.1;
const RELATED = 0.5;
const OPENING_CHARS = 20;
const MOST_ANCHORS = 100;
/** A statement with an amount is shown in place of the likest, if it has this share of as many words. */
const NEARLY_AS_LIKE = 0.7;
/** Of those in one row that have the same figure. */
const MOST_CELLS = 30;
const PASSAGE_CHARS = 500;
const OWNER_CHARS = 160;

export function locateClaims({ page, claims, decimalSign }: LocateRequest): Located[] {
  const main = new CitedPage(page, page.facts, page.address);
  // The last words of a text that was cut may be half of a number.
  const last = main.statements.findLastIndex(({ end, kind }) => end > 0 && kind !== "margin");
  if (page.isCut && last >= 0) main.statements[last].text = main.statements[last].text.replace(/\S*\d[.,]?$/, "…");
  let outside: CitedPage | undefined;
  const isFound = ({ facts }: Located): boolean => facts.every(({ standing }) => standing === "there");
  return claims.map((claim) => {
    const facts = factsIn(claim, decimalSign);
    const located = new ClaimSearch(claim, facts, main).locate();
    if (isFound(located) || page.outside.text === "") return located;
    outside ??= new CitedPage(page.outside, page.facts, page.address);
    const beyond = new ClaimSearch(claim, facts, outside).locate();
    return isFound(beyond) && beyond.facts.length > 0 ? { ...beyond, isOutside: true } : located;
  });
}

/** How a claim fares around one statement, fact by fact. */
interface Trial {
  at: number;
  held: (FactPlace | undefined)[];
  rivals: (Spot | undefined)[];
  score: number;
}

class ClaimSearch {
  readonly #page: CitedPage;
  readonly #sought: Sought[];
  readonly #words: ClaimWords;
  readonly #rivals: Rivals;

  constructor(claim: string, all: readonly Fact[], page: CitedPage) {
    this.#page = page;
    const isFall = speaksOfFall(claim);
    const facts = all.flatMap((fact): Fact[] =>
      fact.kind !== "name" || fact.isSure ? [fact] : isNameOn(page, fact.text) ? [{ ...fact, isSure: true }] : [],
    );
    this.#sought = facts.map((fact) => this.#seek(fact, placesOfFact(fact, page, isFall)));
    // "In PostgreSQL 15, the limit is 8" names the manual. Elsewhere a version is the very thing that is claimed.
    const [first, second] = this.#sought.filter(({ fact }) => fact.kind === "figure");
    if (second && first.fact.kind === "figure" && first.fact.figure.isVersion && first.fact.start < OPENING_CHARS)
      first.isEverywhere = page.aboutWords.has(first.fact.text);
    this.#words = new ClaimWords(claim, facts, page);
    this.#rivals = new Rivals(page, this.#words, this.#sought);
  }

  #seek(fact: Fact, all: readonly FactPlace[]): Sought {
    const places = new Map<number, FactPlace[]>();
    for (const place of all) if (!place.isStruck && !places.get(place.at)?.push(place)) places.set(place.at, [place]);
    const words =
      fact.kind === "name" ? fact.words : fact.kind === "figure" && fact.figure.isYear ? [fact.figure.digits] : [];
    const isEverywhere =
      words.length > 0 &&
      (words.every((word) => this.#page.aboutWords.has(word)) || this.#page.isSubject([...places.keys()]));
    return { fact, places, isStruck: all.some(({ isStruck }) => isStruck), isEverywhere };
  }

  locate(): Located {
    if (this.#sought.length === 0) return { facts: [], passage: null, followsNegation: false, isOutside: false };
    const words = this.#words;
    const retold = this.#sought.map((sought) => this.#rivals.inRetold(sought));
    const anchors = this.#sought.flatMap(({ places }) =>
      [...places.keys()]
        .map((at) => ({ at, share: words.shareAt(at) }))
        .sort((a, b) => b.share - a.share)
        .slice(0, MOST_ANCHORS)
        .map(({ at }) => at),
    );
    const [best] = [...new Set([...anchors, ...words.likest.slice(0, 1)])]
      .map((at) => this.#tryAround(at, retold))
      .sort((a, b) => b.score - a.score);
    const { held = [], rivals = [] } = best ?? {};
    const facts = this.#sought.map(({ fact, places, isStruck, isEverywhere }, index) => {
      const isThere = held[index] !== undefined || (isEverywhere && !rivals[index]);
      const standing = isThere ? "there" : isStruck ? "struck" : places.size > 0 ? "apart" : "absent";
      return {
        text: fact.text,
        isName: fact.kind === "name",
        standing,
        roundedFrom: held[index]?.roundedFrom,
        scale: held[index]?.scale,
      } as const;
    });
    const isFound = facts.every(({ standing }) => standing === "there");
    const shown = isFound ? best?.at : (rivals.find(Boolean)?.at ?? this.#nearest() ?? best?.at);
    return {
      facts,
      passage: shown === undefined ? null : this.#passageAt(shown),
      followsNegation: held.some((place) => place?.followsNegation),
      isOutside: false,
    };
  }

  #tryAround(at: number, retold: readonly (Spot | undefined)[]): Trial {
    const words = this.#words;
    const around = this.#page.around(at);
    const isUnrelated =
      words.countBut() > 1 &&
      words.shareAt(words.likest[0]) > RELATED &&
      words.shareOf((stem) => around.some((near) => this.#page.says(near, stem))) < UNRELATED;
    const rivals = [...retold];
    const held = this.#sought.map(({ fact, places }, index) => {
      const near = around.flatMap((place) => places.get(place)?.slice(0, MOST_CELLS) ?? []);
      if (fact.kind === "name" || fact.kind === "quotation") return near[0];
      const unrivalled = retold[index] ? [] : near.filter((place) => !this.#rivals.to(fact, place));
      if (unrivalled.length === 0 && near.length > 0) rivals[index] ??= this.#rivals.to(fact, near[0]);
      return isUnrelated ? undefined : (unrivalled.find(({ roundedFrom }) => !roundedFrom) ?? unrivalled[0]);
    });
    const there = this.#sought.filter(({ isEverywhere }, index) => held[index] || (isEverywhere && !rivals[index]));
    const own = this.#sought.filter(({ places, isEverywhere }) => places.has(at) && !isEverywhere);
    // Each of these is at most 1, so that one more fact outweighs them all.
    const hints = [own.length / this.#sought.length, words.shareAt(at), Number(rivals.some(Boolean))];
    return { at, held, rivals, score: there.length + hints.reduce((sum, hint) => sum + hint) / (hints.length + 1) };
  }

  #nearest(): number | undefined {
    const { likest } = this.#words;
    const offers = (spot: Spot): boolean =>
      spot.isStruck || this.#sought.some(({ fact }) => this.#rivals.offersOther(fact, spot));
    const isNearlyAsLike = (at: number): boolean =>
      this.#words.shareAt(at) >= this.#words.shareAt(likest[0]) * NEARLY_AS_LIKE;
    return likest.find((at) => isNearlyAsLike(at) && this.#page.spotsAt(at).some(offers)) ?? likest[0];
  }

  #passageAt(at: number): string {
    const statement = this.#page.statements[at];
    const owners = ownersOf(statement)
      .slice(-2)
      .map(({ text }) => clip(text, OWNER_CHARS));
    const page = statement.page ? [`page ${statement.page}`] : [];
    const under = [...page, ...owners].join(" > ");
    return (under && `[${under}] `) + clip(statement.text, PASSAGE_CHARS);
  }
}
