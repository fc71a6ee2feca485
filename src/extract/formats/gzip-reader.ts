import { gunzipSync } from "node:zlib";
import { systemCode } from "../../core/errors.js";
import { tooLarge } from "../../core/limits.js";
import { damaged, unreadable } from "./failures.js";
import type { Format, ReadRequest } from "./format.js";
import { gzip } from "./gzip.js";
import { formatOf, formatOfExtension, LARGEST_INPUT } from "./list.js";
import { extensionOf } from "./sample.js";

const HAS_EXTRA = 4;
const HAS_NAME = 8;

/** The file inside a gzipped one, as a request to read it. */
export function unpack<Request extends ReadRequest>(request: Request): { format: Format; inner: Request } {
  const packed = Buffer.from(request.source);
  const source = inflate(packed);
  const path = URL.parse(request.url ?? "")?.pathname ?? "";
  const types = [storedName(packed), path.replace(/\.gz$/i, "")]
    .map(extensionOf)
    .map((extension) => formatOfExtension(extension)?.extensions?.[extension]);
  const given = /zip|octet-stream/i.test(request.contentType ?? "") ? undefined : request.contentType;
  const contentType = types.find(Boolean) ?? given;
  const format = formatOf(source, contentType);
  if (!format || format === gzip || format.kind === "picture") throw unreadable("The gzip file's content");
  if (source.length > format.maxBytes) throw tooLarge("The gzip file's content", format.maxBytes);
  return { format, inner: { ...request, source, contentType, format: format.name } };
}

function inflate(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: LARGEST_INPUT });
  } catch (error) {
    if (systemCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge("The gzip file's content", LARGEST_INPUT);
    throw damaged(error);
  }
}

function storedName(packed: Buffer): string {
  const hasOnlyName = ((packed[3] ?? 0) & (HAS_NAME | HAS_EXTRA)) === HAS_NAME;
  return hasOnlyName ? packed.toString("latin1", 10, packed.indexOf(0, 10)) : "";
}
