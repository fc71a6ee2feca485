import type { ReportedFinding } from "../core/contract.js";
import { digest } from "../core/digest.js";
import { mapStrings, type Redact } from "../core/redact.js";
import { count, isRecord, parseJson } from "../core/text.js";
import { FINDINGS } from "./backend.js";
import type { Owner, Store } from "./store.js";

/** What the tools did in a session. Of a search's reply only the addresses are kept: vendors' terms bar the rest. */
export type Activity =
  | { type: "search"; query: string; found: string[] }
  | { type: "read"; url: string; finalUrl: string; artifact?: string }
  | { type: "failed"; url: string; code: string };

export interface Finding extends ReportedFinding {
  /** A digest of the session's name. */
  session: string;
}

export interface SessionOwner extends Owner {
  readonly session: string;
}

/** Each session's log, and each scope's findings. */
export class Ledger {
  readonly #store: Store;
  readonly #redact: Redact;
  #lastLogged = "";

  constructor(store: Store, redact: Redact) {
    this.#store = store;
    this.#redact = redact;
  }

  async log(activity: Activity, owner: SessionOwner): Promise<void> {
    const line = JSON.stringify(mapStrings(activity, this.#redact));
    // Paging or querying one page reads it again and again, which tells the ledger nothing new.
    const entry = JSON.stringify([owner.scope, owner.session, line]);
    if (this.#lastLogged === entry) return;
    this.#lastLogged = entry;
    await this.#store.append(owner, digest(owner.session), line);
  }

  async activity(owner: SessionOwner): Promise<Activity[]> {
    const entries = (await this.#store.lines(owner, digest(owner.session))).map(parseJson);
    return entries.filter(isActivity);
  }

  async saveFinding(finding: Omit<Finding, "session" | "recordedAt">, owner: SessionOwner): Promise<void> {
    const whole: Finding = {
      ...mapStrings(finding, this.#redact),
      recordedAt: new Date().toISOString(),
      session: digest(owner.session),
    };
    await this.#store.append(owner, FINDINGS, JSON.stringify(whole));
  }

  /** Every finding in the scope, oldest first. A claim recorded again for the same page and session replaces a miss. */
  async scopeFindings(owner: SessionOwner): Promise<Finding[]> {
    const entries = (await this.#store.lines(owner, FINDINGS)).map(parseJson);
    const sound = entries.filter(
      (entry): entry is Finding =>
        isRecord(entry) &&
        ["claim", "url", "quote", "link", "recordedAt"].every((name) => typeof entry[name] === "string"),
    );
    if (sound.length < entries.length)
      owner.note("store", `Skipped ${count(entries.length - sound.length, "damaged line")} in the stored findings.`);
    const claimKey = ({ session, url, claim }: Finding): string => JSON.stringify([session, url, claim]);
    const lastVerified = new Map(
      sound.flatMap((finding, index) => (finding.verified ? [[claimKey(finding), index] as const] : [])),
    );
    const standing = sound.filter(
      (finding, index) => finding.verified || (lastVerified.get(claimKey(finding)) ?? -1) < index,
    );
    const distinct = new Map<string, Finding>();
    for (const finding of standing) {
      const key = claimKey(finding) + finding.quote;
      // A page that has since gone does not undo a check that was made.
      if (finding.verified || !distinct.get(key)?.verified) distinct.set(key, finding);
    }
    return [...distinct.values()];
  }

  async sessionFindings(owner: SessionOwner): Promise<Finding[]> {
    const session = digest(owner.session);
    return (await this.scopeFindings(owner)).filter((finding) => finding.session === session);
  }
}

function isActivity(entry: unknown): entry is Activity {
  if (!isRecord(entry)) return false;
  const texts =
    entry.type === "search"
      ? [entry.query, ...(Array.isArray(entry.found) ? entry.found : [undefined])]
      : [entry.url, entry.type === "read" ? entry.finalUrl : entry.code];
  return texts.every((text) => typeof text === "string");
}
