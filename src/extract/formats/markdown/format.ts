import { lazy } from "../../../core/lazy.js";
import { TEXT_LIMIT } from "../../../core/limits.js";
import { sourceText } from "../../decode.js";
import type { Format } from "../format.js";

const reader = lazy(() => import("./read.js"));

export const markdown: Format = {
  name: "Markdown",
  kind: "text",
  extensions: { md: "text/markdown", markdown: "text/markdown" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect: ({ mediaType, isHtmlDocument }) => mediaType.includes("markdown") && !isHtmlDocument,
  read: async (request) => ({ reading: (await reader()).readMarkdown(sourceText(request), request.url) }),
};
