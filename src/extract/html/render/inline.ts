import { clip } from "../../../core/text.js";
import { BOLD, CODE, IMAGE, ITALIC, type Span, STRUCK, SUBSCRIPT, SUPERSCRIPT, VERBATIM } from "../blocks/block.js";
import { escapeText, longestBacktickRun } from "./escape.js";

export interface InlineOptions {
  /** The address to show for a link or an image, or undefined for none. */
  address(href: string): string | undefined;
  /** Marks that add nothing here, such as bold in a heading. */
  ignore: number;
}

/** From the outermost to the innermost. */
const NESTING = [STRUCK, BOLD, ITALIC, SUPERSCRIPT, SUBSCRIPT];
const SPACED_LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;

export function renderSpans(source: readonly Span[], options: InlineOptions): string {
  const only = source[0];
  if (source.length === 1 && only?.marks === 0 && only.href === undefined) return escapeText(only.text);
  const spans = source.some(({ marks }) => marks & SUPERSCRIPT) ? levelNumbers(source) : source;
  let markdown = "";
  for (let start = 0, end = 0; start < spans.length; start = end) {
    const { href, marks, text } = spans[start] as Span;
    end += 1;
    if (marks & IMAGE) {
      const source = options.address(href ?? "");
      if (source) markdown += `![${clip(text, 300).replace(/[[\]]/g, "")}](${source})`;
      continue;
    }
    while (end < spans.length && spans[end]?.href === href && !((spans[end]?.marks ?? 0) & IMAGE)) end += 1;
    const inner = renderMarks(spans, start, end, 0, options.ignore);
    const address = href === undefined ? undefined : options.address(href);
    markdown += address ? link(inner, address) : inner;
  }
  return markdown;
}

/** Raised digits in a fraction or a price are not a power. */
export function levelNumbers(source: readonly Span[]): Span[] {
  const spans = [...source];
  const level = (index: number, prefix: string): void => {
    const span = spans[index] as Span;
    spans[index] = { ...span, text: prefix + span.text, marks: span.marks & ~(SUPERSCRIPT | SUBSCRIPT) };
  };
  source.forEach(({ text, marks }, index) => {
    if (!(marks & SUPERSCRIPT) || !/^\d{1,3}$/.test(text)) return;
    const before = source[index - 1]?.text.slice(-16) ?? "";
    if (/^[/⁄]$/.test(source[index + 1]?.text ?? "") && (source[index + 2]?.marks ?? 0) & SUBSCRIPT) {
      level(index, /\d$/.test(before) ? " " : "");
      level(index + 2, "");
    } else if (text.length === 2 && /\p{Sc} ?[\d,]+\.?$/u.test(before)) level(index, before.endsWith(".") ? "" : ".");
  });
  return spans;
}

function link(label: string, address: string): string {
  if (label === address || `${label}/` === address || `mailto:${label}` === address) return label;
  const isBalanced =
    !label.includes("[") && !label.includes("]") ? true : /^[^[\]]*(?:\[[^[\]]*\][^[\]]*)*$/.test(label);
  return `[${(isBalanced ? label : label.replace(/[[\]]/g, "\\$&")).replaceAll("\n", " ")}](${address})`;
}

function renderMarks(spans: readonly Span[], from: number, to: number, depth: number, ignore: number): string {
  const mark = NESTING[depth];
  let markdown = "";
  for (let start = from, end = from; start < to; start = end) {
    const first = spans[start] as Span;
    end += 1;
    if (mark === undefined) {
      markdown +=
        first.marks & VERBATIM ? first.text : first.marks & CODE ? inlineCode(first.text) : escapeText(first.text);
      continue;
    }
    const isMarked = first.marks & mark & ~ignore;
    while (end < to && ((spans[end]?.marks ?? 0) & mark & ~ignore) === isMarked) end += 1;
    const inner = renderMarks(spans, start, end, depth + 1, ignore);
    markdown += isMarked
      ? wrap(inner, mark, spans[start - 1]?.text.slice(-1) ?? "", spans[end]?.text.charAt(0) ?? "")
      : inner;
  }
  return markdown;
}

function wrap(inner: string, mark: number, before: string, after: string): string {
  if (mark === SUPERSCRIPT || mark === SUBSCRIPT) {
    // Ordinals, trade marks and bracketed references read the same on the line.
    if (
      /^(?:st|nd|rd|th|er?|re|[®™©*†‡$€£]+|TM|\[.*\]|\s*)$/.test(inner) &&
      (mark === SUPERSCRIPT || !inner.trim()) &&
      (inner.length > 1 || !/[a-z]/.test(inner))
    )
      return inner;
    const sign = mark === SUPERSCRIPT ? "^" : "_";
    return /^(?:\d+|\p{L})$/u.test(inner) && !SPACED_LETTER.test(after) ? sign + inner : `${sign}{${inner}}`;
  }
  // Emphasis on part of a word, or on punctuation alone, would only break the text up.
  const splitsWord =
    (SPACED_LETTER.test(before) && SPACED_LETTER.test(inner.charAt(0))) ||
    (SPACED_LETTER.test(after) && SPACED_LETTER.test(inner.slice(-1)));
  if (!/[\p{L}\p{N}]/u.test(inner) || (splitsWord && mark !== STRUCK)) return inner;
  const sign = mark === STRUCK ? "~~" : mark === BOLD ? "**" : "*";
  const core = inner.trim();
  const lead = inner.slice(0, inner.indexOf(core));
  return lead + sign + core.replaceAll("\n", `${sign}\n${sign}`) + sign + inner.slice(lead.length + core.length);
}

function inlineCode(code: string): string {
  if (code.trim() === "") return code;
  const ticks = "`".repeat(longestBacktickRun(code) + 1);
  const padding = ticks.length > 1 ? " " : "";
  return code
    .split("\n")
    .map((line) => ticks + padding + line + padding + ticks)
    .join("\n");
}
