import { paragraph } from "../../../../document/model.js";
import { locked, malformed } from "../../failures.js";
import { uint16 } from "../containers/binary.js";
import type { Manuscript } from "../text/manuscript.js";
import { type BiffRecord, packedNumber, recordsAt, StringReader, truthOrError } from "./biff.js";
import { CellStyles, lookOfFont, type RichText } from "./cells.js";
import { type CellPlace, Sheet } from "./grid.js";

/** Record types, by their names in [MS-XLS]. */
const TYPE = {
  Formula: 0x06,
  Header: 0x14,
  Footer: 0x15,
  Note: 0x1c,
  Date1904: 0x22,
  FilePass: 0x2f,
  Font: 0x31,
  CodePage: 0x42,
  Obj: 0x5d,
  ColInfo: 0x7d,
  BoundSheet8: 0x85,
  MulRk: 0xbd,
  RString: 0xd6,
  XF: 0xe0,
  MergeCells: 0xe5,
  SST: 0xfc,
  LabelSst: 0xfd,
  CF: 0x1b1,
  TxO: 0x1b6,
  HLink: 0x1b8,
  Number: 0x203,
  Label: 0x204,
  BoolErr: 0x205,
  String: 0x207,
  Row: 0x208,
  RK: 0x27e,
  Format: 0x41e,
} as const;
const [CHART, TEXT_BOX, PICTURE] = [5, 6, 8];
/** Where a formula's tokens start, the one for a text, and a function's number. */
const [FIRST_TOKEN, TEXT_TOKEN, HYPERLINK] = [22, 0x17, 359];
const EXCEL_97 = 0x600;
/** No font has this number. */
const SKIPPED_FONT = 4;

interface Book {
  sheets: { start: number; name: string; isHidden: boolean }[];
  strings: RichText[];
  styles: CellStyles;
  /** Only Excel 5 and 95 have one. */
  codePage: number | undefined;
}

export function* xlsSheets(stream: Buffer, manuscript: Manuscript): Generator<Sheet> {
  const book = bookOf(stream, manuscript);
  if (book.sheets.length === 0) throw malformed();
  for (const { start, name, isHidden } of book.sheets) {
    const sheet = new Sheet(name, isHidden);
    readCells(recordsAt(stream, start), sheet, book);
    if (!isHidden || manuscript.showsHidden) readObjects(recordsAt(stream, start), sheet, book, manuscript);
    yield sheet;
  }
}

function bookOf(stream: Buffer, manuscript: Manuscript): Book {
  const styles = new CellStyles(manuscript);
  const book: Book = { sheets: [], strings: [], styles, codePage: uint16(stream, 4) === EXCEL_97 ? undefined : 1252 };
  for (const record of recordsAt(stream, 0)) {
    const { type, data } = record;
    const stringAt = (at: number, lengthBytes: 1 | 2): string =>
      new StringReader(record, at, book.codePage).string(lengthBytes);
    if (type === TYPE.FilePass) throw locked();
    if (type === TYPE.Date1904) styles.countsFrom1904 = data[0] === 1;
    else if (type === TYPE.CodePage) book.codePage &&= uint16(data);
    else if (type === TYPE.XF) styles.styles.push({ font: uint16(data), pattern: uint16(data, 2) });
    else if (type === TYPE.Format) styles.patterns.set(uint16(data), stringAt(2, book.codePage ? 1 : 2));
    else if (type === TYPE.Font) {
      if (styles.fonts.length === SKIPPED_FONT) styles.fonts.push({});
      styles.fonts.push(lookOfFont(data[14] ? stringAt(14, 1) : "", Boolean(data[2] & 8), uint16(data, 8)));
    } else if (type === TYPE.BoundSheet8)
      book.sheets.push({ start: data.readUInt32LE(0), isHidden: (data.readUInt8(4) & 3) > 0, name: stringAt(6, 1) });
    else if (type === TYPE.SST)
      for (const reader = new StringReader(record, 8); book.strings.length < data.readUInt32LE(4) && !reader.isDone; )
        book.strings.push(styles.richText(reader.string(), reader.fontChanges));
  }
  return book;
}

function readCells(records: Iterable<BiffRecord>, sheet: Sheet, { strings, styles, codePage }: Book): void {
  let formula: CellPlace & { style: number; link: string } = { row: 0, column: 0, style: 0, link: "" };
  for (const record of records) {
    const { type, data } = record;
    const word = (index: number): number => data.readUInt16LE(2 * index);
    const set = (text: RichText): void => sheet.set(word(0), word(1), styles.text(text, word(2)));
    const setNumber = (): void => sheet.set(word(0), word(1), styles.number(data.readDoubleLE(6), word(2)));
    if (type === TYPE.LabelSst) set(strings[data.readUInt32LE(6)] ?? "");
    else if (type === TYPE.Label || type === TYPE.RString) set(new StringReader(record, 6, codePage).string());
    else if (type === TYPE.Number) setNumber();
    else if (type === TYPE.BoolErr) set(truthOrError(data.readUInt8(6), data[7] === 1));
    else if (type === TYPE.RK || type === TYPE.MulRk)
      for (let at = 4, column = word(1); at + 6 <= data.length; at += 6, column++)
        sheet.set(word(0), column, styles.number(packedNumber(data.readInt32LE(at + 2)), data.readUInt16LE(at)));
    else if (type === TYPE.Formula) {
      formula = { row: word(0), column: word(1), style: word(2), link: codePage ? "" : addressIn(record) };
      if (word(6) !== 0xffff) setNumber();
      else if (data[6] === 1 || data[6] === 2) set(truthOrError(data.readUInt8(8), data[6] === 2));
    } else if (type === TYPE.String) {
      sheet.set(
        formula.row,
        formula.column,
        styles.text(new StringReader(record, 0, codePage).string(), formula.style),
      );
      sheet.link(formula, formula.link);
    } else if (type === TYPE.HLink)
      sheet.link(
        { row: word(0), column: word(2) },
        data
          .toString("utf16le")
          .match(/(?:https?|mailto):[^\0]+/gi)
          ?.at(-1) ?? "",
      );
    else if ((type === TYPE.Header || type === TYPE.Footer) && data.length > 0)
      sheet.addMargin(new StringReader(record, 0, codePage).string(codePage ? 1 : 2));
    else if (type === TYPE.Row && word(6) & 0x20) sheet.hiddenRows.add(word(0));
    else if (type === TYPE.CF) sheet.hasStrikingRules ||= strikesThrough(data);
    else if (type === TYPE.ColInfo && word(4) & 1) sheet.hideColumns(word(0), word(1));
    else if (type === TYPE.MergeCells)
      for (let at = 1; at < 1 + 4 * word(0); at += 4)
        sheet.merges.push([
          { row: word(at), column: word(at + 2) },
          { row: word(at + 1), column: word(at + 3) },
        ]);
  }
}

/** The address in a formula that is `HYPERLINK` of a text and a label, which is a text or a cell. */
function addressIn(formula: BiffRecord): string {
  const { data } = formula;
  const call = FIRST_TOKEN + uint16(data, FIRST_TOKEN - 2) - 4;
  if (data[FIRST_TOKEN] !== TEXT_TOKEN || uint16(data, call + 2) !== HYPERLINK) return "";
  const after = (at: number): number => at + (data[at] === TEXT_TOKEN ? 3 + (data[at + 1] << (data[at + 2] & 1)) : 5);
  return after(after(FIRST_TOKEN)) === call ? new StringReader(formula, FIRST_TOKEN + 1).string(1) : "";
}

/** Whether a conditional format has a font, whose strike is on and is not marked as unchanged. */
function strikesThrough(rule: Buffer): boolean {
  const [hasNumberFormat, hasFont, isOwnFormat] = [rule[9] & 2, rule[9] & 4, rule[10] & 1];
  const font = 12 + (hasNumberFormat ? (isOwnFormat ? uint16(rule, 12) : 2) : 0);
  return Boolean(hasFont && rule[font + 68] & 0x80 && !(rule[font + 88] & 0x80));
}

/** Comments and text boxes. */
function readObjects(records: Iterable<BiffRecord>, sheet: Sheet, { codePage }: Book, manuscript: Manuscript): void {
  const texts = new Map<number, string>();
  let object = 0;
  for (const record of records) {
    const { type, data } = record;
    if (type === TYPE.Obj) {
      object = data.readUInt16LE(6);
      if (data[4] === PICTURE) manuscript.picture();
      else if (data[4] === CHART || (data[4] === TEXT_BOX && codePage)) manuscript.object();
    } else if (type === TYPE.TxO)
      texts.set(object, new StringReader(record, data.length).characters(data.readUInt16LE(10), 0));
    else if (type === TYPE.Note && codePage)
      sheet.comments.push({
        row: uint16(data),
        column: uint16(data, 2),
        text: new StringReader(record, 4, codePage).string(),
      });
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
  for (const text of texts.values()) sheet.drawings.push([paragraph(text.trim())]);
}
