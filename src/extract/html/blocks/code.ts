import { type Element, find, shortText } from "../parse/element.js";
import { BLOCK, UNREAD } from "../parse/tags.js";
import { codeLanguage, languageLabel } from "./code-language.js";
import { keepsLines } from "./inline.js";

const GUTTER =
  /(?:^|[\s_-])(?:gutter|line-?(?:no|nos|num|number|numbers-rows)|linenodiv|lnt?|blob-num|crayon-nums|hljs-ln-numbers)(?:\s|$)|lineNumber/;
const CHROME = /copy|clipboard|toolbar|tooltip|code-?(?:block-?)?(?:header|title|lang)/i;
const TOKEN = /token|hljs|literal|color|(?:^|\s)(?:m[if]?|num|number)\s/;
const LINE = /(?:^|[\s_-])(?:line|codeLine)(?:[\s_]|$)/;

/** A cell or a column of line numbers. */
export function isGutter(element: Element): boolean {
  const isMarked =
    (element.className !== "" && GUTTER.test(element.className)) || /user-select: ?none/.test(element.style ?? "");
  return isMarked && !hasOtherThanNumbers(element, 0);
}

function hasOtherThanNumbers(parent: Element, depth: number): boolean {
  return (
    depth > 8 ||
    parent.children.some((child) =>
      typeof child === "string"
        ? /[^\d\s.:|]/.test(child)
        : !(child.flags & UNREAD) && hasOtherThanNumbers(child, depth + 1),
    )
  );
}

/** Whether a text counts up from line to line, as an unmarked column of line numbers does. */
export function countsUp(text: string): boolean {
  return (
    /^[\d\s]+$/.test(text) &&
    text
      .trim()
      .split(/\s+/)
      .every((number, index, all) => Number(number) === Number(all[0]) + index)
  );
}

export function isLine(element: Element): boolean {
  return (element.flags & BLOCK) !== 0 || isNamedLine(element);
}

export function isNamedLine(element: Element): boolean {
  return LINE.test(element.className) || element.attribute("data-line") !== undefined;
}

/** The code's exact lines, whether the highlighter ends them with newlines, `br` or an element for each. */
export function codeText(container: Element, isHidden: (element: Element) => boolean): string {
  const pieces: string[] = [];
  let atLineStart = true;
  /** A line element has just ended; a newline that follows it is the same line end. */
  let endImplied = false;
  const endLine = (): void => {
    pieces.push("\n");
    atLineStart = true;
  };
  const isPreformatted =
    container.tag === "pre" ||
    container.tag === "code" ||
    keepsLines(container) ||
    find(container, ({ tag }) => tag === "pre") !== undefined;
  // Where `br` ends the lines of ordinary text, the markup's own line ends and indents are not shown.
  const collapses =
    container.tag !== "pre" &&
    !keepsLines(container) &&
    container.children.some((child) => typeof child !== "string" && child.tag === "br");
  const numbers = new Set<Element>();

  const visit = (parent: Element, inLine: boolean): void => {
    if (!inLine && parent.children.length > 1) for (const number of lineNumbers(parent)) numbers.add(number);
    for (const child of parent.children) {
      if (typeof child === "string") {
        const isBetweenCells = parent.tag === "tr" || parent.tag === "tbody" || parent.tag === "table";
        if ((isBetweenCells || (!isPreformatted && !inLine && !collapses)) && child.trim() === "") continue;
        const source =
          collapses || container.hasClass("w3-code")
            ? child.replace(/[ \t\r\n]+/g, " ").replace(atLineStart ? /^ / : /^$/, "")
            : child;
        const text = endImplied ? source.replace(/^[ \t]*\r?\n/, "") : source;
        endImplied = false;
        if (text === "") continue;
        pieces.push(text);
        atLineStart = text.endsWith("\n");
      } else if (child.tag === "br") {
        if (!endImplied) endLine();
        endImplied = false;
      } else if (
        !numbers.has(child) &&
        !isSkipped(child) &&
        !(pieces.length === 0 && isHeader(child, container)) &&
        !isHidden(child)
      ) {
        const isOwnLine = isLine(child) && child.tag !== "td";
        if (isOwnLine && !atLineStart) endLine();
        if (isOwnLine) endImplied = false;
        const before = pieces.length;
        visit(
          child,
          inLine || child.tag === "td"
            ? child.tag !== "tr"
            : isOwnLine && (child.tag === "pre" || LINE.test(child.className)),
        );
        const isEmptyLine =
          pieces.length === before && (child.tag === "tr" || !(child.flags & BLOCK) || LINE.test(child.className));
        if (isOwnLine && (!atLineStart || isEmptyLine)) {
          endLine();
          endImplied = true;
        }
      }
    }
  };
  visit(container, false);
  return pieces
    .join("")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\xa0", " ")
    .replace(/^(?:[ \t]*\n)+/, "")
    .trimEnd();
}

/** The numbers that open each of an element's lines, where only their counting up shows what they are. */
function lineNumbers(parent: Element): Element[] {
  const numbers: Element[] = [];
  for (const line of parent.children) {
    if (typeof line === "string") continue;
    const parts = isLine(line) ? line.children.filter((part) => typeof part !== "string" || part.trim() !== "") : [];
    const [number, code] = parts;
    // A number that is part of the code is coloured as one, and has its neighbours beside it, not in a box.
    if (
      typeof number !== "object" ||
      typeof code === "string" ||
      parts.length > 2 ||
      TOKEN.test(`${number.className} ${number.style}`)
    )
      return [];
    numbers.push(number);
  }
  const texts = numbers.map((number) => shortText(number, 7) || "?");
  return numbers.length > 1 && countsUp(texts.join(" ")) ? numbers : [];
}

/** A bar above the code that only names its language. */
function isHeader(element: Element, container: Element): boolean {
  return (
    /head|lang|label|title/i.test(element.className) &&
    (element.flags & BLOCK) !== 0 &&
    languageLabel(shortText(element, 30) ?? "", codeLanguage(container)) !== undefined
  );
}

function isSkipped(element: Element): boolean {
  if (element.flags & UNREAD || element.tag === "button" || isGutter(element)) return true;
  // Wrappers of the whole code have such names too, as in `copyable`.
  return (
    CHROME.test(element.className) &&
    element.tag !== "code" &&
    element.tag !== "pre" &&
    shortText(element, 30) !== undefined &&
    !find(element, ({ tag }) => tag === "code")
  );
}
