import { oneLine } from "../../../core/text.js";
import { childElements, type Element, find, textOf } from "../parse/element.js";

export interface Formula {
  /** Empty for a drawing of a formula whose source stands elsewhere. */
  tex: string;
  isDisplay: boolean;
}

export const MATH_CLASS = /katex|MathJax|math|latex|(?:^|\s)tex(?:\s|$)/;

/** The formula that an element shows, however it was typeset. */
export function formulaOf(element: Element): Formula | undefined {
  const { tag, className } = element;
  if (tag === "math") return fromMathml(element, false);
  if (tag === "script") {
    const type = element.attribute("type") ?? "";
    return type.startsWith("math/tex") ? formula(textOf(element), type.includes("display")) : undefined;
  }
  if (tag !== "mjx-container" && !(className.length > 2 && MATH_CLASS.test(className))) return undefined;
  if (tag === "img") return element.attribute("alt") ? formula(element.attribute("alt") ?? "", false) : undefined;
  // MathJax 2 draws beside a script that holds the source.
  if (
    /(?:^|\s)MathJax(?:_Preview|_Display|_SVG|_SVG_Display|_CHTML)?(?:\s|$)/.test(className) &&
    tag !== "mjx-container"
  )
    return { tex: "", isDisplay: false };

  const isDisplay = /display|block/.test(className) || element.attribute("display") === "true";
  if (tag === "mjx-container" || /(?:^|\s)(?:katex|katex-display|mwe-math-element)(?:\s|$)/.test(className)) {
    const math = find(element, (inner) => inner.tag === "math");
    return math && fromMathml(math, isDisplay);
  }
  const [only] = element.children;
  const delimited =
    element.children.length === 1 && typeof only === "string"
      ? /^(\\\(|\\\[|\$\$?)([\s\S]+?)(?:\\\)|\\\]|\$\$?)$/.exec(only.trim())
      : null;
  return delimited ? formula(delimited[2] ?? "", delimited[1] === "\\[" || delimited[1] === "$$") : undefined;
}

function formula(source: string, isDisplay: boolean): Formula {
  const tex = oneLine(source);
  return { tex: /^\{\\(?:display|text)style (.*)\}$/.exec(tex)?.[1]?.trim() ?? tex, isDisplay };
}

function fromMathml(math: Element, isDisplay: boolean): Formula {
  const annotation = find(
    math,
    (inner) => inner.tag === "annotation" && /tex/i.test(inner.attribute("encoding") ?? ""),
  );
  const source = annotation ? textOf(annotation) : (math.attribute("alttext") ?? toTex(math));
  return formula(source, isDisplay || math.attribute("display") === "block");
}

const ACCENTS: Record<string, string> = {
  "^": "hat",
  ˆ: "hat",
  "¯": "bar",
  "‾": "bar",
  "→": "vec",
  "~": "tilde",
  "˙": "dot",
};

function toTex(element: Element): string {
  const parts = childElements(element).map(toTex);
  const [first = "", second = "", third = ""] = parts;
  const group = (tex: string): string => (tex.length === 1 ? tex : `{${tex}}`);
  switch (element.tag) {
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    case "mi":
    case "mn":
    case "mo": {
      const symbol = textOf(element)
        .trim()
        .replace(/[{}%#&$]/g, "\\$&");
      return /^(sin|cos|tan|log|ln|exp|lim|max|min|det)$/.test(symbol) ? `\\${symbol} ` : symbol;
    }
    case "mtext":
      return `\\text{${textOf(element)}}`;
    case "mfrac":
      return `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "mover":
    case "msup":
      return element.tag === "mover" && Object.hasOwn(ACCENTS, second)
        ? `\\${ACCENTS[second]}{${first}}`
        : `${group(first)}^${group(second)}`;
    case "munder":
    case "msub":
      return `${group(first)}_${group(second)}`;
    case "munderover":
    case "msubsup":
      return `${group(first)}_${group(second)}^${group(third)}`;
    case "mfenced":
      return `${element.attribute("open") ?? "("}${parts.join(",")}${element.attribute("close") ?? ")"}`;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    default:
      return parts.length > 0 ? parts.join("") : textOf(element);
  }
}
