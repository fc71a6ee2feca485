import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { decompress as unzstd } from "fzstd";
import {
  type Compressors,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  snappyUncompress,
} from "hyparquet";
import { WebError } from "../../../core/errors.js";
import { MEGABYTE, tooLarge } from "../../../core/limits.js";
import { type Note, noteOf } from "../../../core/notes.js";
import { count } from "../../../core/text.js";
import type { Document } from "../../reading.js";
import { damaged, locked } from "../failures.js";
import { asPandasShows } from "./pandas.js";
import { cellWriter, EXACT_PARSERS } from "./values.js";

/** What fits in a worker's memory, as values and then as text. A row costs as much as three cells. */
const MOST_CELLS = 1_000_000;
const MOST_INFLATED = 128 * MEGABYTE;
const MOST_READ = 24 * MEGABYTE;

/** A Parquet file as one table, or as many of its first rows as there is room for. */
export async function readParquet(bytes: Buffer): Promise<Document> {
  if (bytes.toString("latin1", bytes.length - 4) === "PARE") throw locked();
  try {
    return await readTable(new Uint8Array(bytes).buffer);
  } catch (error) {
    throw error instanceof WebError ? error : damaged(error);
  }
}

async function readTable(file: ArrayBuffer): Promise<Document> {
  const metadata = parquetMetadata(file);
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const writers = columns.map(cellWriter);
  const total = Number(metadata.num_rows);
  let rows: string[][] = [];
  await parquetRead({
    file,
    metadata,
    rowEnd: rowsThatFit(metadata, columns.length),
    compressors: boundedCompressors(),
    parsers: EXACT_PARSERS,
    utf8: false,
    onComplete: (read: unknown[][]) => {
      rows = read.map((values) => writers.map((write, column) => write(values[column])));
    },
  });
  const notes: Note[] = [];
  if (rows.length < total) {
    const text = `Only the first ${rows.length} of the file's ${count(total, "row")} are read, so a search or a sum covers no others.`;
    notes.push(noteOf("omission", text));
  }
  const names = columns.map(({ name }) => name);
  const frame = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
  return { blocks: [asPandasShows(names, rows, total, frame)], notes };
}

function rowsThatFit({ num_rows, row_groups }: FileMetaData, width: number): number {
  const chunks = row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  const size = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
  // A list's members count as cells.
  const values = chunks.reduce((sum, chunk) => sum + Number(chunk.num_values), 0);
  const total = Number(num_rows);
  const share = Math.min(1, MOST_READ / size, MOST_CELLS / (Math.max(values, total * width) + 3 * total));
  return Math.min(total, Math.ceil(total * share));
}

function boundedCompressors(): Compressors {
  let spare = MOST_INFLATED;
  const bounded =
    (inflate: (input: Uint8Array, length: number) => Uint8Array) =>
    (input: Uint8Array, length: number): Uint8Array => {
      spare -= length;
      if (spare < 0) throw tooLarge("The file's unpacked content", MOST_INFLATED);
      return length > 0 ? new Uint8Array(inflate(input, length)) : new Uint8Array();
    };
  const refuse = (): never => {
    throw new WebError("unsupported_content", "The Parquet file is packed with LZ4 or LZO. Look for the data as CSV.");
  };
  return {
    SNAPPY: bounded((input, length) => {
      const output = new Uint8Array(length);
      snappyUncompress(input, output);
      return output;
    }),
    GZIP: bounded((input, length) => gunzipSync(input, { maxOutputLength: length })),
    BROTLI: bounded((input, length) => brotliDecompressSync(input, { maxOutputLength: length })),
    ZSTD: bounded((input, length) => unzstd(input, new Uint8Array(length))),
    LZ4: refuse,
    LZ4_RAW: refuse,
    LZO: refuse,
  };
}
