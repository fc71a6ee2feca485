// Books, mail and pages saved from a word processor raise words by style sheets, and set signs in symbol fonts.
import { decodeHTML } from "entities/decode";
import { isSymbolFont, symbolOf } from "../symbols.js";
import { plainCss, StyleSheet } from "./css.js";

const PAINT = /vertical-align|relative/gi;
const IN_FONT = /(<(?:span|font)\s[^<>]{0,1000}>)([^<]{1,200})(?=<)/gi;
const FIRST_FONT = /(?:(?<![\w-])font-family\s*:|\sface\s*=)\s*(?:["']|&quot;)?([\w ]+?)(?=\s*(?:[,;"'>&]|\w+=))/i;
const MOST_TOKENS = 50_000;
/** A paragraph or a cell is aligned by the same property. */
const INLINE = /^(?:span|a|em|i|b|strong|small|font)$/i;

function tagOf(declarations: string): string | undefined {
  // LibreOffice moves smaller letters by a part of their height.
  const [, top] = (/font-size/i.test(declarations) && /(?<![\w-])top\s*:\s*(-?0?\.\d+)em/i.exec(declarations)) || [];
  const moved = top && /relative/i.test(declarations) ? (Number(top) < 0 ? "sup" : "sub") : undefined;
  return /vertical-align\s*:\s*(sup|sub)/i.exec(declarations)?.[1].toLowerCase() ?? moved;
}

/** Opens a tag inside each element that is painted so. The element's own end closes it. */
export function withPaintAsTags(html: string): string {
  const tagByClass = new Map<string, string>();
  const budget = { tokens: MOST_TOKENS };
  for (const [, sheet] of html.matchAll(/<style\b[^<>]*>(?:\s*<!--)?([^<]*)/gi))
    for (const { selectors, declarations, isConditional } of new StyleSheet(sheet, budget).rulesWith(PAINT)) {
      const tag = isConditional ? undefined : tagOf(plainCss(declarations));
      if (tag) for (const selector of plainCss(selectors).split(",")) tagByClass.set(selector.trim(), tag);
    }
  return withSymbols(html).replace(/<([a-z]\w*)\s[^<>]*(?<!\/)>/gi, (opening, name: string) => {
    const attribute = (pattern: RegExp): string => pattern.exec(opening)?.[1] ?? "";
    const selectors = attribute(/\sclass=["']?((?<=["'])[^"']*|[\w-]+)/i)
      .split(/\s+/)
      .flatMap((own) => [`.${own}`, `${name.toLowerCase()}.${own}`]);
    const tag = tagOf(opening) ?? selectors.map((own) => tagByClass.get(own)).find(Boolean);
    return tag && INLINE.test(name) ? `${opening}<${tag}>` : opening;
  });
}

/** Symbol's "m" is µ. A code that the font lacks, or a sign that is already Unicode's, stays. */
function withSymbols(html: string): string {
  return html.replace(IN_FONT, (whole, opening: string, text: string) => {
    const font = FIRST_FONT.exec(opening)?.[1] ?? "";
    if (!isSymbolFont(font)) return whole;
    return (
      opening +
      decodeHTML(text).replace(/\S/gu, (sign) => `&#${(symbolOf(font, sign.charCodeAt(0)) ?? sign).codePointAt(0)};`)
    );
  });
}
