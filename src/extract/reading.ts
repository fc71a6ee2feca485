import type { Assets } from "./assets.js";
import { type Metadata, NO_METADATA } from "./metadata/metadata.js";

/** What any format is read into. Plain data, so that it can be stored or passed between threads. */
export interface Reading extends Metadata {
  /** The whole text, as Markdown where the format has structure. */
  text: string;
  /** The page's other visible text, which only a query searches. */
  outside: string;
  /** Each `#fragment` and the offset that it opens. */
  anchors: [name: string, offset: number][];
  /** A product's price and stock, from structured data. */
  offer: string | null;
  assets?: Assets;
  /** What was left out or changed, in our own words. */
  notes: string[];
}

export function readingOf(text: string, rest: Partial<Reading> = {}): Reading {
  return { ...NO_METADATA, text, outside: "", anchors: [], offer: null, notes: [], ...rest };
}
