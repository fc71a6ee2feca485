// anydoc drops comments, slide boundaries and raised text (10⁶ becomes 106), and shows hidden and deleted text.
// So a file gets marks in its text first, which come through conversion. They are noncharacters, which no text has.

import type { Format } from "@firecrawl/anydoc-wasm";
import { type Note, type NoteKind, noteOf } from "../../../../core/notes.js";
import { count } from "../../../../core/text.js";
import type { Metadata } from "../../../metadata.js";

/** Each lasts to the next, or to the end of its paragraph. */
export const LOOKS = {
  plain: "\ufdd0",
  raised: "\ufdd1",
  lowered: "\ufdd2",
  hidden: "\ufdd3",
  deleted: "\ufdd4",
} as const;
export type Look = keyof typeof LOOKS;

/** Stands for the next insert, in a format that has room for only one character. */
export const NEXT_INSERT = "\ufdd5";
export const MARK = /([\ufdd0-\ufdd5]|\ufdd6\d+\ufdd7)/;

export type Insert =
  { kind: "comment" | "block"; markdown: string } | { kind: "slide end"; isHidden: boolean; comments: string[] };

/** A file on its way to conversion, and what is known of it that conversion would lose. */
export class Draft {
  readonly format: Format;
  bytes: Uint8Array;
  metadata: Partial<Metadata> = {};
  readonly inserts: Insert[] = [];
  /** Markdown to follow the document's own. */
  readonly closing: string[] = [];
  /** Tables that conversion gives as loose paragraphs: their texts in that order, and their Markdown. */
  readonly looseTables: { texts: string[]; markdown: string }[] = [];
  readonly notes: Note[] = [];
  /** The looks of text that is known to be left out. */
  readonly omitted = new Set<Look>();

  constructor(format: Format, bytes: Uint8Array = new Uint8Array()) {
    this.format = format;
    this.bytes = bytes;
  }

  /** Gives the mark that stands for it. */
  insert(insert: Insert): string {
    return `\ufdd6${this.inserts.push(insert) - 1}\ufdd7`;
  }

  noteObjects(amount: number): void {
    this.note(
      "omission",
      `Left out ${count(amount, "embedded object")}, such as a chart or an equation. A PDF of the file would show it.`,
    );
  }

  note(kind: NoteKind, text: string): void {
    this.notes.push(noteOf(kind, text));
  }
}

export function withLook(look: Look, text: string): string {
  return look === "plain" ? text : LOOKS[look] + text + LOOKS.plain;
}

/** For a position given as a number, as most formats give it. */
export function lookAtHeight(height: number): Look {
  return height > 0 ? "raised" : height < 0 ? "lowered" : "plain";
}
