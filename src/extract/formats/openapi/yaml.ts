import { parse } from "yaml";

/** The parser takes about a hundred bytes of memory for each that it reads, so it is given no more than this. */
const LONGEST_PIECE = 200_000;
const OPTIONS = { uniqueKeys: false, merge: true, logLevel: "error", maxAliasCount: 10_000 } as const;
const DEEPEST_SPLIT = 3;
/** With aliases a text is parsed whole, if memory allows, since their anchors may be in another piece. */
const LONGEST_WHOLE = 1_200_000;

/** Throws if the text is not YAML. */
export function parseYaml(text: string): unknown {
  const mustBeWhole = text.length <= LONGEST_WHOLE && /[:-] \*[\w-]+$/m.test(text);
  return mustBeWhole ? parse(text, OPTIONS) : parseInPieces(text, 0);
}

function parseInPieces(text: string, depth: number): unknown {
  const indent = /^( *)(?!---)[^\s#%]/m.exec(text)?.[1] ?? "";
  const isList = new RegExp(`^${indent}- `).test(text);
  if (text.length <= LONGEST_PIECE || depth === DEEPEST_SPLIT || isList) return parse(text, OPTIONS);
  const entries = text.split(new RegExp(`^(?=${indent}[^\\s#:-])`, "m"));
  return Object.fromEntries(entries.flatMap((entry) => Object.entries(parseEntry(entry, depth) ?? {})));
}

function parseEntry(entry: string, depth: number): object | null {
  const keyLine = entry.length > LONGEST_PIECE ? /^.*:[ \t]*\n/.exec(entry)?.[0] : undefined;
  if (!keyLine) return parse(entry, OPTIONS);
  const [key = ""] = Object.keys(parse(keyLine, OPTIONS));
  return { [key]: parseInPieces(entry.slice(keyLine.length), depth + 1) };
}
