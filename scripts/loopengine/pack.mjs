// The runtime and the readers' binary files, as text that a single file can hold.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import { tsImport } from "tsx/esm/api";

const CACHE = "node_modules/.cache/web-research-kit";
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };

/** Compressing takes most of a build's time, so the result is kept. */
async function compress(bytes) {
  const path = `${CACHE}/${createHash("sha256").update(bytes).digest("hex")}.br`;
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, await promisify(brotliCompress)(bytes, { params }));
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path, "base64");
}

/** It changes with every edit, so it gets a quicker setting and is not kept. */
export async function packSource(source) {
  const packed = await promisify(brotliCompress)(source, {
    params: { ...params, [constants.BROTLI_PARAM_QUALITY]: 9 },
  });
  return packed.toString("base64");
}

export async function packFiles() {
  const { PACKAGED_FILES, packagedFile } = await tsImport("../../src/core/packaged.ts", import.meta.url);
  const pack = async (name) => [name, await compress(packagedFile(name))];
  return Object.fromEntries(await Promise.all(Object.keys(PACKAGED_FILES).map(pack)));
}
