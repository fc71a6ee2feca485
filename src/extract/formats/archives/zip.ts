// Not fflate's unzip, which checks no checksum and silently cuts a part at the size that it declares.
import { isUtf8 } from "node:buffer";
import { crc32, inflateRawSync } from "node:zlib";
import { fromBufferPromise, getFileNameLowLevel } from "yauzl";
import { systemCode, WebError } from "../../../core/errors.js";
import { MEGABYTE, tooLarge } from "../../../core/limits.js";
import { decodeText } from "../../decode.js";
import { damaged, locked, malformed } from "../failures.js";

/** For all the parts that are read. Pictures and other media never are. */
const MOST_INFLATED = 128 * MEGABYTE;
/** For a part that is read as one string. */
const MOST_TEXT = 32 * MEGABYTE;
/** A file that has its directory, which only a comment follows, was not cut short. */
const MOST_COMMENT_BYTES = 65_557;
const STORED = 0;
const DEFLATED = 8;
const END_OF_DIRECTORY = Buffer.from("PK\x05\x06", "latin1");

interface Entry {
  name: string;
  isLocked: boolean;
  method: number;
  checksum: number;
  size: number;
  start: number;
  end: number;
  isCounted?: boolean;
}

/** A zip file's parts, by names in any case. A part that is missing is empty. */
export class Zip {
  readonly #file: Buffer;
  readonly #entries = new Map<string, Entry>();
  readonly #inAnyCase = new Map<string, Entry>();
  #spare = MOST_INFLATED;

  static async open(file: Buffer): Promise<Zip> {
    const entries = await directoryOf(file).catch((error: unknown) =>
      Promise.reject(file.includes(END_OF_DIRECTORY, -MOST_COMMENT_BYTES) ? malformed(error) : damaged(error)),
    );
    if (entries.length === 0) throw malformed();
    return new Zip(file, entries);
  }

  /** For parts that were never packed. */
  static of(parts: ReadonlyMap<string, string>): Zip {
    const contents = [...parts.values()].map((text) => Buffer.from(text));
    let end = 0;
    const entries = [...parts.keys()].map((name, at): Entry => {
      const size = contents[at].length;
      end += size;
      return { name, isLocked: false, method: STORED, checksum: crc32(contents[at]), size, start: end - size, end };
    });
    return new Zip(Buffer.concat(contents), entries);
  }

  private constructor(file: Buffer, entries: Entry[]) {
    this.#file = file;
    for (const entry of entries) {
      this.#entries.set(entry.name, entry);
      this.#inAnyCase.set(entry.name.toLowerCase(), entry);
    }
  }

  get names(): string[] {
    return [...this.#entries.values()].map(({ name }) => name);
  }

  has(name: string): boolean {
    return this.#entryOf(name) !== undefined;
  }

  /** As the file declares it. */
  sizeOf(name: string): number {
    return this.#entryOf(name)?.size ?? 0;
  }

  bytes(name: string): Buffer {
    const entry = this.#entryOf(name);
    if (!entry) return Buffer.alloc(0);
    if (entry.isLocked) throw locked();
    if (entry.method !== STORED && entry.method !== DEFLATED)
      throw new WebError(
        "unsupported_content",
        "The zip file is packed by a method other than Deflate. Look for another copy.",
      );
    const room = entry.isCounted ? entry.size : this.#spare;
    if (entry.size > room) throw inflatesTooFar();
    const packed = this.#file.subarray(entry.start, entry.end);
    const bytes = entry.method === STORED || packed.length === 0 ? packed : inflate(packed, entry.size, room);
    if (crc32(bytes) !== entry.checksum) throw malformed();
    if (!entry.isCounted) this.#spare -= bytes.length;
    Object.assign(entry, { size: bytes.length, isCounted: true });
    return bytes;
  }

  text(name: string): string {
    if (this.sizeOf(name) > MOST_TEXT) throw tooLarge("The file's unpacked text", MOST_TEXT);
    return decodeText(this.bytes(name));
  }

  #entryOf(name: string): Entry | undefined {
    return this.#entries.get(name) ?? this.#inAnyCase.get(name.toLowerCase());
  }
}

const inflatesTooFar = (): Error => tooLarge("The file's unpacked content", MOST_INFLATED);

function inflate(packed: Buffer, declaredSize: number, room: number): Buffer {
  try {
    // One chunk of the right size is never copied.
    return inflateRawSync(packed, {
      maxOutputLength: Math.max(1, room),
      chunkSize: Math.max(16_384, declaredSize + 1),
    });
  } catch (error) {
    throw systemCode(error) === "ERR_BUFFER_TOO_LARGE" ? inflatesTooFar() : malformed(error);
  }
}

async function directoryOf(file: Buffer): Promise<Entry[]> {
  // yauzl refuses bytes after the archive, such as a line break from a download script.
  const last = file.lastIndexOf(END_OF_DIRECTORY);
  const archive = file.subarray(0, last + 22 + file.readUInt16LE(last + 20));
  // Names are often UTF-8 without being flagged so. They never become paths on disk.
  const zip = await fromBufferPromise(archive, { decodeStrings: false, validateEntrySizes: false });
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const { fileNameRaw: raw, extraFields } = entry;
    const name = isUtf8(raw) ? raw.toString() : getFileNameLowLevel(0, raw, extraFields, true);
    entries.push({
      name: name.replaceAll("\\", "/").replace(/^\//, ""),
      isLocked: entry.isEncrypted(),
      method: entry.compressionMethod,
      checksum: entry.crc32,
      size: entry.uncompressedSize,
      start: fileDataStart,
      end: fileDataStart + entry.compressedSize,
    });
  }
  return entries;
}
