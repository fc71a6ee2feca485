import { parseDay } from "../../core/dates.js";
import { percentDecode } from "../../core/url.js";
import { deadLinkNote } from "../dead-link.js";
import { type Site, SiteRefusal, succeeded } from "./site.js";

const HOST = "web.archive.org";
const HOSTS = /^(?:(?:web|www|wayback)\.)?archive\.org$/;
/** A time, which may be short or missing, with the flag that says how to replay it, and then the original address. */
const CAPTURE = /^\/web\/(?:(\d{1,14})(?:[a-z]{2}_)?\/)?((?:https?:|https?%3[Aa]|[\w-]+\.)[^*]*)$/;

const now = (): string => new Date().toISOString().replace(/\D/g, "").slice(0, 14);

function parseCapture({ hostname, pathname, search }: URL): { time: string; original: string } | undefined {
  const [, time = now(), written] = (HOSTS.test(hostname) && CAPTURE.exec(pathname)) || [];
  if (!written) return undefined;
  const address = /^https?%/.test(written) ? percentDecode(written) : written;
  const original = /^https?:/.test(address) ? address.replace(/:\/*/, "://") : `http://${address}`;
  return { time, original: original + search };
}

/** A sentence for a dead link's error. It stands outside the fence, so `asked` must be the caller's own URL. */
export function archiveAdvice(asked: URL): string {
  if (asked.hostname === HOST) return "";
  return `If it once existed, https://${HOST}/web/${now()}/${asked.href} may have a copy.`;
}

export const wayback: Site<{ time: string; original: string }> = {
  label: "The Wayback Machine's original capture",
  alsoAnswers: ["data", "markup"],
  intervalMs: 100,
  match: parseCapture,

  async read({ time, original }, { page, request, note }) {
    // `id_` gives the bytes as they were captured, with no toolbar.
    const reply = await request(`${HOST}/web/${time}id_/${original}`);
    const capture = parseCapture(new URL(reply.finalUrl));
    const day = parseDay(reply.headers["memento-datetime"]);
    // Without that header, the reply is the archive's own, even when it is a 200.
    if (!day || !capture) {
      if (![403, 404].includes(reply.status)) succeeded(reply);
      const reason = reply.status === 404 ? "has no capture of this page" : "does not give out this page";
      throw new SiteRefusal("http_status", `The Wayback Machine ${reason}. Use another source.`);
    }
    if (reply.status >= 300)
      throw new SiteRefusal(
        "http_status",
        `The site answered ${reply.status} when the Wayback Machine captured this page on ${day}. Put an earlier date in the URL.`,
      );
    // The archive replays the redirects that it captured, and a dead link's latest capture is often one.
    const [from, to] = [URL.parse(original), URL.parse(capture.original)];
    if (from && to && deadLinkNote(from, to))
      note(
        "warning",
        "By the time of this capture the address redirected to a more general page, so this is probably not the page asked for. Put an earlier date in the URL.",
      );
    note("caveat", `This is the Wayback Machine's capture of ${day}, not the live page. Its links are the original's.`);
    const finalUrl = `${page.protocol}//${HOST}/web/${capture.time}/${capture.original}`;
    return { ...reply, finalUrl, baseUrl: to?.href };
  },
};
