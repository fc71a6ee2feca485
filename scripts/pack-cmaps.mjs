// Writes src/extract/formats/pdf/cmaps.zip from an unpacked pdfjs-dist, which is too large to depend on.
// Usage: node scripts/pack-cmaps.mjs path/to/pdfjs-dist/cmaps
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";

/** Adobe publishes these too, but the PDF standard does not let a file name them without embedding them. */
const NOT_PREDEFINED = /UTF8|UTF32|^78|^Adobe-.*-\d\.|^(CNS[12]|GBT|GBTpc|ETHK|HK[dgm]\w+|KSC-Johab|NWP)-/;

const folder = process.argv[2];
const names = readdirSync(folder).filter((name) => !NOT_PREDEFINED.test(name));
const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
// Stored, not deflated: git, npm and the loopengine build each compress the whole better.
writeFileSync(
  new URL("../src/extract/formats/pdf/cmaps.zip", import.meta.url),
  zipSync(files, { level: 0, mtime: "2000-01-01" }),
);
