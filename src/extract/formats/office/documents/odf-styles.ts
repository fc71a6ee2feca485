import { childElements, type Element } from "../../../markup/element.js";
import { attributeNamed, elementsNamed, localName } from "../../../markup/xml-tree.js";
import { childAt, numberNamed, stated } from "../containers/parts.js";
import type { Look } from "../text/manuscript.js";
import type { ListLevel } from "../text/numbering.js";
import { type Role, roleOfStyle } from "../text/story.js";

interface Style {
  look: Look;
  role: Role;
  listStyle?: string;
  /** The names of what a line starts and ends with. */
  markers: string[];
}

const PLAIN: Style = { look: {}, role: {}, markers: ["", ""] };
const LONGEST_LINEAGE = 50;
export const ODF_LIST_LEVELS = 10;
/** DOCX's names for the ways of counting, by their first numbers. */
const FORMATS = new Map(
  Object.entries({
    "": "none",
    a: "lowerLetter",
    A: "upperLetter",
    i: "lowerRoman",
    I: "upperRoman",
    "01": "decimalZero",
    "①": "decimalEnclosedCircle",
    一: "chineseCounting",
    甲: "ideographTraditional",
    ア: "aiueo",
    イ: "iroha",
    가: "ganada",
    а: "russianLower",
    А: "russianUpper",
  }),
);

/** Whether a style, or a page's layout, has a colour or a picture behind its text. */
export function isPainted(style: Element): boolean {
  return childElements(style).some(
    (properties) =>
      /#(?!f{6})/i.test(attributeNamed(properties, "background-color") ?? "") ||
      (attributeNamed(properties, "fill") ?? "none") !== "none" ||
      attributeNamed(childAt(properties, "background-image"), "href") !== undefined,
  );
}

/** An OpenDocument file's styles. Those of a later part replace an earlier one's. */
export class OdfStyles {
  readonly #elements = new Map<string, Element>();
  readonly #resolved = new Map<string, Style>();
  readonly #fonts = new Map<string | undefined, string | undefined>();
  readonly #lists = new Map<string | undefined, ListLevel[]>();
  /** How headings are numbered. */
  readonly outline: ListLevel[] = [];

  constructor(...parts: Element[]) {
    for (const element of parts.flatMap((part) =>
      elementsNamed(part, "font-face", "style", "list-style", "outline-style"),
    )) {
      const [kind, name] = [localName(element), attributeNamed(element, "name")];
      if (kind === "style") this.#elements.set(`${attributeNamed(element, "family")} ${name}`, element);
      else if (kind === "font-face") this.#fonts.set(name, attributeNamed(element, "font-family"));
      else if (kind === "list-style") this.#lists.set(name, this.#levelsOf(element));
      else this.outline = this.#levelsOf(element);
    }
  }

  list(name: string | undefined): ListLevel[] {
    return this.#lists.get(name) ?? [];
  }

  style(family: string, name: string | undefined, depth = 0): Style {
    const key = `${family} ${name}`;
    if (name === undefined || depth > LONGEST_LINEAGE) return PLAIN;
    let style = this.#resolved.get(key);
    if (style) return style;
    const element = this.#elements.get(key);
    const base = this.style(family, attributeNamed(element, "parent-style-name"), depth + 1);
    const role = roleOfStyle(name.replace(/_(?:20_)?/g, " "));
    const isHidden =
      attributeNamed(childAt(element, "drawing-page-properties"), "visibility") === "hidden" ||
      attributeNamed(childAt(element, "table-properties"), "display") === "false";
    style = {
      look: {
        ...base.look,
        ...(family === "text" && role.isCode && { isCode: true }),
        ...this.#lookOf(childAt(element, "text-properties")),
        ...(isHidden && { isHidden }),
        ...(element && isPainted(element) && { isShaded: true }),
      },
      role: { ...base.role, ...(/^subtitle$/i.test(name) && { level: 0 }), ...role },
      listStyle: attributeNamed(element, "list-style-name") ?? base.listStyle,
      markers: ["marker-start", "marker-end"].map(
        (end, at) => attributeNamed(childAt(element, "graphic-properties"), end) ?? base.markers[at],
      ),
    };
    this.#resolved.set(key, style);
    return style;
  }

  #lookOf(properties: Element | undefined): Look {
    const test = (name: string, on: RegExp): boolean | undefined => {
      const value = attributeNamed(properties, name);
      return value === undefined ? undefined : on.test(value);
    };
    const position = attributeNamed(properties, "text-position");
    const font = attributeNamed(properties, "font-name");
    return stated({
      isBold: test("font-weight", /bold|[6-9]00/),
      isItalic: test("font-style", /italic|oblique/),
      isStruck: test("text-line-through-style", /^(?!none)/) ?? test("text-line-through-type", /^(?!none)/),
      isHidden: test("display", /none/),
      isWhite: test("use-window-font-color", /false/) === false ? false : test("color", /#f{6}/i),
      isShaded: test("background-color", /#(?!f{6})/i),
      height:
        position === undefined
          ? undefined
          : position.startsWith("sub")
            ? -1
            : position.startsWith("super")
              ? 1
              : Number.parseFloat(position),
      font: ((font && (this.#fonts.get(font) ?? font)) ?? attributeNamed(properties, "font-family"))?.replace(
        /['"]/g,
        "",
      ),
    });
  }

  #levelsOf(list: Element): ListLevel[] {
    const levels: ListLevel[] = [];
    for (const level of childElements(list)) {
      const attribute = (name: string): string => attributeNamed(level, name) ?? "";
      const depth = Math.max(1, Math.min(Math.trunc(numberNamed(level, "level")) || 1, ODF_LIST_LEVELS));
      const shown = Math.max(1, Math.min(numberNamed(level, "display-levels") || 1, depth));
      const numbers = Array.from({ length: shown }, (_, at) => `%${depth - shown + at + 1}`).join(".");
      const format = FORMATS.get(attribute("num-format").split(",", 1)[0]) ?? "decimal";
      const isBullet = /bullet|image/.test(localName(level));
      const counted =
        attribute("num-list-format").replace(/%(\d+)%/g, "%$1") ||
        attribute("num-prefix") + (format === "none" ? "" : numbers) + attribute("num-suffix");
      levels[depth - 1] = {
        start: Number(attribute("start-value") || 1),
        format: isBullet ? "bullet" : format,
        pattern: isBullet ? attribute("bullet-char") : counted,
        font: this.#lookOf(childAt(level, "text-properties")).font,
      };
    }
    return levels;
  }
}
