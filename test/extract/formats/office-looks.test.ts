// Text whose meaning lies in how it is painted or placed, in forms that the fixtures' programs don't write.
import { describe, expect, it } from "vitest";
import { CompoundFile } from "../../../src/extract/formats/office/containers/compound-file.js";
import { writeCompoundFile } from "./compound-file.js";
import { fixture, read, table, textOf, zipOf } from "./support.js";

const relations = (targets) =>
  Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`)
    .join("");
const run = (text, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const para = (...parts) => `<w:p>${parts.map((part) => (part.startsWith("<") ? part : run(part))).join("")}</w:p>`;
const row = (...texts) => `<w:tr>${texts.map((text) => `<w:tc>${para(text)}</w:tc>`).join("")}</w:tr>`;
const sign = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const field = (code, shown = "") =>
  `${sign("begin")}<w:r><w:instrText>${code}</w:instrText></w:r>${shown && sign("separate") + run(shown)}${sign("end")}`;
const docx = (body, parts = {}) =>
  zipOf({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relations(
      Object.fromEntries(Object.keys(parts).map((type) => [type, `${type}.xml`])),
    ),
    ...Object.fromEntries(Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, xml])),
  });
const TAB = "<w:r><w:tab/></w:r>";
const tabbed = (...texts) => para(texts.map((text) => run(text)).join(TAB));
const PICTURE = "<w:r><pic:pic/></w:r>";
const WHITE = '<w:color w:val="FFFFFF"/>';

describe("DOCX", () => {
  it.each([
    ["an unknown element", `<x:new>${para("Low ", `<x:tag>${run("water")}</x:tag>`)}</x:new>`, "Low water"],
    ["a symbol that no table has", para("4", '<w:r><w:sym w:font="Quay" w:char="F041"/></w:r>', "2"), "4\ufffd2"],
    ["a symbol from an ordinary font", para("5 ", '<w:r><w:sym w:font="Arial" w:char="00B5"/></w:r>', "g"), "5 µg"],
    ["a symbol field", para("5 ", field('SYMBOL 109 \\f "Symbol"'), "g"), "5 μg"],
    ["a tick in another font", para(run("4", '<w:rFonts w:ascii="ZapfDingbats"/>'), " Paid"), "✔ Paid"],
    ["a link field", para(field('HYPERLINK "https://port.test/a" \\l "b"', "Fees")), "[Fees](https://port.test/a#b)"],
    ["an old equation", para("Fill ", field("EQ \\f(3,4)")), "Fill (3/4)"],
    ["a field that never ends", para("A ", sign("begin"), "tide"), "A tide"],
    [
      "a check box control",
      para(
        `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr><w:sdtContent>${run("x")}</w:sdtContent></w:sdt>`,
        " Yes",
      ),
      "☒ Yes",
    ],
    ["a figure raised by hand", para("10", run("6", '<w:position w:val="6"/>'), " t"), "10^6 t"],
    ["moved text", para(`<w:moveFrom>${run("Not ")}</w:moveFrom>`, "open"), "open"],
    ["a deleted paragraph mark", para("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "Low ") + para("water"), "Low water"],
    ["a strike that was taken off", para(run("open", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>")), "open"],
    [
      "a deleted row",
      `<w:tbl>${row("Port", "Dues")}${row("Ayr", "9").replace(">", "><w:trPr><w:del/></w:trPr>")}${row("Oban", "3")}</w:tbl>`,
      table(["Port", "Dues"], ["Oban", 3]),
    ],
    [
      "a row that starts late",
      `<w:tbl>${row("Port", "Dues")}${row("9").replace(">", '><w:trPr><w:gridBefore w:val="1"/></w:trPr>')}</w:tbl>`,
      table(["Port", "Dues"], ["", 9]),
    ],
    ["figures that a tab parts", para("Rope 1", TAB, TAB, "200", TAB, "m"), "Rope 1; 200 m"],
    [
      "figures on two lines of a cell",
      `<w:tbl>${row("Port", "Dues")}${row("Oban", `${run("1")}</w:p><w:p>${run("200")}`)}</w:tbl>`,
      table(["Port", "Dues"], ["Oban", "1; 200"]),
    ],
    [
      "a table in a cell, with its empty cells",
      `<w:tbl>${row("Port", "Dues")}<w:tr><w:tc>${para("Oban")}</w:tc><w:tc><w:tbl>${row("Day", "Week")}${row("", "30")}</w:tbl></w:tc></w:tr></w:tbl>`,
      table(["Port", "Dues"], ["Oban", "Day / Week; (empty) / 30"]),
    ],
    [
      "a table that was typed with tabs",
      tabbed("Item", "Day", "Week") + tabbed("Rope", "", "30") + tabbed("Sail", "1 200", "40"),
      table(["Item", "Day", "Week"], ["Rope", "", 30], ["Sail", "1 200", 40]),
    ],
    [
      "a list of contents as lines",
      tabbed("I", "Tides", "3") + tabbed("II", "Dues", "5") + tabbed("III", "Berths", "9"),
      "I Tides 3\n\nII Dues 5\n\nIII Berths 9",
    ],
    [
      "a cell with only a picture",
      `${para(PICTURE)}<w:tbl>${row("", "Fuel")}${row("Oban", PICTURE)}${row("Wick", "")}</w:tbl>`,
      table(["", "Fuel"], ["Oban", "[picture]"], ["Wick", ""]),
    ],
    ["white on white", para("Open", run("Shut", WHITE), "today"), "Open today"],
    ["white on a colour", para('<w:pPr><w:shd w:fill="003366"/></w:pPr>', run("Open", WHITE)), "Open"],
    ["white over a picture", para('<w:r><wp:anchor behindDoc="1"/></w:r>', run("Open", WHITE)), "Open"],
  ])("reads %s", async (_, body, text) => expect(await textOf(docx(body))).toBe(text));

  it("shows what it hides in full mode, and says so", async () => {
    expect(await read(docx(para("Open ", run("never", "<w:vanish/>"))), { mode: "full" })).toMatchObject({
      text: "Open never",
      notes: ["This includes text that the document hides."],
    });
  });

  it("nests the items of Word's deeper list styles, each of which has a list of its own", async () => {
    const list = (id) =>
      `<w:abstractNum w:abstractNumId="${id}"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`;
    const item = (id, text) =>
      para(`<w:pPr><w:pStyle w:val="s${id}"/><w:numPr><w:numId w:val="${id}"/></w:numPr></w:pPr>`, text);
    const parts = {
      numbering: list(1) + list(2),
      styles: '<w:style w:styleId="s2"><w:name w:val="List Number 2"/></w:style>',
    };
    const body = item(1, "Moor") + item(2, "Bow") + item(1, "Pay");
    expect(await textOf(docx(body, parts))).toBe("1. Moor\n   1. Bow\n2. Pay");
  });

  it("reads a footnote that refers to itself once", async () => {
    const mark = '<w:r><w:footnoteReference w:id="2"/></w:r>';
    const footnotes = `<w:footnote w:id="2">${para("See", mark)}</w:footnote>`;
    expect(await textOf(docx(para("Tides", mark), { footnotes }))).toBe("Tides[^1]\n\n[^1]: See[^1]");
  });

  it("numbers footnotes as the page does, so that a reference to one holds", async () => {
    const mark = (kind, id, more = "") => `<w:r><w:${kind}Reference ${more} w:id="${id}"/></w:r>`;
    const note = (kind, id, text) => `<w:${kind} w:id="${id}">${para(text)}</w:${kind}>`;
    const marks = [mark("footnote", 2, 'w:customMarkFollows="1"'), mark("endnote", 2), mark("footnote", 3)];
    const section = '<w:sectPr><w:footnotePr><w:numStart w:val="12"/></w:footnotePr></w:sectPr>';
    const parts = {
      footnotes: note("footnote", 2, "Thanks") + note("footnote", 3, "Lee"),
      endnotes: note("endnote", 2, "End"),
    };
    expect(await textOf(docx(para("Tides", ...marks) + section, parts))).toBe(
      "Tides[^m1][^e1][^12]\n\n[^m1]: Thanks\n\n[^e1]: End\n\n[^12]: Lee",
    );
  });

  it("keeps a table whole that is too long to parse at once", async () => {
    const rows = Array.from({ length: 3000 }, (_, index) => [`Berth ${index}`, `${index}`]);
    const body = `<w:tbl>${row("Port", "Dues")}${rows.map((cells) => row(...cells)).join("")}</w:tbl>${para("End")}`;
    expect(await textOf(docx(body))).toBe(`${table(["Port", "Dues"], ...rows)}\n\nEnd`);
  });
});

describe("RTF", () => {
  const FONTS = String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset128 Mincho;}{\f3\fcharset204 Arial;}}{\colortbl;\red255\green255\blue255;}`;
  const box = (result) =>
    String.raw`{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres${result}\ffdefres0}}}{\fldrslt}}`;

  it.each([
    [String.raw`5 {\f1 m}g for 10\_12 days`, "5 μg for 10-12 days"],
    [String.raw`{\f2\'8d\'60} {\f3\'ef\'ee\'f0\'f2} \u-10179?\u-8704? \uc2\u8364\'80\'80 5`, "港 порт 😀 € 5"],
    [`${box(1)} Yes ${box(25)} No`, "☒ Yes ☐ No"],
    [String.raw`10{\up8 \u8722?\loch 0.5} m`, "10^{−0.5} m"],
    [
      String.raw`\ftnstart7 A{\footnote Thanks}{\footnote\ftnalt\chftn End}{\footnote\chftn Lee}`,
      "A[^m1][^e1][^7]\n\n[^m1]: Thanks\n\n[^e1]: End\n\n[^7]: Lee",
    ],
    [String.raw`Open{\cf1 Shut}today`, "Open today"],
    [String.raw`Low {\newword water}{\*\newgroup data}`, "Low water"],
    [String.raw`Low} water\par {\b now}`, "Low water\n\n**now**"],
    [String.raw`A{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Boxed\par}}{\shprslt Boxed}}`, "A\n\nBoxed"],
    [
      String.raw`Fill {\mmath{\*\moMath{\mf{\mnum{\i{\mr 3}}}{\mden{\mr 4}}}}{\mmathPict{\pict 00}}}`,
      "Fill $\\frac{3}{4}$",
    ],
    [
      String.raw`\trowd\cellx900\cellx1800 Port\cell Dues\cell\row Ayr\cell 9\cell\row`,
      table(["Port", "Dues"], ["Ayr", 9]),
    ],
  ])("reads %s", async (body, text) => expect(await textOf(`{\\rtf1${FONTS}${body}}`)).toBe(text));
});

describe("a slide", () => {
  const shape = (text, x, y, width = 30, height = 6, look = "") =>
    `<p:sp><p:spPr><a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="${width}" cy="${height}"/></a:xfrm></p:spPr><p:txBody><a:p><a:r>${look}<a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const linesOf = async (shapes, parts = {}) => {
    const file = zipOf({
      "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId r:id="slide"/></p:sldIdLst></p:presentation>',
      "ppt/_rels/presentation.xml.rels": relations({ slide: "s.xml" }),
      "ppt/s.xml": `<p:sld><p:cSld><p:spTree>${shapes.join("")}</p:spTree></p:cSld></p:sld>`,
      ...parts,
    });
    return (await textOf(file)).split("\n\n").slice(1);
  };
  const columns = [shape("Fires", 45, 20), shape("Allowed", 5, 10), shape("Forbidden", 45, 10), shape("Dogs", 5, 20)];

  it("is read down each column, even over a backdrop", async () => {
    expect(await linesOf([...columns, shape("Rules", 0, 0, 90, 60)])).toEqual([
      "Rules",
      "Allowed",
      "Dogs",
      "Forbidden",
      "Fires",
    ]);
  });

  it("keeps each label with its value", async () => {
    const pairs = [shape("Depth:", 5, 10), shape("Bed:", 5, 20), shape("deep", 45, 10), shape("mud", 45, 20)];
    expect(await linesOf(pairs)).toEqual(["Depth:", "deep", "Bed:", "mud"]);
  });

  it("makes a table of figures that stand in rows", async () => {
    const cells = [
      ["Port", "Dues"],
      ["Oban", "120"],
      ["Wick", "340"],
    ];
    const shapes = cells.flatMap((texts, y) => texts.map((text, x) => shape(text, 40 * x, 10 * y)));
    expect(await linesOf(shapes.reverse())).toEqual([table(...(cells as [string[]]))]);
  });

  it("places a group's shapes where the group has moved them", async () => {
    const moved = '<a:off x="0" y="50"/><a:ext cx="30" cy="6"/><a:chOff x="0" y="0"/><a:chExt cx="30" cy="6"/>';
    const group = `<p:grpSp><p:grpSpPr><a:xfrm>${moved}</a:xfrm></p:grpSpPr>${shape("Last", 0, 0)}</p:grpSp>`;
    expect(await linesOf([group, shape("First", 0, 20)])).toEqual(["First", "Last"]);
  });

  it("leaves out white text, unless something is painted behind it", async () => {
    const white = '<a:rPr><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:rPr>';
    const panel = shape("", 0, 0).replace("</p:spPr>", "<a:solidFill/></p:spPr>");
    expect(await linesOf([panel, shape("Seen", 0, 0, 30, 6, white), shape("Unseen", 0, 20, 30, 6, white)])).toEqual([
      "Seen",
    ]);
  });

  it("says which shapes its arrows join", async () => {
    const box = (id, text, y) => shape(text, 0, y).replace(">", `><p:nvSpPr><p:cNvPr id="${id}"/></p:nvSpPr>`);
    const line = (from, to, head = "x") =>
      `<p:cxnSp><p:nvCxnSpPr><a:stCxn id="${from}"/><a:endCxn id="${to}"/></p:nvCxnSpPr><a:${head} type="triangle"/></p:cxnSp>`;
    const shapes = [line(1, 2, "tailEnd"), line(3, 1, "headEnd"), line(2, 3), line(2, 9, "tailEnd")];
    const lines = await linesOf([...shapes, box(1, "Paid?", 0), box(2, "Moor", 10), box(3, "Leave", 20)]);
    expect(lines.at(-1)).toBe("Connected: Paid? → Moor; Paid? → Leave; Moor — Leave");
  });

  it("says so in OpenDocument form too, with a note", async () => {
    const box = (id) => `<draw:rect draw:id="${id}"><text:p>${id}</text:p></draw:rect>`;
    const file = zipOf({
      mimetype: "application/vnd.oasis.opendocument.presentation",
      "content.xml": `<style:style style:name="a" style:family="graphic"><style:graphic-properties draw:marker-end="Arrow"/></style:style><office:body><draw:page>${box("Pay")}${box("Moor")}<draw:connector draw:style-name="a" draw:start-shape="Pay" draw:end-shape="Moor"/></draw:page></office:body>`,
    });
    expect(await read(file)).toMatchObject({
      text: "## Slide 1\n\nPay\n\nMoor\n\nConnected: Pay → Moor",
      notes: [expect.stringContaining("arrows join shapes on slide 1.")],
    });
  });

  describe("with a chart", () => {
    const points = (values) => Object.entries(values).map(([at, v]) => `<c:pt idx="${at}"><c:v>${v}</c:v></c:pt>`);
    const data = (name, values) => `<c:${name}>${points(values).join("")}</c:${name}>`;
    const series = (name, ...parts) => `<c:ser><c:tx><c:v>${name}</c:v></c:tx>${parts.join("")}</c:ser>`;
    const labels = (shown) => `<c:dLbls><c:numFmt formatCode="0%" sourceLinked="0"/><c:${shown} val="1"/></c:dLbls>`;
    const typed = '<c:dLbls><c:dLbl><c:idx val="0"/><c:tx><a:r><a:t>Oban</a:t></a:r></c:tx></c:dLbl></c:dLbls>';
    const halves = `<c:cat>${data("lvl", ["H1", "H2", "H1"])}${data("lvl", { 0: 2024, 2: 2025 })}</c:cat>`;

    it.each([
      [
        "gives each point its group",
        series("A", halves, data("val", [1, 2, 3])),
        table(["", "A"], ["2024 / H1", 1], ["2024 / H2", 2], ["2025 / H1", 3]),
      ],
      [
        "keeps a row in its place across a gap",
        series("A", data("cat", ["May", "June"]), data("val", { 1: 2 })) + series("B", data("val", [3, 4])),
        table(["", "A", "B"], ["May", "", 3], ["June", 2, 4]),
      ],
      [
        "gives a bubble's size and label",
        series("A", typed, data("xVal", [1]), data("yVal", [2]), data("bubbleSize", [300])),
        table(["", "A", "A (size)", "A (label)"], [1, 2, 300, "Oban"]),
      ],
      [
        "writes values as their labels do, unless those are shares",
        series("A", labels("showVal"), data("val", [0.62])) + series("B", labels("showPercent"), data("val", [120])),
        table(["", "A", "B"], ["", "62%", 120]),
      ],
    ])("%s", async (_, plot, expected) => {
      const frame =
        '<p:graphicFrame><a:graphic><a:graphicData><c:chart r:id="chart"/></a:graphicData></a:graphic></p:graphicFrame>';
      const parts = {
        "ppt/_rels/s.xml.rels": relations({ chart: "c.xml" }),
        "ppt/c.xml": `<c:chart>${plot}</c:chart>`,
      };
      expect(await linesOf([frame], parts)).toEqual(["Chart", expected]);
    });
  });

  it("gives a diagram as a nested list", async () => {
    const point = (id) => `<d:pt modelId="${id}"><d:t><a:p><a:r><a:t>${id}</a:t></a:r></a:p></d:t></d:pt>`;
    const links =
      '<d:cxn srcId="0" destId="Port"/><d:cxn srcId="Port" destId="Slip" srcOrd="1"/><d:cxn srcId="Port" destId="Quay" srcOrd="0"/>';
    const frame =
      '<p:graphicFrame><a:graphic><a:graphicData><d:relIds r:dm="data"/></a:graphicData></a:graphic></p:graphicFrame>';
    const parts = {
      "ppt/_rels/s.xml.rels": relations({ data: "d.xml" }),
      "ppt/d.xml": `${["Slip", "Quay", "Port"].map(point).join("")}<d:pt modelId="0" type="doc"/>${links}`,
    };
    expect(await linesOf([frame], parts)).toEqual(["- Port\n  - Quay\n  - Slip"]);
  });
});

describe("a DOC file that Word would open", () => {
  const entryOf = (file, name) => file.indexOf(Buffer.from(`${name}\0`, "utf16le"));
  const quirks = {
    "bytes after its end": (file) => Buffer.concat([file, Buffer.from("\r\n")]),
    "no padding in its last sector": (file) => file.subarray(0, -20),
    "a count of tables that is too high": (file) => file.fill(99, 44, 45),
    "a stale link in its directory": (file) => {
      const leaf = ["\x01CompObj", "\x01Ole", "1Table"]
        .map((name) => entryOf(file, name))
        .find((at) => file.readInt32LE(at + 68) === -1);
      return file.fill(0x11, leaf + 68, leaf + 72);
    },
    "the name of a stream in another case": (file) => {
      file.write("WORDDOCUMENT", entryOf(file, "WordDocument"), "utf16le");
      return file;
    },
    "the other name for its table stream": (file) => {
      const streams = new CompoundFile(file);
      return writeCompoundFile([
        ["0Table", streams.stream("1Table")],
        ["WordDocument", streams.stream("WordDocument")],
      ]);
    },
  };

  it.each(Object.keys(quirks))("is read with %s", async (name) => {
    expect(await textOf(quirks[name](fixture("report.doc")))).toBe(await textOf(fixture("report.doc")));
  });

  it("is read in Word 6's format, in its language's code page", async () => {
    const main = Buffer.alloc(1024);
    main.write("dca565000000190400000000", "hex");
    main.writeUInt32LE(768, 0x18);
    main.writeUInt32LE(main.write("\xcf\xee\xf0\xf2\r10\x1e12\r", 768, "latin1"), 0x34);
    expect(await textOf(writeCompoundFile([["WordDocument", main]]))).toBe("Порт\n\n10-12");
  });
});
