const HOST = "web.archive.org";

const now = (): string => new Date().toISOString().replace(/\D/g, "").slice(0, 14);

/** A sentence for a dead link's error. It stands outside the fence, so `asked` must be the caller's own URL. */
export function archiveAdvice(asked: URL): string {
  return asked.hostname === HOST
    ? ""
    : `If it once existed, https://${HOST}/web/${now()}/${asked.href} may have a copy.`;
}
