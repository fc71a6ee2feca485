import type { Block } from "../blocks/block.js";
import type { Element } from "../html/element.js";

const CHROME_TAGS = new Set(["nav", "footer", "aside"]);
const CHROME_NAME = /(?:^|[\s_-])(?:nav|menu|footer|cookie|breadcrumbs?|share|related)(?:$|[\s_-])/i;

/** The blocks that make up the page's main content: what `main` holds, less anything named as site chrome. */
export function chooseMain(blocks: readonly Block[]): boolean[] {
  const within = (block: Block, matches: (element: Element) => boolean): boolean => {
    for (let at: Element | undefined = block.owner; at && at.tag !== "body"; at = at.parent)
      if (matches(at)) return true;
    return false;
  };
  const inMain = blocks.map((block) => within(block, ({ tag }) => tag === "main"));
  const hasMain = inMain.includes(true);
  return blocks.map(
    (block, index) =>
      (!hasMain || inMain[index] === true) &&
      !within(block, ({ tag, className }) => CHROME_TAGS.has(tag) || CHROME_NAME.test(className)),
  );
}
