import { lazy } from "../../core/lazy.js";
import { MEGABYTE } from "../../core/limits.js";
import type { Format } from "./format.js";

const reader = lazy(() => import("./gzip-reader.js"));

export const gzip: Format = {
  name: "gzip file",
  title: "gzip",
  kind: "document",
  extensions: { gz: "application/gzip" },
  maxBytes: 50 * MEGABYTE,
  needsWorker: true,
  detect: ({ bytes }) => bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8,
  async read(request, diagnose) {
    const { format, inner } = (await reader()).unpack(request);
    return format.read(inner, diagnose);
  },
};
