import type { CallContext } from "../../context.js";
import { type ErrorCode, WebError } from "../../core/errors.js";
import type { Delivery } from "../sources/source.js";

/** A better way to read one site's pages than from their HTML. */
export interface Site<Match = unknown> {
  /** For notes, as in "Wikipedia's API". */
  label: string;
  /** The site's own rules. They hold for every request to its domain, whether or not `match` knows the page. */
  policy?: { domain: string; atOnce?: number; barsHostedReaders?: boolean };
  /** What it gives is the page's own file, so `extract_structured` reads it too. */
  hasData?: boolean;
  /** It is asked last, and only if the page itself has failed in one of these ways. */
  standsInFor?: readonly ErrorCode[];
  match(url: URL): Match | undefined;
  /** Undefined if the page is not this site's after all. Any failure but a refusal falls back to the page. */
  read(match: Match, api: SiteApi): Promise<Delivery | undefined>;
}

/** All that a site reader may use. */
export interface SiteApi extends Pick<CallContext, "remainingMs"> {
  /** A successful reply, through the guard and with our own user agent. */
  get(url: URL, headers?: Record<string, string>): Promise<Delivery>;
}

/** The page is not to be had in any other way either. */
export class SiteRefusal extends WebError {}

/** The message is a few words of our own, to stand in brackets in a note. */
export class SiteFailure extends Error {}
