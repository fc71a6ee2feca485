// [MS-CFB], the container of Office files before 2007. The cfb package runs out of memory on a 28 KB file with a
// looping chain, and writes an allocation table that the converter rejects.
import { damaged } from "../../failures.js";

const END_OF_CHAIN = 0xfffffffe;
const TABLE_SECTOR = 0xfffffffd;
const NONE = 0xffffffff;
const FIRST_SPECIAL = 0xfffffffa;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
/** A smaller stream is kept in mini sectors. */
const SMALLEST_STREAM = 4096;
const HEADER_TABLES_AT = 76;

/** The streams at the top of a compound file. Those of embedded objects are further down. */
export class CompoundFile {
  readonly bytes: Buffer;
  readonly #sectorBytes: number;
  readonly #table: Buffer;
  readonly #root: Buffer;
  readonly #entries = new Map<string, Buffer>();

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.#sectorBytes = bytes.readUInt16LE(30) === 12 ? 4096 : 512;
    this.#table = this.#allocationTable();
    const directory = this.#chain(bytes.readUInt32LE(48));
    this.#root = directory.subarray(0, ENTRY_BYTES);
    const siblings = new Set([this.#root.readUInt32LE(76)]);
    for (const id of siblings) {
      if (id === NONE) continue;
      const entry = directory.subarray(id * ENTRY_BYTES, (id + 1) * ENTRY_BYTES);
      this.#entries.set(entry.toString("utf16le", 0, entry.readUInt16LE(64) - 2).toLowerCase(), entry);
      siblings.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
    }
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase());
  }

  /** A copy, which is empty if there is no such stream. */
  stream(name: string): Buffer {
    const entry = this.#entries.get(name.toLowerCase());
    if (!entry) return Buffer.alloc(0);
    const [start, size] = [entry.readUInt32LE(116), entry.readUInt32LE(120)];
    const sectors = size >= SMALLEST_STREAM ? this.#chain(start) : size > 0 ? this.#miniChain(start) : Buffer.alloc(0);
    if (sectors.length < size) throw damaged();
    return sectors.subarray(0, size);
  }

  #allocationTable(): Buffer {
    const count = this.bytes.readUInt32LE(44);
    if (count * this.#sectorBytes > this.bytes.length) throw damaged();
    const sector = (id: number): Buffer =>
      this.bytes.subarray((id + 1) * this.#sectorBytes, (id + 2) * this.#sectorBytes);
    const ids = numbersOf(this.bytes.subarray(HEADER_TABLES_AT, 512));
    for (let next = this.bytes.readUInt32LE(68); ids.length < count; next = ids.pop() ?? NONE) {
      if (sector(next).length < this.#sectorBytes) throw damaged();
      ids.push(...numbersOf(sector(next)));
    }
    return Buffer.concat(ids.slice(0, count).map(sector));
  }

  #chain(start: number): Buffer {
    return follow(start, this.#table, this.bytes.subarray(this.#sectorBytes), this.#sectorBytes);
  }

  #miniChain(start: number): Buffer {
    const [table, sectors] = [this.#chain(this.bytes.readUInt32LE(60)), this.#chain(this.#root.readUInt32LE(116))];
    return follow(start, table, sectors, MINI_SECTOR_BYTES);
  }
}

function numbersOf(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4));
}

function follow(start: number, table: Buffer, sectors: Buffer, size: number): Buffer {
  const ids: number[] = [];
  for (let id = start; id < FIRST_SPECIAL; id = table.readUInt32LE(id * 4)) {
    if (Math.max(id, ids.length) * size >= sectors.length) throw damaged();
    ids.push(id);
  }
  const joined = Buffer.alloc(ids.length * size);
  ids.forEach((id, index) => void sectors.copy(joined, index * size, id * size, (id + 1) * size));
  return joined;
}

/** A compound file of these streams, each padded to whole sectors. Give them shortest name first, as the format orders them. */
export function writeCompoundFile(streams: [name: string, content: Buffer][]): Buffer {
  const SECTOR = 4096;
  const lengths = streams.map(([, content]) => Math.max(1, Math.ceil(content.length / SECTOR)));
  const used = lengths.reduce((sum, length) => sum + length, 1);
  const tables = Math.ceil(used / (SECTOR / 4 - 1));
  const file = Buffer.alloc((1 + used + tables) * SECTOR);
  const tableAt = (1 + used) * SECTOR;
  file.fill(0xff, HEADER_TABLES_AT, 512).fill(0xff, tableAt);
  file.write("d0cf11e0a1b11ae1", "hex");
  // Version 4, little-endian, and the sizes of sectors and mini sectors.
  file.write("3e000400feff0c000600", 24, "hex");
  const put = (at: number, ...numbers: number[]): void =>
    numbers.forEach((number, index) => void file.writeUInt32LE(number, at + 4 * index));
  put(40, 1, tables, 0, 0, SMALLEST_STREAM, END_OF_CHAIN, 0, END_OF_CHAIN, 0);
  for (let index = 0; index < tables; index++) {
    put(HEADER_TABLES_AT + 4 * index, used + index);
    put(tableAt + 4 * (used + index), TABLE_SECTOR);
  }
  const putEntry = (id: number, name: string, start: number, size: number): void => {
    const at = SECTOR + id * ENTRY_BYTES;
    file.writeUInt16LE(file.write(name, at, "utf16le") + 2, at + 64);
    file.set([id === 0 ? 5 : 2, 1], at + 66);
    put(at + 68, NONE, id > 0 && id < streams.length ? id + 1 : NONE, id === 0 ? 1 : NONE);
    put(at + 116, start, size);
  };
  for (let at = SECTOR; at < 2 * SECTOR; at += ENTRY_BYTES) put(at + 68, NONE, NONE, NONE);
  putEntry(0, "Root Entry", END_OF_CHAIN, 0);
  put(tableAt, END_OF_CHAIN);
  let next = 1;
  streams.forEach(([name, content], index) => {
    const end = next + (lengths[index] ?? 0);
    putEntry(index + 1, name, next, (end - next) * SECTOR);
    content.copy(file, (next + 1) * SECTOR);
    for (; next < end; next++) put(tableAt + 4 * next, next + 1 < end ? next + 1 : END_OF_CHAIN);
  });
  return file;
}
