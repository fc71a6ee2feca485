import { Type } from "@sinclair/typebox";
import { defineTool } from "../src/call/tool.js";
import { WebError } from "../src/core/errors.js";
import { lazy } from "../src/core/lazy.js";
import { parseWebUrl, percentDecode, withoutFragment } from "../src/core/url.js";

const structuredModule = lazy(() => import("../src/fetch/structured.js"));
const dataModule = lazy(() => import("../src/present/data.js"));

export const extractStructured = defineTool({
  name: "extract_structured",
  description:
    "Get data as JSON from a url, or from HTML or text in content: tables, JSON-LD, microdata, meta tags and embedded JSON. With each and fields, get repeated items by CSS selector instead.",
  readOnly: true,
  input: Type.Object({
    url: Type.Optional(Type.String()),
    content: Type.Optional(Type.String()),
    query: Type.Optional(Type.String({ description: "Only the rows or items with these words" })),
    each: Type.Optional(Type.String({ description: 'Selector for one item, or "auto"' })),
    fields: Type.Optional(
      Type.Array(
        Type.Object({
          name: Type.String(),
          selector: Type.Optional(Type.String({ description: "Within the item; omit for the item itself" })),
          attribute: Type.Optional(Type.String({ description: "Omit for the text" })),
        }),
      ),
    ),
  }),

  async run({ url: address, content, query, each, fields = each ? [{ name: "text" }] : [] }, context) {
    const [{ structureOfContent, structureOfPage }, { presentData }] = await Promise.all([
      structuredModule(),
      dataModule(),
    ]);
    if (content !== undefined) {
      if (address) context.note("argument", "Both url and content were given; content was used.");
      return presentData(await structureOfContent(content, { each, fields, query }, context), context);
    }
    if (!address) throw new WebError("invalid_input", "Pass either url or content.");
    const url = parseWebUrl(address);
    const page = { url: withoutFragment(url), fragment: percentDecode(url.hash.slice(1)) || undefined };
    return presentData(await structureOfPage(page, { each, fields, query }, context), context);
  },
});
