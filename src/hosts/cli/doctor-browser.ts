// What `doctor` says of the browser.
import { withDeadline } from "../../core/deadline.js";
import { createDiagnoser } from "../../core/diagnostics.js";
import { messageOf } from "../../core/errors.js";
import { createRedactor } from "../../core/redact.js";
import type { Settings } from "../../core/settings.js";
import { clip, duration, oneLine } from "../../core/text.js";
import { Browser } from "../../fetch/sources/browser/browser.js";
import type { Executable, NoBrowser } from "../../fetch/sources/browser/find.js";

export function describeBrowser(found: Executable | NoBrowser): string {
  return "path" in found ? `${found.path} (sandbox ${found.isSandboxed ? "on" : "off"})` : `none. ${found.advice}`;
}

export function browserMistakes(found: Executable | NoBrowser): string[] {
  if ("advice" in found) return found.isMistake ? [found.advice] : [];
  if (found.isSandboxed) return [];
  return ["As root the browser has no sandbox, so a page that exploits it runs as root. Run as another user."];
}

/** Starts it and asks for its version. */
export async function tryBrowser(found: Executable, settings: Settings): Promise<{ ok: boolean; outcome: string }> {
  const browser = new Browser(createDiagnoser(settings, createRedactor(settings)));
  const limit = settings.AGENT_WEB_FETCH_TIMEOUT_MS;
  const unlimited = { signal: new AbortController().signal, remainingMs: () => Infinity };
  const timedOut = (): Error => new Error(`It did not answer in ${duration(limit)}.`);
  try {
    const { product } = await withDeadline(unlimited, limit, timedOut, (deadline) =>
      browser.use(found, "doctor", deadline, ({ session }) => session.send("Browser.getVersion")),
    );
    return { ok: true, outcome: product };
  } catch (error) {
    return { ok: false, outcome: clip(oneLine(messageOf((error instanceof Error && error.cause) || error)), 1000) };
  } finally {
    await browser.close();
  }
}
