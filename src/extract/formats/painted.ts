// Books and mail strike and raise words by style sheets, where the HTML reader goes by tags.
import { plainCss, StyleSheet } from "../markup/css.js";

const PAINT = /line-through|vertical-align|relative/gi;
const MOST_TOKENS = 50_000;
/** A paragraph or a cell is aligned by the same property. */
const INLINE = /^(?:span|a|em|i|b|strong|small|font)$/i;

function tagsOf(declarations: string): string[] {
  // LibreOffice moves smaller letters by a part of their height.
  const [, top] = (/font-size/i.test(declarations) && /(?<![\w-])top\s*:\s*(-?0?\.\d+)em/i.exec(declarations)) || [];
  const moved = top && /relative/i.test(declarations) ? (Number(top) < 0 ? "sup" : "sub") : undefined;
  const shift = /vertical-align\s*:\s*(sup|sub)/i.exec(declarations)?.[1].toLowerCase() ?? moved;
  return [/text-decoration[^;]{0,100}line-through/i.test(declarations) ? "del" : [], shift ?? []].flat();
}

/** Opens a tag inside each element that is painted so. The element's own end closes it. */
export function withPaintAsTags(html: string): string {
  const tagsByClass = new Map<string, string[]>();
  const budget = { tokens: MOST_TOKENS };
  for (const [, sheet] of html.matchAll(/<style\b[^<>]*>(?:\s*<!--)?([^<]*)/gi))
    for (const { selectors, declarations, isConditional } of new StyleSheet(sheet, budget).rulesWith(PAINT)) {
      const tags = isConditional ? [] : tagsOf(plainCss(declarations));
      for (const selector of tags.length > 0 ? plainCss(selectors).split(",") : [])
        tagsByClass.set(selector.trim(), tags);
    }
  return html.replace(/<([a-z]\w*)\s[^<>]*(?<!\/)>/gi, (opening, name: string) => {
    const attribute = (pattern: RegExp): string => pattern.exec(opening)?.[1] ?? "";
    const selectors = attribute(/\sclass=["']?((?<=["'])[^"']*|[\w-]+)/i)
      .split(/\s+/)
      .flatMap((own) => [`.${own}`, `${name.toLowerCase()}.${own}`]);
    const tags = [...selectors.flatMap((own) => tagsByClass.get(own) ?? []), ...tagsOf(opening)];
    const added = [...new Set(tags)].filter(
      (tag) => INLINE.test(name) || (tag === "del" && /^(?:p|div|li|t[dh]|h\d)$/i.test(name)),
    );
    return opening + added.map((tag) => `<${tag}>`).join("");
  });
}
