import type { HttpClient } from "../net/client.js";
import type { Robots } from "../net/robots.js";
import type { Pacing } from "../providers/pacing.js";
import type { Store } from "../store/store.js";
import type { Deadline } from "./deadline.js";
import type { Redact } from "./redact.js";
import type { Env, Settings } from "./settings.js";

/** What a kit holds for all its calls. */
export interface Services {
  readonly env: Env;
  readonly settings: Settings;
  readonly redact: Redact;
  readonly http: HttpClient;
  readonly pacing: Pacing;
  readonly store: Store;
  /** Present only where the operator asks for robots.txt to be obeyed. */
  readonly robots?: Robots;
}

/** Everything that one call may use. */
export interface CallContext extends Services, Deadline {
  readonly scope: string;
  readonly session: string;
  /** Tells the model of a fallback, a cut or an ignored argument. Our own words only, never a page's. */
  note(text: string): void;
  progress(message: string): void;
}
