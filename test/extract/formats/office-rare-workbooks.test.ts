// Nothing at hand writes these two formats, so they are built here from their records.
import { expect, it } from "vitest";
import { writeCompoundFile } from "./compound-file.js";
import { read, table, zipOf } from "./support.js";

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const u16 = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const u32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
const real = (number) => Buffer.from(Float64Array.of(number).buffer);
const RED = "#,##0;[Red]#,##0";

function xlsb() {
  const wide = (text) => bytes(u32(text.length), Buffer.from(text, "utf16le"));
  const sevens = (number) => (number < 128 ? [number] : [(number & 127) | 128, number >> 7]);
  const record = (type, ...parts) => bytes(sevens(type), sevens(bytes(...parts).length), ...parts);
  const list = (begin, ...items) => bytes(record(begin, u32(items.length, items.length)), ...items, record(begin + 1));
  const font = (flags) => record(43, u16(220, flags, 400, 0), Buffer.alloc(13), wide("Arial"));
  const style = (pattern, fontId) => record(47, u16(0, pattern, fontId, 0, 0, 0, 0x1000, 3));
  const row = (index, flags = 0) => record(0, u32(index, 0), u16(300), [0, flags, 0], u32(0));
  const text = (column, words, styleId = 0) => record(6, u32(column, styleId), wide(words));
  const relations = (targets) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${Object.entries(targets)
      .map(
        ([type, target]) =>
          `<Relationship Id="${type}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/>`,
      )
      .join("")}</Relationships>`;
  return zipOf({
    "[Content_Types].xml":
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/></Types>',
    "_rels/.rels": relations({ officeDocument: "xl/workbook.bin" }),
    "xl/_rels/workbook.bin.rels": relations({
      worksheet: "sheet.bin",
      styles: "styles.bin",
      sharedStrings: "strings.bin",
    }),
    "xl/workbook.bin": list(
      131,
      record(153, u32(1, 0), wide("")),
      list(143, record(156, u32(0, 1), wide("worksheet"), wide("Dues"))),
    ),
    "xl/styles.bin": list(
      278,
      list(615, record(44, u16(170), wide(RED))),
      list(611, font(0), font(8)),
      list(626, style(0, 0)),
      list(617, style(0, 0), style(170, 0), style(14, 0), style(0, 1)),
    ),
    "xl/strings.bin": list(159, record(19, [0], wide("Málaga"))),
    "xl/sheet.bin": list(
      129,
      list(
        145,
        row(0),
        text(0, "Port"),
        text(1, "Profit"),
        text(2, "Since"),
        row(1),
        record(7, u32(0, 0, 0)),
        record(5, u32(1, 1), real(-120)),
        record(2, u32(2, 2, 44620 * 4 + 2)),
        row(2, 0x10),
        text(0, "Secret"),
        row(3),
        text(0, "Wick", 3),
      ),
    ),
  });
}

function excel95() {
  const record = (type, ...parts) => bytes(u16(type, bytes(...parts).length), ...parts);
  const short = (text) => bytes([text.length], Buffer.from(text, "latin1"));
  const font = (flags) => record(0x31, u16(200, flags, 0x7fff, 400, 0, 0, 0), short("Arial"));
  const style = (pattern, fontId) => record(0xe0, u16(fontId, pattern, 1, 0x0c20, 0, 0, 0, 0));
  const text = (row, column, words, styleId = 0) =>
    record(0x204, u16(row, column, styleId, words.length), Buffer.from(words, "latin1"));
  const [begin, end] = [(kind) => record(0x809, u16(0x500, kind, 0, 0)), record(0x0a)];
  const book = (sheetAt) =>
    bytes(
      begin(5),
      record(0x42, u16(1252)),
      record(0x22, u16(1)),
      font(0),
      font(8),
      record(0x41e, u16(170), short(RED)),
      style(0, 0),
      style(170, 0),
      style(14, 0),
      style(0, 1),
      record(0x85, u32(sheetAt), u16(0), short("Dues")),
      end,
    );
  const sheet = bytes(
    ...[
      begin(0x10),
      record(0x208, u16(2, 0, 1, 255, 0, 0, 0x120, 0)),
      text(0, 0, "Port"),
      text(0, 1, "Profit"),
      text(0, 2, "Since"),
      text(1, 0, "Málaga"),
    ],
    ...[
      record(0x203, u16(1, 1, 1), real(-120)),
      record(0x203, u16(1, 2, 2), real(44620)),
      text(2, 0, "Secret"),
      text(3, 0, "Wick", 3),
      end,
    ],
  );
  return writeCompoundFile([["Book", bytes(book(book(0).length), sheet)]]);
}

it.each([
  ["XLSB", xlsb],
  ["Excel 95", excel95],
])("reads a workbook in %s as any other", async (_, make) => {
  expect(await read(make())).toMatchObject({
    text: `## Dues\n\n${table(["Port", "Profit", "Since"], ["Málaga", -120, "2026-03-01"], ["~~Wick~~", "", ""])}`,
    notes: [expect.stringContaining("1 hidden row")],
  });
});

it("keeps an XLS file's mail links, and those that formulas make", async () => {
  const record = (type, ...parts) => bytes(u16(type, bytes(...parts).length), ...parts);
  const token = (text) => bytes([0x17, text.length, 0], text);
  const link = (row, ...tokens) => {
    const formula = bytes(...tokens, [0x42, 2], u16(359));
    const result = record(0x207, u16(5), [0], "Tides");
    return bytes(record(6, u16(row, 0, 0, 0, 0, 0, 0xffff, 0, 0, 0, formula.length), formula), result);
  };
  const [begin, end] = [(kind) => record(0x809, u16(0x600, kind, 0, 0)), record(0x0a)];
  const book = (sheetAt) => bytes(begin(5), record(0x85, u32(sheetAt), u16(0), [1, 0], "A"), end);
  const sheet = bytes(
    begin(0x10),
    record(0x204, u16(0, 0, 0, 3), [0], "Ann"),
    link(1, token("https://port.test/tides"), token("Tides")),
    link(2, token("https://port.test/"), token("part"), [0x08], token("Tides")),
    record(0x1b8, u16(0, 0, 0, 0), Buffer.from("mailto:ann@port.test\0", "utf16le")),
    end,
  );
  const { text } = await read(writeCompoundFile([["Workbook", bytes(book(book(0).length), sheet)]]));
  expect(text.match(/\(.*\)/g)).toEqual(["(mailto:ann@port.test)", "(https://port.test/tides)"]);
});
