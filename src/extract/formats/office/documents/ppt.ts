import { commentMarkdown } from "../comments.js";
import type { CompoundFile } from "../containers/compound-file.js";
import { Draft } from "./draft.js";

// Record types of [MS-PPT].
const BINARY_TAG_DATA = 5003;
const COMMENT = 12000;
const STRING = 4026;
const DEEPEST = 8;

export function preparePpt(file: CompoundFile): Draft {
  const draft = new Draft("ppt", file.bytes);
  const comments = new Set(commentsIn(file.stream("PowerPoint Document"), 0));
  if (comments.size > 0) draft.closing.push("## Comments", ...comments);
  draft.note(
    "caveat",
    "In this older PowerPoint format, a table's cells come one after another, and raised text is not marked.",
  );
  return draft;
}

function* recordsOf(bytes: Buffer): Generator<{ type: number; instance: number; isContainer: boolean; body: Buffer }> {
  for (let at = 0; at + 8 <= bytes.length; ) {
    const [flags, type, end] = [
      bytes.readUInt16LE(at),
      bytes.readUInt16LE(at + 2),
      at + 8 + bytes.readUInt32LE(at + 4),
    ];
    yield {
      type,
      instance: flags >> 4,
      isContainer: (flags & 15) === 15 || type === BINARY_TAG_DATA,
      body: bytes.subarray(at + 8, end),
    };
    at = end;
  }
}

function* commentsIn(bytes: Buffer, depth: number): Generator<string> {
  for (const { type, isContainer, body } of recordsOf(bytes)) {
    if (type === COMMENT) {
      const strings = [...recordsOf(body)].filter((record) => record.type === STRING);
      const [author, text] = [0, 1].map((wanted) =>
        strings.find(({ instance }) => instance === wanted)?.body.toString("utf16le"),
      );
      if (text) yield commentMarkdown({ text, author });
    } else if (isContainer && depth < DEEPEST) yield* commentsIn(body, depth + 1);
  }
}
