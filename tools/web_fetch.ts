import { Type } from "@sinclair/typebox";
import { untrusted } from "../src/core/fence.js";
import { choice, defineTool } from "../src/core/tool.js";
import { parseWebUrl, withoutFragment } from "../src/core/url.js";
import { loadPage } from "../src/fetch/backends.js";
import { pageAt } from "../src/passages/paging.js";

export const webFetch = defineTool({
  name: "web_fetch",
  description: "Read a web page, PDF, feed or image as Markdown, with what a citation needs.",
  readOnly: true,
  input: Type.Object({
    url: Type.String(),
    max_chars: Type.Integer({ minimum: 200, maximum: 40_000, default: 8000 }),
    offset: Type.Optional(Type.Integer({ minimum: 0 })),
    mode: choice(["main", "full"], { default: "main", description: "full keeps menus, sidebars and comments" }),
    include_assets: Type.Optional(Type.Boolean({ description: "List links and images" })),
  }),

  async run({ url: address, max_chars, offset = 0, mode, include_assets: withAssets = false }, context) {
    const url = parseWebUrl(address);
    const request = {
      url: withoutFragment(url),
      mode,
      withAssets,
      needsHtml: withAssets || mode === "full" || url.hash !== "",
    };
    const { reading, image, finalUrl, status, contentType, backend } = await loadPage(request, context);
    const { text, title, author, published, assets } = reading;
    const { start, end } = pageAt(text, offset, max_chars);
    const body = text.slice(start, end);
    const truncated = end < text.length;
    for (const note of reading.notes) context.note(note);
    if (truncated)
      context.note(`Showing characters ${start} to ${end} of ${text.length}. Continue with offset ${end}.`);
    const listed = assets && [
      ...assets.links.map((link) => `${link.text}: ${link.url}`),
      ...assets.images.map(({ alt, url }) => `${alt}: ${url}`),
    ];
    return {
      parts: [
        `URL: ${finalUrl}`,
        untrusted([title && `Title: ${title}`, body, listed?.join("\n")].filter(Boolean).join("\n\n")),
      ],
      image,
      details: {
        url: url.href,
        finalUrl,
        status,
        contentType,
        title,
        author,
        published,
        fetchedAt: new Date().toISOString(),
        cached: false,
        backend,
        body,
        truncated,
        totalChars: text.length,
        nextOffset: truncated ? end : null,
        assets,
      },
    };
  },
});
