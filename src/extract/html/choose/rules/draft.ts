import type { Layout } from "../layout.js";

/** The choice so far, which each rule reads and amends. */
export interface Draft {
  readonly layout: Layout;
  readonly scores: Float32Array;
  readonly kept: boolean[];
  /** The heading that is the page's title, or -1. */
  readonly titleIndex: number;
  readonly isThread: () => boolean;
  /** The blocks that name a kept post's author. */
  authors: number[];
}
