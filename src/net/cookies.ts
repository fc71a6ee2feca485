import type { CookieJar } from "tough-cookie";

/** One call's cookies. Each origin has its own jar, so none follows a redirect to another. */
export class Cookies {
  readonly #received = new Map<string, { lines: string[]; url: string }[]>();
  readonly #jars = new Map<string, CookieJar>();

  remember(url: URL, setCookie: string | string[] | undefined): void {
    if (!setCookie) return;
    const earlier = this.#received.get(url.origin) ?? [];
    this.#received.set(url.origin, [...earlier, { lines: [setCookie].flat(), url: url.href }]);
  }

  // Parsing waits until here because most calls make one request, and never need the library.
  async headerFor(url: URL): Promise<string | undefined> {
    const received = this.#received.get(url.origin);
    if (!received) return undefined;
    const jar =
      this.#jars.get(url.origin) ?? new (await import("tough-cookie")).CookieJar(undefined, { looseMode: true });
    this.#jars.set(url.origin, jar);
    for (const { lines, url: source } of received.splice(0)) {
      for (const line of lines) jar.setCookieSync(line, source, { ignoreError: true });
    }
    return jar.getCookieStringSync(url.href) || undefined;
  }
}
