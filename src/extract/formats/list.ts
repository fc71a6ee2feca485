import { TEXT_LIMIT } from "../../core/limits.js";
import { gzip, tar, zip } from "./archives/formats.js";
import { calendar } from "./calendar/format.js";
import { csv } from "./csv.js";
import { feed } from "./feed.js";
import type { Format } from "./format.js";
import { html } from "./html.js";
import { image } from "./image.js";
import { json } from "./json.js";
import { mail, savedPage } from "./mail/formats.js";
import { markdown } from "./markdown.js";
import { notebook } from "./notebook.js";
import { flatOdf, office } from "./office/format.js";
import { openApi } from "./openapi/format.js";
import { parquet } from "./parquet/format.js";
import { pdf } from "./pdf/format.js";
import { extensionOf, sampleOf } from "./sample.js";
import { sitemap } from "./sitemap.js";
import { subtitles } from "./subtitles.js";
import { svg } from "./svg.js";
import { text } from "./text.js";
import { xml } from "./xml.js";
import { yaml } from "./yaml.js";

/** The first that recognises some bytes reads them. */
export const FORMATS: readonly Format[] = [
  gzip,
  tar,
  zip,
  office,
  flatOdf,
  parquet,
  savedPage,
  mail,
  pdf,
  image,
  calendar,
  subtitles,
  svg,
  feed,
  sitemap,
  notebook,
  openApi,
  yaml,
  csv,
  markdown,
  json,
  html,
  xml,
  text,
];

/** For messages. Pictures are not among them, since not every caller takes one. */
export const READABLE = FORMATS.filter(({ kind }) => kind !== "picture")
  .map(({ name, title }) => title ?? name)
  .reverse()
  .join(", ");

export const LARGEST_INPUT = Math.max(...FORMATS.map(({ maxBytes }) => maxBytes));

/** Undefined for a binary file that no format reads. */
export function formatOf(source: Uint8Array | string, contentType?: string, url?: string): Format | undefined {
  const sample = sampleOf(source, contentType, url);
  return FORMATS.find((format) => (sample.isText || format.kind !== "text") && format.detect(sample));
}

export function formatNamed(name: string): Format {
  const format = FORMATS.find((candidate) => candidate.name === name);
  if (!format) throw new Error(`there is no format named ${name}`);
  return format;
}

export function formatOfExtension(extension: string): Format | undefined {
  return FORMATS.find(({ extensions = {} }) => Object.hasOwn(extensions, extension));
}

/** The media type that a file's name stands for. An ending that no format has is taken for source code's. */
export function typeOfName(name: string): string | undefined {
  const extension = extensionOf(name);
  return extension ? (formatOfExtension(extension)?.extensions?.[extension] ?? "text/plain") : undefined;
}

export function extensionOfType(type: string): string | undefined {
  return FORMATS.flatMap(({ extensions = {} }) => Object.entries(extensions)).find(([, own]) => own === type)?.[0];
}

/** The most bytes that a reply may have, by its type, and by its first bytes once they are known. */
export function sizeLimit(contentType: string | undefined, head?: Buffer): number {
  if (head) return Math.max(TEXT_LIMIT, formatOf(head, contentType)?.maxBytes ?? 0);
  return /^(text|image|video|audio)\/|[/+](json|xml)\b/i.test(contentType ?? "") ? TEXT_LIMIT : LARGEST_INPUT;
}
