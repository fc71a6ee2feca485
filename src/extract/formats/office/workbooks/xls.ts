import { locked } from "../../failures.js";
import { type BiffRecord, packedNumber, recordsAt, StringReader } from "./biff.js";
import { type Place, Sheet } from "./grid.js";
import { patternOf, showNumber } from "./number-format.js";

/** Record types, by their names in [MS-XLS]. */
const TYPE = {
  Formula: 0x06,
  Note: 0x1c,
  Date1904: 0x22,
  FilePass: 0x2f,
  Obj: 0x5d,
  ColInfo: 0x7d,
  BoundSheet8: 0x85,
  MulRk: 0xbd,
  XF: 0xe0,
  MergeCells: 0xe5,
  SST: 0xfc,
  LabelSst: 0xfd,
  TxO: 0x1b6,
  Number: 0x203,
  Label: 0x204,
  BoolErr: 0x205,
  String: 0x207,
  Row: 0x208,
  RK: 0x27e,
  Format: 0x41e,
} as const;
const ERRORS: Record<number, string> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
  42: "#N/A",
};
const [CHART, PICTURE] = [5, 8];

interface Book {
  sheets: { start: number; name: string; isHidden: boolean }[];
  strings: string[];
  show(value: number, style: number): string;
}

/** The format of Excel 97 to 2003. */
export function isBiff8(stream: Buffer): boolean {
  return stream.readUInt16LE(4) === 0x600;
}

export function* xlsSheets(stream: Buffer): Generator<Sheet> {
  const book = bookOf(stream);
  for (const { start, name, isHidden } of book.sheets) {
    const sheet = new Sheet(name, isHidden);
    readCells(recordsAt(stream, start), sheet, book);
    readObjects(recordsAt(stream, start), sheet);
    yield sheet;
  }
}

function bookOf(stream: Buffer): Book {
  const custom = new Map<number, string>();
  const formatIds: number[] = [];
  let countsFrom1904 = false;
  const book: Book = {
    sheets: [],
    strings: [],
    show: (value, style) => showNumber(value, patternOf(formatIds[style] ?? 0, custom), countsFrom1904),
  };
  for (const record of recordsAt(stream, 0)) {
    const { type, data } = record;
    if (type === TYPE.FilePass) throw locked();
    if (type === TYPE.Date1904) countsFrom1904 = data[0] === 1;
    else if (type === TYPE.XF) formatIds.push(data.readUInt16LE(2));
    else if (type === TYPE.Format) custom.set(data.readUInt16LE(0), new StringReader(record, 2).string());
    else if (type === TYPE.BoundSheet8)
      book.sheets.push({
        start: data.readUInt32LE(0),
        isHidden: (data.readUInt8(4) & 3) > 0,
        name: new StringReader(record, 6).string(1),
      });
    else if (type === TYPE.SST)
      for (const reader = new StringReader(record, 8); book.strings.length < data.readUInt32LE(4) && !reader.isDone; )
        book.strings.push(reader.string());
  }
  return book;
}

function readCells(records: Iterable<BiffRecord>, sheet: Sheet, { strings, show }: Book): void {
  let formula: Place = { row: 0, column: 0 };
  for (const record of records) {
    const { type, data } = record;
    const word = (index: number): number => data.readUInt16LE(2 * index);
    const set = (text: string): void => sheet.set(word(0), word(1), text);
    if (type === TYPE.LabelSst) set(strings[data.readUInt32LE(6)] ?? "");
    else if (type === TYPE.Label) set(new StringReader(record, 6).string());
    else if (type === TYPE.Number) set(show(data.readDoubleLE(6), word(2)));
    else if (type === TYPE.BoolErr) set(truthOrError(data.readUInt8(6), data[7] === 1));
    else if (type === TYPE.RK || type === TYPE.MulRk)
      for (let at = 4, column = word(1); at + 6 <= data.length; at += 6, column++)
        sheet.set(word(0), column, show(packedNumber(data.readInt32LE(at + 2)), data.readUInt16LE(at)));
    else if (type === TYPE.Formula) {
      formula = { row: word(0), column: word(1) };
      if (word(6) !== 0xffff) set(show(data.readDoubleLE(6), word(2)));
      else if (data[6] === 1 || data[6] === 2) set(truthOrError(data.readUInt8(8), data[6] === 2));
    } else if (type === TYPE.String) sheet.set(formula.row, formula.column, new StringReader(record, 0).string());
    else if (type === TYPE.Row && word(6) & 0x20) sheet.hiddenRows.add(word(0));
    else if (type === TYPE.ColInfo && word(4) & 1) sheet.hideColumns(word(0), word(1));
    else if (type === TYPE.MergeCells)
      for (let at = 1; at < 1 + 4 * word(0); at += 4)
        sheet.merges.push([
          { row: word(at), column: word(at + 2) },
          { row: word(at + 1), column: word(at + 3) },
        ]);
  }
}

function truthOrError(value: number, isError: boolean): string {
  return isError ? (ERRORS[value] ?? "#N/A") : value ? "TRUE" : "FALSE";
}

/** Comments and text boxes. A chart counts as a picture. */
function readObjects(records: Iterable<BiffRecord>, sheet: Sheet): void {
  const texts = new Map<number, string>();
  let object = 0;
  for (const record of records) {
    const { type, data } = record;
    if (type === TYPE.Obj) {
      object = data.readUInt16LE(6);
      if (data[4] === CHART || data[4] === PICTURE) sheet.pictures += 1;
    } else if (type === TYPE.TxO)
      texts.set(object, new StringReader(record, data.length).characters(data.readUInt16LE(10), 0));
    else if (type === TYPE.Note) {
      const [row, column, id] = [data.readUInt16LE(0), data.readUInt16LE(2), data.readUInt16LE(6)];
      sheet.comments.push({
        row,
        column,
        text: texts.get(id) ?? "",
        author: new StringReader(record, 8).string().trim(),
      });
      texts.delete(id);
    }
  }
  for (const text of texts.values()) sheet.addTextBox(text);
}
