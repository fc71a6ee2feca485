// Zip libraries trust the sizes that a file declares, or inflate with no limit. zlib stops at one.
import { crc32, inflateRawSync } from "node:zlib";
import { zipSync } from "fflate";
import { systemCode } from "../../../../core/errors.js";
import { MEGABYTE, tooLarge } from "../../../../core/limits.js";
import { decodeText } from "../../../decode.js";
import { damaged, locked } from "../../failures.js";

/** For all the parts that are read. Pictures and other media never are. */
const MOST_INFLATED = 128 * MEGABYTE;
/** For the parts that are converted, which takes about ten times their size in memory. */
const MOST_CONVERTED = 32 * MEGABYTE;
const END_OF_DIRECTORY = Buffer.from("PK\x05\x06", "latin1");
const DIRECTORY_ENTRY = 0x02014b50;
const SEE_ZIP64 = 0xffffffff;
const TEXT_PART = /(?:^mimetype|\.(?:xml|rels|x?html?|opf|ncx|css)|^xl\/(?:worksheets\/)?\w+\.bin|\/[^./]+)$/i;

interface Entry {
  name: string;
  isLocked: boolean;
  isStored: boolean;
  checksum: number;
  size: number;
  packedSize: number;
  offset: number;
  isCounted?: boolean;
}

/** A zip file's parts, by names in any case. A part that is missing is empty. */
export class Zip {
  readonly #file: Buffer;
  readonly #entries = new Map<string, Entry>();
  readonly #edited = new Map<string, Buffer>();
  #spare = MOST_INFLATED;

  constructor(file: Buffer) {
    this.#file = file;
    for (const entry of directoryOf(file)) this.#entries.set(entry.name.toLowerCase(), entry);
    if (this.#entries.size === 0) throw damaged();
  }

  get names(): string[] {
    return [...this.#entries.values()].map(({ name }) => name);
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase());
  }

  bytes(name: string): Buffer {
    const entry = this.#entries.get(name.toLowerCase());
    if (!entry) return Buffer.alloc(0);
    if (entry.isLocked) throw locked();
    const room = entry.isCounted ? entry.size : this.#spare;
    if (entry.size > room) throw inflatesTooFar();
    const start =
      entry.offset + 30 + this.#file.readUInt16LE(entry.offset + 26) + this.#file.readUInt16LE(entry.offset + 28);
    const packed = this.#file.subarray(start, start + entry.packedSize);
    const bytes = entry.isStored || packed.length === 0 ? packed : inflate(packed, entry.size, room);
    if (crc32(bytes) !== entry.checksum) throw damaged();
    if (!entry.isCounted) this.#spare -= bytes.length;
    Object.assign(entry, { size: bytes.length, isCounted: true });
    return bytes;
  }

  text(name: string): string {
    this.#checkConvertible([name]);
    return decodeText(this.bytes(name));
  }

  /** Changes a part for `repack`. */
  edit(name: string, change: (text: string) => string): void {
    const text = this.text(name);
    const changed = change(text);
    if (changed !== text)
      this.#edited.set(name.toLowerCase(), Buffer.from(changed.replace(/^<\?xml[^>]*>/, '<?xml version="1.0"?>')));
  }

  /** The parts that hold text, as edited, in a zip file that needs no inflating. */
  repack(): Uint8Array {
    const names = this.names.filter((name) => TEXT_PART.test(name));
    this.#checkConvertible(names);
    const parts = names.map((name) => [name, this.#edited.get(name.toLowerCase()) ?? this.bytes(name)] as const);
    return zipSync(Object.fromEntries(parts), { level: 0 });
  }

  #checkConvertible(names: string[]): void {
    const size = names.reduce((sum, name) => sum + (this.#entries.get(name.toLowerCase())?.size ?? 0), 0);
    if (size > MOST_CONVERTED) throw tooLarge("The file's unpacked text", MOST_CONVERTED);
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
    throw systemCode(error) === "ERR_BUFFER_TOO_LARGE" ? inflatesTooFar() : damaged(error);
  }
}

function* directoryOf(file: Buffer): Generator<Entry> {
  const end = file.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) return;
  const wideAt = (at: number): number => Number(file.readBigUInt64LE(at));
  let at = file.readUInt32LE(end + 16);
  if (at === SEE_ZIP64) at = wideAt(wideAt(end - 12) + 48);
  while (file.readUInt32LE(at) === DIRECTORY_ENTRY) {
    const extras = at + 46 + file.readUInt16LE(at + 28);
    const comment = extras + file.readUInt16LE(at + 30);
    let zip64 = extras;
    while (zip64 < comment && file.readUInt16LE(zip64) !== 1) zip64 += 4 + file.readUInt16LE(zip64 + 2);
    let widened = 0;
    const [size = 0, packedSize = 0, offset = 0] = [24, 20, 42]
      .map((field) => file.readUInt32LE(at + field))
      .map((value) => (value === SEE_ZIP64 ? wideAt(zip64 + 4 + 8 * widened++) : value));
    yield {
      name: file
        .toString("utf8", at + 46, extras)
        .replaceAll("\\", "/")
        .replace(/^\//, ""),
      isLocked: (file.readUInt16LE(at + 8) & 1) === 1,
      isStored: file.readUInt16LE(at + 10) === 0,
      checksum: file.readUInt32LE(at + 16),
      size,
      packedSize,
      offset,
    };
    at = comment + file.readUInt16LE(at + 32);
  }
}
