import { createReadStream } from "node:fs";
import { systemCode, WebError } from "../../core/errors.js";
import { tooLarge } from "../../core/limits.js";
import { formatOf, formatOfExtension, LARGEST_INPUT } from "../../extract/formats/list.js";
import { extensionOf, sampleOf } from "../../extract/formats/sample.js";

/** A file's bytes, or standard input's for `-`. */
export async function readInput(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LARGEST_INPUT) throw tooLarge("The input", LARGEST_INPUT);
      chunks.push(chunk);
    }
  } catch (error) {
    if (error instanceof WebError) throw error;
    const reason =
      { ENOENT: "does not exist", EISDIR: "is a folder" }[systemCode(error) ?? ""] ??
      `cannot be read (${systemCode(error)})`;
    const next = /^https?:/.test(path) ? "Use `web-research fetch` for a URL." : "Give the path of a file.";
    throw new WebError("invalid_input", `${path} ${reason}. ${next}`, { cause: error });
  }
  return Buffer.concat(chunks);
}

/** By its ending. Failing that its bytes tell, but it is HTML only if it opens as a page does, since HTML joins lines. */
export function typeOfFile(path: string, bytes: Buffer): string | undefined {
  const extension = extensionOf(path);
  const known = formatOfExtension(extension)?.extensions?.[extension];
  if (known || path === "-") return known;
  const isPage = (type?: string): boolean => formatOf(bytes, type)?.markup === "html";
  if (!isPage("text/html")) return undefined;
  return isPage() && sampleOf(bytes, undefined).head.startsWith("<") ? undefined : "text/plain";
}

/** A settings file or JSON as an editor saved it: UTF-8, UTF-16 or a Western code page, with or without a BOM. */
export async function decodeSaved(bytes: Buffer): Promise<string> {
  const { decodeText } = await import("../../extract/decode.js");
  return decodeText(bytes).replace(/\r\n?/g, "\n");
}
