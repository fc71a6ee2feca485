import type { IncomingMessage } from "node:http";
import { WebError } from "../../core/errors.js";
import { parseJson } from "../../core/text.js";
import { decodeText } from "../../extract/decode.js";

const REQUEST_LIMIT = 1024 * 1024;

/** The request's JSON, in whatever encoding it was saved. An empty body is `{}`. */
export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const text = decodeText(await readBytes(request), request.headers["content-type"]).trim();
  const value = text === "" ? {} : parseJson(text);
  if (value === undefined)
    throw new WebError(
      "invalid_input",
      'The body is not JSON. Send the arguments as an object, like {"query": "tides"}.',
    );
  return value;
}

function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new WebError("too_large", "The request is larger than the 1 MB limit. Send less, or pass a url."));
    let size = 0;
    const chunks: Buffer[] = [];
    if (Number(request.headers["content-length"]) > REQUEST_LIMIT) refuse();
    // The rest is read and dropped: closing the socket on a client that is still sending would lose our answer.
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= REQUEST_LIMIT) chunks.push(chunk);
      else if (size > 32 * REQUEST_LIMIT) request.destroy();
      else refuse();
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new WebError("aborted", "The client went away.")));
  });
}
