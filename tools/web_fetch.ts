import { Type } from "@sinclair/typebox";
import { choice, defineTool } from "../src/call/tool.js";
import { lazy } from "../src/core/lazy.js";
import { parseWebUrl, percentDecode, withoutFragment } from "../src/core/url.js";
import type { PageRequest } from "../src/fetch/sources/source.js";
import { also, find, maxChars } from "./arguments.js";

const pageModule = lazy(() => import("../src/fetch/page.js"));
const excerptModule = lazy(() => import("../src/present/excerpt.js"));

export const webFetch = defineTool({
  name: "web_fetch",
  description:
    "Read a web page, PDF, feed or image as Markdown, with what a citation needs. A long page is cut, with an outline and an artifact id for the rest.",
  readOnly: true,
  input: Type.Object({
    url: Type.String({ description: "A #fragment opens that section" }),
    query: Type.Optional(
      Type.String({ description: "Return only the passages that best match these words, from the whole page" }),
    ),
    also,
    find,
    max_chars: maxChars,
    offset: Type.Optional(Type.Integer({ minimum: 0 })),
    mode: choice(["main", "full"], { default: "main", description: "full keeps menus, sidebars and comments" }),
    include_assets: Type.Optional(Type.Boolean({ description: "List links and images" })),
    render: Type.Optional(Type.Boolean({ description: "Use a browser; for a PDF, show #page=N as an image" })),
    fresh: Type.Optional(Type.Boolean({ description: "Skip the cache" })),
  }),

  async run(
    {
      url: address,
      query,
      also,
      find,
      render,
      max_chars,
      offset,
      mode,
      include_assets: withAssets = false,
      fresh = false,
    },
    context,
  ) {
    const url = parseWebUrl(address);
    // A link to a quote names the words to look for.
    const [fragment, quoted] = url.hash.slice(1).split(":~:text=").map(percentDecode);
    const [{ fetchPage }, { presentArtifact }] = await Promise.all([pageModule(), excerptModule()]);
    const request: PageRequest = {
      url: withoutFragment(url),
      fragment: fragment || undefined,
      wants: "text",
      render,
      mode,
      withAssets,
      needsHtml: render || withAssets || mode === "full" || Boolean(fragment),
    };
    const { artifact, cached, images, replaces } = await fetchPage(request, fresh, context);
    if (replaces && offset && !query)
      context.note(
        "caveat",
        `The page has changed, so earlier offsets may be off. They still hold in artifact ${replaces}.`,
      );
    const excerpt = {
      query: query ?? (offset === undefined ? quoted : undefined),
      also,
      find,
      offset,
      fragment,
      maxChars: max_chars,
      withAssets,
    };
    return presentArtifact({ ...artifact, url: url.href, images }, excerpt, cached, context);
  },
});
