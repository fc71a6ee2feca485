const MAY_NEED_ESCAPE = /[*_`<\\~]|\]\(/;
const SPECIAL = /\*+|_+|`|~~|\\(?=[*_`\\<|#])|<(?=[a-z/!?][^<>]*>)|\](?=\()/gi;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** TeX that a script would have typeset. Its stars and underscores are not Markdown. */
const RAW_TEX = /(\\\([^\n]{1,400}?\\\)|\\\[[^\n]{1,400}?\\\]|\$\$[^$]{1,800}\$\$|\$[^\s$\d][^$\n]{0,200}\$)/;

/** Escapes only what would be misread as Markdown. */
export function escapeText(text: string): string {
  if (!MAY_NEED_ESCAPE.test(text)) return text;
  return text
    .split(RAW_TEX)
    .map((part, index) => (index % 2 === 1 ? normalizeTex(part) : escapeProse(part)))
    .join("");
}

function normalizeTex(tex: string): string {
  if (tex.startsWith("$")) return tex;
  const fence = tex.startsWith("\\(") ? "$" : "$$";
  return fence + tex.slice(2, -2).trim() + fence;
}

function escapeProse(text: string): string {
  const repeated = new Map<string, boolean>();
  return text.replace(SPECIAL, (found: string, at: number) => {
    const sign = found.charAt(0);
    if ("*_`~".includes(sign)) {
      // It takes two runs to make emphasis or code.
      if (!repeated.has(sign)) repeated.set(sign, text.includes(sign, at + found.length));
      const [before, after] = [text.charAt(at - 1), text.charAt(at + found.length)];
      const isInert =
        sign !== "`" &&
        ((before === " " && after === " ") ||
          (sign === "_" && WORD_CHARACTER.test(before) && WORD_CHARACTER.test(after)));
      if (!repeated.get(sign) || isInert) return found;
    }
    return found.replace(/./g, "\\$&");
  });
}

/** Keeps a line of prose from being read as a heading, a quote, a rule or a fence. */
export function escapeLineStarts(text: string): string {
  return text.replace(/^(?=#{1,6}(?: |$)|>|```|~~~|(?:=+|-{2,}|\*{3,}|_{3,})$|\|.*\|$)/gm, "\\");
}

export function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function fenceCode(code: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}
