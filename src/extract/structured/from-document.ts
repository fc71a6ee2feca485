import { stripInvisible } from "../../core/invisible.js";
import type { Note } from "../../core/notes.js";
import { mapStrings } from "../../core/redact.js";
import { cleanBlock } from "../../document/clean.js";
import type { Block } from "../../document/model.js";
import { asData } from "../../document/plain.js";
import type { Document } from "../reading.js";
import { gatherFromText, takeJson } from "./from-text.js";
import { Gatherer } from "./gatherer.js";
import type { FoundData } from "./records.js";

const MAY_GIVE_TABLE = new Set<Block["kind"]>(["table", "heading", "markdown"]);

/** A document's tables, and either its own records or else its `key: value` lines and any JSON in it. */
export async function dataOfDocument(document: Document, isCsv = false): Promise<{ data: FoundData; notes: Note[] }> {
  const gatherer = new Gatherer(isCsv);
  const { tables = [], embedded, notes = [] } = (await document.records?.()) ?? {};
  const hasRecords = tables.length > 0 || embedded !== undefined;
  for (const table of tables) gather(cleanBlock(table), gatherer);
  // A CSV file is cleaned as a whole, before it is cut into cells.
  for (const block of document.blocks)
    if (!hasRecords || MAY_GIVE_TABLE.has(block.kind)) gather(isCsv ? block : cleanBlock(block), gatherer);
  const found = gatherer.finish();
  // Escapes may stand for invisible characters.
  const data = {
    jsonLd: [],
    microdata: [],
    ...found,
    ...(hasRecords && { meta: {} }),
    ...(embedded && { embedded: mapStrings(embedded, stripInvisible) }),
  };
  // What the text leaves out of a file is there when the file is given whole.
  return { data, notes: embedded ? notes : [...(document.notes ?? []), ...notes] };
}

function gather(block: Block, gatherer: Gatherer): void {
  if (block.kind === "page") gatherer.page = block.number;
  else if (block.kind === "heading") gatherer.heading(asData(block.content));
  else if (block.kind === "table") gatherer.table(block);
  else if (block.kind === "code") gatherer.json(takeJson(block.text).values);
  else if (block.kind === "verbatim") gatherFromText(block.text, block.syntax, gatherer);
  else if (block.kind === "markdown") gatherFromText(block.text, "markdown", gatherer);
  else if (block.kind !== "formula") {
    const { values, rest } = takeJson(asData(block.content));
    gatherer.json(values);
    for (const line of rest.split("\n")) gatherer.line(line.trim(), block.frame === undefined);
  }
}
