import { feed } from "./feed.js";
import type { Format } from "./format.js";

/** A feed may hide behind a long preamble, so its reader has a look. Any other XML comes back as it is. */
export const xml: Format = {
  ...feed,
  name: "XML",
  extensions: { xml: "application/xml" },
  detect: ({ mediaType, head }) =>
    mediaType !== "text/plain" && (mediaType.includes("xml") || head.startsWith("<?xml")),
};
