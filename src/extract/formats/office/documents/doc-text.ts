// As much of [MS-DOC] as says which characters a Word 97 file has, and how each looks.
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { damaged } from "../../failures.js";
import type { Look } from "./draft.js";

/** Where the file's header gives the place and length of a structure in the table stream. */
export const FIELDS = {
  commentAnchors: 0xba,
  commentTexts: 0xc2,
  runPages: 0xfa,
  authors: 0x1ba,
  pieces: 0x1a2,
} as const;

const IS_ONE_BYTE = 0x40000000;
const PAGE_BYTES = 512;
const [DELETED, HIDDEN, HEIGHT] = [0x0800, 0x083c, 0x2a48];
/** By the top three bits of a property's code. The seventh kind gives its own length. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];

/** Characters that lie together in the main stream. */
export interface Piece {
  /** Its first character's number in the text. */
  start: number;
  length: number;
  offset: number;
  bytesEach: 1 | 2;
  modifier: number;
}

export function structureAt(main: Buffer, table: Buffer, field: number): Buffer {
  return table.subarray(main.readUInt32LE(field), main.readUInt32LE(field) + main.readUInt32LE(field + 4));
}

/** A list of places, each with some bytes about the range that it starts. */
export function rangesOf(list: Buffer, dataBytes: number): { start: number; end: number; data: Buffer }[] {
  const count = Math.max(0, Math.floor((list.length - 4) / (4 + dataBytes)));
  return Array.from({ length: count }, (_, index) => ({
    start: list.readUInt32LE(4 * index),
    end: list.readUInt32LE(4 * index + 4),
    data: list.subarray(4 * count + 4 + index * dataBytes),
  }));
}

/** The pieces, and the modifiers that come before them. */
export function readPieces(structure: Buffer): { modifiers: Buffer; pieces: Piece[] } {
  let at = 0;
  while (structure[at] === 1) at += 3 + structure.readUInt16LE(at + 1);
  const pieces = rangesOf(structure.subarray(at + 5), 8).map(({ start, end, data }): Piece => {
    const place = data.readUInt32LE(2);
    const where =
      place & IS_ONE_BYTE
        ? ({ offset: (place & ~IS_ONE_BYTE) >>> 1, bytesEach: 1 } as const)
        : ({ offset: place, bytesEach: 2 } as const);
    if (end < start) throw damaged();
    return { start, length: end - start, ...where, modifier: data.readUInt16LE(6) };
  });
  return { modifiers: structure.subarray(0, at), pieces };
}

export function writePieces(modifiers: Buffer, pieces: readonly Piece[]): Buffer {
  const list = Buffer.alloc(5 + 4 + 12 * pieces.length, 0);
  list.writeUInt32LE(list.length - 5, list.writeUInt8(2));
  pieces.forEach(({ start, length, offset, bytesEach, modifier }, index) => {
    list.writeUInt32LE(start + length, list.writeUInt32LE(start, 5 + 4 * index));
    const place = bytesEach === 1 ? offset * 2 + IS_ONE_BYTE : offset;
    list.writeUInt16LE(modifier, list.writeUInt32LE(place, 5 + 4 * pieces.length + 4 + 8 * index + 2));
  });
  return Buffer.concat([modifiers, list]);
}

export function textOfPiece(main: Buffer, { offset, length, bytesEach }: Piece): string {
  const bytes = main.subarray(offset, offset + length * bytesEach);
  return bytesEach === 2 ? bytes.toString("utf16le") : legacyHookDecode(bytes, "windows-1252");
}

/** The ranges of the main stream whose characters are not plain. */
export function* specialRuns(main: Buffer, table: Buffer): Generator<{ start: number; end: number; look: Look }> {
  for (const { data } of rangesOf(structureAt(main, table, FIELDS.runPages), 4)) {
    const page = main.subarray((data.readUInt32LE(0) & 0x3fffff) * PAGE_BYTES).subarray(0, PAGE_BYTES);
    for (const { start, end, data: place } of rangesOf(page.subarray(0, 4 + 5 * (page.at(-1) ?? 0)), 1)) {
      const at = 2 * (place[0] ?? 0);
      const look = at > 0 ? lookOf(page.subarray(at + 1, at + 1 + (page[at] ?? 0))) : "plain";
      if (look !== "plain") yield { start, end, look };
    }
  }
}

function lookOf(properties: Buffer): Look {
  let look: Look = "plain";
  for (let at = 0; at + 2 < properties.length; ) {
    const [code, operand = 0] = [properties.readUInt16LE(at), properties[at + 2]];
    if (code === DELETED && operand & 1) return "deleted";
    if (code === HIDDEN && operand & 1) look = "hidden";
    if (code === HEIGHT && operand > 0 && look === "plain") look = operand === 1 ? "raised" : "lowered";
    at += 2 + (OPERAND_BYTES[code >> 13] || 1 + operand);
  }
  return look;
}
