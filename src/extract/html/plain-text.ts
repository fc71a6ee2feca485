import { decodeHTML } from "entities/decode";
import { cleanText } from "../../core/invisible.js";
import { oneLine } from "../../core/text.js";
import { base64Notes } from "../../document/base64.js";
import { NO_LINKS } from "../../document/links.js";
import { struckOut } from "../../document/markdown/marks.js";
import { Writer } from "../../document/writer.js";
import { headerText } from "../metadata.js";
import { readingOf } from "../reading.js";
import type { PageReading } from "./page.js";

// Every alternative ends at the end of the input if it must, so none fails late and is tried again: that is
// what keeps this linear. A quoted attribute may hold a ">", and an svg may close itself.
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(script|style|title|template|svg(?![^<>]{0,500}\/>)|select|textarea|iframe)(?=[\s>])[\s\S]*?(?:<\/\1\s*>|$)|<(\/?)([a-z][^\s/>]*)(?:[^>=]+|=\s*"[^"]*"?|=\s*'[^']*'?|=){0,200}[^>]*>?|<[!?][^>]*>?/gi;
const ENDS_PARAGRAPH = /^(?:p|h[1-6]|table|[uod]l|pre|blockquote|section|article|header|footer|main|nav|hr)$/;
const ENDS_LINE = /^(?:br|div|li|tr|dt|dd)$/;
const EMPTY_TAG = /^(?:img|input|hr|br|wbr|meta|link|source)$/;
const MOST_OPEN = 100;

/** Follows the tags that are open inside one that strikes its text out. */
class Striking {
  readonly #open: string[] = [];

  get isOn(): boolean {
    return this.#open.length > 0;
  }

  meet(name: string, markup: string, isEnd: boolean): void {
    const open = this.#open;
    if (EMPTY_TAG.test(name)) return;
    // The end of anything around the striking tag ends that too.
    if (isEnd) open.length = Math.max(0, open.lastIndexOf(name));
    else if (this.isOn ? open.length < MOST_OPEN : /^(?:del|s|strike)$/.test(name) || markup.includes("line-through"))
      open.push(name);
  }
}

/** The regex path: HTML as plain text, with no tree and no choice of content. */
export function htmlToPlainText(html: string): PageReading {
  const pieces: string[] = [];
  let title: string | undefined;
  let refresh: string | undefined;
  let hasScripts = false;
  let inPre = false;
  let at = 0;
  const striking = new Striking();
  /** The newlines or the space owed before the next text. */
  let gap = "";
  const addText = (source: string): void => {
    const text = inPre ? source : oneLine(source);
    if (!inPre && /^\s/.test(source)) gap ||= " ";
    if (text === "") return;
    const words = cleanText(decodeHTML(text));
    pieces.push(pieces.length > 0 ? gap : "", striking.isOn ? words.replace(/\S(?:.*\S)?/g, struckOut) : words);
    gap = !inPre && /\s/.test(source.slice(-1)) ? " " : "";
  };

  for (const { 0: markup, 1: skipped, 2: slash, 3: tag, index } of html.matchAll(MARKUP)) {
    addText(html.slice(at, index));
    at = index + markup.length;
    const name = (skipped ?? tag ?? "").toLowerCase();
    if (name === "script") hasScripts ||= !/^[^>]{0,300}type=["']?[\w/+]{0,30}json/i.test(markup);
    else if (name === "title") title ??= decodeHTML(markup.slice(markup.indexOf(">") + 1, markup.lastIndexOf("<")));
    else if (name === "meta" && /http-equiv\s*=\s*["']?refresh/i.test(markup))
      refresh ??= /content\s*=\s*(["'])(.{0,2000}?)\1/i.exec(markup.slice(0, 3000))?.[2];
    else if (name === "pre") inPre = !slash;
    if (tag) striking.meet(name, markup, Boolean(slash));
    if (ENDS_PARAGRAPH.test(name)) gap = "\n\n";
    else if (ENDS_LINE.test(name) && gap !== "\n\n") gap = "\n";
    else if ((name === "td" || name === "th") && !slash && !gap.includes("\n")) gap = " | ";
  }
  addText(html.slice(at));
  const writer = new Writer(NO_LINKS);
  writer.add({ kind: "verbatim", text: pieces.join("").trim(), syntax: "prose" });
  const written = writer.finish();
  return {
    reading: readingOf(written, { title: headerText(title), notes: base64Notes(writer.base64) }),
    visibleChars: written.text.length,
    hasScripts,
    refresh: refresh && decodeHTML(refresh),
  };
}
