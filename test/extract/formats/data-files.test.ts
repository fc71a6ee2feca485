import { readdirSync, readFileSync } from "node:fs";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withJsonLetters } from "../../../src/extract/formats/escapes.js";
import { runHere } from "../../../src/work/tasks.js";
import { dataOf, read, textOf } from "./support.js";

// Files of our own writing. The archives and the mail were saved by Python 3, and the Parquet files by pyarrow and pandas.
const FOLDER = new URL("../../fixtures/data/", import.meta.url);
const fileNamed = (name) => readFileSync(new URL(name, FOLDER));

describe.each(readdirSync(FOLDER).filter((name) => !/\.(?:md|json)$/.test(name)))("%s", (path) => {
  it("reads as the Markdown beside it", async () => {
    const { text } = await read(fileNamed(path), { path });
    expect(`${text}\n`).toBe(fileNamed(`${path}.md`).toString());
  });

  it("gives the data beside it", async () => {
    expect((await dataOf(fileNamed(path), { path })).data).toEqual(JSON.parse(fileNamed(`${path}.json`).toString()));
  });
});

describe("an escaped letter", () => {
  it.each([
    ["application/json", String.raw`["K\u00f6ln \ud83d\udea2 a\/b"]`, '["Köln 🚢 a/b"]'],
    ["text/plain", String.raw`{"\u6e2f": "\u003cb\u003e"}`, '{"港": "<b>"}'],
    ["application/json", String.raw`{"cut": "K\u00f6l`, '{"cut": "Köl'],
    ["application/xml", "<a>&#xF6;&#60;<![CDATA[&#246;]]></a>", "<a>ö&#60;<![CDATA[&#246;]]></a>"],
  ])("is shown as itself in %s", async (type, sent, shown) => expect(await textOf(sent, { type })).toBe(shown));

  it.each([
    ["application/json", String.raw`["\\u00f6 \u0022 \u005c \u000a \ud83d"]`],
    ["application/yaml", String.raw`path: C:\xF6 '\u00f6'`],
    ["text/x-python", String.raw`port = "K\u00f6ln"`],
  ])("stays where it means something else, in %s", async (type, sent) => {
    expect(await textOf(sent, { type })).toBe(sent);
  });

  it("leaves any JSON meaning what it did", () => {
    const escaped = (json) =>
      json.replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom("\\", "u00f6", '"', "/"), fc.string({ unit: "binary", maxLength: 1 })),
    });
    fc.assert(
      fc.property(text, (value) => JSON.parse(withJsonLetters(escaped(JSON.stringify(value)))) === value),
      { seed: 7 },
    );
  });
});

describe("an encoding", () => {
  const encoded = (text, encoding) => {
    const encoder = /^(?:windows|koi)/.test(encoding) ? createSinglebyteEncoder : createMultibyteEncoder;
    return Buffer.from(encoder(encoding)(text));
  };

  it.each([
    ["shift_jis", "横浜の港は毎朝六時に開きます"],
    ["euc-jp", "横浜の港は毎朝六時に開きます"],
    ["gb18030", "港口每天早上六点开放"],
    ["big5", "港口每天早上六點開放"],
    ["euc-kr", "항구는 매일 아침 여섯 시에 엽니다"],
    ["windows-1251", "Порт открывается в шесть"],
    ["koi8-r", "Порт открывается в шесть"],
    ["windows-1253", "Το λιμάνι ανοίγει στις έξι"],
    ["windows-1250", "Přístav se otevírá každé ráno v šest"],
    ["windows-1252", "Málaga, £120 at 30 °C"],
  ])("is found for undeclared %s that comes late, and named", async (encoding, words) => {
    const text = `${"Low water.\n".repeat(30_000)}${words}`;
    const reading = await read(encoded(text, encoding), { type: "text/plain" });
    expect([reading.text.slice(-words.length), reading.notes]).toEqual([words, [expect.stringContaining(encoding)]]);
  });

  it.each([
    ["utf-8", encoded("Málaga, Köln", "windows-1252"), "Málaga, Köln", /not utf-8, as was declared/],
    ["utf-8", Buffer.from("Köln, Málaga").subarray(0, 9), "Köln, M\ufffd", /breaks its encoding \(utf-8\) in 1 place/],
    ["shift_jis", Buffer.from([0x8d, 0x60, 0xfd]), "港\ufffd", /breaks its encoding/],
  ])("that is declared as %s and broken is flagged", async (charset, bytes, text, note) => {
    expect(await read(bytes, { type: `text/plain; charset=${charset}` })).toMatchObject({
      text,
      notes: [expect.stringMatching(note)],
    });
  });

  it.each([
    ["; charset=iso-8859-1", Buffer.from("Dues in Köln")],
    ["", Buffer.from("Dues in Köln", "utf16le")],
  ])("needs no note where the bytes are plain, under %j", async (parameter, bytes) => {
    expect(await read(bytes, { type: `text/plain${parameter}` })).toMatchObject({ text: "Dues in Köln", notes: [] });
  });
});

describe("subtitles", () => {
  const srt = (...texts) =>
    texts.map((text, at) => `${at + 1}\n00:00:0${at},000 --> 00:00:0${at + 1},000\n${text}\n`).join("\n");

  it("say each line of rolling captions once", async () => {
    expect(await textOf(srt("the dues", "the dues\nrise in", "rise in", "rise in\nMay"))).toBe(
      "(00:00:00) the dues rise in May",
    );
  });

  it("keep what is really said twice", async () => {
    expect(await textOf(srt("No.", "No.", "No."))).toBe("(00:00:00) No. No. No.");
  });
});

describe("a calendar", () => {
  it("joins a letter that a fold splits", async () => {
    const bytes = Buffer.from(
      "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:K\xc3\r\n \xb6ln\nEND:VEVENT\nEND:VCALENDAR",
      "latin1",
    );
    expect(await read(bytes)).toMatchObject({ text: "## Köln", notes: [] });
  });

  it("keeps lines that were not folded, and says when it is cut short", async () => {
    expect(await read("BEGIN:VCALENDAR\nBEGIN:VTODO\nSUMMARY:Paint\nDESCRIPTION:The hull\nColour: red")).toMatchObject({
      text: "## Paint\n\nThe hull\nColour: red",
      notes: [expect.stringContaining("incomplete")],
    });
  });
});

describe("mail", () => {
  it("opens an attachment by its name", async () => {
    expect(await textOf(fileNamed("notice.eml"), { fragment: "dues.csv" })).toContain("| Köln | 340 |");
  });

  it("says when it is cut short", async () => {
    expect((await read(fileNamed("notice.eml").subarray(0, -60))).notes.join()).toContain("incomplete");
  });

  it("reads a body whose encoding nothing declares", async () => {
    const bytes = Buffer.from("From: a@port.test\nSubject: Köln\n\n£120", "latin1");
    expect(await textOf(bytes, { path: "a.eml" })).toBe("# Köln\n\nFrom: a@port.test\n\n£120");
  });

  it.each([
    ["bare returns", (text) => text.replaceAll("\r\n", "\r")],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("reads the same when saved with %s", async (_, saved) => {
    const file = fileNamed("notice.eml");
    expect(await textOf(saved(file.toString()))).toBe(await textOf(file));
  });

  const multipart = (kind, ...parts) =>
    `From: a@port.test\nSubject: Dues\nContent-Type: multipart/${kind}; boundary=b\n\n${parts.map((part) => `--b\nContent-Type: ${part}\n`).join("")}--b--\n`;
  const TOP = "# Dues\n\nFrom: a@port.test\n\n";

  it("gives a forwarded message under its own heading, with its date as written", async () => {
    const fields = "From: b@port.test\nReply-To: c@port.test\nDate: Tue, 03 Mar 2026 23:30:00 -0800";
    const mail = multipart("mixed", "text/plain\n\nSee below", `message/rfc822\n\nSubject: Old\n${fields}\n\nPay 40`);
    expect(await textOf(mail)).toBe(`${TOP}See below\n\n## Old\n\n${fields}\n\nPay 40`);
  });

  it("adds the plain version where the HTML has few of its words", async () => {
    const mail = multipart("alternative", "text/plain\n\nBerth 4 is shut", 'text/html\n\n<img src="cid:a">Leave');
    expect(await textOf(mail)).toBe(`${TOP}Leave\n\nPlain-text version:\n\nBerth 4 is shut`);
  });

  it("marks what its style sheet strikes or raises", async () => {
    const css = "p.x, .old { text-decoration: line-through } .up { font-size: .6em; position: relative; top: -0.33em }";
    const body = `<p class=x>Shut</p><p>Pay <span class="a old">40</span> 35 for 10<span class=up>3</span> m<span style="vertical-align:super">2</span></p><p class=up>Ann</p>`;
    expect(await textOf(multipart("mixed", `text/html\n\n<style><!-- ${css} --></style>${body}`))).toBe(
      `${TOP}~~Shut~~\n\nPay ~~40~~ 35 for 10^3 m^2\n\nAnn`,
    );
  });

  it("is not made of a patch", async () => {
    const patch = `From ${"a".repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: a@port.test\nMessage-Id: <1>\n\n-a\n+b`;
    expect(await textOf(patch, { type: "text/plain" })).toBe(patch);
  });
});

it("calls a Parquet file that is cut short damaged", async () => {
  await expect(read(fileNamed("ports.parquet").subarray(0, -100))).rejects.toThrow(/damaged/);
});

it("gives a long YAML list whole", async () => {
  const { data } = await dataOf(`# Ports\n${`- name: ${"Oban ".repeat(20)}\n  dues: 1\n`.repeat(2000)}`, {
    path: "a.yml",
  });
  expect(data.embedded.yaml).toEqual(Array(2000).fill({ name: "Oban ".repeat(20).trim(), dues: 1 }));
});

it("shows a row's years in the order of their columns", async () => {
  const request = { source: "port,2026,2025\nOban,1.5,2.5\n", format: "CSV", fields: [] };
  expect((await runHere("structured", request, () => {})).text).toContain('{"port":"Oban","2026":"1.5","2025":"2.5"}');
});

it("gives a match the row that heads its group, however long the group is", async () => {
  const csv = `port,low,high\nNorth,,\n${"Wick,1,2\n".repeat(40)}Oban,3,4\n`;
  const { data } = await dataOf(csv, { type: "text/csv", query: "oban" });
  expect(data.tables[0].rows.map(({ port }) => port)).toEqual(["North", "Oban"]);
});

it("puts a drawing's letters in order where each is placed by itself", async () => {
  const letter = (text, x, y, size) => `<tspan x="${x}" y="${y}" style="font-size: ${size}px">${text}</tspan>\n`;
  const power = [letter(1, 0, 0, 10), letter(0, 6, 0, 10), letter("g", 24, 0, 10), letter(3, 12, -4, 7)];
  const lines = [letter(1, 0, 0, 10), letter(2, 0, 12, 10)];
  const svg = `<svg><text>${power.join("")}${letter(" ", 18, 0, 10)}</text><text>${lines.join("").replaceAll("\n", "")}</text></svg>`;
  expect(await textOf(svg, { type: "image/svg+xml" })).toBe("10^3 g\n\n1 2");
});
