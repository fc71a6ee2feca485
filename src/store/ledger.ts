import type { CallContext } from "../core/context.js";
import { digest } from "../core/digest.js";
import { mapStrings } from "../core/redact.js";
import { count, isRecord, parseJson } from "../core/text.js";
import { FINDINGS } from "./backend.js";
import type { Store } from "./store.js";

/** What the tools did in a session. Of a search's reply only the addresses are kept: vendors' terms bar the rest. */
export type Activity =
  | { type: "search"; query: string; found: string[] }
  | { type: "read"; url: string; finalUrl: string; artifact?: string }
  | { type: "failed"; url: string; code: string };

export interface Finding {
  claim: string;
  url: string;
  title: string | null;
  quote: string;
  verified: boolean;
  link: string;
  recordedAt: string;
  /** A digest of the session's name. */
  session: string;
}

const lastLogged = new WeakMap<Store, string>();

export async function logActivity(activity: Activity, context: CallContext): Promise<void> {
  const line = JSON.stringify(mapStrings(activity, context.redact));
  // Paging or querying one page reads it again and again, which tells the ledger nothing new.
  const entry = JSON.stringify([context.scope, context.session, line]);
  if (lastLogged.get(context.store) === entry) return;
  lastLogged.set(context.store, entry);
  await context.store.append(context, digest(context.session), line);
}

export async function sessionActivity(context: CallContext): Promise<Activity[]> {
  const entries = (await context.store.lines(context, digest(context.session))).map(parseJson);
  return entries.filter(isActivity);
}

function isActivity(entry: unknown): entry is Activity {
  if (!isRecord(entry)) return false;
  const texts =
    entry.type === "search"
      ? [entry.query, ...(Array.isArray(entry.found) ? entry.found : [undefined])]
      : [entry.url, entry.type === "read" ? entry.finalUrl : entry.code];
  return texts.every((text) => typeof text === "string");
}

export async function saveFinding(
  finding: Omit<Finding, "session" | "recordedAt">,
  context: CallContext,
): Promise<void> {
  const whole: Finding = {
    ...mapStrings(finding, context.redact),
    recordedAt: new Date().toISOString(),
    session: digest(context.session),
  };
  await context.store.append(context, FINDINGS, JSON.stringify(whole));
}

/** Every finding in the scope, oldest first. A claim recorded again for the same page and session replaces a miss. */
export async function scopeFindings(context: CallContext): Promise<Finding[]> {
  const entries = (await context.store.lines(context, FINDINGS)).map(parseJson);
  const sound = entries.filter(
    (entry): entry is Finding =>
      isRecord(entry) &&
      ["claim", "url", "quote", "link", "recordedAt"].every((name) => typeof entry[name] === "string"),
  );
  if (sound.length < entries.length)
    context.note(`Skipped ${count(entries.length - sound.length, "damaged line")} in the stored findings.`);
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

export async function sessionFindings(context: CallContext): Promise<Finding[]> {
  const session = digest(context.session);
  return (await scopeFindings(context)).filter((finding) => finding.session === session);
}
