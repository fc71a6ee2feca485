import { childElements, type Element, find, textOf } from "../parse/element.js";
import { BLOCK, TABLE_PART, UNREAD } from "../parse/tags.js";

const GUTTER =
  /(?:^|[\s_-])(?:gutter|line-?(?:no|nos|num|number|numbers-rows)|linenodiv|lnt?|blob-num|crayon-nums|hljs-ln-numbers)(?:\s|$)|lineNumber/;
const CHROME = /copy|clipboard|toolbar|tooltip|code-?(?:block-?)?(?:header|title|lang)/i;
const LINE = /(?:^|[\s_-])(?:line|codeLine)(?:[\s_]|$)/;
export const CODE_CONTAINER =
  /(?:^|\s)(?:cm-content|CodeMirror-code|view-lines|w3-code|syntaxhighlighter|crayon-table|js-file-line-container|codeblock-lines)(?:\s|$)/;
const NOT_A_LANGUAGE =
  /^(?:none|plain|plaintext|text|txt|default|nohighlight|undefined|null|auto|source|rouge|code|line|lines|en|de|fr|es|it|ja|zh|ko|ru|pt|nl|[a-z]{2}-[a-z]{2})$/;

/** Editors and some highlighters show code without a `pre`. */
export function isCodeContainer(element: Element): boolean {
  if (element.tag === "code") {
    return /white-space\s*:\s*pre/.test(element.style ?? "") || childElements(element).filter(isLine).length > 1;
  }
  return element.className.length > 6 && CODE_CONTAINER.test(element.className);
}

/** A cell or a column of line numbers. */
export function isGutter(element: Element): boolean {
  const isMarked =
    (element.className !== "" && GUTTER.test(element.className)) || /user-select: ?none/.test(element.style ?? "");
  return isMarked && /^[\d\s.:|]*$/.test(textOf(element));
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

const LANGUAGE_LABEL =
  /^(?:bash|sh|shell|console|powershell|python|py|javascript|js|jsx|typescript|ts|tsx|json|ya?ml|toml|html|css|xml|sql|go|rust|java|kotlin|swift|ruby|php|c|c\+\+|cpp|c#|csharp|text)$/;

/** The language, if a text is only the label that a site shows above a code block. */
export function languageLabel(text: string, language: string): string | undefined {
  const label = text.length < 30 ? text.toLowerCase().replace(/ ?copy(?: code)?$/, "") : "";
  return label !== "" && (label === language || LANGUAGE_LABEL.test(label)) ? label : undefined;
}

function isLine(element: Element): boolean {
  return (element.flags & BLOCK) !== 0 || LINE.test(element.className) || element.attribute("data-line") !== undefined;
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
    container.tag === "pre" || container.tag === "code" || find(container, ({ tag }) => tag === "pre") !== undefined;

  const visit = (parent: Element, inLine: boolean): void => {
    for (const child of parent.children) {
      if (typeof child === "string") {
        const isBetweenCells = parent.tag === "tr" || parent.tag === "tbody" || parent.tag === "table";
        if ((isBetweenCells || (!isPreformatted && !inLine)) && child.trim() === "") continue;
        const source = container.hasClass("w3-code")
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
      } else if (!isSkipped(child) && !isHidden(child)) {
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

function isSkipped(element: Element): boolean {
  if (element.flags & UNREAD || element.tag === "button" || isGutter(element)) return true;
  // Wrappers of the whole code have such names too, as in `copyable`.
  return (
    CHROME.test(element.className) &&
    element.tag !== "code" &&
    element.tag !== "pre" &&
    textOf(element).trim().length < 30 &&
    !find(element, ({ tag }) => tag === "code")
  );
}

export function codeLanguage(container: Element): string {
  const inner = find(container, ({ tag }) => tag === "code");
  // A wrapper may name the language, from beyond a gutter's table too.
  const outer: Element[] = [];
  for (
    let at = container.parent;
    at && outer.filter(({ flags }) => !(flags & TABLE_PART)).length < 3 && outer.length < 8;
    at = at.parent
  )
    outer.push(at);
  for (const element of [inner, container, ...outer]) {
    const language =
      element &&
      element.tag !== "body" &&
      element.tag !== "html" &&
      languageOf(element, !outer.includes(element))?.toLowerCase();
    if (language && /^[a-z][\w+#.-]{0,24}$/.test(language) && !NOT_A_LANGUAGE.test(language)) return language;
  }
  return "";
}

function languageOf(element: Element, isCode: boolean): string | undefined {
  const className = element.className.slice(0, 500);
  const named = /(?:^|\s)(?:language-|lang[-:]|highlight-(?:source-|text-)?|brush:\s*)([\w+#.-]+)/.exec(className)?.[1];
  const attribute = [
    "data-language",
    "data-lang",
    "data-code-language",
    "data-tagsearch-lang",
    "data-enlighter-language",
  ]
    .map((name) => element.attribute(name))
    .find(Boolean);
  if (named || attribute || !isCode) return named ?? attribute;
  // A `lang` of two letters, or with a region, is a human language.
  const lang = element.attribute("lang");
  return (
    /(?:^|\s)(?:sourceCode|hljs|syntaxhighlighter|highlight)\s+([a-z+#]+)(?:\s|$)/.exec(className)?.[1] ??
    (lang && /^([a-z+#]{3,}|js|ts|sh|go|c|r)$/.test(lang) ? lang : undefined)
  );
}
