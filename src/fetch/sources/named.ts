import { noteOf } from "../../core/notes.js";
import { isRoute, isWebUrl, withoutFragment } from "../../core/url.js";
import { sourceText } from "../../extract/decode.js";
import type { NamedFile } from "../../extract/formats/format.js";
import { formatOf } from "../../extract/formats/list.js";
import { apiFileIn, apiFileInScript } from "../../extract/html/shells.js";
import { deliveryOf, download } from "../download.js";
import { direct } from "./direct.js";
import {
  type Attempt,
  type Delivery,
  type PageRequest,
  type Shell,
  type Source,
  shellAmong,
  staysInMemory,
  withFragment,
} from "./source.js";

const DESCRIPTIONS = {
  twin: "the Markdown copy that it names",
  docsify: "the Markdown file that docsify loads for it",
  openapi: "the OpenAPI file that it names",
};
/** A viewer's settings are a few lines, and may name one more file of settings. */
const LONGEST_SETTINGS = 100_000;
const MOST_SETTINGS_FILES = 2;
/** Code comes first, so that a link inside it is passed over. */
const CODE_OR_PAGE_LINK =
  /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]{1,300}`|\]\((?![a-z][\w+.-]*:|\/\/|#)([^()\s]{1,500})(?=[)\s])/gm;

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
        const found = await read(file, shell.delivery, request.fragment ?? shell.delivery.fragment, attempt);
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

async function read(
  first: NamedFile,
  shell: Delivery,
  fragment: string | undefined,
  attempt: Attempt,
): Promise<Delivery | undefined> {
  const hops = [...shell.hops];
  let file: NamedFile | undefined = first;
  for (let files = 0; file && files <= MOST_SETTINGS_FILES; files++) {
    const url: URL | null = URL.parse(file.address, shell.finalUrl);
    if (!url || !isWebUrl(url)) return undefined;
    const got = deliveryOf(
      await download(withoutFragment(url), { headers: { accept: "*/*" }, retries: false }, attempt),
    );
    hops.push(...got.hops);
    if (file.kind === "settings") {
      const code = got.body.toString().slice(0, LONGEST_SETTINGS);
      file = /^\s*\{/.test(code) ? apiFileIn(code) : apiFileInScript(code);
      continue;
    }
    // Many apps answer every path with the shell again.
    const format = formatOf(got.body, got.contentType, got.finalUrl);
    const isSound = file.kind === "openapi" ? format?.name === "OpenAPI" : format?.kind === "text" && !isDocument(got);
    if (!isSound || got.body.length === 0) return undefined;
    const page = file.kind === "docsify" && isRoute(fragment) ? withFragment(shell.finalUrl, fragment) : shell.finalUrl;
    return {
      ...got,
      ...(file.kind !== "openapi" && {
        contentType: got.contentType?.replace(/^[^;]*/, "text/markdown") ?? "text/markdown",
      }),
      ...(file.kind === "docsify" && { body: withRoutes(got, new URL(page), file) }),
      finalUrl: String(page),
      baseUrl: got.finalUrl,
      fragment: shell.fragment,
      hops,
      headers: staysInMemory(got) || staysInMemory(shell) ? { "cache-control": "no-store" } : {},
      notes: [noteOf("fallback", `The page is built by JavaScript. This text comes from ${DESCRIPTIONS[file.kind]}.`)],
    };
  }
  return undefined;
}

function isDocument({ body }: Delivery): boolean {
  return /^\W{0,20}(?:doctype html|html[\s>])/i.test(body.slice(0, 100).toString());
}

/** docsify's links to pages are routes, and start from the root unless it is set otherwise. */
function withRoutes({ body, contentType }: Delivery, page: URL, { linksAreRelative }: NamedFile): string {
  const here = `route://docsify${linksAreRelative ? page.hash.replace(/^#!?\/?/, "/") : "/"}`;
  return sourceText({ source: body, contentType }).replace(CODE_OR_PAGE_LINK, (found, _fence, target?: string) => {
    const route = target ? URL.parse(target, here) : null;
    if (!route || /\.(?!md$)[a-z]\w{1,4}$/i.test(route.pathname)) return found;
    const section = route.hash ? `?id=${route.hash.slice(1)}` : route.search;
    return `](${withoutFragment(page).href}#${route.pathname.replace(/(?:(?<=\/)README)?\.md$/, "")}${section}`;
  });
}
