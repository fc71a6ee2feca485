import { plainCss, plainName } from "./css.js";
import { type Element, findElement, HAS_HIDDEN, HAS_STYLE, textOf } from "./element.js";
import type { HtmlDocument } from "./parse.js";
import { markBySheets } from "./sheet-marks.js";
import { type ClassRule, type Hiding, hidingOf, isCamouflaged, StyleRules, showsElement } from "./styles.js";

/** `revealed` is hidden until a reader opens a tab, an accordion or a dialog. `spoken` is for screen readers. */
export type Visibility = "visible" | "revealed" | "spoken" | "hidden";

const SPOKEN_CLASS =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-(?:text|only)|element-invisible|show-for-sr)(?:\s|$)/;
/** A card inside a sentence, which a style sheet that we don't fetch shows under the pointer. */
const HOVER_CARD_CLASS =
  /(?:hover-?card|rollover|popover|tooltip)[-_]{1,2}(?:[a-z]{1,12}-)?(?:content|block|body|popup)\b/i;
const PANEL_NAME =
  /(?:^|[^a-z])tabs?(?:[^a-z]|$|pan|content)|accord|collaps|faq|answer|toggle|spoiler|expand|disclos|read-?more|show-?more|full-?text|slide|carousel|(?:foot|side|margin)-?note/i;
const ENTRANCE_NAME = /animat|elementor-invisible|fade|reveal|lazy|wow|aos|cloak|preload/i;
const CONTROL_ATTRIBUTES = ["aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle", "onclick"];

/** Utility classes such as `md:block`. */
const SHOWN_WHEN_WIDE = /^\.(\w+%3a(block|flex|grid|inline|table)|d-(sm|md|lg|xl)-(?!none))/;
const NO_RULES: readonly ClassRule[] = [];
const LEAST_CLOAKED_CHARS = 1000;

/** Judges elements as a browser with the page's own styles would show them, and flags those that are struck out. */
export class VisibilityJudge {
  /** Hidden wrappers of the whole page, which are read all the same. */
  readonly cloaks = new Set<Element>();
  readonly #rules: StyleRules;
  readonly #controlled: Set<string>;
  /** By class number: the rules that hide it, each for one tag or for any. */
  readonly #byClass: (readonly ClassRule[] | undefined)[];

  constructor(document: HtmlDocument) {
    const applies = (style: Element): boolean =>
      style.parent?.tag !== "noscript" && /^(all|screen|)$/.test(style.attribute("media")?.trim() ?? "");
    this.#rules = new StyleRules(document.indexed("style").filter(applies).map(textOf));
    markBySheets(document.body, document.classes, this.#rules.sheets);
    this.#controlled = document.controlled;
    this.#byClass = new Array(document.classes.length).fill(undefined);
    for (const wrapper of pageWrappers(document)) this.uncloak(wrapper);
  }

  /** Some pages hide everything until their scripts have run, to avoid a flash of unstyled text. */
  uncloak(wrapper: Element): boolean {
    const hiding = this.#hidingOf(wrapper);
    if (
      (hiding !== "removed" && hiding !== "faded") ||
      (this.cloaks.size === 0 && textOf(wrapper).trim().length < LEAST_CLOAKED_CHARS)
    )
      return false;
    this.cloaks.add(wrapper);
    // A rule that fades the page is undone by a script wherever it applies.
    if (hiding === "faded")
      for (const name of wrapper.className.split(/\s+/)) this.#rules.hidden.delete(`.${plainName(name)}`);
    this.#byClass.fill(undefined);
    return true;
  }

  /** `previous` is the element just before it, which may be the control that opens it. */
  judge(element: Element, previous: Element | undefined): Visibility {
    const hiding = this.#hidingOf(element);
    if (!hiding || this.cloaks.has(element)) return "visible";
    // A container zeroes its font to close the gaps between children, which then set their own.
    if (hiding === "no-font" && findElement(element, (inner) => inner.className !== "" || inner.style !== undefined))
      return "visible";
    if (hiding === "off-screen") return "spoken";
    if (hiding === "faded" && isEntrance(element)) return "visible";
    return hiding !== "no-font" && this.#isRevealed(element, previous) ? "revealed" : "hidden";
  }

  /** Whether it is hidden in one of the ways that scripts switch on and off. */
  isSwitchedOff(element: Element): boolean {
    const hiding = this.#hidingOf(element);
    return hiding === "removed" || hiding === "faded";
  }

  #hidingOf(element: Element): Hiding | undefined {
    if (element.has & HAS_STYLE) {
      const style = plainCss(element.style ?? "");
      const hiding =
        hidingOf(style) ??
        (isCamouflaged(style) && !element.children.some((child) => typeof child !== "string") ? "no-font" : undefined);
      if (hiding || showsElement(style)) return hiding;
    }
    if (element.has & HAS_HIDDEN) return "removed";
    const { id, className, classNumber, tag } = element;
    const byClass = this.#byClass[classNumber] ?? this.#rulesForClass(className);
    this.#byClass[classNumber] = byClass;
    const byId = this.#rules.mayHide(id) ? hidingByRule(this.#rulesFor([`#${plainName(id)}`]), tag) : undefined;
    return byId ?? (byClass === NO_RULES ? undefined : hidingByRule(byClass, tag));
  }

  #rulesForClass(className: string): readonly ClassRule[] {
    if (SPOKEN_CLASS.test(className)) return [{ tag: "", hiding: "off-screen" }];
    if (HOVER_CARD_CLASS.test(className)) return [{ tag: "span", hiding: "removed" }];
    if (!this.#rules.mayHide(className)) return NO_RULES;
    return this.#rulesFor(className.split(/\s+/).map((name) => `.${plainName(name)}`));
  }

  #rulesFor(names: string[]): readonly ClassRule[] {
    if (!names.some((name) => this.#rules.hidden.has(name))) return NO_RULES;
    const isShown = names.some((name) => SHOWN_WHEN_WIDE.test(name) || this.#rules.canShow(name));
    return isShown ? NO_RULES : names.flatMap((name) => this.#rules.hidden.get(name) ?? []);
  }

  #isRevealed(element: Element, previous: Element | undefined): boolean {
    if (element.id && this.#controlled.has(element.id)) return true;
    if (element.attribute("hidden") === "until-found" || /^(tabpanel|region)$/.test(element.role ?? "")) return true;
    if (["aria-labelledby", "x-show", "v-show", "data-state"].some((name) => element.attribute(name) !== undefined))
      return true;
    if (PANEL_NAME.test(`${element.className} ${element.id} ${element.parent?.className.slice(0, 200)}`)) return true;
    return (
      previous !== undefined &&
      (isControl(previous) ||
        previous.children.slice(0, 4).some((child) => typeof child !== "string" && isControl(child)))
    );
  }
}

function hidingByRule(rules: readonly ClassRule[], tag: string): Hiding | undefined {
  return rules.find((rule) => rule.tag === "" || rule.tag === tag)?.hiding;
}

/** The elements around the page's only `main`, or else around all its top headings, from the inside out. */
function pageWrappers(document: HtmlDocument): Element[] {
  const chainOf = (element: Element | undefined): Element[] =>
    element && element !== document.body ? [element, ...chainOf(element.parent)] : [];
  const [mains, headings] = [document.indexed("main"), document.indexed("h1")];
  const last = new Set(chainOf(headings.at(-1)?.parent));
  const aroundHeadings = chainOf(headings[0]?.parent).filter((element) => last.has(element));
  const aroundMain = mains.length === 1 ? chainOf(mains[0]) : [];
  // Beside a visible `main`, a hidden heading and its text are just hidden.
  return mains.length === 1 && !aroundHeadings.includes(mains[0]) ? aroundMain : aroundHeadings;
}

function isControl(element: Element): boolean {
  // A checkbox opens what follows it through a `:checked` rule.
  if (element.tag === "input") return element.attribute("type") === "checkbox";
  return element.tag === "button" || CONTROL_ATTRIBUTES.some((name) => element.attribute(name) !== undefined);
}

/** Starts invisible, and fades in as the reader scrolls to it. */
function isEntrance(element: Element): boolean {
  const isSection = element.children
    .slice(0, 20)
    .some((child) => typeof child !== "string" && (child.tag === "img" || child.className !== ""));
  if (isSection && /opacity/.test(element.style ?? "")) return true;
  return (
    ENTRANCE_NAME.test(element.className) ||
    element.attributeNames().some((name) => /^data-(w-id|aos|framer|anim|scroll|sal)/.test(name))
  );
}
