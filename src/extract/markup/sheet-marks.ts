// Text that a page's own style sheets strike out. Only selectors made of tags, classes and ids are followed.
import { percentDecode } from "../../core/url.js";
import { plainCss, type Rule, type StyleSheet } from "./css.js";
import { type Element, IS_STRUCK_BY_RULE, walk } from "./element.js";

/** What one element must be, and whether it must be the parent of the next, rather than any ancestor. */
interface Step {
  tag: string;
  classes: string[];
  id: string | undefined;
  isParent: boolean;
}

interface Decoration {
  steps: Step[];
  /** Of two that select an element, the heavier applies, or else the later. */
  weight: number;
  strikes: boolean;
}

const STRIKING = /line-through/g;
const DECORATING = /text-decoration(?:-line)?\s*:/g;
const DECLARED = /(?:^|[;\s])text-decoration(?:-line)?\s*:([^;]*)/g;
const PLAIN_SELECTOR = /^(?!>)[\w%.#\s>-]{1,200}$/;
const STRUCK_TAG = /^(?:del|s|strike)$/;
const IMPORTANT = 1_000_000;
/** These bound the work on a page that is built to cost. */
const [MOST_RULES, MOST_STRIKING, MOST_ANCESTORS] = [500, 50, 40];

/** Flags the elements that the sheets draw a line through. `classes` are the page's `class` attributes. */
export function markStruck(root: Element, classes: readonly string[], sheets: readonly StyleSheet[]): void {
  if (!sheets.some((sheet) => sheet.mentions("line-through"))) return;
  const decorationsWith = (pattern: RegExp): Decoration[] =>
    sheets.flatMap((sheet) => sheet.rulesWith(pattern)).flatMap(decorationsOf);
  const striking = decorationsWith(STRIKING).filter(({ strikes }) => strikes);
  if (striking.length === 0) return;
  // Most such rules are for other pages of the site, or for tags that are struck anyway.
  const used = classes.join(" ");
  const mayApply = ({ steps }: Decoration): boolean =>
    !STRUCK_TAG.test(steps[steps.length - 1].tag) &&
    steps.every((step) => step.classes.every((name) => used.includes(name)));
  const applying = striking.slice(0, MOST_RULES).filter(mayApply).slice(0, MOST_STRIKING);
  if (applying.length === 0) return;
  let heaviestFirst: Decoration[] | undefined;
  walk(root, (element) => {
    if (!firstSelecting(applying, element) || element.style?.includes("text-decoration")) return true;
    heaviestFirst ??= decorationsWith(DECORATING)
      .slice(-MOST_RULES)
      .reverse()
      .sort((a, b) => b.weight - a.weight);
    if (firstSelecting(heaviestFirst, element)?.strikes !== false) element.has |= IS_STRUCK_BY_RULE;
    return true;
  });
}

function firstSelecting(decorations: readonly Decoration[], element: Element): Decoration | undefined {
  for (let at = 0; at < decorations.length; at++) if (selects(decorations[at].steps, element)) return decorations[at];
  return undefined;
}

function decorationsOf({ selectors, declarations, isConditional }: Rule): Decoration[] {
  const value = isConditional ? undefined : [...plainCss(declarations).matchAll(DECLARED)].at(-1)?.[1];
  if (value === undefined) return [];
  // The commas inside `:is(…)` part no selectors.
  const listed = plainCss(selectors)
    .replace(/\([^()]*\)/g, "()")
    .split(",");
  return listed.flatMap((selector) => {
    const steps = PLAIN_SELECTOR.test(selector.trim()) ? stepsOf(selector) : [];
    const weight = steps.reduce((sum, step) => sum + weightOf(step), value.includes("!important") ? IMPORTANT : 0);
    return steps.length > 0 ? { steps, weight, strikes: value.includes("line-through") } : [];
  });
}

function weightOf({ tag, classes, id }: Step): number {
  return (id === undefined ? 0 : 10_000) + 100 * classes.length + (tag ? 1 : 0);
}

function stepsOf(selector: string): Step[] {
  return [...selector.matchAll(/([^\s>]+)\s*(>?)/g)].map(([, compound, joint]) => ({
    tag: compound.split(/[.#]/, 1)[0].toLowerCase(),
    classes: compound.match(/(?<=\.)[^.#]*/g)?.map(percentDecode) ?? [],
    id: compound.match(/(?<=#)[^.#]*/g)?.map(percentDecode)[0],
    isParent: joint === ">",
  }));
}

/** Each step takes the nearest ancestor that fits it. */
function selects(steps: readonly Step[], subject: Element): boolean {
  let step = steps.length - 1;
  let element: Element | undefined = subject;
  for (let level = 0; element && step >= 0 && level < MOST_ANCESTORS; level++, element = element.parent) {
    if (fits(steps[step], element)) step -= 1;
    else if (element === subject || steps[step].isParent) return false;
  }
  return step < 0;
}

function fits({ tag, classes, id }: Step, element: Element): boolean {
  if ((tag !== "" && tag !== element.tag) || (id !== undefined && id !== element.id)) return false;
  for (let at = 0; at < classes.length; at++) if (!element.hasClass(classes[at])) return false;
  return true;
}
