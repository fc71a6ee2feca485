export const NOTE_KINDS = [
  /** The result may not be what was asked for at all. These come before it. */
  "warning",
  /** An argument was ignored or changed. */
  "argument",
  /** The text is an earlier copy. */
  "cache",
  /** The first choice failed, and something else was used. */
  "fallback",
  /** Part of the source is not in the text. */
  "omission",
  /** How far the text can be trusted. */
  "caveat",
  /** Which part of a text is shown, and how to reach the rest. These are made again when it is cut again. */
  "excerpt",
  /** The store fell short. */
  "store",
] as const;

export type NoteKind = (typeof NOTE_KINDS)[number];

/** Our own words to the model, never a page's. Code goes by the kind, and never by the wording. */
export interface Note {
  kind: NoteKind;
  text: string;
  /** The arguments that the text suggests making the call again with. A door may spell that call out. */
  retryWith?: Record<string, unknown>;
}

export type TakeNote = (kind: NoteKind, text: string, retryWith?: Note["retryWith"]) => void;

export function noteOf(kind: NoteKind, text: string, retryWith?: Note["retryWith"]): Note {
  return retryWith ? { kind, text, retryWith } : { kind, text };
}
