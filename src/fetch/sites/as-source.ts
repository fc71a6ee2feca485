import { withDeadline } from "../../core/deadline.js";
import { ACCEPT_HTML, deliveryOf, download } from "../download.js";
import { direct } from "../sources/direct.js";
import type { Attempt, PageRequest, Source } from "../sources/source.js";
import { SITES } from "./list.js";
import { type Site, type SiteApi, SiteFailure } from "./site.js";

/** The sites that know a page, each as a source to ask before the page itself. */
export function sitesFor(request: PageRequest): Source[] {
  return asSources(
    SITES.filter(({ standsInFor }) => !standsInFor),
    request,
  );
}

/** The sites that have something to give once every source of the page itself has failed. */
export function lastResortsFor(request: PageRequest): Source[] {
  return asSources(
    SITES.filter(({ standsInFor }) => standsInFor),
    request,
  );
}

function asSources(sites: readonly Site[], { url, wants }: PageRequest): Source[] {
  return sites.flatMap((site): Source[] => {
    const match = wants === "text" || (wants === "data" && site.hasData) ? site.match(url) : undefined;
    if (match === undefined) return [];
    const get: Source["get"] = async (_request, attempt) => {
      if (attempt.obeysRobots) await attempt.robots.check(url, attempt);
      // Half the time is kept for the page itself.
      const tooSlow = (): Error => new SiteFailure("too slow");
      return withDeadline(attempt, attempt.remainingMs() / 2, tooSlow, (deadline) =>
        site.read(match, apiFor({ ...attempt, ...deadline })),
      );
    };
    return [{ ...direct, label: site.label, isSite: true, accepts: () => true, get }];
  });
}

function apiFor(attempt: Attempt): SiteApi {
  return {
    remainingMs: attempt.remainingMs,
    async get(url, headers) {
      const response = await download(url, { headers: { accept: ACCEPT_HTML, ...headers }, retries: false }, attempt);
      // The API's validators say nothing about the page.
      const { etag: _, "last-modified": __, ...others } = response.headers;
      return { ...deliveryOf(response), headers: others };
    },
  };
}
