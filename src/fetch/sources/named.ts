import { lazy } from "../../core/lazy.js";
import { isRoute } from "../../core/url.js";
import type { NamedFile } from "../../extract/formats/format.js";
import { direct } from "./direct.js";
import { type PageRequest, type Shell, type Source, shellAmong } from "./source.js";

const fileModule = lazy(() => import("./named-file.js"));

/** Reads the file that a shell says it is made from, and cites it as the page. */
export const named: Source = {
  name: direct.name,
  label: direct.label,
  isThirdParty: false,

  accepts: (request, failures) => filesOf(request, shellAmong(failures)).length > 0,

  async get(request, attempt) {
    const shell = shellAmong(attempt.earlierFailures);
    if (!shell) return undefined;
    for (const file of filesOf(request, shell)) {
      try {
        const found = await (await fileModule()).readNamedFile(
          file,
          shell.delivery,
          request.fragment ?? shell.delivery.fragment,
          attempt,
        );
        if (found) return found;
      } catch (error) {
        attempt.signal.throwIfAborted();
        attempt.diagnose("The file that a page names could not be read", error);
      }
    }
    return undefined;
  },
};

function filesOf({ render, wants, fragment }: PageRequest, shell: Shell | undefined): NamedFile[] {
  if (!shell?.verdict.namedFiles || render || wants !== "text") return [];
  const { namedFiles } = shell.verdict;
  if (namedFiles.length > 0 || isRoute(fragment)) return namedFiles;
  const { headers, finalUrl } = shell.delivery;
  const link = headers?.link?.split(/,\s*(?=<)/).find((one) => /alternate/i.test(one) && /text\/markdown/i.test(one));
  const twin = link && URL.parse(link.slice(link.indexOf("<") + 1, link.indexOf(">")), finalUrl);
  return twin ? [{ kind: "twin", address: twin.href }] : [];
}
