import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { type Note, noteOf } from "../../../../core/notes.js";
import { clip, count, oneLine } from "../../../../core/text.js";
import { type Block, type Frame, footnoteFrame, paragraph } from "../../../../document/model.js";
import {
  BOLD,
  CODE,
  footnoteMark,
  type Inline,
  ITALIC,
  joinInlines,
  type Span,
  STRUCK,
  SUBSCRIPT,
  SUPERSCRIPT,
  span,
  wordsOf,
} from "../../../../document/spans.js";
import type { Metadata } from "../../../metadata.js";
import type { Document, Mode } from "../../../reading.js";
import { isSymbolFont, symbolOf } from "../../../symbols.js";
import { lineOfBlocks } from "./tables.js";

/** How some text is painted. What it leaves unsaid is inherited. */
export interface Look {
  isBold?: boolean;
  isItalic?: boolean;
  isStruck?: boolean;
  isCode?: boolean;
  isHidden?: boolean;
  isWhite?: boolean;
  /** It, or its paragraph, has a colour behind it. */
  isShaded?: boolean;
  /** By a tracked change. */
  isDeleted?: boolean;
  /** Above 0 for a superscript, and below for a subscript. */
  height?: number;
  /** How many points it was moved up by hand. */
  nudge?: number;
  font?: string;
  /** The font of its private characters, if that is another. */
  privateFont?: string;
  href?: string;
}

export interface OfficeComment {
  text: Inline;
  author?: string;
  /** In ISO form. */
  date?: string;
}

export interface FootnoteKind {
  isEndnote?: boolean;
  /** Such as an asterisk, in place of a number. */
  hasOwnMark?: boolean;
}

const LONGEST_DESCRIPTION = 300;
/** A private character means what some font makes of it. A non-breaking hyphen is typed, and searched for, as `-`. */
const UNUSUAL = /[\ue000-\uf8ff\u2011]/g;
/** A symbol font's codes from 0x80 are often stored as the letters that Windows has there. */
const WESTERN_CODES = legacyHookDecode(
  Uint8Array.from({ length: 256 }, (_, code) => code),
  "windows-1252",
);

/** What is gathered while one file is read: its footnotes, comments and page headers, and what was left out. */
export class Manuscript {
  readonly showsHidden: boolean;
  /** A workbook's cells give their values, and not their rounded look. */
  readonly givesValues: boolean;
  readonly notes: Note[] = [];
  /** Comments that wait for the end of their paragraph or table. */
  readonly comments: Block[] = [];
  pictures = 0;
  objects = 0;
  hasTrackedChanges = false;
  /** A value was given that its cell shows as a percentage. */
  hasPercentages = false;
  hasUnnamedCurrency = false;
  firstFootnote: number | undefined;
  readonly #footnoteCounts = { "": 0, e: 0, m: 0 };
  #hasHiddenText = false;
  #unknownCharacters = 0;
  #commentCount = 0;
  readonly #footnotes = new Map<unknown, { label: string; read: () => Block[] }>();
  readonly #margins = new Map<string, Inline>();

  constructor(mode: Mode | undefined, givesValues = false) {
    this.givesValues = givesValues;
    this.showsHidden = mode === "full";
  }

  /** Whether what has this look is left out. If that loses some `words`, a note will say so. */
  omits({ isDeleted, isHidden }: Look, words = ""): boolean {
    if (isDeleted) this.hasTrackedChanges = true;
    else if (isHidden && words.trim()) this.#hasHiddenText = true;
    return Boolean(isDeleted || (isHidden && !this.showsHidden));
  }

  spanOf(stored: string, { isBold, isItalic, isStruck, isCode, height = 0, font, privateFont, href }: Look): Span {
    const symbols = privateFont ? stored.replace(/[\uf000-\uf0ff]+/g, (signs) => inFont(signs, privateFont)) : stored;
    const text = inFont(symbols, font).replace(UNUSUAL, (sign) => (sign === "\u2011" ? "-" : "\ufffd"));
    if (text.includes("\ufffd")) this.#unknownCharacters += text.split("\ufffd").length - 1;
    const emphasis = (isBold ? BOLD : 0) | (isItalic ? ITALIC : 0) | (isStruck ? STRUCK : 0) | (isCode ? CODE : 0);
    return span(text, emphasis | (height > 0 ? SUPERSCRIPT : height < 0 ? SUBSCRIPT : 0), href);
  }

  /** Gives the words that stand for it, if any. */
  picture(description = ""): string {
    this.pictures += 1;
    return description.trim() && `[picture: ${clip(oneLine(description), LONGEST_DESCRIPTION)}]`;
  }

  /** Something that only another program can draw. It leaves a mark, since it may be a term in a sentence. */
  object(): string {
    this.objects += 1;
    return "[embedded object]";
  }

  /** Gives its mark. It is read at the end, and once however often its `key` comes. */
  footnote(key: unknown, read: () => Block[], { isEndnote, hasOwnMark }: FootnoteKind): Span {
    // Each kind is counted apart, as on the page, so that "see note 3" leads to the right one.
    const series = hasOwnMark ? "m" : isEndnote ? "e" : "";
    const number = (): number => ++this.#footnoteCounts[series] + (series ? 0 : (this.firstFootnote ?? 1) - 1);
    const footnote = this.#footnotes.get(key) ?? { label: series + number(), read };
    this.#footnotes.set(key, footnote);
    return footnoteMark(footnote.label);
  }

  /** Gives its mark. */
  comment(comment: OfficeComment): Span {
    const label = `c${++this.#commentCount}`;
    this.comments.push(paragraph(commentLine(comment), footnoteFrame(label)));
    return footnoteMark(label);
  }

  /** Each different page header or footer is given once, unless it is only a page number. */
  margin(blocks: readonly Block[]): void {
    const line = lineOfBlocks(blocks);
    if (saysMoreThanPage(wordsOf(line))) this.#margins.set(wordsOf(line), line);
  }

  document(body: Block[], metadata: Partial<Metadata> = {}): Document {
    const footnotes: Block[][] = [];
    for (const { label, read } of this.#footnotes.values()) footnotes.push(putInFrame(read(), footnoteFrame(label)));
    const margins = [...this.#margins.values()].map(marginLine);
    return { blocks: body.concat(footnotes.flat(), this.comments, margins), ...metadata, notes: this.#allNotes() };
  }

  #allNotes(): Note[] {
    const hidden = this.showsHidden
      ? noteOf("caveat", "This includes text that the document hides.")
      : noteOf("omission", 'Left out text that the document hides; web_fetch with mode: "full" shows it.', {
          mode: "full",
        });
    const objects = `Left out ${count(this.objects, "embedded object")}, such as a chart or an equation. A PDF of the file would show it.`;
    const unknown = `\ufffd stands for ${count(this.#unknownCharacters, "character")} with no known value, such as a symbol in a special font.`;
    return [
      ...this.notes,
      this.hasTrackedChanges &&
        noteOf("caveat", "The document has tracked changes, and reads here as if they were all accepted."),
      this.#hasHiddenText && hidden,
      this.#unknownCharacters > 0 && noteOf("caveat", unknown),
      this.objects > 0 && noteOf("omission", objects),
      this.pictures > 0 && noteOf("routine", `Left out ${count(this.pictures, "picture")}.`),
    ].filter((note) => note !== false);
  }
}

export const saysMoreThanPage = (margin: string): boolean =>
  !/^(?:page|of|[\d\s\p{P}|])*$/iu.test(margin) || /\d[-./ ]\d+[-./ ]\d/.test(margin);

export const marginLine = (line: Inline): Block => paragraph(joinInlines(["Page header or footer:", line], " "));

/** What a font shows for some stored text. */
export function inFont(stored: string, font: string | undefined): string {
  if (!font || !isSymbolFont(font)) return stored;
  return stored.replace(/\S/g, (sign) => {
    const isPrivate = /[\uf000-\uf0ff]/.test(sign);
    const code = isPrivate || sign <= "\xff" ? sign.charCodeAt(0) & 0xff : WESTERN_CODES.indexOf(sign);
    // Another font draws the ordinary characters that this one lacks.
    return code === 0x20 ? " " : (symbolOf(font, code) ?? (isPrivate || sign <= "\xff" ? "\ufffd" : sign));
  });
}

export function commentLine({ text, author, date }: OfficeComment, subject?: string): Inline {
  const day = /^(?:19[7-9]|2\d\d)\d-\d\d-\d\d/.exec(date ?? "")?.[0];
  const about = [subject && ` on ${subject}`, author && ` by ${author}`, day && `, ${day}`].filter(Boolean).join("");
  return joinInlines([oneLine(`Comment${about}:`), typeof text === "string" ? oneLine(text) : text], " ");
}

export function putInFrame(blocks: Block[], frame: Frame): Block[] {
  for (const block of blocks) {
    let outermost = block.frame;
    while (outermost?.parent) outermost = outermost.parent;
    if (!outermost) block.frame = frame;
    else if (outermost !== frame) outermost.parent = frame;
  }
  return blocks;
}
