import { percentDecode } from "../../core/url.js";
import { plainCss, type Rule, StyleSheet } from "./css.js";

/** How a style hides an element. Scripts often undo the softer ways when a page loads or scrolls. */
export type Hiding = "removed" | "faded" | "no-font" | "off-screen";

const MAY_HIDE = /none|hidden|collapse|transparent|,\s*0\s*\)|:\s*0|-\d{3}|clip|:\s*1px/i;
const REMOVED = /(?:^|[;\s{])(?:display\s*:\s*none|content-visibility\s*:\s*hidden)/i;
const FADED =
  /(?:^|[;\s{])(?:visibility\s*:\s*(?:hidden|collapse)|opacity\s*:\s*0(?:\.0+)?\s*(?:[;!}]|$)|color\s*:\s*(?:transparent|rgba\([\d\s,]{5,20},\s*0\s*\)))/i;
const ANIMATED = /transition|animation|transform|will-change|background-clip/i;
const NO_FONT = /(?:^|[;\s{])font-size\s*:\s*(?:0(?:\.0+)?[a-z%]*|[01](?:\.\d+)?p[xt])\s*(?:[;!}]|$)/i;
const OFF_SCREEN =
  /(?:^|[;\s{])(?:(?:left|right|top|text-indent|margin-left)\s*:\s*-(?:\d{4,}|999)|clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]+[01]\b|clip-path\s*:\s*inset\(\s*(?:50|100)%|transform\s*:\s*scale\(\s*0\s*\))/i;
const NO_SIZE = /(?:^|[;\s{])(?:max-)?(?:height|width)\s*:\s*(?:0(?:px)?|1px)\s*(?:[;!}]|$)/i;
const CLIPS = /overflow(?:-[xy])?\s*:\s*hidden/i;
const SHOWS =
  /display\s*:\s*(?!none)[a-z]|visibility\s*:\s*visible|opacity\s*:\s*(?:1|0?\.\d*[1-9])|max-height\s*:\s*[1-9n]|height\s*:\s*auto/i;

export function hidingOf(declarations: string): Hiding | undefined {
  if (!MAY_HIDE.test(declarations)) return undefined;
  if (REMOVED.test(declarations)) return "removed";
  if (OFF_SCREEN.test(declarations)) return "off-screen";
  const isFaded =
    FADED.test(declarations) ||
    (NO_SIZE.test(declarations) && CLIPS.test(declarations) && !/padding-(?:top|bottom)/i.test(declarations));
  if (isFaded && !ANIMATED.test(declarations)) return "faded";
  return NO_FONT.test(declarations) ? "no-font" : undefined;
}

/** Text in the colour of its own background. */
export function isCamouflaged(declarations: string): boolean {
  if (!declarations.includes("background")) return false;
  const value = (property: RegExp): string | undefined =>
    property
      .exec(declarations)?.[1]
      ?.replace(/\s/g, "")
      .toLowerCase()
      .replace(/^(#fff|#ffffff|rgb\(255,255,255\))$/, "white")
      .replace(/^(#000|#000000|rgb\(0,0,0\))$/, "black");
  const color = value(/(?:^|[;\s])color\s*:([^;!]{1,40})/i);
  return (
    color !== undefined &&
    /^(#|rgb|white|black)/.test(color) &&
    color === value(/(?:^|[;\s])background(?:-color)?\s*:([^;!]{1,40})/i)
  );
}

export function showsElement(declarations: string): boolean {
  return SHOWS.test(declarations);
}

const MOST_TOKENS = 200_000;
const SPACE = /\s/;
const SIMPLE_SELECTOR = /^([a-z\d]*)([.#][\w%-]+)$/i;
const SIMPLE_SELECTORS = /(?<=^|,)\s*[a-z\d]*[.#][\w%-]+\s*(?=,|$)/gi;
/** Each starts at the colon, which makes a whole sheet quick to search. `hidingOf` then judges the few rules found. */
const HIDING_DECLARATION =
  /:(?:\s*none(?<=display\s{0,9}:\s*none)|\s*(?:hidden|collapse|rect\(|inset\(|scale\(0\)|-\d{3})|(?<=[^-]color\s?:)\s*transparent|(?<=(?:opacity|size)\s?:)\s*(?:0(?![.\d]*[1-9])|[01](?:\.\d+)?p))/gi;
const SHOWING_DECLARATION =
  /:(?:(?<=display\s?:)\s*(?!none)[a-z]|(?<=visibility\s?:)\s*v|(?<=opacity\s?:)\s*(?:1|0?\.\d*[1-9])|(?<=max-height\s?:)\s*[1-9n])/gi;

export interface ClassRule {
  /** Empty for any tag. */
  tag: string;
  hiding: Hiding;
}

/** What a page's own style sheets say about `.class`, `#id`, `tag.class` and `tag#id`. */
export class StyleRules {
  readonly sheets: StyleSheet[];
  /** By `.class` or `#id`. */
  readonly hidden = new Map<string, ClassRule[]>();
  /** The same names as the markup spells them. */
  readonly #bareNames = new Set<string>();
  #shown: Set<string> | undefined;

  constructor(sheets: string[]) {
    const budget = { tokens: MOST_TOKENS };
    this.sheets = sheets.map((source) => new StyleSheet(source, budget));
    for (const rule of this.sheets.flatMap((sheet) => sheet.rulesWith(HIDING_DECLARATION)))
      if (!rule.isConditional) this.#addHiding(rule);
  }

  #addHiding({ selectors, declarations }: Rule): void {
    const simple = plainCss(selectors).match(SIMPLE_SELECTORS);
    const hiding = simple && hidingOf(plainCss(declarations));
    if (!hiding) return;
    for (const selector of simple) {
      const start = selector.search(/[.#]/);
      const name = selector.slice(start).trim();
      const tag = selector.slice(0, start).trim().toLowerCase();
      this.hidden.set(name, [{ tag, hiding }, ...(this.hidden.get(name) ?? []).slice(0, 8)]);
      this.#bareNames.add(percentDecode(name.slice(1)));
    }
  }

  /** A quick first test of an id or a list of classes. */
  mayHide(names: string): boolean {
    if (names === "" || this.#bareNames.size === 0) return false;
    for (const name of names.split(SPACE)) if (this.#bareNames.has(name)) return true;
    return false;
  }

  /** Whether any rule shows this `.class` or `#id` in some state or on some screen. */
  canShow(name: string): boolean {
    this.#shown ??= this.#findShown();
    return this.#shown.has(name);
  }

  #findShown(): Set<string> {
    const shown = new Set<string>();
    // Utility frameworks escape thousands of names, which matter only if such a name is hidden.
    const hidesEscaped = [...this.hidden.keys()].some((name) => name.includes("%"));
    for (const sheet of this.sheets) this.#addShown(sheet.rulesWith(SHOWING_DECLARATION), hidesEscaped, shown);
    return shown;
  }

  #addShown(rules: readonly Rule[], readsEscapes: boolean, shown: Set<string>): void {
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index];
      const selectors = (readsEscapes ? plainCss(rule.selectors) : rule.selectors.replace(/\\./g, "%")).split(",");
      for (let at = 0; at < selectors.length; at++) {
        const selector = selectors[at].trim();
        if (!this.#isNormalLook(selector, rule)) addSubjects(selector, shown);
      }
    }
  }

  /** A plain rule for a plain class is the element's normal look, which a hiding rule overrides. */
  #isNormalLook(selector: string, { declarations, isConditional }: Rule): boolean {
    const plain = isConditional ? undefined : SIMPLE_SELECTOR.exec(selector)?.[2];
    return plain !== undefined && (!this.hidden.has(plain) || hidingOf(declarations) !== undefined);
  }
}

/** Adds the classes and ids of the element that a selector selects, which come last in it. */
function addSubjects(selector: string, names: Set<string>): void {
  const subject = selector.split(/[ >+~]/).pop() as string;
  subject.match(/[.#][\w%-]+/g)?.forEach(names.add, names);
}
