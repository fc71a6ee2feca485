import { stripVTControlCharacters } from "node:util";
import { cleanText } from "../../core/invisible.js";
import { noteOf } from "../../core/notes.js";
import { count, isRecord, parseJson } from "../../core/text.js";
import { type Block, paragraph } from "../../document/model.js";
import { readFragment } from "../html/fragment.js";
import { headerText } from "../metadata.js";
import type { Document } from "../reading.js";
import { jsonRecords, readJson } from "./json.js";

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const recordsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
/** Text is kept as a string or as a list of lines. */
const joinedLines = (value: unknown): string =>
  [value]
    .flat()
    .filter((line) => typeof line === "string")
    .join("");
const hasPicture = (bundle: unknown): boolean =>
  Object.keys(fieldsOf(bundle)).some((type) => /^image\/|plotly|vega|bokeh.*exec/.test(type));

/** A Jupyter notebook's prose, code and outputs. Any other JSON comes back as it is. */
export function readNotebook(source: string, url: string | undefined): Document {
  const { cells: listed, metadata } = fieldsOf(parseJson(source));
  const cells = recordsOf(listed);
  if (cells.length === 0 || !cells.every((cell) => "cell_type" in cell)) return readJson(source);
  const { language_info, kernelspec, title } = fieldsOf(metadata);
  const language = /^[\w+#-]{1,30}/.exec(
    joinedLines(fieldsOf(language_info).name ?? fieldsOf(kernelspec).language),
  )?.[0];
  const blocks = cells.flatMap((cell): Block[] => {
    const content = cleanText(joinedLines(cell.source)).trimEnd();
    if (cell.cell_type === "markdown") return [{ kind: "markdown", text: content, under: 0 }];
    const outputs = recordsOf(cell.outputs).flatMap((output) => blocksOfOutput(output, url));
    const code: Block = { kind: "code", text: content, language: cell.cell_type === "code" ? language : "" };
    return outputs.length > 0 ? [code, paragraph("Output:"), ...outputs] : [code];
  });
  const pictures = cells
    .flatMap((cell) => [
      ...recordsOf(cell.outputs).map(({ data }) => data),
      ...Object.values(fieldsOf(cell.attachments)),
    ])
    .filter(hasPicture).length;
  const notes = pictures > 0 ? [noteOf("routine", `Left out the notebook's ${count(pictures, "picture")}.`)] : [];
  return { blocks, base: url, title: headerText(joinedLines(title)), notes, records: () => jsonRecords(source) };
}

function blocksOfOutput({ text, data, ename, evalue, traceback }: Fields, base: string | undefined): Block[] {
  const bundle = fieldsOf(data);
  if (hasPicture(bundle)) return [paragraph("[picture]")];
  const [html, plain] = [joinedLines(bundle["text/html"]), joinedLines(text ?? bundle["text/plain"])];
  const rich = joinedLines(bundle["text/markdown"] ?? bundle["text/latex"]);
  const json = bundle["application/json"];
  if (json !== undefined) return [{ kind: "code", text: cleanText(JSON.stringify(json)), language: "json" }];
  if (rich) return [{ kind: "markdown", text: rich, under: 0 }];
  // The plain twin of a table is cut to a terminal's width, and that of other HTML is often only a class's name.
  const fromHtml = html.includes("<table") || /^(?:<.*>)?$/.test(plain) ? readFragment(html, { base }).blocks : [];
  if (fromHtml.length > 0) return fromHtml;
  const failure =
    [traceback].flat().map(joinedLines).join("\n") || [ename, evalue].map(joinedLines).filter(Boolean).join(": ");
  const shown = stripVTControlCharacters(plain || failure)
    .split(/\r?\n/)
    // A progress bar draws itself again after each carriage return.
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
  return shown ? [{ kind: "code", text: shown }] : [];
}
