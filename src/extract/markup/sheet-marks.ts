// Text that a page's own style sheets strike out, raise or lower. Only selectors made of tags, classes and ids are followed.
import { percentDecode } from "../../core/url.js";
import { plainCss, type Rule, type StyleSheet } from "./css.js";
import { type Element, IS_LOWERED_BY_RULE, IS_RAISED_BY_RULE, IS_STRUCK_BY_RULE, walk } from "./element.js";

/** What one element must be, and whether it must be the parent of the next, rather than any ancestor. */
interface Step {
  tag: string;
  classes: string[];
  id: string | undefined;
  isParent: boolean;
}

/** A property whose value can mark text. */
interface Property {
  /** Finds the rules that may mark, and those that may mark or unmark. */
  marking: RegExp;
  any: RegExp;
  declared: RegExp;
  name: string;
  /** Tags that have such a mark anyway. */
  ownTags: RegExp;
  flagOf(value: string): number;
}

interface Setting {
  steps: Step[];
  /** Of two that select an element, the heavier applies, or else the later. */
  weight: number;
  flag: number;
}

const PROPERTIES: Property[] = [
  {
    name: "text-decoration",
    marking: /line-through/g,
    any: /text-decoration(?:-line)?\s*:/g,
    declared: /(?:^|[;\s])text-decoration(?:-line)?\s*:([^;]*)/g,
    ownTags: /^(?:del|s|strike)$/,
    flagOf: (value) => (value.includes("line-through") ? IS_STRUCK_BY_RULE : 0),
  },
  {
    name: "vertical-align",
    marking: /vertical-align\s*:\s*su/g,
    any: /vertical-align\s*:/g,
    declared: /(?:^|[;\s])vertical-align\s*:([^;]*)/g,
    ownTags: /^su[pb]$/,
    flagOf: (value) => (value.includes("super") ? IS_RAISED_BY_RULE : value.includes("sub") ? IS_LOWERED_BY_RULE : 0),
  },
];
const PLAIN_SELECTOR = /^(?!>)[\w%.#\s>-]{1,200}$/;
const IMPORTANT = 1_000_000;
/** These bound the work on a page that is built to cost. */
const [MOST_RULES, MOST_MARKING, MOST_ANCESTORS] = [500, 50, 40];

/** Flags the elements that the sheets strike out, raise or lower. `classes` are the page's `class` attributes. */
export function markBySheets(root: Element, classes: readonly string[], sheets: readonly StyleSheet[]): void {
  for (const property of PROPERTIES) markBy(property, root, classes, sheets);
}

function markBy(property: Property, root: Element, classes: readonly string[], sheets: readonly StyleSheet[]): void {
  const settingsWith = (pattern: RegExp): Setting[] =>
    sheets.flatMap((sheet) => sheet.rulesWith(pattern)).flatMap((rule) => settingsOf(rule, property));
  const marking = settingsWith(property.marking).filter(({ flag }) => flag !== 0);
  if (marking.length === 0) return;
  // Most such rules are for other pages of the site, or for tags that are marked anyway.
  const used = classes.join(" ");
  const mayApply = ({ steps }: Setting): boolean =>
    !property.ownTags.test(steps[steps.length - 1].tag) &&
    steps.every((step) => step.classes.every((name) => used.includes(name)));
  const applying = marking.slice(0, MOST_RULES).filter(mayApply).slice(0, MOST_MARKING);
  if (applying.length === 0) return;
  let heaviestFirst: Setting[] | undefined;
  walk(root, (element) => {
    const found = firstSelecting(applying, element);
    if (!found || element.style?.includes(property.name)) return true;
    heaviestFirst ??= settingsWith(property.any)
      .slice(-MOST_RULES)
      .reverse()
      .sort((a, b) => b.weight - a.weight);
    element.has |= (firstSelecting(heaviestFirst, element) ?? found).flag;
    return true;
  });
}

function firstSelecting(settings: readonly Setting[], element: Element): Setting | undefined {
  for (let at = 0; at < settings.length; at++) if (selects(settings[at].steps, element)) return settings[at];
  return undefined;
}

function settingsOf({ selectors, declarations, isConditional }: Rule, { declared, flagOf }: Property): Setting[] {
  const value = isConditional ? undefined : [...plainCss(declarations).matchAll(declared)].at(-1)?.[1];
  if (value === undefined) return [];
  // The commas inside `:is(…)` part no selectors.
  const listed = plainCss(selectors)
    .replace(/\([^()]*\)/g, "()")
    .split(",");
  return listed.flatMap((selector) => {
    const steps = PLAIN_SELECTOR.test(selector.trim()) ? stepsOf(selector) : [];
    const weight = steps.reduce((sum, step) => sum + weightOf(step), value.includes("!important") ? IMPORTANT : 0);
    return steps.length > 0 ? { steps, weight, flag: flagOf(value) } : [];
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
