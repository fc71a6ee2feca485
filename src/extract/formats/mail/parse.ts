import { isUtf8 } from "node:buffer";
import PostalMime, { type Attachment, type Email } from "postal-mime";
import { type Note, noteOf } from "../../../core/notes.js";
import { bufferOf, declaredEncoding, decodeText } from "../../decode.js";
import { settleEncoding } from "../../encoding.js";
import { damaged } from "../failures.js";

export function parseMime(bytes: Buffer | string): Promise<Email> {
  // The library would paste a forwarded message in, with its date in this machine's zone and language.
  return PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error) => Promise.reject(damaged(error)));
}

/** A message whose parts say how they are encoded, or else one that has to be decoded as a whole. */
export async function parseMessage(bytes: Buffer, notes: Note[]): Promise<Email> {
  const isBroken = ({ subject, from, text, html }: Email): boolean =>
    [subject, from?.name, text, html].some((part) => part?.includes("\ufffd"));
  let email = await parseMime(bytes);
  if (isBroken(email) && !isUtf8(bytes)) {
    const settled = await settleEncoding(bytes);
    notes.push(...settled.notes);
    email = await parseMime(settled.source);
  } else if (isBroken(email))
    notes.push(noteOf("caveat", "The mail breaks its encoding, so some letters or signs are shown as \ufffd."));
  return email;
}

/** A multipart message ends with its boundary and two hyphens. */
export function cutNotes(bytes: Buffer, { headers }: Email): Note[] {
  const type = headers.find(({ key }) => key === "content-type")?.value ?? "";
  const boundary = /^multipart\/.*\bboundary="?([^";]+)/is.exec(type)?.[1].trim();
  const isCut = boundary !== undefined && !bytes.includes(`--${boundary}--`);
  return isCut ? [noteOf("cut", "The file stops before its last part ends, so it may be incomplete.")] : [];
}

/** From its first header on, in lines of ASCII, even if an editor saved it with a mark, as UTF-16 or with bare returns. */
export function mimeBytes(source: Uint8Array | string): Buffer {
  const given = bufferOf(source);
  const decoded = declaredEncoding(given) ? Buffer.from(decodeText(given)) : given;
  const bytes = decoded.includes("\n")
    ? decoded
    : Buffer.from(decoded.toString("latin1").replaceAll("\r", "\n"), "latin1");
  return bytes.subarray(Math.max(0, bytes.toString("latin1", 0, 1024).search(/\S/)));
}

export function contentOf({ content }: Attachment): Buffer {
  return bufferOf(typeof content === "string" ? content : new Uint8Array(content));
}
