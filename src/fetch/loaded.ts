import type { ImageContent } from "../core/types.js";
import type { Mode } from "../extract/page.js";
import type { Reading } from "../extract/reading.js";

export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface PageRequest {
  /** Without its fragment. */
  url: URL;
  mode: Mode;
  withAssets: boolean;
  /** Only the site's own HTML will do: not its Markdown, nor a hosted reader's. */
  needsHtml: boolean;
  /** A stale copy, which the site may confirm instead of sending again. */
  previous?: Validators & { finalUrl: string };
}

/** A page as one of the backends read it. */
export interface LoadedPage {
  reading: Reading;
  finalUrl: string;
  status: number;
  contentType: string;
  backend: string;
  /** Every URL that was requested on the way. */
  hops: string[];
  image?: ImageContent;
  /** `no-store` is the site's wish; `no` is for images and broken downloads. */
  caching: "allowed" | "no" | "no-store";
  validators?: Validators;
}

export type LoadOutcome = LoadedPage | "unchanged";
