import { oneLine } from "../../core/text.js";
import { childElements, type Element, type Node, walk } from "../html/parse/element.js";
import { parseHtml } from "../html/parse/parse.js";

const CDATA_OR_BARE_NAME = /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(\/?)(?=[a-z][\w.-]{0,80}[\s/>])/gi;

/** JATS has a `body`, a `title` and a `source` of its own. A prefix keeps HTML's rules for those names off them. */
export function parseXml(source: string): Element {
  const prefixed = source.replace(CDATA_OR_BARE_NAME, (found, slash?: string) =>
    slash === undefined ? found : `<${slash}x:`,
  );
  return parseHtml(prefixed, { xml: true }).body;
}

/** In lower case, and without its prefix. */
export const nameOf = ({ tag }: Element): string => tag.slice(tag.indexOf(":") + 1);

/** The elements at the end of a path of children's names, in lower case. */
export function at(parent: Element | undefined, ...path: string[]): Element[] {
  return path.reduce(
    (found, name) => found.flatMap((element) => childElements(element).filter((child) => nameOf(child) === name)),
    parent ? [parent] : [],
  );
}

/** The elements of this name at any depth, but for those inside another. */
export function within(root: Element | undefined, name: string): Element[] {
  const found: Element[] = [];
  if (root) walk(root, (element) => nameOf(element) !== name || !found.push(element));
  return found;
}

export function allText(node: Node): string {
  return typeof node === "string" ? node : node.children.map(allText).join("");
}

/** The text of the first element at a path. */
export function textAt(parent: Element | undefined, ...path: string[]): string {
  return oneLine(allText(at(parent, ...path)[0] ?? ""));
}
