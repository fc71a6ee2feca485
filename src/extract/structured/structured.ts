import type { Diagnose } from "../../core/diagnostics.js";
import { WebError } from "../../core/errors.js";
import { lazy } from "../../core/lazy.js";
import type { Note } from "../../core/notes.js";
import { type CountedTable, countedTable } from "../../sql/table.js";
import { sourceText } from "../decode.js";
import { csv } from "../formats/csv.js";
import { recordAt } from "../formats/delimited.js";
import type { FileOpening, Format, ReadRequest, Verdict } from "../formats/format.js";
import { openFile } from "../formats/read-file.js";
import { text } from "../formats/text.js";
import { headerText } from "../metadata.js";
import type { Field } from "./fields.js";
import { type PackedData, pack, remarksOn } from "./packed.js";
import type { FoundData } from "./records.js";
import { tablesIn } from "./source-tables.js";

export interface StructuredRequest extends ReadRequest {
  each?: string;
  fields: Field[];
  query?: string;
  /** How many sources share the call's limit on data. */
  sourceCount?: number;
}

type About = Verdict & { title: string | null; notes: Note[] };

export type StructuredResult = PackedData & About;
export type FoundTables = About & { tables: CountedTable[] };

export type SourceData = Verdict & { data: FoundData; notes: Note[] };

const SAMPLED_CHARS = 20_000;

const fromMarkup = lazy(() => import("./from-markup.js"));
const fromDocument = lazy(() => import("./from-document.js"));

export async function extractData(given: StructuredRequest, diagnose: Diagnose): Promise<StructuredResult> {
  const { data, notes, ...about } = await findData(given, diagnose);
  const packed = pack(data, given.query, given.sourceCount);
  return { ...about, ...packed, notes: [...notes, ...packed.notes] };
}

/** A source's tables, for sql. */
export async function extractTables(given: StructuredRequest, diagnose: Diagnose): Promise<FoundTables> {
  const { data, notes, ...about } = await findData({ ...given, forSql: true }, diagnose);
  const tables = tablesIn(data).tables.map(({ table }) => countedTable(table));
  return { ...about, tables, notes: [...notes, ...(data.items ? remarksOn(data) : [])] };
}

async function findData(given: StructuredRequest, diagnose: Diagnose): Promise<SourceData & About> {
  const opened = await openFile<SourceData>(given, (format, request) =>
    findIn({ ...given, ...request }, format, diagnose),
  );
  const { data, notes, ...verdict } = opened.result;
  const title = headerText(typeof data.meta?.title === "string" ? data.meta.title : null);
  return { ...(!opened.inner && verdict), title, data, notes: [...notes, ...opened.notes] };
}

async function findIn(
  request: StructuredRequest,
  given: Format,
  diagnose: Diagnose,
): Promise<SourceData | FileOpening> {
  // In a text, a row of another width ends its table, which would leave a total short.
  const format = request.forSql && given === text && isDelimitedThroughout(sourceText(request)) ? csv : given;
  const hasSelectors = request.fields.length > 0;
  if (format.markup === "html" || (format.markup && hasSelectors))
    return (await fromMarkup()).findInMarkup(request, format);
  const outcome = await format.read(request, diagnose);
  if ("inner" in outcome) return outcome;
  if (hasSelectors)
    throw new WebError(
      "invalid_input",
      `each and fields need HTML or XML, and this is ${format.name}. Leave them out.`,
    );
  if (!("document" in outcome)) throw new Error(`${format.name} gave no blocks`);
  return (await fromDocument()).dataOfDocument(outcome.document, format === csv);
}

/** Whether a text is one table: its first lines have one width, and nearly all the others have its delimiter too. */
function isDelimitedThroughout(source: string): boolean {
  const lines = source
    .slice(0, SAMPLED_CHARS)
    .split("\n")
    .filter((line) => line.trim() !== "");
  if (lines.length < 2 || /^\s*[[{<|#]|[.!?]\s*$/.test(lines[0])) return false;
  return (["\t", ";", ","] as const).some((sign) => {
    const [first, second] = lines.slice(0, 2).map((line) => recordAt(line, 0, sign).cells.length);
    return first > 1 && first === second && lines.filter((line) => line.includes(sign)).length > lines.length * 0.7;
  });
}
